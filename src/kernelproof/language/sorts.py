"""Each node is a scalar, a matrix or a condition, and must stand where its sort can."""

from typing import Literal

from ..errors import InputError
from . import tree
from .printer import text
from .tree import Call, Indexed, Node

Sort = Literal["scalar", "matrix", "condition"]
_HINTS = {"condition": ", such as `a == b` or `a <= b`", "matrix": ": define it by its entries"}


def sort_of(node: Node) -> Sort:
    """The sort of a tree without definitions. All its parts are checked."""
    match node:
        case tree.Logic() | tree.ForAll():
            require("condition", *tree.children(node))
            return "condition"
        case tree.Relation(operator, left, right):
            matrices = sort_of(left) == sort_of(right) == "matrix" and operator in ("==", "!=")
            require("matrix" if matrices else "scalar", left, right)
            return "condition"
        case tree.Predicate(name, args):
            require("scalar" if name in ("converges", "bounded") else "matrix", args[0])
            require("scalar", *args[1:])
            return "condition"
        case tree.Piecewise(values, conditions):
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
    require("scalar", *tree.children(node))
    return "scalar"


def _arithmetic(name: str, args: tuple[Node, ...]) -> Sort:
    sorts = [sort_of(arg) for arg in args]
    result: Sort = "matrix" if "matrix" in sorts else "scalar"
    if (name, sorts[0]) == ("/", "scalar") or (name == "+" and "scalar" in sorts):
        result = "scalar"
    for position, (arg, sort) in enumerate(zip(args, sorts, strict=True)):
        if sort == "condition" or (name == "/" and position):
            _match("scalar", sort, arg)
        elif name == "+":
            _match(result, sort, arg)
    return result


def is_column(matrix: Node) -> bool:
    return _thin(matrix)[1]


def is_one_by_one(matrix: Node) -> bool:
    return all(_thin(matrix))


def _thin(node: Node) -> tuple[bool, bool]:
    """Whether a matrix has one row, and whether one column, as written. y' K y is a number."""
    match node:
        case Indexed(body=Indexed() as row):
            return node.size == tree.number(1), row.size == tree.number(1)
        case Call("transpose", [inner]):
            return _thin(inner)[::-1]
        case Call("+" | "-" | "*" | "/" | "inv" as name, args):
            parts = [arg for arg in args[: 1 if name == "/" else None] if sort_of(arg) == "matrix"]
            return (_thin(parts[0])[0], _thin(parts[-1])[1]) if parts else (False, False)
    return False, False


def require(wanted: Sort, *nodes: Node) -> None:
    for node in nodes:
        _match(wanted, sort_of(node), node)


def _match(wanted: Sort, found: Sort, node: Node) -> None:
    if found != wanted and not (wanted == "scalar" and is_one_by_one(node)):
        shown = text(node)
        shown = shown if len(shown) < 70 else shown[:66] + " ..."
        shown = "a formula with cases" if "Piecewise" in text(node) else f"`{shown}`"
        hint = _HINTS.get(wanted, "")
        raise InputError(f"{shown} is a {found}, where a {wanted} is needed{hint}")
