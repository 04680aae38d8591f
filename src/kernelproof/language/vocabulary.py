"""How each name is used across a statement, its assumptions and the definitions that they use."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from .definitions import Definition, Key, index_letters
from .integers import needed_integers, outside
from .syntax import Apply, Prime, Subscript, Whole, Word, plain_name, spelt, ungrouped
from .tree import Binder, Call, Node, Ranged, Symbol, Term, children


@dataclass
class Usage:
    """What one piece of input shows, before any name is resolved."""

    spelt: set[str]
    integers: set[str]
    scalars: set[str] = field(default_factory=set)  # free, and not before `(`
    declared: set[str] = field(default_factory=set)  # by `i in Z`
    subscripted: set[str] = field(default_factory=set)  # the stems of scalars such as `t_i`
    # Each stem with the free names that would make it a sequence, were they all integers.
    indexed: set[tuple[str, frozenset[str]]] = field(default_factory=set)
    powers_of_e: bool = False
    applied: set[str] = field(default_factory=set)  # the names before `(`
    weights: set[Node] = field(default_factory=set)  # the factors of integrands


def usage(node: Node, parameters: Iterable[str] = ()) -> Usage:
    found = Usage(spelt(node), needed_integers(node) - set(parameters))
    _note(node, frozenset(parameters), found)
    return found


def _factors(node: Node) -> Iterator[Node]:
    """The factors of each term, without their powers and denominators."""
    match node := ungrouped(node):
        case Call("+" | "-" | "*" | "/" | "^" as name, args):
            for arg in args[:1] if name in "/^" else args:
                yield from _factors(arg)
        case _:
            yield node


def _rates(node: Node) -> Iterator[str]:
    """In `exp(-theta(t - s))`, theta is a rate, though elsewhere it may be a function."""
    match node:
        case Call("^", [Word(name="e"), exponent]) | Apply(_, Word(name="exp"), [exponent]):
            for factor in _factors(exponent):
                match factor:
                    case Apply(_, Word(_, name, latex), [Call("+")]):
                        yield from {name} & {"theta", "delta", "zeta" if latex else ""}


def _note(node: Node, bound: frozenset[str], found: Usage) -> None:
    inner: Iterable[Node] = children(node)
    found.scalars.update(set(_rates(node)) - bound)
    if isinstance(node, Ranged) and node.kind == "Integral":
        found.weights.update(_factors(node.body))
    match node:
        case Word() | Symbol() if node.name not in bound:
            found.scalars.add(node.name)
        case Whole(subject=subject):
            found.declared.add(plain_name(subject) or "")
        case Call("^", [Word(name="e"), exponent]):
            found.powers_of_e, inner = True, [exponent]
        case Apply(head=Call("^", [_, exponent])):
            inner = [exponent, *node.args]
        case Apply():
            found.applied.add(plain_name(node.head) or "")
            inner = node.args
        case Prime() if name := plain_name(node):
            found.scalars.add(name)
            inner = []
        case Term():
            found.indexed.add((node.name, frozenset()))
        case Subscript() if (stem := plain_name(node.base)) and node.label not in bound:
            found.subscripted.add(stem)
            letters = [plain_name(index) or "?" for index in index_letters(node)]
            found.indexed.add((stem, frozenset(letters if node.label else ()) - bound))
            found.scalars.update([node.label] if node.label else [])
            inner = [] if node.label else node.indices
        case Binder():
            _note(node.body, bound | {node.variable}, found)
            inner = outside(node)
    for child in inner:
        _note(child, bound, found)


@dataclass(frozen=True)
class Vocabulary:
    definitions: Mapping[Key, Definition]
    functions: frozenset[str]
    imaginary: str | None
    declared: frozenset[str]  # the integers that the user names as such
    integers: frozenset[str]
    scalars: frozenset[str]
    stated: frozenset[str]  # the scalars that the assumptions or declarations speak of
    subscripted: frozenset[str]
    sequences: frozenset[str]
    powers_of_e: bool
    applied: frozenset[str]
    weights: frozenset[Node]


def vocabulary(
    definitions: Mapping[Key, Definition],
    usages: list[Usage],
    assumed: list[Usage],
    integers: frozenset[str],
    functions: frozenset[str],
    imaginary: str | None,
) -> Vocabulary:
    usages = usages + assumed
    declared = integers.union(*(each.declared for each in usages))
    integers = declared.union(*(each.integers for each in usages))
    # `x > e` bounds x by Euler's number, where `e > 0` speaks of a variable.
    stated = (each.scalars - {"e"} or each.scalars for each in assumed)
    indexed = (pair for each in usages for pair in each.indexed)
    return Vocabulary(
        definitions,
        functions,
        imaginary,
        declared,
        integers,
        scalars=integers.union(*(each.scalars for each in usages)),
        stated=integers.union(*stated),
        subscripted=frozenset().union(*(each.subscripted for each in usages)),
        sequences=frozenset(stem for stem, letters in indexed if letters <= integers),
        powers_of_e=any(each.powers_of_e for each in usages),
        applied=frozenset().union(*(each.applied for each in usages)),
        weights=frozenset().union(*(each.weights for each in usages)),
    )
