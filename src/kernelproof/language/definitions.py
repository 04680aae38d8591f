"""Definitions, as parsed: what each one names, and which names are its parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .builders import both
from .clauses import links
from .matrices import indexed_matrix
from .names import GREEK, SPELLINGS
from .syntax import Apply, Place, Real, Subscript, Word, plain_name, spelt, ungrouped
from .text.forms import FORMS
from .trailing import free_words, with_conditions
from .tree import ONE, Logic, Node, Piecewise, Relation

RESERVED = frozenset({"pi", "oo", "True", "False", *FORMS, *SPELLINGS} - (GREEK - {"pi"}))
Key = tuple[str, bool]  # a name, and whether it takes subscripts: `lambda` is not `lambda[i]`


@dataclass(frozen=True)
class Definition:
    name: str
    indices: tuple[str, ...]
    arguments: tuple[str, ...]
    counted: bool  # the indices are integers
    body: Node
    assumptions: tuple[Node, ...]  # trailing conditions on names that are not parameters
    place: Place
    matrix: Node | None = None  # what the bare name means, if this gives entries over a range

    @property
    def key(self) -> Key:
        return self.name, bool(self.indices)

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.indices + self.arguments


def index_letters(subscript: Subscript) -> tuple[Node, ...]:
    """The indices, with `ij` taken as two."""
    match subscript.indices:
        case [Word(name=name) as word] if len(name) == 2 and name.isalpha() and name not in GREEK:
            return tuple(Word(word.place, letter, word.latex) for letter in name)
    return subscript.indices


def definition(clauses: Sequence[Node], place: Place) -> Definition:
    equation, ranges = with_conditions(clauses, place)
    if isinstance(equation, Logic) and equation.name == "Chain":
        place.refuse("a definition has one `=`: state the rest of the chain as a claim")
    if not isinstance(equation, Relation) or equation.operator != "==":
        place.refuse("write a definition as `k(t, s) = ...`, `rho = ...` or `d[i] = ...`")
    head, body = equation.left, equation.right
    arguments = head.args if isinstance(head, Apply) else ()
    head = head.head if isinstance(head, Apply) else head
    indices: tuple[Node, ...] = ()
    counted = False
    if isinstance(head, Subscript):
        head = replace(head, base=ungrouped(head.base))  # as in `[K]_{ij}`
        letters = index_letters(head)
        used = spelt(body, *ranges) - spelt(*arguments)
        if head.label is None or all(plain_name(letter) in used for letter in letters):
            counted = all(plain_name(letter) in set("ijklmn") for letter in letters)
            counted |= head.label is None and not getattr(head.base, "latex", False)
            head, indices = head.base, letters
    name, *parameters = (plain_name(part) or "" for part in (head, *indices, *arguments))
    if not name or not all(parameters) or len(set(parameters)) < len(parameters):
        place.refuse("the left side of a definition is a name, with distinct names as parameters")
    if taken := RESERVED.intersection([name, *parameters]):
        place.refuse(f"`{min(taken)}` has a standard meaning: choose another name")
    own = [part for part in ranges if free_words(part).intersection(parameters)]
    domain = [part for part in own if not isinstance(part, Real)]
    # Beside the entries `rho_ij` or `t_i`, the bare letter is a number of its own.
    tabular = getattr(head, "bold", False) or (len(indices) == 2 and name[0].isupper())
    tabular = tabular and len(indices) in (1, 2) and not arguments
    matrix = _matrix_of_entries(body, parameters, domain) if tabular else None
    if domain:
        body = Piecewise((body,), (both(*domain),))
    others = tuple(part for part in ranges if part not in own)
    count = len(indices)
    names = tuple(parameters[:count]), tuple(parameters[count:])
    return Definition(name, *names, counted, body, others, place, matrix)


def _matrix_of_entries(entry: Node, indices: Sequence[str], ranges: Sequence[Node]) -> Node | None:
    """The matrix of `K_ij = entry, 1 <= i, j <= n`, if each index has both of its limits."""
    stated = [link for part in ranges for link in links(part)]
    bounds = [link for link in stated if isinstance(link, Relation) and link.operator == "<="]
    if len(stated) != len(bounds) or len(bounds) != 2 * len(indices):
        return None
    spans: list[tuple[str, Node, Node]] = []
    for index in indices:
        lower = [link.left for link in bounds if plain_name(link.right) == index]
        upper = [link.right for link in bounds if plain_name(link.left) == index]
        if lower != [ONE] or len(upper) != 1 or spelt(*upper).intersection(indices):
            return None
        spans.append((index, ONE, upper[0]))
    return indexed_matrix(entry, spans)
