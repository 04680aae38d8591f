"""A point at which a statement is tried, and what is found there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from ..language import tree
from ..language.printer import text
from ..language.tree import Formula, Node
from .balls import Ball, ball, tidy
from .evaluator import Evaluator, Memo, Values
from .precision import Budget, Level, NoValue, Precision, Unsure
from .truth import Truth

Observation = Truth | NoValue


@dataclass(frozen=True)
class Point:
    """A statement with its arbitrary functions made concrete, and values for its symbols."""

    claim: Node
    assumptions: tuple[Node, ...]
    formulas: tree.Witness = field(default_factory=dict)
    numbers: Mapping[str, Fraction] = field(default_factory=dict)
    errors: Mapping[str, float] = field(default_factory=dict)  # of roots that are not rational

    def values(self, precision: Precision) -> Values:
        values = {name: tidy(x, precision) for name, x in self.numbers.items()}
        for name, error in self.errors.items():
            centre = ball(values[name], precision)
            values[name] = Ball(centre.value, centre.error + error, precision)
        return values

    def witness(self) -> tree.Witness:
        numbers = {name: tree.number(x) for name, x in sorted(self.numbers.items())}
        coefficients = {name: x for name, x in numbers.items() if "#" in name}
        return {name: Formula(x) for name, x in numbers.items() if "#" not in name} | {
            name: Formula(tree.substitute(formula.body, coefficients), formula.parameters)
            for name, formula in self.formulas.items()
        }

    def __str__(self) -> str:
        parts = [
            f"{name}{'(' + ', '.join(x.parameters) + ')' if x.parameters else ''} = {text(x.body)}"
            for name, x in self.witness().items()
        ]
        return ", ".join(parts) or "the only point"


def examine(condition: Node, point: Point, level: Level, budget: Budget, memo: Memo) -> Observation:
    precision = Precision(level, budget)
    try:
        return Evaluator(precision, memo).truth(condition, point.values(precision))
    except NoValue as failure:
        return failure
    except ArithmeticError:
        return Unsure("a number is out of range")


def holds(finding: Observation) -> bool:
    return isinstance(finding, Truth) and finding.holds and finding.credible


def fails(finding: Observation) -> bool:
    return isinstance(finding, Truth) and not finding.holds and finding.credible
