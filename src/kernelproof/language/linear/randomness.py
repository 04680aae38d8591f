"""Which letters are random. Once one is declared, the others are constants unless they show it."""

from collections.abc import Iterator, Sequence

from ...errors import InputError
from .. import tree
from ..builders import is_equation
from ..printer import text
from ..tree import Node, Predicate, Symbol
from .operations import (
    MOMENTS,
    arguments,
    is_call,
    name_of,
    names_in,
    random_names,
    stacked,
    stated,
    unconditioned,
)


def _outside(node: Node) -> set[str]:
    """The names that stand under no expectation."""
    if is_call(node, *MOMENTS, "law", "independent"):
        return set()
    inner = set().union(*map(_outside, tree.children(node))) | {name_of(node)}
    return inner - {"", getattr(node, "variable", "")}


def _alone(moment: Node) -> Iterator[str]:
    for arg in arguments(moment)[: 1 if is_call(moment, "law") else None]:
        subject, condition = unconditioned(arg)
        parts = (part for x in (subject, *condition[:1]) for part in stacked(x))
        yield from (name_of(part) for part in parts if not isinstance(part, tree.Unknown))


def with_random_names(claim: Node, assumptions: Sequence[Node], fixed: set[str]) -> list[Node]:
    """The assumptions, with `random(x)` for each name that is so only by its use."""
    parts = [part for node in (claim, *assumptions) for part in tree.walk(node)]
    moments = [part for part in parts if is_call(part, *MOMENTS, "law", "independent")]
    declared = random_names(assumptions)
    constant = {name_of(x) for args in stated("constant", assumptions) for x in args}
    if both := declared & constant:
        raise InputError(f"`{min(both)}` is said to be both random and constant")
    observed = names_in(*(arguments(part)[1] for part in parts if is_call(part, "given")))
    used = {name for moment in moments for name in _alone(moment)} - {""} - declared - constant
    tied = {
        x
        for each in filter(is_equation, assumptions)
        if _outside(each) & declared
        for x in _outside(each)
    }
    doubted = used & _outside(claim) - observed - tied
    if not declared:
        outside = set().union(*map(_outside, (claim, *assumptions)))
        functions = {part.name for part in parts if isinstance(part, tree.Unknown) and used}
        doubted |= names_in(*moments) - functions - used - outside - constant - fixed
    for name in sorted(doubted - {name for name in doubted if name[0] == "?"}):
        raise InputError(f"is `{name}` random? Assume `random({name})`, or `constant({name})`")
    inferred = [Predicate("random", tuple(map(Symbol, sorted(used))))] if used else []
    return [*assumptions, *inferred]


def without_subscripts(nodes: Sequence[Node]) -> list[Node]:
    """The x of an expectation "over x" is random, and all that is random in it must be listed."""
    listed = {
        x
        for node in nodes
        for part in tree.walk(node)
        if is_call(part, "E")
        for x in arguments(part)[1:]
    }
    said = [Predicate("random", tuple(sorted(listed, key=text)))] if listed else []
    random = random_names([*nodes, *said])

    def plain(node: Node) -> Node:
        if not is_call(node := tree.rebuild(node, plain), "E") or len(arguments(node)) == 1:
            return node
        body, *names = arguments(node)
        for name in sorted(names_in(body) & random - names_in(*names)):
            raise InputError(
                f"an expectation leaves the random `{name}` out: write it as a conditional one"
            )
        return tree.call("E", body)

    return [*map(plain, nodes), *said]


def with_terms_named(nodes: Sequence[Node], random: set[str]) -> list[Node]:
    """Where a sequence is random at a few distinct places, each of them is a name."""
    parts = [part for node in nodes for part in tree.walk(node)]
    bound = {getattr(part, "variable", "") for part in parts}
    terms = dict.fromkeys(x for x in parts if isinstance(x, tree.Term) and x.name in random)
    names: dict[Node, Node] = {}
    for stem in {term.name for term in terms}:
        own = [term for term in terms if term.name == stem]
        indices = {frozenset(tree.free_names(*term.args)) for term in own}
        if len(indices) == 1 and not bound & min(indices):
            for term in own:
                label = (
                    "_".join(map(text, term.args))
                    .replace(" + ", "_plus_")
                    .replace(" - ", "_minus_")
                )
                if label.replace("_", "").isalnum():
                    names[term] = Symbol(f"{stem}_{label}")

    def named(node: Node) -> Node:
        return names.get(node) or tree.rebuild(node, named)

    return list(map(named, nodes)) if names else list(nodes)
