"""A second opinion on whether a response has decayed, from a model that need not be stable.

Every kernel here decays, so a fit to a system that integrates can decay too, and leave the slow
part to its residual. An ARX model is free to keep that part in its impulse response.
"""

import math

import numpy as np
from scipy.linalg import lapack

from .arrays import Array

_LAGS = 16
_MOST_SAMPLES = 20_000


def outlasts(u: Array, y: Array, order: int, noise: float) -> bool:
    """Whether ARX predicts y far better than to `noise`, with a response still large at `order`."""
    u, y = u[:_MOST_SAMPLES], y[:_MOST_SAMPLES]
    if (lags := min(_LAGS, len(y) // 10)) < 2:
        return False
    inputs, outputs = (np.lib.stride_tricks.sliding_window_view(x, lags + 1).T for x in (u, y))
    products = np.cov(np.concatenate((inputs, outputs)))
    gram = products[:-1, :-1] + 1e-10 * np.eye(2 * lags + 1)
    weights = np.linalg.solve(gram, products[-1, :-1])
    if noise < 1e-4 or products[-1, -1] - weights @ products[-1, :-1] > noise / 2:
        return False
    length = max(order, lags + 1)
    recursion = np.tile(np.append(1, -weights[:lags:-1]), (length, 1)).T
    drive = np.pad(weights[lags::-1], (0, length - lags - 1))
    size = np.abs(lapack.dtbtrs(recursion, drive, uplo="L")[0])
    return not size[-math.ceil(length / 5) :].max() <= size.max() / 4 < np.inf
