"""`fit_impulse_response` beside impulseest: time and fit on random systems, and a long record."""

import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
from kernelproof.experiments.dc_kernel.monte_carlo import Array, random_response, response_fit
from threadpoolctl import threadpool_limits

from kernelproof import fit_impulse_response

from ._records import Simulated, driven, tenth_order


def impulseest(u: Array, y: Array, order: int, kernel: str) -> Array:
    """The peer. On NumPy 2.4 it runs only if two of its helpers get flat signals."""
    import impulseest as package

    module = sys.modules["impulseest.impulseest"]

    def flattened(helper: Callable[..., Array]) -> Callable[..., Array]:
        return lambda signal, *sizes: helper(signal.ravel(), *sizes)

    flat = {name: flattened(getattr(module, name)) for name in ("create_Phi", "create_Y")}
    with patch.multiple(module, **flat), warnings.catch_warnings(action="ignore"):
        return np.ravel(package.impulseest(u, y, order, kernel.upper()))


def ours(u: Array, y: Array, order: int, kernel: str) -> Array:
    return fit_impulse_response(u, y, order, kernel).g


def measure(records: list[Simulated], order: int, kernel: str) -> Array:
    """The mean CPU time and the mean fit, ours and the peer's. The two are called in turn."""

    def timed(method: Callable[..., Array], g: Array, u: Array, y: Array) -> tuple[float, float]:
        start = time.process_time()
        estimate = method(u, y, order, kernel)
        return time.process_time() - start, response_fit(g, estimate)

    rows = [[timed(method, *record) for method in (ours, impulseest)] for record in records]
    return np.asarray(np.mean(rows[1:], axis=0))  # the first warms up


def main() -> None:
    random = np.random.default_rng(2)
    print("systems        kernel     N  order    ours  impulseest  speed-up  fit: ours  impulseest")
    for name, system, samples, order, count, kernels in (
        ("order 2 to 10", random_response, 500, 100, 40, ("tc", "dc")),
        ("order 10", tenth_order, 500, 100, 15, ("dc",)),
        ("order 10", tenth_order, 5000, 200, 3, ("dc",)),
    ):
        records = [driven(random, system(random), samples) for _ in range(count + 1)]
        for kernel in kernels:
            with threadpool_limits(1):
                (mine, my_fit), (its, its_fit) = measure(records, order, kernel)
            print(
                f"{name:14} {kernel:6} {samples:5} {order:6} {mine * 1e3:4.1f} ms "
                f"{its * 1e3:8.0f} ms {its / mine:8.0f}x {my_fit:10.1f} {its_fit:11.1f}",
                flush=True,
            )
    g, u, y = driven(random, random_response(random), 10**6)
    tracemalloc.start()
    start = time.process_time()
    fit = response_fit(g, ours(u, y, 500, "dc"))
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"N = 1e6, order 500: {seconds:.2f} s, {peak / 1e6:.0f} MB allocated, fit {fit:.1f}")


if __name__ == "__main__":
    main()
