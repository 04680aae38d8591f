"""Steps that switch a power off, and Dirac's delta under an integral, as cases."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..errors import InputError
from . import tree
from .builders import added, both, cases, compare, difference, is_infinite, multiplied, negative
from .functions import FUNCTIONS, is_rough
from .limits import rational
from .tree import ONE, ZERO, Call, Logic, Node, Ranged, call, free_names, substitute

UNSETTLED = call("DiracDelta", ZERO)  # stands where conventions differ, and gets no verdict
_UNSIFTED = (
    "DiracDelta is read only as a factor under an integral, of an argument that is linear in the "
    "variable"
)


def as_cases(node: Node) -> Node:
    if not any(_is(part, "Heaviside") or _is(part, "DiracDelta") for part in tree.walk(node)):
        return node
    node = _switched(_sifted(node))
    if any(_is(part, "DiracDelta") and part != UNSETTLED for part in tree.walk(node)):
        raise InputError(_UNSIFTED)
    return node


def _is(node: Node, name: str) -> bool:
    return isinstance(node, Call) and node.name == name


def _factors(node: Node) -> Iterator[tuple[Node, Node]]:
    """Each factor above the line, with the rest of the term."""
    match node:
        case Call("*", args):
            for k, arg in enumerate(args):
                yield from ((x, multiplied(*args[:k], y, *args[k + 1 :])) for x, y in _factors(arg))
        case Call("/" | "-" as name, [top, *bottom]):
            yield from ((x, call(name, y, *bottom)) for x, y in _factors(top))
        case _:
            yield node, ONE


def _switched(node: Node) -> Node:
    """Where Heaviside(t - a) is 0, it does not matter that (t - a)^b has no value."""
    for step, rest in _factors(node):
        if isinstance(step, Call) and step.name == "Heaviside" and _may_fail(rest, *step.args):
            (x,), rest = step.args, _switched(rest)
            on, off = (rest, compare(x, ">", ZERO)), (ZERO, compare(x, "<", ZERO))
            return cases(on, off, otherwise=call("/", rest, tree.number(2)))
    return tree.rebuild(node, _switched)


def _may_fail(node: Node, x: Node) -> bool:
    for part in tree.walk(node):
        if isinstance(part, Call) and free_names(part.args[0]) & free_names(x):
            exponent = rational(part.args[1]) if part.name == "^" else 1
            if exponent is None or exponent.denominator != 1 or part.name in ("sqrt", "log"):
                return True
    return False


def _sifted(node: Node) -> Node:
    node = tree.rebuild(node, _sifted)
    if (
        isinstance(node, Ranged)
        and node.kind == "Integral"
        and _has_impulse(node.body, node.variable)
    ):
        return _integrated(node.body, node)
    return node


def _has_impulse(node: Node, x: str) -> bool:
    return x in free_names(node) and any(
        _is(part, "DiracDelta") and x in free_names(part) for part in tree.walk(node)
    )


def _integrated(body: Node, integral: Ranged) -> Node:
    """The integral of this body over that range. Sums are taken term by term."""
    x = integral.variable
    if not _has_impulse(body, x):
        return replace(integral, body=body)
    for factor, rest in (pair for pair in _factors(body) if _has_impulse(pair[0], x)):
        match factor:
            case Call("DiracDelta", [argument]):
                return _at_root(rest, _line(argument, x), integral)
            case Call("+", terms):
                return added(*(_integrated(multiplied(rest, term), integral) for term in terms))
            case Ranged(inner, k, "Sum", lower, upper) if x not in free_names(lower, upper):
                if not (is_infinite(lower) or is_infinite(upper)):
                    name = tree.fresh_name(k, {x} | free_names(rest, integral))
                    term = multiplied(rest, substitute(inner, {k: tree.Symbol(name)}))
                    return replace(factor, body=_integrated(term, integral), variable=name)
    raise InputError(_UNSIFTED)


class _Affine(NamedTuple):
    intercept: Node
    slope: Node


def _line(node: Node, x: str) -> _Affine:
    match node:
        case _ if x not in free_names(node):
            return _Affine(node, ZERO)
        case tree.Symbol():
            return _Affine(ZERO, ONE)
        case Call("+", terms):
            return _Affine(
                *(added(*each) for each in zip(*(_line(t, x) for t in terms), strict=True))
            )
    for factor, rest in _factors(node):
        if x not in free_names(rest) and factor != node:
            return _Affine(*(multiplied(rest, each) for each in _line(factor, x)))
    raise InputError(_UNSIFTED)


def _at_root(rest: Node, line: _Affine, integral: Ranged) -> Node:
    x, a, b = integral.variable, integral.lower, integral.upper
    is_unit = (size := rational(line.slope)) in (1, -1)
    root = line.intercept if size == -1 else negative(line.intercept)
    root = root if is_unit else call("/", root, line.slope)
    value = substitute(rest if is_unit else call("/", rest, call("Abs", line.slope)), {x: root})
    jumps = [compare(substitute(each, {x: root}), "==", ZERO) for each in _jumps(rest, x)]
    value = cases((UNSETTLED, Logic("Or", tuple(jumps))), otherwise=value) if jumps else value
    if (a, b) == (tree.MINUS_INFINITY, tree.INFINITY):
        return value
    on_an_end: Node = Logic(
        "Or", tuple(compare(root, "==", end) for end in (a, b) if not is_infinite(end))
    )
    branches = [(value, both(compare(a, "<", root), compare(root, "<", b)))]
    low, high = rational(a), rational(b)
    if (
        a != tree.MINUS_INFINITY
        and b != tree.INFINITY
        and (low is None or high is None or low >= high)
    ):
        branches.append((negative(value), both(compare(b, "<", root), compare(root, "<", a))))
        on_an_end = both(on_an_end, compare(a, "!=", b))
    return cases(*branches, (UNSETTLED, on_an_end), otherwise=ZERO)


def _jumps(node: Node, x: str) -> Iterator[Node]:
    """Values at whose zeros the node may jump."""
    for part in tree.walk(node):
        found: list[Node] = []
        if isinstance(part, tree.Relation):
            found = (
                []
                if any(map(is_infinite, tree.children(part)))
                else [difference(part.left, part.right)]
            )
        elif isinstance(part, Call) and part.name in FUNCTIONS and part != UNSETTLED:
            function = FUNCTIONS[part.name]
            is_jumping = function.course == "jumping" and part.name != "DiracDelta"
            found = list(function.switches(*part.args)) if is_jumping else []
        elif isinstance(part, tree.Derivative) and any(map(is_rough, tree.walk(part))):
            raise InputError("DiracDelta stands beside a derivative that may jump")
        for switch in (each for each in found if x in free_names(each)):
            if not free_names(switch) <= free_names(node):
                raise InputError("DiracDelta stands beside a sum or an integral that may jump")
            yield switch
