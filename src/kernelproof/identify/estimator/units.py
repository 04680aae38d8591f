"""The change of units that gives a signal mean 0 and variance 1."""

from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ..arrays import Array


class Units(NamedTuple):
    mean: float
    spread: float

    @classmethod
    def of(cls, name: str, signal: Array, advice: str = "") -> "Units":
        if not signal.size:
            raise InputError(f"{name} is missing throughout")
        lowest, highest = signal.min(), signal.max()
        if lowest == highest:
            raise InputError(f"{name} is constant, so it says nothing about the response{advice}")
        size = max(-lowest, highest)  # squares of the raw values may overflow
        scaled = signal / size
        return cls(float(scaled.mean() * size), float(scaled.std() * size))

    def remove(self, signal: Array) -> Array:
        return np.asarray((signal - self.mean) / self.spread)
