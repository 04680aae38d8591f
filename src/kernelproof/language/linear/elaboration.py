"""From a resolved statement to one in which every shape is declared and every operation named."""

import re
from collections.abc import Sequence, Set

from ...errors import InputError
from .. import tree
from ..builders import compare, conjuncts
from ..integers import check_integers, needed_integers
from ..limits import check_shape
from ..printer import text
from ..tree import ONE, Node, Over, Predicate, Statement, Symbol, call
from . import operations
from .inference import Inference, as_blocks, with_open_sizes
from .marks import is_capital
from .operations import DECLARATIONS, arguments, is_call, name_of, names_in, stated, unquantified
from .randomness import with_random_names, with_terms_named, without_subscripts
from .shapes import NUMBER, Extent, Shaper
from .sizes import UNIT, Size, size_of, size_tree
from .spaces import with_sections

_SIZE_LETTERS = frozenset("n m d p N M D".split())
_WITH_SIZES = ("det", "trace", "Abs", "ones", "Normal", "KL", "law", *operations.MOMENTS)


def elaborated(
    statement: Statement, numbers: Set[str] = frozenset(), bold: Set[str] = frozenset()
) -> Statement:
    """`numbers` are declared real. `bold` has `x[]` for a sequence of bold letters."""
    claim, *said = map(as_blocks, (statement.claim, *conjuncts(*statement.assumptions)))
    said = [unquantified(x) if is_call(unquantified(x), *DECLARATIONS) else x for x in said]
    for part in (part for part in tree.walk(claim) if is_call(part, *DECLARATIONS)):
        raise InputError(f"`{text(part)}` declares a name: give it as an assumption")
    claim, *said = without_subscripts([claim, *said])
    claim, said = with_sections(claim, said)
    claim, *said = with_terms_named([claim, *said], _maybe_random(claim, said))
    claim, *said = _with_entries([claim, *said], numbers, bold)
    declared = _declared(said)
    sizes = tree.free_names(*(size_tree(size) for pair in declared.values() for size in pair))
    said = with_random_names(claim, said, {*statement.integers, *sizes, *needed_integers(claim)})
    nodes = with_open_sizes([*said, claim])
    marked = {name.removesuffix("[]") for name in bold} & names_in(*nodes)
    numbers = {*numbers, *statement.integers}
    shapes, values = Inference(
        nodes, declared, numbers, marked, operations.random_names(said)
    ).best()
    shapes, values = _with_own_sizes(nodes, shapes, values)
    shaper = Shaper(shapes, is_final=True)
    *said, claim = (shaper.condition(tree.substitute(node, values)) for node in nodes)
    _check_labels([claim, *said], shapes, declared.keys() | numbers | marked)
    _check_numbers([claim, *said], shapes, numbers)
    said += _inferred(
        names_in(claim, *said) - declared.keys() - numbers - size_names(claim, *said), shapes, said
    )
    return _with_integers(claim, said, statement.integers)


def _with_own_sizes(
    nodes: list[Node], shapes: dict[str, Extent], values: dict[str, Node]
) -> tuple[dict[str, Extent], dict[str, Node]]:
    """In `log det(c A) == n log c + ...`, the number n is hardly unrelated to the size of A."""
    claim, taken = nodes[-1], names_in(*nodes)
    extents = [size_tree(size) for name in names_in(claim) for size in shapes.get(name, ())]
    inferred = (
        tree.free_names(*extents, *(values[x] for x in tree.free_names(claim) & values.keys()))
        - taken
    )
    sized = tree.free_names(*extents) | size_names(claim)
    usual = {
        x for x in tree.free_names(claim) & _SIZE_LETTERS - sized if shapes.get(x, NUMBER) == NUMBER
    }
    shows_size = any(is_call(x, *_WITH_SIZES) or isinstance(x, Over) for x in tree.walk(claim))
    if not (usual and inferred and shows_size):
        return shapes, values
    if len(usual) > 1 or len(inferred) > 1:
        raise InputError(
            f"is `{min(usual)}` a size? Declare the shapes, as in `A in R^({min(usual)}, k)`"
        )
    same = {min(inferred): Symbol(min(usual))}

    def renamed(size: Size) -> Size:
        return size_of(tree.substitute(size_tree(size), same))

    shapes = {name: (renamed(rows), renamed(columns)) for name, (rows, columns) in shapes.items()}
    return shapes, {name: tree.substitute(value, same) for name, value in values.items()}


def _maybe_random(claim: Node, said: Sequence[Node]) -> set[str]:
    parts = (part for node in (claim, *said) for part in tree.walk(node))
    return names_in(*(x for x in parts if is_call(x, *operations.MOMENTS, "law", "independent")))


def _declared(said: Sequence[Node]) -> dict[str, Extent]:
    shapes = operations.declared_shapes(said)
    return {name: (size_of(r), size_of(c)) for name, (r, c) in shapes.items() if name}


def _with_entries(nodes: list[Node], numbers: Set[str], bold: Set[str]) -> list[Node]:
    """Beside a matrix `A`, `A[i, j]` is one of its entries."""
    parts = [part for node in nodes for part in tree.walk(node)]
    sequences = {x.name for x, *_ in stated("shape", nodes) if isinstance(x, tree.Term)}
    sequences |= {name[:-2] for name in bold if name.endswith("[]")}
    wholes = {part.name for part in parts if isinstance(part, Symbol)} - sequences - numbers
    functions = {x.name for x in parts if type(x) is tree.Unknown}
    used = [x for x in nodes if not is_call(x, *DECLARATIONS)]
    for name in sorted(functions & tree.free_names(*used)):
        raise InputError(f"`{name}` stands both with arguments and without: rename one")

    def entered(node: Node) -> Node:
        node = tree.rebuild(node, entered)
        if isinstance(node, tree.Term) and node.name in wholes:
            return call("entry", Symbol(node.name), *node.args)
        return node

    return list(map(entered, nodes))


def _check_labels(nodes: list[Node], shapes: dict[str, Extent], explained: Set[str]) -> None:
    """Beside a vector `x`, a number `x_1` is hardly unrelated."""
    names = names_in(*nodes)
    for name in sorted(names - explained):
        stem, _, label = name.rpartition("_")
        is_entry = re.fullmatch(r"[\dijk]{1,2}", label) and shapes.get(name, NUMBER) == NUMBER
        if is_entry and stem in names and shapes.get(stem, NUMBER) != NUMBER:
            raise InputError(
                f"is `{name}` an entry of `{stem}`? Write {stem}[{', '.join(label)}], declare its "
                f"indices as integers, or assume `{name} in R`"
            )


def _check_numbers(nodes: list[Node], shapes: dict[str, Extent], numbers: Set[str]) -> None:
    for part in (part for node in nodes for part in tree.walk(node)):
        name = name_of(arguments(part)[0]) if is_call(part, "transpose", "det", "trace") else ""
        if is_capital(name) and shapes.get(name) == NUMBER and name in numbers:
            raise InputError(
                f"`{name}` is bounded as a number is, but used as a matrix: for a definite one "
                f"write positive_definite({name})"
            )
        if part == tree.IMAGINARY:
            raise InputError("matrices of any size are real: the imaginary unit cannot join them")


def _inferred(names: Set[str], shapes: dict[str, Extent], said: Sequence[Node]) -> list[Node]:
    """The declarations that say which reading was taken."""
    spaces = [x for args in stated("rkhs", said) for x in args[:1]]
    spaces += [space for _, space in stated("member", said)]
    of_size = {size_of(operations.dimension_of(space)): space for space in spaces}
    found: list[Node] = []
    for name in sorted(names & shapes.keys() - set(map(name_of, spaces))):
        rows, columns = shapes[name]
        if rows in of_size and columns == UNIT:
            found.append(Predicate("member", (Symbol(name), of_size[rows])))
        elif of_size.keys() & {rows, columns}:
            raise InputError(f"`{name}` would be an operator on a Hilbert space, which is not read")
        elif (rows, columns) != NUMBER or is_capital(name):
            found.append(Predicate("shape", (Symbol(name), size_tree(rows), size_tree(columns))))
    return found


def size_names(*nodes: Node) -> set[str]:
    sizes: list[Node] = []
    for part in (part for node in nodes for part in tree.walk(node)):
        if isinstance(part, Over | tree.Indexed):
            sizes += [part.rows, part.columns] if isinstance(part, Over) else [part.size]
        elif isinstance(part, tree.Ranged) and (part.kind, part.lower) == ("Sum", ONE):
            sizes += [part.upper] if isinstance(part.upper, Symbol) else []
        elif is_call(part, "shape", "eye", "zeros", "ones"):
            sizes += arguments(part)[is_call(part, "shape") :]
    dimensions = {x for x in tree.free_names(*sizes) if x.startswith("dim_")}
    return tree.free_names(*sizes) & tree.free_names(*nodes) - dimensions


def _with_integers(claim: Node, said: list[Node], declared: frozenset[str]) -> Statement:
    """A name in a size is at least 1."""
    sizes = size_names(claim, *said)
    integers = declared | sizes | needed_integers(claim, *said)
    for node in (claim, *said):
        check_shape(node)
        check_integers(node, integers)
    bounds = [compare(Symbol(name), ">=", ONE) for name in sorted(sizes)]
    assumptions = tuple(dict.fromkeys((*said, *bounds)))
    return Statement(claim, assumptions, integers & tree.free_names(claim, *assumptions))
