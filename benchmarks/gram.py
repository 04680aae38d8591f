"""Log-likelihoods from `gram` beside celerite2, from the times and data to the number."""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from celerite2 import GaussianProcess, terms
from numpy.typing import NDArray

from kernelproof import derive, gram

Array = NDArray[np.float64]
Method = Callable[[Array, Array], float]

ALPHA, BETA, NOISE = 0.03, 0.5, 0.1
OSCILLATOR = "{a}*exp(-{c}*Abs(t - s))*(cos({w}*(t - s)) + {c}/{w}*sin({w}*Abs(t - s)))"
MODES = [(1.0, 0.3, 2.0), (0.5, 1.0, 7.0)]  # the variance, damping and frequency of each


def ours(kernel: object, parameters: dict[str, float], t: Array, y: Array) -> float:
    return gram(kernel, t, noise=NOISE, **parameters).log_likelihood(y)


def celerite_dc(t: Array, y: Array) -> float:
    """Times exp(alpha*t), a DC process is stationary."""
    gain = np.exp(ALPHA * t)
    process = GaussianProcess(terms.RealTerm(a=1.0, c=BETA), t, diag=NOISE * gain**2)
    return float(process.log_likelihood(gain * y) + ALPHA * t.sum())


def oscillators(count: int) -> tuple[Method, Method]:
    names = [{x: f"{x}{k}" for x in "acw"} for k in range(count)]
    values = {
        name: x
        for some, mode in zip(names, MODES, strict=False)
        for name, x in zip(some.values(), mode, strict=True)
    }
    kernel = " + ".join(OSCILLATOR.format(**some) for some in names)
    theory = derive(kernel, ("-oo", "oo"), [f"{name} > 0" for name in values], timeout=60)
    first, *rest = (terms.ComplexTerm(a=a, b=a * c / w, c=c, d=w) for a, c, w in MODES[:count])

    def celerite(t: Array, y: Array) -> float:
        return float(GaussianProcess(sum(rest, first), t, diag=NOISE).log_likelihood(y))

    return partial(ours, theory, values), celerite


def record(n: int, span: float) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    return np.sort(random.uniform(0, span, n)), random.standard_normal(n)


def median_seconds(methods: list[Method], t: Array, y: Array) -> Array:
    """In CPU time, taking turns."""
    seconds = np.empty((min(200, 7 + 3 * 10**6 // len(t)), len(methods)))
    for row, column in np.ndindex(seconds.shape):
        start = time.process_time()
        methods[column](t, y)
        seconds[row, column] = time.process_time() - start
    return np.median(seconds, axis=0)


def main() -> None:
    dc = partial(ours, "dc", {"alpha": ALPHA, "beta": BETA}), celerite_dc
    one, two = oscillators(1), oscillators(2)
    # Short gaps and long ones take different paths. DC would overflow in celerite2 on a long span.
    cases = [("DC", dc, None)] + [
        (name, pair, gap)
        for name, pair in (("one oscillator", one), ("two oscillators", two))
        for gap in (0.01, 0.2, 1)
    ]
    print("kernel          mean gap        n        ours   celerite2  speed-up  difference")
    for name, pair, gap in cases:
        for n in 10**3, 10**5, 10**6:
            t, y = record(n, gap * n if gap else 100)
            mine, its = median_seconds(list(pair), t, y)
            print(
                f"{name:16}{gap or 100 / n:8g} {n:8} {mine * 1e3:8.3f} ms {its * 1e3:8.3f} ms "
                f"{its / mine:8.1f}x {abs(pair[0](t, y) / pair[1](t, y) - 1):11.0e}"
            )
    shorter, longest = (median_seconds([two[0]], *record(n, n))[0] for n in (10**6, 10**7))
    t, y = record(10**7, 10**7)
    tracemalloc.start()
    two[0](t, y)
    peak = tracemalloc.get_traced_memory()[1] + t.nbytes + y.nbytes
    tracemalloc.stop()
    print(
        f"two oscillators at n = 1e7: {longest * 1e3:.0f} ms, {longest / shorter:.1f} times the "
        f"time at 1e6, in {peak / 1e6:.0f} MB with the data"
    )


if __name__ == "__main__":
    main()
