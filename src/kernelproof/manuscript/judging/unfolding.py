"""The ways to read a step with what is known: from the barest, to every name unfolded."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...language.tree import ZERO, Call, Node, call, children, rebuild
from ..context.knowledge import Knowledge
from ..context.premises import Premise
from ..context.statements import named_by
from ..formulas.expressions import product
from ..formulas.nodes import BINDERS, Blot, Glyph, calls, is_call, parts, size, symbols

MAX_SIZE = 600  # nodes in a side
_CHOICES = 3  # of the values that one name has had


@dataclass(frozen=True)
class Version:
    """A step, with the values of some of its names put in."""

    left: Node
    right: Node
    values: tuple[tuple[Node, Node, Premise], ...] = ()  # in the order in which they are put in
    hypotheses: tuple[Premise, ...] = ()
    solves: Premise | None = None  # the step gives a name a value, which is to solve this equation

    def unfolded(self, node: Node) -> Node:
        for old, new, _ in self.values:
            node = _put(node, old, new)
        return node

    @cached_property
    def sides(self) -> tuple[Node, Node]:
        if self.solves and (named := named_by(self.left, self.right)):
            return _put(self.solves.head, *named), _put(self.solves.body, *named)
        return self.unfolded(self.left), self.unfolded(self.right)

    @property
    def premises(self) -> tuple[Premise, ...]:
        used = (*(each for *_, each in self.values), *self.hypotheses, self.solves)
        return tuple(filter(None, dict.fromkeys(used)))


def _put(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    if isinstance(node, Glyph | Blot) or (is_call(node, *BINDERS) and _variable(node) == old):
        return node
    return rebuild(node, lambda child: _put(child, old, new))


def _variable(node: Node) -> Node:
    return list(children(node))[1]


def versions(left: Node, right: Node, knowledge: Knowledge) -> Iterator[Version]:
    seen = set()
    for choice in range(_CHOICES):
        for is_whole in (False, True):
            version = _unfold(Version(left, right), knowledge, choice, is_whole)
            if version.sides not in seen:
                seen.add(version.sides)
                yield version


def _unfold(version: Version, knowledge: Knowledge, choice: int, is_whole: bool) -> Version:
    """Unless `is_whole`, stop once the two sides speak of the same things."""
    left, right = version.sides
    while len(version.values) < 40 and left != right:
        ours, theirs = set(parts(left)), set(parts(right))
        if not is_whole and _subjects(left) == _subjects(right):
            break
        kept = {_variable(x) for side in (left, right) for x in calls(side, "derivative", *BINDERS)}
        done = [old for old, *_ in version.values]
        offers = []
        for order, node in enumerate(dict.fromkeys((*parts(left), *parts(right)))):
            values = [] if node in kept or done.count(node) > 1 else knowledge.values(node)
            # A value that leads back to a name just unfolded would only undo that.
            values = [x for x in values if not set(parts(x[1])) & {node, *done} or _is_plain(x)]
            is_shared = node in ours and node in theirs
            if values and (is_whole or not is_shared):
                is_chosen = node == version.left or not isinstance(version.left, Glyph)
                premise, value = values[min(choice * is_chosen, len(values) - 1)]
                rank = node == version.left, not is_shared, size(node), premise.at, -order
                offers.append((rank, node, value, premise))
        if not offers:
            break
        _, node, value, premise = max(offers, key=lambda offer: offer[0])
        left, right = _put(left, node, value), _put(right, node, value)
        if size(left) + size(right) > MAX_SIZE:
            break
        version = replace(version, values=(*version.values, (node, value, premise)))
    return version


def _is_plain(offer: tuple[Premise, Node]) -> bool:
    """A definition in terms of other names, which may have been unfolded before."""
    premise, value = offer
    return premise.kind == "value" and premise.head not in set(parts(value))


def _subjects(side: Node) -> set[Node]:
    terms = (x for x in parts(side) if isinstance(x, Blot) or is_call(x, "E", "Cov", "Var"))
    return {*(x for x in symbols(side) if x.letter != "I"), *terms}


def terms_of(node: Node) -> list[Node]:
    return (
        [t for x in node.args for t in terms_of(x)]
        if isinstance(node, Call) and node.name == "+"
        else [node]
    )


def without_common_terms(left: Node, right: Node) -> tuple[Node, Node]:
    ours, theirs = terms_of(left), terms_of(right)
    for term in list(ours):
        if term in theirs:
            ours.remove(term)
            theirs.remove(term)
    first, second = (call("+", *x) if x[1:] else x[0] if x else ZERO for x in (ours, theirs))
    return first, second


def cores(left: Node, right: Node) -> Iterator[tuple[Node, Node]]:
    """Ever smaller parts, whose equality is enough: the rest of the two sides is the same."""
    left, right = without_common_terms(left, right)
    if isinstance(left, Call) and isinstance(right, Call) and left.name == right.name:
        ours, theirs = list(left.args), list(right.args)
        for end in (0, -1) if left.name == "*" else ():
            while ours[1:] and theirs[1:] and ours[end] == theirs[end]:
                del ours[end], theirs[end]
        if left.name == "*" and len(ours) < len(left.args):
            pairs = [(product(ours), product(theirs))]
        else:
            pairs = list(zip(ours, theirs, strict=False)) * (len(ours) == len(theirs))
    elif isinstance(left, Glyph) and isinstance(right, Glyph) and len(left.args) == len(right.args):
        is_same = replace(left, args=()) == replace(right, args=())
        pairs = list(zip(left.args, right.args, strict=True)) * is_same
    else:
        return
    if len(differing := [(a, b) for a, b in pairs if a != b]) == 1:
        yield differing[0]
        yield from cores(*differing[0])
