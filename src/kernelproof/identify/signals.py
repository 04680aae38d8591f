"""Read what a user passes as the inputs and outputs of one experiment or of several."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from .arrays import Array, real_array, require_equal_lengths, require_finite
from .estimator.designs import Indices

FEWEST_SAMPLES = 8


class Recording(NamedTuple):
    """One experiment, in the user's units."""

    u: Array  # a column for each input
    y: Array  # NaN where it is missing
    lost: Indices = np.zeros(0, np.intp)  # rows that were never recorded; u is interpolated there


def read_inputs(name: str, values: ArrayLike, width: int | None = None) -> Array:
    """A column for each input. A single row is one signal, unless several inputs are expected."""
    array = require_finite(name, np.atleast_1d(real_array(name, values)))
    if array.size == 0:
        raise InputError(f"{name} is empty: too few samples")
    if array.size == max(array.shape) and (width or 1) == 1:
        return array.reshape(-1, 1)
    if array.ndim != 2 or array.shape[1] != (width or array.shape[1]):
        wanted = f"each of the {width} inputs" if width else "each input"
        raise InputError(f"{name} must have a column for {wanted}, but its shape is {array.shape}")
    return array


def read_output(name: str, values: ArrayLike) -> Array:
    array = real_array(name, values)
    if array.size != max(array.shape, default=1):
        raise InputError(f"{name} must be one signal, but its shape is {array.shape}")
    require_finite(name, np.where(np.isnan(array), 0, array).ravel())
    return array.ravel()


def _is_several(y: Any) -> bool:
    return isinstance(y, list | tuple) and len(y) > 0 and np.ndim(y[0]) > 0 and np.size(y[0]) > 1


def read_recordings(u: Any, y: Any) -> list[Recording]:
    """A list of signals as y, with a like list as u, is several experiments."""
    if not _is_several(y):
        return [_recording(u, y, "")]
    if len(y) == 1 and not isinstance(u, list | tuple):
        u = [u]
    if not isinstance(u, Sequence) or len(u) != len(y):
        raise InputError(
            f"y is a list of {len(y)} experiments, so u must be a list of {len(y)} too"
        )
    recordings = [_recording(u[i], y[i], f"[{i}]") for i in range(len(y))]
    if len({recording.u.shape[1] for recording in recordings}) > 1:
        raise InputError("every experiment must have the same number of inputs")
    return recordings


def _recording(u: ArrayLike, y: ArrayLike, index: str) -> Recording:
    inputs, outputs = read_inputs(f"u{index}", u), read_output(f"y{index}", y)
    if len(inputs) != len(outputs) == inputs.shape[1]:
        raise InputError(f"u{index} must have a column for each input, not a row: transpose it")
    require_equal_lengths(**{f"u{index}": inputs, f"y{index}": outputs})
    return Recording(inputs, outputs)
