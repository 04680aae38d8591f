"""The places where a formula may have a kink, a jump, a pole or a peak."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, pairwise

from ..language import tree
from ..language.builders import difference
from ..language.functions import FUNCTIONS
from ..language.tree import Call, Node, call
from .balls import Ball, ball
from .precision import NoValue, Precision, Raw, TooLong
from .quadrature import Function


def switches(node: Node) -> Iterator[Node]:
    """Expressions whose zeros are the landmarks of `node`, innermost first.

    One that depends on the index of a sum stays wrapped in that sum.
    """
    if isinstance(node, tree.Binder):
        for child in tree.children(replace(node, body=tree.TRUE)):
            yield from switches(child)
        inner = list(dict.fromkeys(switches(node.body)))
        for switch in inner:
            yield from _carried_out(node, switch)
        if isinstance(node, tree.Ranged) and node.kind == "Integral":
            yield from _crossings(inner, node.variable)
        return
    for child in tree.children(node):
        yield from switches(child)
    if isinstance(node, tree.Relation):
        yield difference(node.left, node.right)
    elif isinstance(node, Call):
        for switch in _own_switches(node):
            yield from factors_of(switch)


def _own_switches(node: Call) -> Iterable[Node]:
    if node.name in FUNCTIONS:
        return FUNCTIONS[node.name].switches(*node.args)
    return {"^": node.args[:1], "/": node.args[1:]}.get(node.name, ())


def factors_of(node: Node) -> Iterator[Node]:
    """The factors that may vanish, but for those that are switches in their own right."""
    if isinstance(node, Call) and node.name in ("*", "-"):
        for factor in node.args:
            yield from factors_of(factor)
    elif isinstance(node, Call) and node.name == "/":
        yield from factors_of(node.args[0])
    elif not (isinstance(node, Call) and node.name in ("exp", "cosh", "^", "sqrt", "Abs")):
        yield node


def _carried_out(binder: tree.Binder, switch: Node) -> Iterator[Node]:
    """What a switch inside a binder means outside it."""
    places: tuple[Node, ...] = ()
    if binder.variable not in tree.free_names(switch):
        yield switch
    elif isinstance(binder, tree.Derivative):
        places = (binder.at,)
    elif isinstance(binder, tree.Ranged) and binder.kind == "Integral":
        places = (binder.lower, binder.upper)  # an integral has a kink where one enters its range
    elif isinstance(binder, tree.Ranged):
        yield replace(binder, body=switch)
    for place in places:
        if tree.INFINITY not in tree.walk(place):
            yield tree.substitute(switch, {binder.variable: place})


def _crossings(inner: list[Node], variable: str) -> Iterator[Node]:
    """An integral also has a kink where two kinks of its integrand pass each other."""
    lines = [
        [tree.substitute(switch, {variable: tree.number(x)}) for x in (0, 1)]
        for switch in inner
        if variable in tree.free_names(switch) and is_linear(switch, variable)
    ]
    for (a0, a1), (b0, b1) in combinations(lines[:5], 2):
        yield difference(call("*", a0, b1), call("*", a1, b0))


def is_linear(node: Node, variable: str) -> bool:
    if isinstance(node, tree.Symbol) or variable not in tree.free_names(node):
        return True
    if not isinstance(node, Call) or node.name not in ("+", "-", "*", "/"):
        return False
    moving = [arg for arg in node.args if variable in tree.free_names(arg)]
    if (node.name == "*" and len(moving) > 1) or (node.name == "/" and node.args[1] in moving):
        return False
    return all(is_linear(arg, variable) for arg in moving)


def roots(precision: Precision, f: Function, linear: bool, grid: Sequence[Raw]) -> list[Raw]:
    """The root of a linear function, wherever it is; else the changes of sign on a grid."""

    def height(x: Raw) -> Raw:
        y = ball(f(Ball(x, 0, precision)), precision)
        return y.value.real if linear or abs(y.value) > y.error else 0

    samples = []
    for x in (grid[0], grid[-1]) if linear else grid:
        try:
            samples.append((x, height(x)))
        except TooLong:
            raise
        except (NoValue, OverflowError):
            continue
    found = []
    for (a, at_a), (b, at_b) in pairwise(sample for sample in samples if linear or sample[1]):
        if linear and at_a != at_b:
            run = (b - a) / (at_b - at_a)
            root = a - at_a * run
            if abs(root) < 1e-4 * abs(b - a):  # so small that rounding has spoilt it
                root = -height(0 * a) * run
            found.append(root)
        elif (at_a < 0) != (at_b < 0):
            with suppress(NoValue, OverflowError):
                found.append(_illinois(precision, height, a, at_a, b, at_b))
    return found


def _illinois(
    precision: Precision, height: Callable[[Raw], Raw], a: Raw, at_a: Raw, b: Raw, at_b: Raw
) -> Raw:
    """False position, halving the height of an end that is kept."""
    for _ in range(60):
        if not at_b or abs(b - a) <= 4 * precision.eps * abs(b):
            break
        x = b - at_b * (b - a) / (at_b - at_a)
        at_x = height(x)
        a, at_a = (b, at_b) if (at_x < 0) != (at_b < 0) else (a, at_a / 2)
        b, at_b = x, at_x
    return b
