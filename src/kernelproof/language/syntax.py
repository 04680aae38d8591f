"""The nodes that the parsers add to the tree until names are resolved, and marked refusals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NoReturn

from ..errors import InputError
from .tree import Binder, Call, Comparator, Logic, Named, Node, Ranged, Relation, walk

_CONTEXT = 45  # characters shown on each side of a mark


@dataclass(frozen=True)
class Place:
    source: str
    offset: int

    def refuse(self, cause: str) -> NoReturn:
        start = max(self.offset - _CONTEXT, 0)
        before = ("..." if start else "") + self.source[start : self.offset]
        after = self.source[self.offset : self.offset + _CONTEXT]
        more = "..." if self.offset + _CONTEXT < len(self.source) else ""
        line = "".join(c if c.isprintable() else " " for c in before + after + more)
        raise InputError(f"{cause}\n  {line}\n  {' ' * len(before)}^")


@dataclass(frozen=True)
class Placed(Node):
    place: Place = field(compare=False, repr=False)


@dataclass(frozen=True)
class Word(Placed):
    name: str
    latex: bool = False
    bold: bool = False
    acts: bool = False  # it is set as an operator before its operand, or a unit after a number


class Unit(Placed):
    """An upright i or j, which can only be the imaginary unit."""


class Blank(Placed):
    """The place of the operand in a differential operator, such as `(d/dt + a)`."""


class Slot(Placed):
    """The open argument of `k(., x)`."""


@dataclass(frozen=True)
class Subscript(Placed):
    """`base[indices]`. With a `label` it may instead be the plain name `label`, as `t_1` is."""

    base: Node
    indices: tuple[Node, ...]
    label: str | None = None


@dataclass(frozen=True)
class Prime(Placed):
    """A derivative, a transpose or a primed name."""

    base: Node
    order: int = 1


@dataclass(frozen=True)
class Apply(Placed):
    """A name before `(`: a value of a function, or a product."""

    head: Node
    args: tuple[Node, ...]
    spaced: bool = False  # a printed space stands before the bracket


@dataclass(frozen=True)
class Group(Node):
    """Brackets. They tell `(a(b + c))^2` from `a(b + c)^2`."""

    inner: Node


class Tabular(Group):
    """What follows `@`, and so is a matrix."""


@dataclass(frozen=True)
class Limitless(Group):
    """An integral without limits, which only over a vector or a density is over all space."""

    place: Place = field(compare=False, repr=False)


@dataclass(frozen=True)
class Operand(Node):
    """What follows `/`, `^` or `\\log`. There `a(b + c)` is clear only if `a` is a function."""

    inner: Node


@dataclass(frozen=True)
class Bracketed(Placed):
    """A tuple, a list or an interval."""

    brackets: str
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Keyword(Placed):
    """`for all` or `with` between clauses, or a quoted option."""

    word: str


@dataclass(frozen=True)
class Member(Placed):
    """`subject` lies in an interval or a set of numbers."""

    subject: Node
    domain: Node


@dataclass(frozen=True)
class Real(Placed):
    """The declaration that `subject` is a real number."""

    subject: Node


class Whole(Real):
    """The declaration that `subject` is an integer."""


class Natural(Whole):
    """A member of N, which says too little until an inequality settles where N starts."""


@dataclass(frozen=True)
class Dotted(Call):
    """A product with a raised dot before the factor at `cut`."""

    cut: int


class Bars(Call):
    """`|x|`: an absolute value, or a determinant."""


@dataclass(frozen=True)
class Substitution(Binder):
    at: Node


@dataclass(frozen=True)
class NamedTerm(Named):
    """A use of a definition whose first `indices` arguments are written as subscripts."""

    indices: int
    counted: bool  # the subscripts are integers, as in `d[i]` but not in `k_\alpha`


Span = tuple[str, Node, Node]  # an index and its limits


def chain(sides: Sequence[Node], operators: Sequence[Comparator]) -> Node:
    links = tuple(map(Relation, operators, sides, sides[1:]))
    return links[0] if len(links) == 1 else Logic("Chain", links)


def ranged(kind: Literal["Integral", "Sum", "Product"], body: Node, spans: Iterable[Span]) -> Node:
    """The first span is the innermost."""
    for name, lower, upper in spans:
        body = Ranged(body, name, kind, lower, upper)
    return body


def joined(operator: Literal["+", "*"], parts: Sequence[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Call(operator, tuple(parts))


def ungrouped(node: Node) -> Node:
    while isinstance(node, Group):
        node = node.inner
    return node


def plain_name(node: Node) -> str | None:
    """The name that the node spells, if it can be a plain one: `t`, `t_1`, `x'`."""
    match node:
        case Word():
            return node.name
        case Subscript():
            return node.label
        case Prime() if name := plain_name(node.base):
            return name + "_prime" * node.order
    return None


def spelt(*nodes: Node) -> set[str]:
    """Every name that the nodes may be using."""
    parts = (part for node in nodes for part in walk(node))
    return {name for part in parts if (name := plain_name(part) or getattr(part, "name", None))}


def words_in(*nodes: Node) -> set[str]:
    return {word.name for node in nodes for word in walk(node) if isinstance(word, Word)}


def is_constant(node: Node) -> bool:
    return words_in(node) <= {"pi", "oo"}
