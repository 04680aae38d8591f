"""Quick numerical trials, which spare the prover the candidates that are plainly false."""

from cmath import isclose
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain

from ...language import tree
from ...language.tree import Node, Statement, Witness
from ...numeric.balls import Ball, Value
from ...numeric.evaluator import Evaluator, Memo
from ...numeric.matrices import matrix
from ...numeric.precision import QUICK, Budget, Nonexistent, NoValue, Precision, Singular
from ...numeric.sampling import Sampler
from ...numeric.truth import compare
from ...symbolic import Allowance
from ...verdict.result import Result
from .candidates import operations

EVALUATION = 60_000  # operations on doubles
SAMPLING = 150_000
POINTS = 24
MAX_DENOMINATOR = 5040
_FAILURES = (NoValue, OverflowError, ZeroDivisionError, KeyError)


@dataclass(eq=False)
class Probe:
    """A point, and the values that have been worked out there."""

    witness: Witness
    refutes: Node | None = None  # a claim that is certified to fail here
    memo: Memo = field(default_factory=dict)
    known: dict[Node, Value] = field(default_factory=dict)
    spent: float = 0

    def __post_init__(self) -> None:
        self._functions = {name: x for name, x in self.witness.items() if x.parameters}
        self._precision = Precision(QUICK, Budget(EVALUATION))

    @cached_property
    def _numbers(self) -> dict[str, Value]:
        evaluator = Evaluator(self._precision, self.memo)
        constants = self.witness.keys() - self._functions.keys()
        return {name: evaluator.value(self.witness[name].body, {}) for name in constants}

    def _evaluated(self, node: Node) -> Value:
        """A value or a truth; or the failure, which is remembered like them."""
        if node not in self.known:
            try:
                self.known[node] = self._afresh(node)
            except _FAILURES as failure:
                self.known[node] = failure
        if isinstance(found := self.known[node], Exception):
            raise found.with_traceback(None)
        return found

    def _afresh(self, node: Node) -> Value:
        values = self._numbers
        if isinstance(node, tree.Call) and operations(node):  # an edit leaves most operands alone
            operands = {f"#{k}": self._evaluated(arg) for k, arg in enumerate(node.args)}
            node, values = tree.call(node.name, *map(tree.Symbol, operands)), operands
        elif self._functions:
            node = tree.instantiate(node, self._functions)
        evaluator = Evaluator(self._precision, self.memo)
        is_condition = isinstance(node, tree.Relation | tree.Logic | tree.Predicate)
        self._precision.budget.left = EVALUATION
        try:
            return (evaluator.truth if is_condition else evaluator.value)(node, values)
        finally:
            self.spent += EVALUATION - self._precision.budget.left

    def holds(self, claim: Node) -> bool | None:
        """False also where a side does not exist; None if doubles cannot tell."""
        try:
            if isinstance(claim, tree.Relation) and tree.INFINITY not in (claim.left, claim.right):
                sides = self._evaluated(claim.left), self._evaluated(claim.right)
                truth = compare(self._precision, claim.operator, *sides)
            else:
                truth = self._evaluated(claim)
        except (Nonexistent, Singular):
            return False
        except _FAILURES:
            return None
        return truth.holds if truth.credible else None

    def floats(self, node: Node) -> list[complex]:
        """The value, or the entries of a matrix; nothing if there is none."""
        with suppress(*_FAILURES):
            entries = matrix(self._evaluated(node)).entries()
            return [complex(x.value if isinstance(x, Ball) else x) for _, _, x in entries]
        return []


@dataclass
class Trials:
    """Generic admitted points of a statement, and the points at which candidates were refuted."""

    statement: Statement
    allowance: Allowance
    witnesses: list[Probe] = field(default_factory=list)
    _drawn: list[Probe] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._sampler, self._budget = Sampler(self.statement, {}), Budget(SAMPLING)

    def generic(self, count: int = POINTS) -> Iterator[Probe]:
        for k in range(count):
            if k == len(self._drawn):
                point = self._sampler.draw("generic", self._budget)
                if point is None or (k and not point.numbers):
                    return
                self._drawn.append(Probe(point.witness()))
            yield self._drawn[k]

    @property
    def spent(self) -> float:
        return sum(probe.spent for probe in (*self._drawn, *self.witnesses))

    def remember(self, claim: Node, refuted: Result) -> None:
        self.witnesses.append(Probe(refuted.point, claim))

    def passes(self, claim: Node, count: int = 4) -> bool:
        """Whether the claim fails at none of a few generic points, and at no known witness."""
        probes = chain(self.witnesses, self.generic(count))
        return all(probe.holds(claim) is not False for probe in probes)

    def nearly_meet(self, claim: tree.Relation) -> bool:
        """Whether the sides agree to three digits at a third of the generic points."""
        pairs = [(*p.floats(claim.left), *p.floats(claim.right)) for p in self.generic(12)]
        near = [isclose(*pair, rel_tol=1e-3) for pair in pairs if len(pair) == 2 and any(pair)]
        return 3 * sum(near) >= len(near) > 0

    def mends(self, claim: Node) -> bool:
        """Whether the claim passes, and is seen to hold somewhere that the statement fails."""
        probes = (*self.generic(4), *self.witnesses)
        failing = [probe for probe in probes if probe.holds(self.statement.claim) is False]
        return self.passes(claim) and any(probe.holds(claim) for probe in failing or probes)


def as_fraction(x: complex) -> Fraction | None:
    """A short fraction that the number equals to eight digits."""
    if not abs(x) < 1e6:
        return None
    short = Fraction(x.real).limit_denominator(MAX_DENOMINATOR)
    return short if short and abs(x - short) < 1e-8 * abs(x) else None
