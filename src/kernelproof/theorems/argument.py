"""Higher claims, and the notation in which a rule writes its derivation."""

from ..language.builders import has_matrices
from ..language.scope import Scope
from ..language.tree import Statement, call
from ..verdict.derivation import FALSE_ONLY, Derivation, Goal, Obligation, Phrase, Sentence
from ..verdict.result import Reason, step
from .roles import Given, Roles

Interval = tuple[object, object]


class HigherClaim:
    """A claim that is not one statement. A theorem reduces it to some."""

    def goal(self, scope: Scope) -> Goal | Derivation:
        raise NotImplementedError


class Argument(Roles):
    """Collects the obligations of one use of a rule, which are templates over its roles."""

    def __init__(self, scope: Scope, variables: dict[str, str], **given: Given) -> None:
        super().__init__(scope, variables, **given)
        self.obligations: list[Obligation] = []
        if has_matrices(*(formulas := self.read_formulas)):
            from .matrices.reduction import with_sizes  # only workers load the prover

            sized = with_sizes(Statement(call("+", *formulas), self.assumptions, self.integers))
            self.assumptions = sized.assumptions
        if "Lower" in given:  # an empty range would make every obligation vacuous
            order = "Lower <= Upper" if given["Lower"].is_whole else "Lower < Upper"
            self.require("The range is not empty", order)

    def require(self, title: str, source: str, *ranges: str) -> None:
        """A hypothesis. If it fails, nothing is known of the claim."""
        self.obligations.append(Obligation(self.statement(source, *ranges), title))

    def check(
        self, title: str, source: str, *ranges: str, reasons: tuple[Reason, ...] = FALSE_ONLY
    ) -> None:
        """What the claim implies, given the hypotheses so far. To fail for `reasons` refutes it."""
        statement = self.statement(source, *ranges)
        # The user may have meant to leave out the very point at which it fails.
        narrowed = self.as_declared(statement)
        self.obligations.append(
            Obligation(statement, title, reasons, narrowed if narrowed != statement else None)
        )

    def seems(self, source: str, *ranges: str) -> bool:
        """Choose between the forms of a theorem. The answer is no part of the proof."""
        from ..symbolic import is_true

        return is_true(self.statement(source, *ranges))

    def conclude(self, conclusion: str, *theorems: str) -> Derivation:
        """The conclusion is words, with templates between dollar signs."""

        def phrase(named: bool) -> Phrase:
            parts = enumerate(conclusion.split("$"))
            return tuple(self.formula(part, named=named) if k % 2 else part for k, part in parts)

        sentence = Sentence(phrase(False), self.assumptions, self.integers, phrase(True))
        unused = "This assumption is not used, for the claim sets the range:"
        steps = tuple(step(unused, node) for node in self.unused)
        return Derivation(theorems, sentence, tuple(self.obligations), steps=steps)
