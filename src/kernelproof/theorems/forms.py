"""Put users' formulas into a rule's own statements, as trees, so that no name is captured."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..language import tree
from ..language.tree import Binder, Call, Formula, Node, Symbol, Term, Unknown

Kind = type[Unknown | Term]


@dataclass(frozen=True)
class Operator(Formula):
    """A formula that is linear in the function or sequence named `operand`.

    A template writes `L(f(x), x, t)` for its value at `t` when the operand is x -> f(x).
    """

    operand: str = field(kw_only=True)

    def __call__(self, *args: Node) -> Node:
        body, variable, *places = args
        assert isinstance(variable, Symbol)
        return plugged(super().__call__(*places), {self.operand: Formula(body, (variable.name,))})


def parameters(*formulas: Formula) -> set[str]:
    """The names on which formulas depend, apart from their variables."""
    return {name for f in formulas for name in tree.free_names(f.body) - set(f.parameters)}


def plugged(node: Node, formulas: Mapping[str, Formula]) -> Node:
    """Replace functions and sequences by formulas, renaming bound variables that would capture."""
    taken = parameters(*formulas.values())

    def visit(node: Node) -> Node:
        if isinstance(node, Binder) and node.variable in taken:
            name = tree.fresh_name(node.variable, taken | tree.free_names(node.body))
            body = tree.substitute(node.body, {node.variable: Symbol(name)})
            node = replace(node, body=body, variable=name)
        node = tree.rebuild(node, visit)
        if isinstance(node, Unknown | Term) and node.name in formulas:
            return formulas[node.name](*node.args)
        return node

    return visit(node)


def without_unit_factors(node: Node) -> Node:
    """A role that is 1, such as the default measure, need not show in a product."""
    node = tree.rebuild(node, without_unit_factors)
    if not isinstance(node, tree.Call) or node.name != "*":
        return node
    kept = [factor for factor in node.args if factor != tree.number(1)] or node.args[:1]
    return kept[0] if len(kept) == 1 else tree.call("*", *kept)


def renamed(node: Node, old: str, new: str) -> Node:
    """Rename an arbitrary function or sequence."""
    node = tree.rebuild(node, lambda child: renamed(child, old, new))
    return (
        replace(node, name=new) if isinstance(node, Unknown | Term) and node.name == old else node
    )


def unknowns(*nodes: Node) -> set[str]:
    """The arbitrary functions and sequences."""
    return {n.name for node in nodes for n in tree.walk(node) if isinstance(n, Unknown | Term)}


def is_linear(node: Node, operand: str, kind: Kind) -> bool:
    """Whether the node is linear in the operand by its very shape. Series do not count."""

    def constant(*nodes: Node) -> bool:
        return operand not in unknowns(*nodes)

    match node:
        case Unknown(name, args) | Term(name, args):
            return type(node) is kind and name == operand and len(args) == 1 and constant(*args)
        case Call("+" | "-", args):
            return all(is_linear(arg, operand, kind) for arg in args)
        case Call("*", args):
            varying = [arg for arg in args if not constant(arg)]
            return len(varying) == 1 and is_linear(varying[0], operand, kind)
        case Call("/", (numerator, denominator)):
            return constant(denominator) and is_linear(numerator, operand, kind)
        case tree.Piecewise(values, conditions):
            return constant(*conditions) and all(
                is_linear(value, operand, kind) for value in values
            )
        case tree.Derivative(body, _, at):
            return constant(at) and is_linear(body, operand, kind)
        case tree.Ranged(body, _, "Sum" | "Integral" as operation, lower, upper):
            series = operation == "Sum" and (is_infinite(lower) or is_infinite(upper))
            return not series and constant(lower, upper) and is_linear(body, operand, kind)
    return node == tree.number(0)


def is_infinite(node: Node) -> bool:
    return node in (tree.INFINITY, tree.call("-", tree.INFINITY))


def is_unbounded(limit: Node) -> bool:
    """Whether a limit of a range, such as `t < oo`, leaves out nothing."""
    return any(map(is_infinite, tree.children(limit)))
