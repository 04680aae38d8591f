"""Each node is a scalar, a matrix or a condition, and must stand where its sort can."""

from __future__ import annotations

from typing import Literal

from ..errors import InputError
from .printer import text
from .tree import Call, ForAll, Indexed, Logic, Node, Piecewise, Predicate, Relation, children

Sort = Literal["scalar", "matrix", "condition"]


def sort_of(node: Node) -> Sort:
    """The sort of a tree without definitions. All its parts are checked."""
    match node:
        case Logic() | ForAll():
            require("condition", *children(node))
            return "condition"
        case Relation(operator, left, right):
            matrices = sort_of(left) == "matrix" and operator in ("==", "!=")
            require("matrix" if matrices else "scalar", left, right)
            return "condition"
        case Predicate(name, args):
            require("scalar" if name == "converges" else "matrix", args[0])
            require("scalar", *args[1:])
            return "condition"
        case Piecewise(values, conditions):
            require("scalar", *values)
            require("condition", *conditions)
            return "scalar"
        case Indexed(body=Indexed() as row):
            require("scalar", row.body, row.size, node.size)
            return "matrix"
        case Call("transpose" | "inv" | "det" | "trace" | "entry" as name, args):
            require("matrix", args[0])
            require("scalar", *args[1:])
            return "matrix" if name in ("transpose", "inv") else "scalar"
        case Call("+" | "-" | "*" | "/" as name, args):
            return _arithmetic(name, args)
    require("scalar", *children(node))
    return "scalar"


def _arithmetic(name: str, args: tuple[Node, ...]) -> Sort:
    sorts = [sort_of(arg) for arg in args]
    result: Sort = "matrix" if "matrix" in sorts else "scalar"
    for position, (arg, sort) in enumerate(zip(args, sorts, strict=True)):
        if sort == "condition" or (name == "/" and position):
            _match("scalar", sort, arg)
        elif name == "+":
            _match(result, sort, arg)
    return result


def require(wanted: Sort, *nodes: Node) -> None:
    for node in nodes:
        _match(wanted, sort_of(node), node)


def _match(wanted: Sort, found: Sort, node: Node) -> None:
    if found != wanted:
        shown = text(node)
        shown = shown if len(shown) < 70 else shown[:66] + " ..."
        hint = ", such as `a == b` or `a <= b`" if wanted == "condition" else ""
        raise InputError(f"`{shown}` is a {found}, where a {wanted} is needed{hint}")
