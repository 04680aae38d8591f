"""Matrices as manuscripts give them: by their entries and a range, and the identity `I`."""

from collections.abc import Iterable, Sequence

from .clauses import links
from .matrices import indexed_matrix
from .syntax import Span, Word, plain_name, spelt, ungrouped
from .tree import ONE, Indexed, Node, Relation, Symbol


def matrix_of_entries(entry: Node, indices: Sequence[str], ranges: Sequence[Node]) -> Node | None:
    """The matrix of `K_ij = entry, 1 <= i, j <= n`, if each index has both of its limits."""
    stated = [link for part in ranges for link in links(part)]
    bounds = [link for link in stated if isinstance(link, Relation) and link.operator == "<="]
    if len(stated) != len(bounds) or len(bounds) != 2 * len(indices):
        return None
    spans: list[Span] = []
    for index in indices:
        lower = [link.left for link in bounds if plain_name(link.right) == index]
        upper = [link.right for link in bounds if plain_name(link.left) == index]
        if lower != [ONE] or len(upper) != 1 or spelt(*upper).intersection(indices):
            return None
        spans.append((index, ONE, upper[0]))
    return indexed_matrix(entry, spans)


def square_sizes(bodies: Iterable[Node]) -> set[Node]:
    """The sizes of the square matrices among these, as they are written."""
    sizes: set[Node] = set()
    for body in map(ungrouped, bodies):
        if isinstance(body, Indexed) and isinstance(body.body, Indexed):
            size, columns = (_spelling(part.size) for part in (body, body.body))
            sizes.update([size] if size == columns else [])
    return sizes


def _spelling(size: Node) -> Node:
    """One form for the `n` of either syntax."""
    size = ungrouped(size)
    return Symbol(size.name) if isinstance(size, Word) else size
