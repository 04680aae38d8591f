"""The family of priors that a user's kernel stands for."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from ...errors import InputError
from ...kernels import catalogue
from ...language.scope import Scope
from .families import Chain, Family, StableSpline
from .formula_family import FormulaFamily

if TYPE_CHECKING:
    from ...kernels.derivation.theory import Theory

_NAMED = {
    "dc": (catalogue.DISCRETE_DC, "0 < lambda < 1, -1 < rho < 1"),
    "tc": (catalogue.DISCRETE_TC, "0 < lambda < 1"),
    "ss": (catalogue.DISCRETE_SS, "0 < lambda < 1"),
}
KERNELS = tuple(_NAMED)


def kernel_name(kernel: object, others: str = "") -> str:
    if not isinstance(kernel, str) or kernel.lower() not in KERNELS:
        raise InputError(f"the kernel must be one of {', '.join(KERNELS)}{others}, not {kernel!r}")
    return kernel.lower()


def family_of(kernel: "str | Theory", fixed: Mapping[str, float] | None = None) -> Family:
    # Python reserves `lambda`, so `lambda_` stands for it.
    held = {name.removesuffix("_"): value for name, value in (fixed or {}).items()}
    if isinstance(kernel, str) or not hasattr(kernel, "subject"):
        name = kernel_name(kernel, ", or a theory from derive")
        if held:
            return _named(name, tuple(held.items()))
        return StableSpline() if name == "ss" else Chain(name)
    if not kernel.subject.is_on_a_line:
        raise InputError("the kernel must be one of single numbers, as lags are")
    formula = kernel.subject.kernel
    family = FormulaFamily(formula, formula, kernel.scope, held, kernel.on)
    if kernel.properties["psd"].verdict == "refuted" and (family.ranges or not held):
        raise InputError(
            f"{formula} is not positive semidefinite for all the parameters that its assumptions "
            "admit, so it is no prior. Narrow them; `kernelproof derive` gives a counterexample."
        )
    return family


@cache
def _named(name: str, held: Sequence[tuple[str, float]]) -> Family:
    definition, assumptions = _NAMED[name]
    scope = Scope(assuming=(assumptions,), definitions=(definition,))
    return FormulaFamily(name, definition.partition(" = ")[0], scope, dict(held))
