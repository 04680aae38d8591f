"""The chain rule on trees. The result is undefined at kinks, where the rule does not decide."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from ..language import tree
from ..language.tree import Call, Node, call, number
from .landmarks import difference

ZERO, ONE, TWO = number(0), number(1), number(2)
JUMPS = ("sign", "Heaviside", "floor", "ceiling", "positive_power", "KroneckerDelta")


class NoRule(Exception):
    """This derivative must be taken as a limit of difference quotients."""


def _sum(*terms: Node) -> Node:
    kept = [term for term in terms if term != ZERO]
    return call("+", *kept) if len(kept) > 1 else kept[0] if kept else ZERO


def _product(*factors: Node) -> Node:
    kept = [factor for factor in factors if factor != ONE]
    if ZERO in kept:
        return ZERO
    return call("*", *kept) if len(kept) > 1 else kept[0] if kept else ONE


def _square(x: Node) -> Node:
    return call("^", x, TWO)


def _less_one(x: Node) -> Node:
    return number(x.value - 1) if isinstance(x, tree.Number) else difference(x, ONE)


def _outer_slope(node: Call) -> Node:
    """The derivative of a standard function of one argument."""
    x = node.args[0]
    below = {
        "log": x,
        "sqrt": call("*", TWO, node),
        "tan": _square(call("cos", x)),
        "cot": call("-", _square(call("sin", x))),
        "tanh": _square(call("cosh", x)),
        "coth": call("-", _square(call("sinh", x))),
        "atan": call("+", ONE, _square(x)),
        "atanh": difference(ONE, _square(x)),
        "asin": call("sqrt", difference(ONE, _square(x))),
        "asinh": call("sqrt", call("+", ONE, _square(x))),
    }
    if node.name in below:
        return call("/", ONE, below[node.name])
    bell = call("/", call("exp", call("-", _square(x))), call("sqrt", tree.Constant("pi")))
    slopes = {
        "exp": node,
        "sin": call("cos", x),
        "cos": call("-", call("sin", x)),
        "sinh": call("cosh", x),
        "cosh": call("sinh", x),
        "erf": call("*", TWO, bell),
        "erfc": call("*", number(-2), bell),
        "Abs": call("/", call("sign", x), call("Abs", call("sign", x))),
        "sign": call("/", ZERO, x),
        "Heaviside": call("/", ZERO, x),
    }
    if node.name not in slopes:
        raise NoRule
    return slopes[node.name]


def _call_slope(node: Call, variable: str) -> Node:
    args = node.args
    if node.name in ("Min", "Max") and len(args) > 2:
        return slope(reduce(lambda a, b: call(node.name, a, b), args), variable)
    slopes = [slope(arg, variable) for arg in args]
    match node.name:
        case "+":
            return _sum(*slopes)
        case "-":
            return _product(number(-1), slopes[0])
        case "*":
            return _sum(*(_product(*args[:k], s, *args[k + 1 :]) for k, s in enumerate(slopes)))
        case "/":
            return call("/", _sum(slopes[0], _product(number(-1), node, slopes[1])), args[1])
        case "^":
            lowered = _product(args[1], call("^", args[0], _less_one(args[1])), slopes[0])
            return _sum(lowered, _product(node, call("log", args[0]), slopes[1]))
        case "positive_power":
            return _branches(difference(args[0], ZERO), slope(call("^", *args), variable), ZERO)
        case "Max":
            return _branches(difference(*args), slopes[0], slopes[1])
        case "Min":
            return _branches(difference(*args), slopes[1], slopes[0])
    return _product(_outer_slope(node), slopes[0])


def _branches(switch: Node, above: Node, below: Node) -> Node:
    conditions = (tree.Relation(">", switch, ZERO), tree.Relation("<", switch, ZERO))
    return tree.Piecewise((above, below), conditions)


def _ranged_slope(node: tree.Ranged, variable: str) -> Node:
    """Term by term, or by Leibniz's rule; both need a finite range and no moving jump."""
    parts = list(tree.walk(node))
    jumps = any(
        isinstance(part, tree.Piecewise | tree.Derivative)
        or (isinstance(part, Call) and part.name in JUMPS)
        for part in parts
    )
    if node.kind == "Product" or tree.INFINITY in parts or (jumps and node.kind == "Integral"):
        raise NoRule
    terms: list[Node] = []
    if node.variable != variable:
        terms.append(replace(node, body=slope(node.body, variable)))
    for side, end in ((-1, node.lower), (1, node.upper)):
        if variable in tree.free_names(end) and node.kind == "Sum":
            raise NoRule
        at_end = tree.substitute(node.body, {node.variable: end})
        terms.append(_product(number(side), at_end, slope(end, variable)))
    return _sum(*terms)


def expanded(node: tree.Derivative) -> Node:
    """A derivative as a formula."""
    if tree.Constant("imaginary") in tree.walk(node.body) and any(
        isinstance(part, Call) and part.name == "Abs" for part in tree.walk(node.body)
    ):
        raise NoRule
    return tree.substitute(slope(node.body, node.variable), {node.variable: node.at})


def slope(node: Node, variable: str) -> Node:
    if variable not in tree.free_names(node):
        return ZERO
    match node:
        case tree.Symbol():
            return ONE
        case Call():
            return _call_slope(node, variable)
        case tree.Derivative():
            return slope(expanded(node), variable)
        case tree.Ranged():
            return _ranged_slope(node, variable)
        case tree.Piecewise():
            borders = [
                call("/", ZERO, difference(part.left, part.right))
                for condition in node.conditions
                for part in tree.walk(condition)
                if isinstance(part, tree.Relation) and variable in tree.free_names(part)
            ]
            values = tuple(slope(value, variable) for value in node.values)
            return _sum(replace(node, values=values), *borders)
    raise NoRule
