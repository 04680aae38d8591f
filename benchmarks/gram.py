"""The DC log-likelihood from `gram` beside celerite2, from the times and data to the number."""

import time
import tracemalloc
from collections.abc import Callable

import numpy as np
from celerite2 import GaussianProcess, terms
from numpy.typing import NDArray

from kernelproof import gram

Array = NDArray[np.float64]

ALPHA, BETA, NOISE = 0.03, 0.5, 0.1


def ours(t: Array, y: Array) -> float:
    return gram("dc", t, alpha=ALPHA, beta=BETA, noise=NOISE).log_likelihood(y)


def celerite(t: Array, y: Array) -> float:
    """Times exp(alpha*t), a DC process is stationary."""
    gain = np.exp(ALPHA * t)
    process = GaussianProcess(terms.RealTerm(a=1.0, c=BETA), t, diag=NOISE * gain**2)
    return float(process.log_likelihood(gain * y) + ALPHA * t.sum())


def record(n: int) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    return np.sort(random.uniform(0, 100, n)), random.standard_normal(n)


def median_seconds(method: Callable[[Array, Array], float], t: Array, y: Array) -> float:
    seconds = []
    for _ in range(min(500, 5 + 10**7 // len(t))):
        start = time.perf_counter()
        method(t, y)
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds))


def main() -> None:
    print("       n        ours   celerite2  speed-up  relative difference")
    for n in 10**3, 10**5, 10**6:
        t, y = record(n)
        mine, its = median_seconds(ours, t, y), median_seconds(celerite, t, y)
        difference = abs(ours(t, y) / celerite(t, y) - 1)
        print(
            f"{n:8} {mine * 1e3:8.3f} ms {its * 1e3:8.3f} ms {its / mine:8.1f}x {difference:20.0e}"
        )
    t, y = record(10**7)
    longest = median_seconds(ours, t, y)
    tracemalloc.start()
    ours(t, y)
    peak = tracemalloc.get_traced_memory()[1] + t.nbytes + y.nbytes
    tracemalloc.stop()
    print(
        f"n = 1e7: {longest * 1e3:.0f} ms, {longest / mine:.1f} times the time at 1e6, "
        f"in {peak / 1e6:.0f} MB with the data"
    )


if __name__ == "__main__":
    main()
