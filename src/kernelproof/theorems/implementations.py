"""When a number that code has returned refutes that the code computes a formula."""

import math
from collections.abc import Mapping
from fractions import Fraction

from ..language import tree
from ..language.tree import Formula, Node, Statement, number
from ..symbolic import Refutation
from ..verdict.derivation import Objection, Obligation, Sentence
from .forms import form


def departure(
    claim: Sentence,
    formula: Node,
    inputs: Mapping[str, float],
    found: float,
    allowed: float,
    why: str,
    values: Mapping[str, str],
) -> Objection:
    """A double is an exact rational, so its distance from the formula can be proved too large."""
    exact = {name: Formula(number(Fraction(x))) for name, x in inputs.items()}
    obligations: tuple[Obligation, ...] = ()
    if math.isfinite(found):
        parts = {"a": tree.instantiate(formula, exact), "b": number(Fraction(found))}
        far = form("Abs(a - b) > c", c=number(Fraction(allowed)), **parts)
        obligations = (Obligation(Statement(far), "The formula is far from it", is_routine=True),)
    failure = Refutation(exact, "false" if obligations else "undefined", why=why)
    typed = {name: repr(x) for name, x in inputs.items()}
    return Objection((), claim, obligations, counterexample=failure, exhibits=typed, values=values)
