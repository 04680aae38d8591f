"""`fit_impulse_response` beside impulseest: time and fit on random systems, and a long record."""

import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
from kernelproof.experiments.dc_kernel.monte_carlo import Array, random_record, response_fit

from kernelproof import fit_impulse_response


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


def measure(
    method: Callable[[Array, Array, int, str], Array],
    records: list[tuple[Array, Array, Array]],
    order: int,
    kernel: str,
) -> tuple[float, float]:
    """The mean time and the mean fit, after a warm-up."""
    method(*records[0][1:], 10, kernel)
    start = time.perf_counter()
    estimates = [method(u, y, order, kernel) for _, u, y in records]
    seconds = (time.perf_counter() - start) / len(records)
    return seconds, float(np.mean(list(map(response_fit, (g for g, _, _ in records), estimates))))


def main() -> None:
    random = np.random.default_rng(1)
    print("kernel      N  order    ours  impulseest  speed-up   mean fit: ours  impulseest")
    for samples, order, systems in (500, 100, 30), (5000, 200, 8):
        records = [random_record(random, samples) for _ in range(systems)]
        for kernel in "tc", "dc":
            (mine, my_fit), (its, its_fit) = (
                measure(method, records, order, kernel) for method in (ours, impulseest)
            )
            print(
                f"{kernel:6} {samples:6} {order:6} {mine * 1e3:4.1f} ms {its * 1e3:8.0f} ms "
                f"{its / mine:8.0f}x {my_fit:16.1f} {its_fit:11.1f}"
            )
    g, u, y = random_record(random, 10**6)
    tracemalloc.start()
    start = time.perf_counter()
    fit = response_fit(g, ours(u, y, 500, "dc"))
    seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"N = 1e6, order 500: {seconds:.2f} s, {peak / 1e6:.0f} MB allocated, fit {fit:.1f}")


if __name__ == "__main__":
    main()
