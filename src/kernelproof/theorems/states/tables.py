"""Small matrices as rows of scalar formulas, and when one is positive semidefinite."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement, product

from ...language import tree
from ...language.builders import added, both, compare, difference, multiplied, negative
from ...language.tree import ONE, ZERO, Node, Statement, call

Tableau = tuple[tuple[Node, ...], ...]
Where = Callable[[Node], Statement]  # puts a claim under its assumptions


def each(change: Callable[[Node], Node], table: Tableau) -> Tableau:
    return tuple(tuple(map(change, row)) for row in table)


def entries(*tables: Tableau) -> list[Node]:
    return [entry for table in tables for row in table for entry in row]


def transposed(table: Tableau) -> Tableau:
    return tuple(zip(*table, strict=True))


def unit(size: int) -> Tableau:
    return tuple(tuple(ONE if i == j else ZERO for j in range(size)) for i in range(size))


def plus(*tables: Tableau) -> Tableau:
    return tuple(tuple(map(added, *rows)) for rows in zip(*tables, strict=True))


def minus(first: Tableau, second: Tableau) -> Tableau:
    return plus(first, each(negative, second))


def dot(first: Tableau, second: Tableau, *more: Tableau) -> Tableau:
    """A zero swallows its factor, so the entries must be known to exist."""
    found = tuple(
        tuple(added(*map(multiplied, row, column)) for column in transposed(second))
        for row in first
    )
    return dot(found, *more) if more else found


def equal(first: Tableau, second: Tableau) -> Node:
    pairs = zip(entries(first), entries(second), strict=True)
    return both(*dict.fromkeys(compare(a, "==", b) for a, b in pairs if a != b))


def exists(*tables: Tableau) -> Node:
    return both(*(tree.Predicate("converges", (x,)) for x in dict.fromkeys(entries(*tables))))


def semidefinite(table: Tableau, where: Where) -> Iterator[Statement]:
    """A symmetric matrix is d l l' plus a matrix that is smaller by one row; and d >= 0.

    The prover shortens each formula, and the identity that follows checks its answer.
    """
    from ...symbolic import closed_form  # only workers load the prover

    def short(node: Node) -> Node:
        return closed_form(where(node)) or node

    given, table = table, each(lambda x: x if x == ZERO else short(x), table)
    yield where(equal(given, table))
    while table:
        (pivot, *edge), size = table[0], len(table) - 1
        ratios = [x if x == ZERO else short(call("/", x, pivot)) for x in edge]
        rest = [list(row[1:]) for row in table[1:]]
        checks = [compare(x, "==", multiplied(r, pivot)) for x, r in zip(edge, ratios, strict=True)]
        for i, j in combinations_with_replacement(range(size), 2):
            if (explained := multiplied(ratios[i], edge[j])) != ZERO:
                left = short(exact := difference(rest[i][j], explained))
                rest[i][j] = rest[j][i] = left
                checks.append(compare(left, "==", exact))
        if pivot != ZERO or any(x != ZERO for x in edge):
            yield where(both(compare(pivot, ">=", ZERO), *dict.fromkeys(checks)))
        table = tuple(map(tuple, rest))


def nearly_inverse(table: Tableau, guess: Tableau) -> Node:
    """The matrix is invertible if its product with another is within 1 of the identity."""
    size = len(table)
    defect = minus(dot(table, guess), unit(size))
    total = added(
        *(call("^", defect[i][j], tree.number(2)) for i, j in product(range(size), repeat=2))
    )
    return compare(total, "<", ONE)
