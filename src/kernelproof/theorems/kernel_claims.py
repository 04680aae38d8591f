"""The claim that a kernel is positive semidefinite."""

from __future__ import annotations

from dataclasses import dataclass

from ..language.scope import Scope
from ..verdict.result import Result


@dataclass(frozen=True)
class PositiveSemidefinite:
    """Every Gram matrix of the kernel, a formula in t and s, is positive semidefinite.

    The points lie in the open interval `on`, and are integers if `discrete`. With a `dimension`
    above 1 they fill that space, and the kernel is one of the distance, written Abs(t - s).
    """

    kernel: object
    on: tuple[object, object] = ("0", "oo")
    discrete: bool = False
    dimension: int = 1

    def decide(self, scope: Scope, seconds: float) -> Result:
        from ..search.validity.campaign import judge_validity
        from .kernel_reading import read_kernel  # only workers load the prover

        return judge_validity(
            *read_kernel(self.kernel, self.on, self.discrete, self.dimension, scope), seconds
        )
