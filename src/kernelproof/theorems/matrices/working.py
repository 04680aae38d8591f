"""The obligations of a matrix claim. Each is tried at once, to choose among the theorems."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from ...errors import Contradiction
from ...language import tree
from ...language.builders import compare
from ...language.functions import FUNCTIONS
from ...language.tree import Node, Statement, Symbol, Witness
from ...numeric.audit import spot_check
from ...symbolic import Open, Proof, Refutation, Stuck, decide, regions
from ...verdict.derivation import Obligation
from .entries import Matrix, at_row, within


@dataclass
class Unproved(Exception):
    """An obligation was not met. That alone refutes nothing, but says where to look."""

    obstacle: str
    statement: Statement | None = None
    refutation: Refutation | None = None
    decisive: bool = False  # the obligation was the claim written out, or that a part exists


@dataclass(frozen=True)
class Citation:
    """A use of a theorem, and the formula that it gave."""

    theorem: str
    words: str
    formula: Node | None = None


@dataclass(frozen=True)
class Working:
    """What has been shown so far, and the values for which the next obligation must hold."""

    assumptions: tuple[Node, ...]
    integers: frozenset[str]
    taken: frozenset[str]
    record: list[Obligation | Citation] = field(default_factory=list, compare=False)
    suspects: list[Witness] = field(default_factory=list, compare=False)

    def given(self, *conditions: Node) -> Working:
        return replace(self, assumptions=(*self.assumptions, *conditions))

    def fresh(self, stem: str, *, integer: bool = True) -> tuple[Symbol, Working]:
        name = tree.fresh_name(stem, set(self.taken))
        integers = self.integers | {name} if integer else self.integers
        return Symbol(name), replace(self, integers=integers, taken=self.taken | {name})

    def index(self, stem: str, size: Node) -> tuple[Symbol, Working]:
        i, inside = self.fresh(stem)
        return i, inside.given(*within(i, size))

    def entry(self, matrix: Matrix) -> tuple[Symbol, Symbol, Working]:
        i, inside = self.index("i", matrix.rows)
        return i, *inside.index("j", matrix.columns)

    def about(self, names: set[str]) -> Working:
        """With only the assumptions on these names, so that other claims can share the work."""
        kept = tuple(a for a in self.assumptions if tree.free_names(a) <= names)
        return replace(
            self, assumptions=kept, integers=self.integers & names, taken=frozenset(names)
        )

    def contexts(self, matrix: Matrix) -> list[Working]:
        """The assumptions on the matrix alone; then, if there are others, all of them."""
        shared = self.about(matrix.names())
        return [shared] if shared.assumptions == self.assumptions else [shared, self]

    def statement(self, claim: Node) -> Statement:
        integers = self.integers & tree.free_names(claim, *self.assumptions)
        return Statement(claim, tuple(dict.fromkeys(self.assumptions)), integers)

    def is_plausible(self, claim: Node) -> bool:
        statement = self.statement(claim)
        with suppress(Stuck):
            if not regions(statement):  # sampling would search in vain
                return True
        return spot_check(statement).outcome != "disagrees"

    def require(
        self, words: str, claim: Node, *, decisive: bool = False, routine: bool = False
    ) -> None:
        statement = self.statement(claim)
        try:
            outcome = decide(statement)
        except Contradiction:  # the case is empty, as that of two distinct rows is when n is 1
            outcome, routine = Proof(()), True
        if isinstance(outcome, Open):
            raise Unproved(f"it was not shown that {words}: {outcome.obstacle}", statement)
        if isinstance(outcome, Refutation):
            self.suspects.append(outcome.witness)
            raise Unproved(f"it was not shown that {words}", statement, outcome, decisive)
        self.record.append(Obligation(statement, words[0].upper() + words[1:], is_routine=routine))

    def guess(self, words: str, claim: Node) -> None:
        """Like `require`, but a claim that fails numerically costs no attempt at a proof."""
        if not self.is_plausible(claim):
            raise Unproved(f"it was not shown that {words}")
        self.require(words, claim)

    def require_each(self, words: str, formula: Node, operator: str, size: Node) -> None:
        """That a formula in ROW stands in this relation to zero, in each row."""
        i, inside = self.index("i", size)
        inside.require(words, compare(at_row(formula, i), operator, tree.ZERO))

    def exists(self, words: str, value: Node) -> None:
        if not _is_total(value):
            self.require(words, compare(value, "==", value), routine=True)

    def cite(self, theorem: str, words: str, formula: Node | None = None) -> None:
        self.record.append(Citation(theorem, words, formula))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """One way among several: if it fails, it leaves no trace in the record."""
        length = len(self.record)
        try:
            yield
        except Unproved:
            del self.record[length:]


@contextmanager
def existence_of(part: Node, why: str) -> Iterator[None]:
    """Where an obligation that is met inside fails, the part does not exist."""
    try:
        yield
    except Unproved as failure:
        if failure.refutation:
            witness = failure.refutation.witness
            failure.refutation = Refutation(witness, "undefined", None, why, part)
            failure.decisive = True
        raise


def _is_total(value: Node) -> bool:
    """Whether the value is built only from operations that exist for all real numbers."""
    match value:
        case tree.Number() | tree.Symbol() | tree.Constant("pi"):
            return True
        case tree.Term(_, args) | tree.Call("+" | "-" | "*", args):
            return all(map(_is_total, args))
        case tree.Call(name, args) if name in FUNCTIONS and FUNCTIONS[name].is_total:
            return all(map(_is_total, args))
    return False
