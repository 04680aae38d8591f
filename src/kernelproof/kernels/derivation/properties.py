"""Claims about a kernel: that it is Markov, absolutely integrable, or valid in a given range."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ...errors import InputError
from ...language.scope import Scope
from ...verdict.result import Result


@dataclass(frozen=True)
class _Property:
    kernel: object
    on: tuple[object, object] = ("0", "oo")
    discrete: bool = False


class Markov(_Property):
    """Every Gram matrix on distinct sorted points is invertible, with a tridiagonal inverse."""

    def decide(self, scope: Scope, seconds: float) -> Result:
        from ...theorems.kernel_reading import read_kernel  # only workers load the prover
        from ...theorems.markov import judge_markov

        return judge_markov(*read_kernel(self.kernel, self.on, self.discrete, 1, scope), seconds)


class AbsolutelyIntegrable(_Property):
    """The double integral of the kernel's absolute value is finite; if `discrete`, its sum."""

    def decide(self, scope: Scope, seconds: float) -> Result:
        from ...search.integrability import judge_integrability
        from ...theorems.kernel_reading import read_kernel

        kernel, domain = read_kernel(self.kernel, self.on, self.discrete, 1, scope)
        return judge_integrability(kernel, domain, seconds)


@dataclass(frozen=True)
class ValidExactlyWhen(_Property):
    """Within the assumptions, the kernel is positive semidefinite iff `condition` holds."""

    dimension: int = 1
    condition: str = field(kw_only=True)

    def decide(self, scope: Scope, seconds: float) -> Result:
        from ...language.reader import declared_integers
        from ...theorems.kernel_reading import read_kernel
        from .ranges import judge_range

        place = self.kernel, self.on, self.discrete, self.dimension
        kernel, domain = read_kernel(*place, scope)
        narrow = scope.extended(assuming=self.condition)
        reread, narrowed = read_kernel(*place, narrow)
        widened = replace(narrowed, assumptions=domain.assumptions)
        same = (reread, replace(widened, parameters=domain.parameters)) == (kernel, domain)
        if not same or declared_integers(narrow) != declared_integers(scope):
            raise InputError(
                f"the condition `{self.condition}` makes a name an integer or a function: "
                "say that in the assumptions"
            )
        conditions = tuple(each for each in narrowed.assumptions if each not in domain.assumptions)
        return judge_range(kernel, conditions, widened, seconds)
