"""The properties of a kernel on a domain, as goals; and the statements that they all speak of."""

from dataclasses import dataclass, replace

from ..language import tree
from ..language.builders import both
from ..language.tree import Node, Statement
from ..verdict.derivation import EITHER, Objection, Obligation, Phrase, Proposition, Sentence
from .domain import Domain, S, T, at
from .forms import form


class Inapplicable(Exception):
    """A rule was given something that its theorem does not speak of."""


def require(condition: bool) -> None:
    if not condition:
        raise Inapplicable


def on_a_line(domain: Domain, *functions_of_t: Node) -> None:
    require(domain.dimension == 1 and "s" not in tree.free_names(*functions_of_t))


@dataclass(frozen=True)
class KernelProperty(Proposition):
    kernel: Node
    domain: Domain

    def predicate(self) -> Phrase:
        raise NotImplementedError

    def sentence(self) -> Sentence:
        domain = self.domain
        place = " on the integers in (" if domain.discrete else " on ("
        where: Phrase = (place, domain.lower, ", ", domain.upper, ")")
        if domain.dimension > 1:
            where = (f" in {domain.dimension} dimensions",)
        return Sentence(
            (self.kernel, *self.predicate(), *where), domain.assumptions, domain.integers
        )


class Validity(KernelProperty):
    def predicate(self) -> Phrase:
        return (" is positive semidefinite",)


class MarkovProperty(KernelProperty):
    def predicate(self) -> Phrase:
        return (" is Markov",)


class Integrability(KernelProperty):
    def predicate(self) -> Phrase:
        return (f" is absolutely {'summable' if self.domain.discrete else 'integrable'}",)


@dataclass(frozen=True)
class ExactRange(KernelProperty):
    conditions: tuple[Node, ...]

    def predicate(self) -> Phrase:
        return " is positive semidefinite exactly when ", both(*self.conditions), ","


def symmetry(kernel: Node, domain: Domain) -> Statement:
    return domain.pairs(form("a == b", a=kernel, b=at(kernel, S, T)))


def readable_on_a_side(goal: KernelProperty) -> tuple[Obligation, ...]:
    """The theorems read a kernel only for s <= t; in more dimensions, only along a line."""
    kernel, domain = goal.kernel, goal.domain
    symmetric = Obligation(symmetry(kernel, domain), "The kernel is symmetric")
    radial = Obligation(stationarity(kernel, domain), "It is a function of the distance")
    return (symmetric, radial) if domain.dimension > 1 else (symmetric,)


def asymmetry(goal: Validity | MarkovProperty) -> Objection:
    otherwise = "it is not symmetric, or not defined throughout"
    statement = symmetry(goal.kernel, goal.domain)
    return Objection((), goal, (Obligation(statement, refutes=EITHER, otherwise=otherwise),))


def stationarity(kernel: Node, domain: Domain) -> Statement:
    shift = domain.fresh("d")
    moved = at(kernel, form("t + d", d=shift), form("s + d", d=shift))
    inside = (*domain.inside(form("t + d", d=shift)), form("d > 0", d=shift), form("s <= t"))
    statement = domain.always(form("a == b", a=moved, b=kernel), S, T, given=inside)
    return replace(
        statement, integers=statement.integers | ({shift.name} if domain.discrete else set())
    )
