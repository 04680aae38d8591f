"""Turn users' data into arrays of floats, or say why they cannot be used."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError

Array = NDArray[np.float64]


def real_array(name: str, values: ArrayLike) -> Array:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biufO":
            floats = array.astype(np.float64, copy=False)
            return np.where(values.mask, np.nan, floats) if np.ma.isMA(values) else floats
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold real numbers: {error}") from None
    raise InputError(f"{name} must hold real numbers, not values of type {array.dtype}")


def require_finite(name: str, array: Array) -> Array:
    finite = np.isfinite(array)
    if np.count_nonzero(finite) < array.size:
        first = tuple(np.argwhere(~finite)[0])
        what = "NaN (a missing value)" if np.isnan(array[first]) else "an infinite value"
        raise InputError(f"{name} holds {what} at index {', '.join(map(str, first))}")
    return array


def vector(name: str, values: ArrayLike) -> Array:
    """A finite signal. A single row or column counts as one."""
    array = real_array(name, values)
    if array.size == 0:
        raise InputError(f"{name} is empty: too few samples")
    if array.size != max(array.shape, default=1):
        raise InputError(f"{name} must be one signal, but its shape is {array.shape}")
    return require_finite(name, array.ravel())


def require_equal_lengths(**signals: Array) -> None:
    if len({len(signal) for signal in signals.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(signal)}" for name, signal in signals.items())
        raise InputError(f"the signals must have the same length: {lengths}")


def number(name: str, value: ArrayLike) -> np.float64:
    if isinstance(value, float) and math.isfinite(value):
        return np.float64(value)
    array = real_array(name, value)
    if array.ndim or not np.isfinite(array):
        raise InputError(f"{name} must be one finite number, not {value!r}")
    return np.float64(array[()])


def counting_number(name: str, value: int, most: int) -> int:
    count = number(name, value)
    if isinstance(value, bool) or count != int(count) or not 1 <= count <= most:
        raise InputError(f"{name} must be a whole number from 1 to {most}, not {value!r}")
    return int(count)
