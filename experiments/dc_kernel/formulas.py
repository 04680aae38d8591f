"""The DC kernel and its two expansions, in doubles, for plotting."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import newton
from scipy.special import jv

Array = NDArray[np.float64]
SOURCE = "dc-kernel"


def frequencies(count: int) -> Array:
    """The eigenvalues (27) are their inverse squares."""
    return (np.arange(1.0, count + 1) - 0.5) * np.pi


@dataclass(frozen=True)
class DC:
    alpha: float
    beta: float

    @property
    def rho(self) -> float:
        return (self.alpha - self.beta) / (2 * self.beta)

    def gram(self, t: Array) -> Array:
        return np.exp(-self.alpha * np.add.outer(t, t) - self.beta * abs(np.subtract.outer(t, t)))

    def modes(self, count: int, t: Array) -> Array:
        """The eigenfunctions of Prop. IV.2, one a column."""
        tau = np.exp(-2 * self.beta * t)[:, None]
        return np.asarray(tau**self.rho * np.sqrt(2) * np.sin(frequencies(count) * tau))

    def lebesgue_pairs(self, count: int, t: Array) -> tuple[Array, Array]:
        """The eigenvalues under Lebesgue measure, and the eigenfunctions, one a column."""
        order = self.beta / self.alpha
        zeros = newton(lambda x: jv(order - 1, x), frequencies(count) + (order / 2 - 0.25) * np.pi)
        decay = np.exp(-self.alpha * t)[:, None]
        modes = np.sqrt(2 * self.alpha) * decay * jv(order, zeros * decay) / jv(order, zeros)
        return 2 * self.beta / (self.alpha * zeros) ** 2, modes
