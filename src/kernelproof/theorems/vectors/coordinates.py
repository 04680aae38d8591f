"""Write a formula in vectors by their coordinates, as sums over t[i] and s[i]."""

import re
from dataclasses import dataclass, replace
from typing import Any

from ...errors import InputError
from ...language import tree
from ...language.builders import added, both, difference, unknowns
from ...language.limits import rational
from ...language.printer import text
from ...language.scope import Scope
from ...language.syntax import joined
from ...language.tree import ONE, Call, Node, Symbol, Term, Unknown, call, number

NORM, DOT = "Length", "Inner"  # the reader takes them for arbitrary functions
PAIRS = ("t", "s"), ("x", "y"), ("x", "x_prime"), ("x", "z"), ("u", "v")
MAX_TERMS = 1000
_FACTOR = r"(\b[a-z]\b'?|\([^()]*\))"
_SPELLINGS = {
    r"(?<![\w\\])norm(?=\s*\()": NORM,
    r"(?<![\w\\])dot(?=\s*\()": DOT,
    r"(\\left\s*)?\\langle": rf"\\operatorname{{{DOT}}}(",
    r"(\\right\s*)?\\rangle": ")",
    r"\\(?:mathbf|boldsymbol|bm|vec)\s*(?:\{\s*([a-z])\s*\}|([a-z]))": r" \1\2",
    rf"{_FACTOR}\s*\^\s*(?:\\top\b|\{{\\top\}})\s*{_FACTOR}": rf" \\operatorname{{{DOT}}}(\1, \2)",
}


def respelt(source: Any) -> Any:
    for pattern, word in _SPELLINGS.items() if isinstance(source, str) else ():
        source = re.sub(pattern, word, source)
    return source


def with_vectors(scope: Scope) -> Scope:
    """To read `respelt` formulas in."""
    definitions = tuple(map(respelt, scope.definitions))
    free = (x for x in (NORM, DOT) if not any(each.lstrip().startswith(x) for each in definitions))
    return replace(scope, definitions=definitions).extended(functions=tuple(free))


def check_definitions(scope: Scope) -> None:
    """In k(a, b) = a[1]*b[1] the reader would take a and b for sequences, and not for arguments."""
    for definition in scope.definitions:
        head, _, body = definition.partition("=")
        for name in re.findall(r"\w+", head.partition("(")[2]):
            if re.search(rf"\b{name}\s*[\[_]", body):
                raise InputError(f"a definition cannot take the coordinates of its `{name}`")


def sequences(*nodes: Node) -> set[str]:
    return {part.name for node in nodes for part in tree.walk(node) if isinstance(part, Term)}


def stem(name: str) -> str:
    return re.sub(r"_\d+$", "", name)


def vector_points(formula: Node, has_dimension: bool) -> tuple[str, str] | None:
    """The two points, if the notation shows them to be vectors. With a dimension, t_1 does."""
    names, indexed = tree.free_names(formula), sequences(formula)
    if has_dimension:
        indexed |= {stem(name) for name in names if stem(name) not in names}
    is_marked = not unknowns(formula).isdisjoint((NORM, DOT))
    scalars = names - indexed
    known = indexed | names if is_marked else indexed
    found = [pair for pair in PAIRS if known >= set(pair)]
    if not is_marked and any(scalars >= set(pair) for pair in ("ts", "xy", "ij", "r")):
        if not (found and has_dimension):
            return None
        if any(scalars >= set(pair) for pair in ("ts", "xy")):
            if sequences(formula).isdisjoint(found[0]):  # x_0 and y_0 are parameters
                return None
            raise InputError("cannot tell which of two pairs of names are the points")
    if ("t", "s") in found or len(found) == 1:
        return found[0]
    if is_marked or found:
        raise InputError("cannot tell which two vectors are the points: write them as t and s")
    return None


@dataclass(frozen=True)
class Lowering:
    """Outside a norm or a dot product, u*v is the dot product, and |u| and u^2 are norms."""

    vectors: frozenset[str]
    size: Node
    index: str  # no formula holds this name

    def is_vector(self, node: Node) -> bool:
        match node:
            case Symbol(name):
                return name in self.vectors
            case Call("*", args):
                return sum(map(self.is_vector, args)) == 1
            case Call("+" | "-", args):
                return any(map(self.is_vector, args))
            case Call("/", (top, _)):
                return self.is_vector(top)
        return False

    def _has_vector(self, node: Node) -> bool:
        if isinstance(node, Call) and node.name not in ("Abs", "^"):
            return any(map(self._has_vector, node.args))
        return self.is_vector(node)

    def _entry(self, node: Node) -> Node:
        """Inside a norm or a dot product, products and quotients act on each coordinate."""
        if isinstance(node, Call) and node.name in ("Abs", "^") and self.is_vector(node.args[0]):
            raise InputError(
                f"`{text(as_typed(node))}` may be a norm, or act on each coordinate: "
                "write norm(...), or a sum over the coordinates"
            )
        if not self._has_vector(node):
            return self.scalar(node)
        if isinstance(node, Symbol):
            return Term(node.name, (Symbol(self.index),))
        assert isinstance(node, Call)
        if node.name == "+":
            return call("+", *map(self._operand, node.args))
        return tree.rebuild(node, self._entry)

    def _operand(self, node: Node) -> Node:
        """Where only a vector can stand, a bare name is one."""
        match node:
            case Symbol(name):
                return Term(name, (Symbol(self.index),))
            case Call("-", (Symbol() as inner,)):
                return call("-", self._operand(inner))
        if not self._has_vector(node):
            raise InputError(f"`{text(as_typed(node))}` is a number, but a vector must stand there")
        return self._entry(node)

    def _summed(self, body: Node) -> Node:
        return tree.Ranged(body, self.index, "Sum", ONE, self.size)

    def squared_norm(self, node: Node) -> Node:
        return self._summed(call("^", self._operand(node), number(2)))

    def scalar(self, node: Node) -> Node:
        match node:
            case Call("^", (base, power)) if (inner := self._normed(base, power)) is not None:
                half = (rational(power) or 1) / 2
                if half % 1:
                    return call("^", self.scalar(base), self.scalar(power))
                square = self.squared_norm(inner)
                return square if half == 1 else call("^", square, number(int(half)))
            case Unknown(name, (inner,)) if name == NORM:
                return call("sqrt", self.squared_norm(inner))
            case Call("Abs", (inner,)) if self.is_vector(inner):
                return call("sqrt", self.squared_norm(inner))
            case Unknown(name, (a, b)) if name == DOT:
                return self._summed(call("*", self._operand(a), self._operand(b)))
            case Unknown(name) if name in (NORM, DOT):
                raise InputError("write norm(u) with one vector, and dot(u, v) with two")
            case Call("*", args) if len(pair := tuple(filter(self.is_vector, args))) == 2:
                rest = (self.scalar(x) for x in args if x not in pair)
                return joined("*", [*rest, self.scalar(Unknown(DOT, pair))])
            case Call("KroneckerDelta", (a, b)) if self.is_vector(a):
                return call("KroneckerDelta", self.squared_norm(difference(a, b)), tree.ZERO)
            case tree.Relation("==" | "!=", a, b) if self.is_vector(a):
                return replace(node, left=self.squared_norm(difference(a, b)), right=tree.ZERO)
            case Symbol(name) if stem(name) in self.vectors - {name}:
                return Term(stem(name), (number(int(name.rpartition("_")[2])),))
            case Symbol(name) if name in self.vectors:
                raise InputError(
                    f"`{name}` is a vector, but a number must stand there: write {name}[i], "
                    "norm(...) or dot(..., ...)"
                )
            case tree.Binder(variable=name) if stem(name) in self.vectors:
                raise InputError(f"`{stem(name)}` is a vector, and `{name}` cannot be a variable")
        return tree.rebuild(node, self.scalar)

    def _normed(self, base: Node, power: Node) -> Node | None:
        match base:
            case Unknown(name, (inner,)) if name == NORM:
                return inner
            case Call("Abs", (inner,)) if self.is_vector(inner):
                return inner
        return base if self.is_vector(base) and rational(power) == 2 else None


def as_typed(node: Node) -> Node:
    """For display alone."""
    node = tree.rebuild(node, as_typed)
    names = {NORM: "norm", DOT: "dot"}
    return (
        replace(node, name=names.get(node.name, node.name)) if isinstance(node, Unknown) else node
    )


def in_coordinates(
    formula: Node, assumptions: tuple[Node, ...], points: tuple[str, ...], size: Node
) -> Node:
    """Besides the points, a name is a vector if it has a subscript anywhere."""
    nodes = formula, *assumptions
    parts = (part for node in nodes for part in tree.walk(node))
    taken = {*tree.free_names(*nodes, size), *(getattr(part, "variable", "") for part in parts)}
    vectors = frozenset({*points, *sequences(*nodes)})
    found = Lowering(vectors, size, tree.fresh_name("i", taken)).scalar(formula)
    if twofold := sequences(found) & tree.free_names(found, *assumptions):
        name = min(twofold)
        raise InputError(f"`{name}` is used as a vector and as a number: write {name}[i] for all i")
    for name in sorted(tree.free_names(found, *assumptions)):
        if stem(name) in (sequences(found) | tree.free_names(formula)) - {name, *points} or any(
            re.fullmatch(rf"{point}\d+", name) for point in points
        ):
            raise InputError(
                f"`{name}` may be a coordinate: write it in square brackets, or rename it"
            )
    return found


def expanded(node: Node, count: int = 0) -> Node:
    """With sums and products over coordinates written out. "For all" means from 1 to `count`."""

    def at(binder: tree.Binder, indices: range) -> list[Node]:
        bodies = (tree.substitute(binder.body, {binder.variable: number(k)}) for k in indices)
        return [expanded(body, count) for body in bodies]

    match node:
        case tree.Ranged(kind="Sum" | "Product") if unknowns(node):
            lower, upper = rational(node.lower), rational(node.upper)
            if lower is not None and upper is not None and -1 <= upper - lower < MAX_TERMS:
                parts = at(node, range(int(lower), int(upper) + 1))
                if len(parts) > 1:
                    return call("+" if node.kind == "Sum" else "*", *parts)
                return parts[0] if parts else added() if node.kind == "Sum" else ONE
        case tree.ForAll(integer=True) if count:
            return both(*at(node, range(1, count + 1)))
    return tree.rebuild(node, lambda child: expanded(child, count))


def unrolled(node: Node, count: int = 0) -> Node:
    """Expanded, and with each coordinate a name of its own, as `t[1]`."""

    def named(node: Node) -> Node:
        if isinstance(node, Term) and None not in (indices := list(map(rational, node.args))):
            return Symbol(f"{node.name}[{', '.join(map(str, indices))}]")
        return tree.rebuild(node, named)

    return named(expanded(node, count))


def place_of(name: str) -> tuple[str, tuple[int, ...]]:
    """The stem and the indices of a name that `unrolled` has made, or of a plain one."""
    head, _, rest = name.partition("[")
    return head, tuple(map(int, re.findall(r"-?\d+", rest)))
