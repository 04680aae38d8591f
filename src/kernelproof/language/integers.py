"""The names that must be integers, because they are indices, sizes or limits of sums."""

from collections.abc import Iterator, Set
from dataclasses import replace

from ..errors import InputError
from . import tree
from .printer import text
from .syntax import Group, NamedTerm, Operand, Subscript, Word
from .tree import Binder, Call, Node, children

_MINUS_ONE = (tree.number(-1), tree.call("-", tree.ONE))


def _counted(node: Node) -> tuple[Node, ...]:
    """The children that have a meaning only as integers."""
    match node:
        case tree.Term():
            return node.args
        case NamedTerm():
            return node.args[: node.indices] if node.counted else ()
        case Subscript(label=None):
            return node.indices
        case Call(name="entry") | tree.Predicate(name="banded"):
            return node.args[1:]
        case tree.Ranged(kind="Sum" | "Product"):
            return node.lower, node.upper
        case tree.Indexed():
            return (node.size,)
    return ()


def _forced(node: Node) -> Iterator[str]:
    """The names of `2*n + 1` or `Min(i, j)`, but not those of `floor(x)`, `T/h` or `a*T`."""
    match node:
        case tree.Symbol() | Word():
            yield node.name
        case Group(inner) | Operand(inner):
            yield from _forced(inner)
        case Call("+" | "-" | "Min" | "Max" | "Abs", args):
            for arg in args:
                yield from _forced(arg)
        case Call("*" | "^" as name, args):
            varying = [arg for arg in args if not isinstance(arg, tree.Number)]
            if len(varying) == 1 and _is_whole(Call(name, args), None):
                yield from _forced(varying[0])


def _customary(node: Node) -> Iterator[str]:
    """The usual indices of Kronecker's delta, and a name whose parity chooses a case."""
    if isinstance(node, Call) and node.name == "KroneckerDelta":
        yield from (name for arg in node.args for name in _forced(arg) if name in set("ijkmn"))
    for condition in node.conditions if isinstance(node, tree.Piecewise) else ():
        match condition:
            case tree.Relation("==", Call("^", [base, exponent])) if base in _MINUS_ONE:
                yield from _forced(exponent)


def binds_real(binder: Binder) -> bool:
    return (
        isinstance(binder, tree.Derivative | tree.Over) or getattr(binder, "kind", "") == "Integral"
    )


def outside(binder: Binder) -> Iterator[Node]:
    """The children in which the binder's variable is not bound."""
    return children(replace(binder, body=tree.TRUE))


def needed_integers(*nodes: Node) -> set[str]:
    names: set[str] = set()
    for node in nodes:
        names.update(name for part in _counted(node) for name in _forced(part))
        names.update(_customary(node))
        if isinstance(node, Binder):
            names |= needed_integers(node.body) - {node.variable}
            names |= needed_integers(*outside(node))
        else:
            names |= needed_integers(*children(node))
    return names


def _is_whole(node: Node, integers: Set[str] | None) -> bool:
    """Whether the node is built from integers alone. With `None`, any name counts as one."""
    match node:
        case tree.Number(value):
            return value.denominator == 1
        case tree.Symbol() | Word():
            return integers is None or node.name in integers
        case tree.Constant(name="oo") | Call(name="floor" | "ceiling" | "sign" | "KroneckerDelta"):
            return True
        case Call("^", [_, Call(name="-")]):
            return False
        case Call("+" | "-" | "*" | "^" | "Min" | "Max" | "Abs" | "factorial" | "binomial", args):
            return all(_is_whole(arg, integers) for arg in args)
        case tree.Piecewise(values):
            return all(_is_whole(value, integers) for value in values)
        case Group(inner) | Operand(inner):
            return _is_whole(inner, integers)
    return False


def check_integers(node: Node, integers: Set[str]) -> None:
    for part in _counted(node):
        if not _is_whole(part, integers):
            raise InputError(
                f"`{text(part)[:70]}` is an index, a size or a limit of a sum, but need not be an "
                "integer: declare its names as integers, or write floor(...)"
            )
    if isinstance(node, Binder):
        whole = not binds_real(node) and getattr(node, "integer", True)
        inner = integers | {node.variable} if whole else integers - {node.variable}
        check_integers(node.body, inner)
    for child in outside(node) if isinstance(node, Binder) else children(node):
        check_integers(child, integers)
