"""What a reader takes a notation to mean: `up to a constant`, and the reproducing property."""

from dataclasses import replace

from ...language.tree import ZERO, Call, Node, call, number
from ..formulas.letters import density_parts
from ..formulas.nodes import (
    NOTHING,
    SLOT,
    Blot,
    Glyph,
    calls,
    is_call,
    mapped,
    mentioned,
    replaced,
    symbols,
)
from ..formulas.relations import Run
from .wording import latex

_KERNELS = ("k", "K", "kappa")
_FEATURES = ("phi", "varphi", "Phi", "psi")


def is_constant(node: Node) -> bool:
    return (
        isinstance(node, Glyph) and node.is_word and node.stem.lower().startswith(("const", "cst"))
    )


def without_constant_terms(node: Node) -> Node:
    """A constant that stands anywhere else, say as a factor of the variable, still counts."""
    if is_call(node, "+", "-"):
        return mapped(node, without_constant_terms)
    return ZERO if is_constant(node) else node


def up_to_constant(
    left: Node, right: Node, varying: tuple[Glyph, ...], sign: str
) -> tuple[Node, Node]:
    """Two sides differ by a constant factor, or term, if they change alike between two points."""
    if sign == "+":
        left, right = without_constant_terms(left), without_constant_terms(right)
    mark = Glyph("other", is_word=True)
    moved: dict[Node, Node] = {
        x: replace(x, indices=(*x.indices, mark), printed=f"{{{x.printed}}}_\\circ")
        for x in mentioned(left, right)
        if any(x == y or (x.letter == y.letter and x.indices and not x.args) for y in varying)
    }
    return call(sign, left, replaced(right, moved)), call(sign, replaced(left, moved), right)


def space_of(product: Call) -> tuple[Node, ...]:
    """The subscript of a norm or an inner product, if it has one."""
    return product.args[1 + (product.name == "inner") :]


def reproduced(left: Node, right: Node) -> tuple[Node, Node] | None:
    """Beside inner products of `k(., x)`, each value of the kernel or of a member is one too."""
    products = list(calls(call("", left, right), "inner", "norm"))
    inside = symbols(*(x for each in products for x in each.args[: 1 + (each.name == "inner")]))
    kernels = [
        x
        for x in sorted(symbols(left, right), key=repr)
        if x.letter in _KERNELS and len(x.args) == 2
    ]
    features = {x for x in inside if x.letter in _FEATURES and len(x.args) == 1}
    features |= {x for x in inside if x.letter in _KERNELS and len(x.indices) == 1 and not x.args}
    is_spanned = any(SLOT in x.args for x in kernels) or len({x.family for x in features}) == 1
    names = ({(x.family, x.indices if x.args else ()) for x in own} for own in (kernels, features))
    if not products or not is_spanned or any(len(own) > 1 for own in names):
        return None
    is_plain = any(number(2) in space_of(x) for x in products)
    if is_plain and any(SLOT in x.args for x in kernels):
        return None  # between functions that is L2, which has no kernel
    members = {x.family for x in inside if not x.args or x.args == (SLOT,)}
    stem = kernels[0].stem if kernels else "k"

    def section(point: Node) -> Node:
        return Glyph(stem, args=(SLOT, point), printed=rf"{stem}(\cdot, {latex(point)})")

    def read(node: Node) -> Node:
        if not isinstance(node, Glyph):
            return node if isinstance(node, Blot) else mapped(node, read)
        points = [x for x in node.args if x != SLOT]
        if node in features or (node in kernels and len(points) == 1):
            return section((points or node.indices)[0])
        if node in kernels and points:
            return call("inner", *map(section, points))
        whole = replace(node, args=(), printed=node.printed.partition("(")[0])
        if node.family in members and len(node.args) == 1:
            return call("inner", whole, section(points[0])) if points else whole
        return node

    return read(left), read(right)


def explicit(side: Node, run: Run) -> Node:
    """With what its chain shows: the variable of `N(m, S)`, and that of the `q` in `E_q`."""
    densities = [
        x for each in (run.first, *run.sides) for x in sorted(symbols(each.node), key=repr)
    ]
    subjects = (density_parts(run.first.node) or ((), ()))[0]
    if (
        isinstance(side, Call)
        and side.name == "Normal"
        and len(side.args) == 2
        and len(subjects) == 1
    ):
        return call("Normal", *subjects, *side.args)

    def read(node: Node) -> Node:
        if isinstance(node, Glyph | Blot):
            return node
        node = mapped(node, read)
        match node:
            case Call("E", [body, Blot([letter])]) if not is_call(body, "given"):
                own = {
                    x: found[0]
                    for x in densities
                    if (found := density_parts(x)) and letter == f"@{x.stem}"
                }
                if len(own) == 1 and all(isinstance(x, Glyph) for x in next(iter(own.values()))):
                    ((density, variables),) = own.items()
                    node = call("*", density, body)
                    for variable in variables:
                        node = call("integral", node, variable, NOTHING, NOTHING)
        return node

    return read(side)
