"""A kernel's formula on one side of the diagonal, without the kinks that are settled there."""

from collections.abc import Iterator
from dataclasses import replace

from ...language import tree
from ...language.functions import FUNCTIONS
from ...language.tree import ZERO, Node, Statement
from ...symbolic import closed_form, is_evident
from ...theorems.domain import Domain, S, T
from ...theorems.forms import form


def resolved(node: Node, where: Statement) -> Node:
    """The formula without the kinks that the assumptions of `where` settle, else as written."""

    def surely(condition: Node) -> bool:
        return is_evident(replace(where, claim=condition))

    def visit(node: Node) -> Node:
        if isinstance(node, tree.Binder):
            return node
        node = tree.rebuild(node, visit)
        if isinstance(node, tree.Piecewise):
            cases = zip(node.values, node.conditions, strict=True)
            kept = [case for case in cases if not surely(tree.Logic("Not", case[1:]))]
            node = tree.Piecewise(*zip(*kept, strict=True)) if kept else node
        return next((branch for test, branch in _branches(node) if surely(test)), node)

    return visit(node)


def _branches(node: Node) -> Iterator[tuple[Node, Node]]:
    match node:
        case tree.Piecewise(values, conditions):
            for k, branch in enumerate(values):
                earlier = (tree.Logic("Not", (test,)) for test in conditions[:k])
                yield tree.Logic("And", (*earlier, conditions[k])), branch
        case tree.Call("Min" | "Max" as name, args):
            order = "a <= b" if name == "Min" else "a >= b"
            for a in args:
                yield tree.Logic("And", tuple(form(order, a=a, b=b) for b in args if b != a)), a
        case tree.Call(name, (x, *rest)) if name in FUNCTIONS:
            for condition, choice in FUNCTIONS[name].pieces:
                parts = {"x": x, "y": rest[0] if rest else ZERO}
                yield form(condition, **parts), form(choice, **parts)


def below_diagonal(node: Node, domain: Domain) -> Node:
    """The formula for s < t, with its integrals, sums and derivatives worked out if they can be."""

    def worked_out(node: Node) -> Node:
        if isinstance(node, tree.Binder):
            return closed_form(domain.pairs(node, "s < t")) or node
        return tree.rebuild(node, worked_out)

    return resolved(worked_out(node), domain.always(tree.TRUE, S, T, given=(form("s < t"),)))
