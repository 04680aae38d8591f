"""The claims that a kernel is Markov and that it is absolutely integrable."""

from __future__ import annotations

from dataclasses import dataclass

from ...language.scope import Scope
from ...referee.result import Result


@dataclass(frozen=True)
class _Property:
    kernel: object
    on: tuple[object, object] = ("0", "oo")
    discrete: bool = False


class Markov(_Property):
    """Every Gram matrix on distinct sorted points is invertible, with a tridiagonal inverse."""

    def decide(self, scope: Scope, seconds: float) -> Result:
        from ...referee.validity.reading import read_kernel  # only workers load the prover
        from .markov import judge_markov

        return judge_markov(*read_kernel(self.kernel, self.on, self.discrete, 1, scope), seconds)


class AbsolutelyIntegrable(_Property):
    """The double integral of the kernel's absolute value is finite; if `discrete`, its sum."""

    def decide(self, scope: Scope, seconds: float) -> Result:
        from ...referee.validity.reading import read_kernel
        from .integrability import judge_integrability

        kernel, domain = read_kernel(self.kernel, self.on, self.discrete, 1, scope)
        return judge_integrability(kernel, domain, seconds)
