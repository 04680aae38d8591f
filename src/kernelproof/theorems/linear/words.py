"""Sums of words. A word is a product of matrices, a character each; the empty one is I."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ...language.linear.sizes import UNIT, Size
from ...symbolic import Stuck, spend
from .ratios import NOUGHT, UNITY, Ratio

Coefficients = dict[str, Ratio]
MAX_TERMS = 4000


def collected(terms: Iterable[tuple[str, Ratio]]) -> Coefficients:
    total: Coefficients = {}
    for word, count in terms:
        total[word] = total[word] + count if word in total else count
    spend(len(total) // 8)
    if len(total) > MAX_TERMS:
        raise Stuck("multiplied out, the matrices have too many terms")
    return {word: count for word, count in total.items() if count}


def rank(word: str) -> tuple[int, str]:
    """Longer words come later, and so do letters that were made later."""
    return len(word), word


@dataclass(frozen=True, eq=False)
class WordSum:
    """A matrix. A number is one of size 1 by 1."""

    rows: Size
    columns: Size
    terms: Coefficients

    def __add__(self, other: WordSum) -> WordSum:
        if self.shape != other.shape:
            raise Stuck("the terms of a sum differ in shape")
        return self.with_terms([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: WordSum) -> WordSum:
        return self + other.scaled(-UNITY)

    def scaled(self, factor: Ratio) -> WordSum:
        return self.with_terms((word, factor * count) for word, count in self.terms.items())

    def with_terms(self, terms: Iterable[tuple[str, Ratio]]) -> WordSum:
        return WordSum(self.rows, self.columns, collected(terms))

    @property
    def shape(self) -> tuple[Size, Size]:
        return self.rows, self.columns

    @property
    def is_number(self) -> bool:
        return self.rows == self.columns == UNIT

    @property
    def number(self) -> Ratio:
        """Of a tidy polynomial, in which every product of size 1 by 1 is an atom."""
        if not self.is_number or any(self.terms):
            raise Stuck("a matrix stands where a number is needed")
        return self.terms.get("", NOUGHT)

    @property
    def lead(self) -> str:
        return max(self.terms, key=rank)

    @cached_property
    def key(self) -> object:
        return self.shape, frozenset(self.terms.items())


def identity(size: Size) -> WordSum:
    return WordSum(size, size, {"": UNITY})


def zeros(rows: Size, columns: Size) -> WordSum:
    return WordSum(rows, columns, {})


def scalar(value: Ratio) -> WordSum:
    return identity(UNIT).scaled(value)


def total(parts: Iterable[WordSum], rows: Size, columns: Size) -> WordSum:
    terms: list[tuple[str, Ratio]] = []
    for part in parts:
        if part.shape != (rows, columns):
            raise Stuck("the terms of a sum differ in shape")
        terms += part.terms.items()
    return WordSum(rows, columns, collected(terms))
