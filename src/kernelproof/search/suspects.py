"""Where to look for a counterexample. Nothing here is evidence until `exact` has confirmed it."""

from collections.abc import Iterator
from fractions import Fraction

from ..language import tree
from ..language.builders import added, multiplied
from ..language.tree import Formula, Statement, Witness, call, number
from ..numeric.survey import survey
from ..numeric.witnesses import audit_witness
from ..theorems.matrices.entries import shifted
from ..theorems.matrices.reduction import completed

LOOK_SECONDS = 0.3
SIMPLE_INTEGERS = range(1, 9)
SIMPLE_NUMBERS = (
    Fraction(1),
    Fraction(1, 2),
    Fraction(2),
    Fraction(-1, 2),
    Fraction(-1),
    Fraction(0),
)


def sampled(statement: Statement) -> Iterator[Witness]:
    """Points at which the claim seems to fail, made simple enough to check by hand."""
    for suspect in survey(statement, LOOK_SECONDS).suspects[:2]:
        witness = completed(statement, suspect)
        for _ in range(2):  # an index must shrink before its size can
            for choices in _simpler(statement, witness):
                changed = ({**witness, **choice} for choice in choices)
                witness = next(
                    (w for w in changed if w == witness or _fails(statement, w)), witness
                )
        yield witness


def _simpler(statement: Statement, witness: Witness) -> Iterator[list[Witness]]:
    for name in sorted(witness, key=lambda name: name not in statement.integers):
        if count := len(witness[name].parameters):
            yield [{name: formula} for formula in _formulas(count)]
        else:
            values = SIMPLE_INTEGERS if name in statement.integers else SIMPLE_NUMBERS
            yield [{name: Formula(number(value))} for value in values]


def _formulas(count: int) -> Iterator[Formula]:
    parameters = tuple("ij"[k % 2] + "_" * (k // 2) for k in range(count))
    x = added(*(multiplied(number(k), tree.Symbol(p)) for k, p in enumerate(parameters, 1)))
    for body in (
        x,
        shifted(x, -1),
        call("^", number(2), x),
        call("/", x, shifted(call("Abs", x), 1)),
    ):
        yield Formula(body, parameters)


def _fails(statement: Statement, witness: Witness) -> bool:
    opinions = (audit_witness(statement, witness, why) for why in ("false", "undefined"))
    return any(opinion.outcome == "agrees" for opinion in opinions)
