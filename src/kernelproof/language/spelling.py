"""Refuse names and powers that can be read, but may well mean something else."""

import re
from collections.abc import Mapping

from .definitions import index_letters
from .limits import rational
from .names import GREEK
from .syntax import Subscript, Word, plain_name, ungrouped
from .tree import Node
from .vocabulary import Vocabulary


def check_spelling(word: Word, words: Vocabulary, bound: Mapping[str, bool]) -> None:
    """Refuse a name that may mean something other than a new real number."""
    stem, _, mark = word.name.rpartition("_")
    if word.name.lower() in ("inf", "infinity", "nan", "zoo"):
        word.place.refuse(f"`{word.name}` is not a number here; infinity is written `oo`")
    if word.bold:
        word.place.refuse("a bold letter is a vector or a matrix: define it by its entries")
    if word.latex and stem == "Delta" and (stem in words.scalars or mark in bound):
        word.place.refuse("this may be one name or a product: write \\Delta_t, or \\Delta \\cdot t")
    if word.latex and mark in ("bar", "star") and words.imaginary:
        word.place.refuse(
            "this may be a conjugate or a name: write \\operatorname{conj}(z), or rename"
        )
    product = len(word.name) == 2 and set(word.name) <= {*words.scalars, *bound}
    if product and not word.latex and word.name not in {*GREEK, *words.stated}:
        word.place.refuse(f"is `{word.name}` one name, or a product? Write `*`, or rename")
    entries = words.definitions.get((word.name, True))
    if entries and len(entries.indices) == 2 and word.name[0].isupper():
        word.place.refuse(
            f"to use `{word.name}` as a matrix, add `, 1 <= i, j <= n` to its entries"
        )


def check_reciprocal(base: Node, exponent: Node, words: Vocabulary) -> None:
    """`K^{-1}_{ij}` prints as the reciprocal of an entry does."""
    if isinstance(base, Subscript) and getattr(base.base, "latex", False):
        known = {key[0] for key in words.definitions}
        entry = len(index_letters(base)) == 2 or re.search(r"_\d\d$", base.label or "")
        if entry and plain_name(base.base) in known and rational(ungrouped(exponent)) == -1:
            base.place.refuse("write (K^{-1})_{ij} for an entry of the inverse, or 1/K_{ij}")
