"""The ways to read a step with what is known: from the barest, to every name unfolded."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...language.tree import ZERO, Call, Node, call, children
from ..context.knowledge import Knowledge
from ..context.premises import Premise
from ..context.statements import named_by
from ..formulas.expressions import product
from ..formulas.letters import is_density
from ..formulas.nodes import (
    BINDERS,
    MOMENTS,
    Blot,
    Glyph,
    calls,
    is_call,
    mapped,
    mentioned,
    parts,
    replaced,
    size,
    symbols,
)
from .conventions import reproduced, up_to_constant
from .densities import as_joint, normalisations
from .entries import as_wholes, runs_over_wholes
from .hypotheses import sources
from .sizes import declared
from .spectra import CONVENTIONS, fourier_sides
from .wording import quoted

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
    is_joint: bool = False  # densities are read by their definitions
    entries: str = ""  # `rows` or `columns`, if sums over those of a matrix are read as products
    partner: Premise | None = None  # the kernel or the spectrum that this one is to belong to
    convention: str = ""  # of the Fourier transform
    slack: str = ""  # `*` or `+`, if the sides may differ by a constant factor or term
    varying: tuple[Glyph, ...] = ()  # what that constant is free of

    def unfolded(self, node: Node) -> Node:
        for old, new, _ in self.values:
            node = _put(node, old, new)
        return node

    @cached_property
    def _read(self) -> tuple[tuple[Node, Node], list[str]]:
        if self.solves and (named := named_by(self.left, self.right)):
            sides = _put(self.solves.head, *named), _put(self.solves.body, *named)
            return sides, [f"the value is to solve the equation of {self.solves.spot}"]
        sides, supplied = (self.unfolded(self.left), self.unfolded(self.right)), list[str]()
        if self.partner:
            sides = fourier_sides(self.left, self.right, self.partner, CONVENTIONS[self.convention])
            return (self.unfolded(sides[0]), self.unfolded(sides[1])), [
                f"the Fourier integral has the factor ${self.convention}$, and the kernel decays"
            ]
        if twins := _twins(*sides):
            sides = replaced(sides[0], twins), replaced(sides[1], twins)
            supplied += (f"{quoted(a)} is {quoted(b)}" for a, b in twins.items())
        if self.entries and (wholes := as_wholes(*sides, self.entries == "columns")):
            sides = wholes
            supplied.append(
                f"an index picks an entry of a vector, or one of a matrix's {self.entries}"
            )
        if self.is_joint and (joint := as_joint(*sides)):
            sides = joint
            supplied.append("a density may leave out a parameter that it does not depend on")
        if in_space := reproduced(*sides):
            sides = in_space
            supplied.append("the kernel has the reproducing property")
        if self.slack:
            sides = up_to_constant(*sides, self.varying, self.slack)
            supplied.append(f"a constant is what is free of {quoted(*self.varying)}")
        return sides, supplied

    @property
    def sides(self) -> tuple[Node, Node]:
        return self._read[0]

    @property
    def supplied(self) -> list[str]:
        return self._read[1]

    @property
    def premises(self) -> tuple[Premise, ...]:
        used = (*(each for *_, each in self.values), *self.hypotheses, self.solves, self.partner)
        return tuple(filter(None, dict.fromkeys(used)))


def _put(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    if isinstance(old, Glyph) and old not in symbols(node):
        return node
    if isinstance(node, Glyph | Blot) or (is_call(node, *BINDERS) and _variable(node) == old):
        return node
    return mapped(node, lambda child: _put(child, old, new))


def _twins(left: Node, right: Node) -> dict[Node, Node]:
    """A symbol that seems to have lost its bold type, its index or its argument in passing."""
    ours, theirs = symbols(left), symbols(right)
    found: dict[Node, Node] = {}
    for body, variable in (x.args for x in calls(call("", left, right), "derivative")):
        indexed = [x for x in symbols(body) if replace(x, indices=()) == variable]
        found |= {variable: indexed[0]} if len(indexed) == 1 and indexed != [variable] else {}
    for glyph in sorted(ours | theirs, key=repr):
        akin = [
            x
            for x in ours | theirs
            if (x.stem, x.indices) == (glyph.stem, glyph.indices) and x != glyph
        ]
        if len(akin) != 1 or akin[0] in found or is_density(akin[0]):
            continue
        is_shortened = not glyph.args and akin[0].args and akin[0].is_bold == glyph.is_bold
        is_shortened = is_shortened and glyph.letter[0].isupper() and len(akin[0].args) == 1
        is_lighter = (
            akin[0] == replace(glyph, is_bold=True) and not {glyph, akin[0]} & ours & theirs
        )
        if is_shortened or is_lighter:
            found[glyph] = akin[0]
    return found


def _variable(node: Node) -> Node:
    return list(children(node))[1]


def versions(bare: Version, knowledge: Knowledge) -> Iterator[Version]:
    def every() -> Iterator[Version]:
        if any(map(is_density, symbols(bare.left, bare.right))):
            yield replace(bare, is_joint=True)
        yield bare
        for choice, is_whole in itertools.product(range(_CHOICES), (False, True)):
            yield (version := _unfold(bare, knowledge, choice, is_whole))
            if version.values and not choice and any(map(is_density, symbols(*version.sides))):
                yield replace(version, is_joint=True)
            lines = "columns" if knowledge.speaks_of("columns") else "rows"
            for each in (replace(version, values=version.values[:1]), version):
                whole = call("", *each.sides)
                if any(calls(whole, "sum")) and runs_over_wholes(
                    whole, lambda x: declared(x, knowledge)
                ):
                    yield replace(each, entries=lines)

    seen = set()
    for version in every():
        key = version.sides, version.is_joint and any(normalisations(*version.sides))
        if key not in seen and not _hides_a_variable(version, knowledge):
            seen.add(key)
            yield version


def _hides_a_variable(version: Version, knowledge: Knowledge) -> bool:
    """Whether a name that is defined through a variable would pass for a constant in it."""
    sides = [version.unfolded(side) for side in (version.left, version.right)]
    varying = set(version.varying)
    if varying and not all(varying & mentioned(side) for side in sides):
        return True  # so any two sides would agree up to a constant
    ranged = [x.args[:2] for side in sides for x in calls(side, "derivative", *BINDERS)]
    functions = {x.args[0] for side in sides for x in calls(side, "derivative")}
    return any(
        variable in sources(glyph, knowledge)
        for body, variable in (*ranged, *itertools.product(sides, varying))
        for glyph in symbols(body) - functions
        if variable not in mentioned(glyph)
    )


def _unfold(version: Version, knowledge: Knowledge, choice: int, is_whole: bool) -> Version:
    """Unless `is_whole`, stop once the two sides speak of the same things."""
    left, right = version.left, version.right
    while len(version.values) < 40 and left != right and (is_whole or _gap(left, right)):
        offers = []
        for order, (node, value, premise) in enumerate(
            _offers(version, left, right, knowledge, choice)
        ):
            is_shared = node in parts(left) and node in parts(right)
            is_repeated = any(node == old for old, *_ in version.values)
            sides = _put(left, node, value), _put(right, node, value)
            gain = max(_gap(left, right) - _gap(*sides), 0)
            if is_repeated or not is_shared or ((is_whole or gain) and knowledge.is_fresh(premise)):
                rank = (
                    is_repeated,
                    node == version.left,
                    gain,
                    not is_shared,
                    size(node),
                    premise.at,
                )
                offers.append(((*rank, -order), sides, (node, value, premise)))
        if not offers:
            break
        _, (left, right), chosen = max(offers, key=lambda offer: offer[0])
        if size(left) + size(right) > MAX_SIZE:
            break
        version = replace(version, values=(*version.values, chosen))
    return version


def _offers(
    version: Version, left: Node, right: Node, knowledge: Knowledge, choice: int
) -> Iterator[tuple[Node, Node, Premise]]:
    """A name keeps the value that it has been given in this version."""
    kept = {_variable(x) for side in (left, right) for x in calls(side, "derivative", *BINDERS)}
    done = [old for old, *_ in version.values]
    for node in dict.fromkeys((*parts(left), *parts(right))):
        if node in done:
            yield from [version.values[done.index(node)]] * (done.count(node) < 3)
        elif node not in kept:
            # A value that leads back to a name just unfolded would only undo that.
            values = [
                x
                for x in knowledge.values(node)
                if _is_plain(x) or {node, *done}.isdisjoint(parts(x[1]))
            ]
            is_chosen = node == version.left or not isinstance(version.left, Glyph)
            for premise, value in values[: 1 + choice * is_chosen][-1:]:
                yield node, value, premise


def _gap(left: Node, right: Node) -> int:
    return len(_subjects(left) ^ _subjects(right))


def _is_plain(offer: tuple[Premise, Node]) -> bool:
    """A definition in terms of other names, which may have been unfolded before."""
    premise, value = offer
    return premise.kind == "value" and premise.head not in set(parts(value))


def _subjects(side: Node) -> set[Node]:
    terms = (x for x in parts(side) if isinstance(x, Blot) or is_call(x, *MOMENTS))
    return {*(x for x in symbols(side) if x.letter != "I"), *terms}


def terms_of(node: Node) -> list[Node]:
    return (
        [t for x in node.args for t in terms_of(x)]
        if isinstance(node, Call) and node.name == "+"
        else [node]
    )


def without_common_terms(left: Node, right: Node) -> tuple[Node, Node]:
    ours, theirs = terms_of(left), terms_of(right)
    common = [term for term in ours if ours.count(term) == theirs.count(term)]
    ours, theirs = ([term for term in side if term not in common] for side in (ours, theirs))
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
