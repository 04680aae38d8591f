"""A kernel's formula in SymPy, and ways of taking it apart. Nothing here is trusted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import sympy
from sympy import Add, Expr, Mul, S
from sympy.simplify.fu import TR9

from ...language import tree
from ...language.bridge import from_sympy, to_sympy
from ...language.tree import Node
from ...symbolic import closed_form, factored, normal, written
from ...theorems import domain as plain
from ...theorems.domain import Domain
from ...theorems.forms import form
from ...theorems.validity import closure
from .kinks import resolved
from .samples import looks_markov, looks_valid

t, s = to_sympy(plain.T), to_sympy(plain.S)
MAX_RANK = 12
MAX_PARTS = 8


@dataclass(frozen=True)
class Target:
    """A formula for s < t."""

    expr: Expr
    domain: Domain

    @classmethod
    def of(cls, node: Node, domain: Domain) -> Target:
        return cls(to_sympy(resolved(node, domain.pairs(tree.TRUE, "s < t"))), domain)

    def __call__(self, expr: Any) -> Target:
        return Target(S(expr), self.domain)

    @cached_property
    def node(self) -> Node:
        return from_sympy(self.expr)

    @property
    def looks_valid(self) -> bool:
        return looks_valid(self.node, self.domain)

    @property
    def is_on_an_interval(self) -> bool:
        return self.domain.dimension == 1 and not self.domain.discrete

    @property
    def looks_markov(self) -> bool:
        return looks_markov(self.node, self.domain)

    def _rewritten(self, write: Any) -> Target:
        found = closed_form(self.domain.pairs(self.node, "s < t"), write)
        return self if found is None else self(to_sympy(found))

    def factored(self) -> Target:
        return self._rewritten(lambda value: written(factored(normal(value))))

    def expanded(self) -> Target:
        return self._rewritten(lambda value: written(normal(value)))

    def variance(self) -> Target:
        return self(self.expr.xreplace({s: t}))

    def divided(self, amplitude: Expr) -> Target:
        return self(self.expr / amplitude / swapped(amplitude))

    def modulated(self, amplitude: Expr, bare: closure.Valid) -> closure.Valid:
        """What `divided` took out, put back."""
        return closure.product(closure.feature(from_sympy(amplitude), self.domain), bare)

    def separated(self) -> Factors:
        """With no mixed factor, if a spelling without one is found."""
        parts = Factors.of(self.expr)
        if not parts.mixed or not self.looks_markov:
            return parts
        if self.expr.has(sympy.sin, sympy.cos):
            parts = Factors.of(TR9(sympy.factor_terms(self.expr)))
        return Factors.of(self.factored().expr) if parts.mixed else parts

    def limit(self, name: str, point: Node, side: int) -> Expr | None:
        others = [tree.Symbol(x) for x in sorted(tree.free_names(self.node) & set("ts") - {name})]
        found = closed_form(self.domain.always(plain.limit(self.node, point, side, name), *others))
        return None if found is None else to_sympy(found)

    def shape(self) -> Expr | None:
        """f(t), if the formula is f(t - s)."""
        shifted = self.expr.xreplace({t: t + s}).replace(lambda e: e.is_Add or e.is_Mul, _without_s)
        if not shifted.has(s):
            return shifted
        moved = plain.at(self.node, form("t + s"))
        found = closed_form(self.domain.over(tree.ZERO).always(moved, plain.S, plain.T))
        return to_sympy(found) if found and "s" not in tree.free_names(found) else None


def _without_s(expr: Expr) -> Expr:
    if not expr.is_Add or not expr.has(s):
        return expr
    expanded = sympy.expand(expr, deep=True, power_exp=False)
    return expr if expanded.has(s) else expanded


def halves(parts: Sequence[Expr], join: Any, target: Target) -> Iterator[tuple[Target, Target]]:
    """Splits into two groups that both look valid."""
    sizes = range(1, len(parts) // 2 + 1 if len(parts) <= MAX_PARTS else 2)
    for chosen in (c for size in sizes for c in combinations(range(len(parts)), size)):
        first = target(join(*(parts[k] for k in chosen)))
        second = target(join(*(part for k, part in enumerate(parts) if k not in chosen)))
        if first.looks_valid and second.looks_valid:
            yield first, second


def varies(expr: Expr) -> bool:
    return not expr.free_symbols.isdisjoint((t, s))


def is_mixed(expr: Expr) -> bool:
    return bool(expr.free_symbols >= {t, s})


def swapped(expr: Expr) -> Expr:
    return expr.xreplace({t: s, s: t})


def summands(expr: Expr) -> Iterator[Expr]:
    """With constant factors multiplied in, and terms in t alone parted from those in s alone."""
    for term in Add.make_args(expr):
        weight, rest = term.as_independent(t, s, as_Add=False)
        if rest.is_Add:
            yield from (weight * part for part in summands(rest))
        else:
            yield term


def multiplicands(expr: Expr, power: Expr = S.One) -> Iterator[tuple[Expr, Expr]]:
    """(base, exponent), with powers of products and sums in exponents taken apart."""
    for factor in Mul.make_args(expr):
        base, exponent = factor.as_base_exp()
        exponent *= power
        if varies(exponent):
            yield from ((base, term) for term in summands(exponent))
        elif base != factor and varies(base) and not base.could_extract_minus_sign():
            yield from multiplicands(base, exponent)
        else:
            yield base, exponent


@dataclass(frozen=True)
class Factors:
    """constant × later(t) × earlier(s) × the mixed factors."""

    constant: Expr
    later: Expr
    earlier: Expr  # written in t
    mixed: tuple[Expr, ...]

    @classmethod
    def of(cls, expr: Expr) -> Factors:
        parts = [base**exponent for base, exponent in multiplicands(expr)]
        alone = [part for part in parts if not is_mixed(part)]
        return cls(
            Mul(*(part for part in alone if not varies(part))),
            Mul(*(part for part in alone if part.has(t))),
            swapped(Mul(*(part for part in alone if part.has(s)))),
            tuple(filter(is_mixed, parts)),
        )

    @property
    def separable(self) -> Expr:
        return self.later * swapped(self.earlier)

    def amplitude(self) -> Expr:
        """The geometric mean of the two separate parts, or what they share."""
        exponents: dict[Expr, list[Expr]] = defaultdict(lambda: [S.Zero, S.Zero])
        for side, part in enumerate((self.later, self.earlier)):
            for base, exponent in multiplicands(part):
                exponents[base][side] += exponent
        kept = ((base, p + q) for base, (p, q) in exponents.items() if p == q or varies(p - q))
        return Mul(*(base ** sympy.expand(total / 2) for base, total in kept))


def tidy(expr: Expr) -> Expr:
    return sympy.powsimp(expr, combine="exp").replace(
        lambda e: e.is_Pow or isinstance(e, sympy.exp), _tidy_power
    )


def _tidy_power(power: Expr) -> Expr:
    base, exponent = power.as_base_exp()
    return base ** min((exponent, sympy.expand(exponent)), key=sympy.count_ops)


def squares(expr: Expr) -> list[tuple[Expr, Expr]] | None:
    """(weight, f) such that the formula is the sum of weight f(t) f(s), by completing squares."""
    entries: dict[tuple[Expr, Expr], Expr] = defaultdict(lambda: S.Zero)
    for term in Add.make_args(sympy.expand(parted_waves(expr))):
        parts = Factors.of(term)
        if parts.mixed:
            return None
        entries[parts.later, parts.earlier] += parts.constant
    basis = sorted({f for pair in entries for f in pair}, key=sympy.default_sort_key)
    matrix = sympy.Matrix(len(basis), len(basis), lambda i, j: entries[basis[i], basis[j]])
    if len(basis) > MAX_RANK or matrix != matrix.T:
        return None
    found = []
    for k in range(len(basis)):
        if (pivot := matrix[k, k]) != 0:
            column = (matrix[:, k] / pivot).applyfunc(sympy.cancel)
            found.append((pivot, column.dot(basis)))
            matrix = (matrix - pivot * column * column.T).applyfunc(sympy.cancel)
    return found if matrix.is_zero_matrix else None


def parted_waves(expr: Expr) -> Expr:
    return expr.replace(_is_wave, _parted_wave)


def _is_wave(expr: Expr) -> bool:
    return isinstance(expr, sympy.sin | sympy.cos | sympy.sinh | sympy.cosh) and is_mixed(expr)


def _parted_wave(wave: Expr) -> Expr:
    first, second = sympy.expand(wave.args[0]).as_independent(s, as_Add=True)
    a, b = sympy.Dummy(), sympy.Dummy()
    return sympy.expand_trig(wave.func(a + b)).xreplace({a: first, b: second})


def clocks(expr: Expr) -> list[Expr]:
    """The functions of t alone through which the formula may depend on time, largest first."""
    found = (e for e in sympy.preorder_traversal(expr) if isinstance(e, Expr) and e.has(t))
    alone = (e for e in found if e.args and not e.has(s) and not (e.is_Mul and t in e.args))
    return list(dict.fromkeys(alone))
