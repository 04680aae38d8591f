"""Blocks. Letters J[1], J[2], ... place the parts of a partition: M = sum J[i] M[i,j] J[j]'."""

from collections.abc import Sequence
from itertools import islice

from ...language.linear import operations, sizes
from ...language.linear.sizes import UNIT, Size
from ...language.tree import ONE, ZERO, Node, call
from ...symbolic import Stuck
from .algebra import Algebra, Letter
from .words import WordSum, identity, total

Partition = tuple[Size, ...]
BlockRows = list[list[WordSum]]
MAX_PARTS = 12


def placings(algebra: Algebra, parts: Partition) -> list[WordSum]:
    if len(parts) > MAX_PARTS:
        raise Stuck(f"a matrix has more than {MAX_PARTS} rows or columns of blocks")
    if len(parts) == 1:
        return [identity(parts[0])]
    return algebra.once(("partition", parts), lambda: _placings(algebra, parts))


def _placings(algebra: Algebra, parts: Partition) -> list[WordSum]:
    whole, found = sizes.plus(*parts), []
    if (singles := singly(whole)) and singles != parts:  # numbers have but one set of letters
        places = iter(placings(algebra, singles))
        return [assembled(algebra, [list(islice(places, sizes.count_of(part)))]) for part in parts]
    for k, part in enumerate(parts):
        node = operations.blocks([_block(other, part, j == k)] for j, other in enumerate(parts))
        letter = Letter(node, whole, part, "block", (parts, k))
        mirror = Letter(call("transpose", node), part, whole, "block transposed", (parts, k))
        found.append(algebra.untidied(algebra.add_letter(letter, mirror)))
    projections = (algebra.concatenated(each, algebra.transposed(each)) for each in found)
    algebra.assume(total(projections, whole, whole) - identity(whole), "blocks")
    for a in found:
        for b in found:
            meeting = algebra.concatenated(algebra.transposed(a), b)
            algebra.assume(meeting - identity(a.columns) if a is b else meeting, "blocks")
    return found


def _block(rows: Size, columns: Size, is_identity: bool) -> Node:
    if rows == columns == UNIT:
        return ONE if is_identity else ZERO
    shape = sizes.size_tree(rows), sizes.size_tree(columns)
    return call("eye", shape[0]) if is_identity else call("zeros", *shape)


def assembled(algebra: Algebra, grid: BlockRows) -> WordSum:
    down, across = tuple(row[0].rows for row in grid), tuple(each.columns for each in grid[0])
    lefts, rights = placings(algebra, down), placings(algebra, across)
    parts = (
        algebra.concatenated(algebra.concatenated(left, block), algebra.transposed(right))
        for left, row in zip(lefts, grid, strict=True)
        for right, block in zip(rights, row, strict=True)
    )
    return algebra.tidied(total(parts, sizes.plus(*down), sizes.plus(*across)))


def cut(algebra: Algebra, matrix: WordSum, down: Partition, across: Partition) -> BlockRows:
    rows = (algebra.product(algebra.transposed(x), matrix) for x in placings(algebra, down))
    return [[algebra.product(row, x) for x in placings(algebra, across)] for row in rows]


def singly(size: Size) -> Partition | None:
    """The partition into entries, of a size that is a number."""
    count = sizes.count_of(size)
    return (UNIT,) * count if count and count <= MAX_PARTS else None


def entries(algebra: Algebra, matrix: WordSum) -> BlockRows | None:
    down, across = singly(matrix.rows), singly(matrix.columns)
    return cut(algebra, matrix, down, across) if down and across else None


def is_explicit(algebra: Algebra, matrix: WordSum) -> bool:
    """Whether it is made of numbers alone."""
    letters = (algebra.letters[letter] for word in matrix.terms for letter in word)
    is_small = singly(matrix.rows) and singly(matrix.columns)
    return bool(is_small) and all(letter.kind.startswith("block") for letter in letters)


def grid_of(algebra: Algebra, square: WordSum) -> BlockRows | None:
    """The blocks of a square matrix, if it is written in blocks."""
    if is_explicit(algebra, square) and any(square.terms):
        return entries(algebra, square)
    firsts = [algebra.letters[word[0]] for word in square.terms if word]
    lasts = [algebra.letters[algebra.letters[word[-1]].transposed] for word in square.terms if word]
    if not firsts or any(letter.kind != "block" for letter in firsts + lasts):
        return None
    return cut(algebra, square, firsts[0].of[0], firsts[0].of[0])


def halves(algebra: Algebra, grid: BlockRows, pivot: int) -> tuple[WordSum, ...]:
    """A, B, C and E of [[A, B], [C, E]], once the pivot's row and column are put first."""
    rest = [k for k in range(len(grid)) if k != pivot]

    def part(rows: Sequence[int], columns: Sequence[int]) -> WordSum:
        return assembled(algebra, [[grid[i][j] for j in columns] for i in rows])

    return grid[pivot][pivot], part([pivot], rest), part(rest, [pivot]), part(rest, rest)


def selections(algebra: Algebra, grid: BlockRows, pivot: int) -> tuple[WordSum, WordSum]:
    """The matrices that put the pivot's part, and the other parts, back in their places."""
    places = placings(algebra, tuple(row[0].rows for row in grid))
    return places[pivot], assembled(algebra, [places[:pivot] + places[pivot + 1 :]])
