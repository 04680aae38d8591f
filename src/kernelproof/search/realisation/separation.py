"""Write a formula for s < t as the shortest sum of products u(t) v(s)."""

from collections import defaultdict
from functools import reduce
from itertools import product

import sympy
from sympy import Add, Expr, Matrix, Mul, S

from ...theorems.properties import require
from ..validity.shapes import Factors, Target, is_mixed, parted_waves, s, swapped, t, tidy

MAX_ORDER = 10
Products = dict[tuple[Expr, Expr], Expr]  # the weight of each later and earlier factor, both in t


def _times(first: Products, second: Products) -> Products:
    found: Products = defaultdict(lambda: S.Zero)
    for ((u, v), a), ((x, y), b) in product(first.items(), second.items()):
        found[tidy(u * x), tidy(v * y)] += a * b
    require(len(found) <= (2 * MAX_ORDER) ** 2)
    return found


def _products(expr: Expr) -> Products:
    """Raises Inapplicable if a part does not come apart."""
    base, power = expr.as_base_exp()
    found: Products = defaultdict(lambda: S.Zero)
    if expr.is_Add and expr.has(t, s):
        for pair, weight in (item for term in expr.args for item in _products(term).items()):
            found[pair] += weight
        return found
    if expr.is_Mul:
        return reduce(_times, map(_products, expr.args))
    if base.is_Add and base.has(t, s) and power.is_Integer and 0 < power <= 2 * MAX_ORDER:
        return reduce(_times, [_products(base)] * int(power))
    if not (parts := Factors.of(expr)).mixed:
        return {(tidy(parts.later), tidy(parts.earlier)): parts.constant}
    respelt = parted_waves(sympy.expand_log(expr, force=True))
    respelt = sympy.factor(base) ** power if respelt == expr and is_mixed(base) else respelt
    require(respelt != expr and not (respelt.is_Pow and is_mixed(respelt.base)))
    return _products(respelt)


def separated(target: Target) -> tuple[Matrix, Matrix]:
    """The later and the earlier factors, as columns in t. Raises Inapplicable if there are none.

    The terms of the prover's normal form are independent, so the rank is that of their weights.
    """
    weights = {pair: sympy.cancel(x) for pair, x in _products(target.expanded().expr).items()}
    weights = {pair: x for pair, x in weights.items() if x != 0}
    later, earlier = (
        sorted({pair[side] for pair in weights}, key=sympy.default_sort_key) for side in (0, 1)
    )
    require(bool(weights))
    table = Matrix([[weights.get((u, v), 0) for v in earlier] for u in later])
    mixing, pivots = table.T.rref(iszerofunc=lambda x: sympy.cancel(x) == 0)
    require(len(pivots) <= MAX_ORDER)
    factors = []
    for row, pivot in enumerate(pivots):
        below = sympy.lcm([sympy.denom(sympy.cancel(x)) for x in mixing.row(row)])
        u = Add(*(sympy.cancel(x * below) * f for x, f in zip(mixing.row(row), later, strict=True)))
        v = Add(*map(Mul, (table.row(pivot) / below).applyfunc(sympy.cancel), earlier))
        factors.append((u, v))
    return Matrix([u for u, _ in factors]), Matrix([v for _, v in factors])


def modes(later: Matrix, earlier: Matrix) -> list[Expr]:
    """The kernel's terms, gathered by the exponentials and frequencies of their later factors."""
    found: dict[frozenset[Expr], Expr] = defaultdict(lambda: S.Zero)
    for u, v in zip(later, earlier, strict=True):
        waves = {wave.args[0] for wave in u.atoms(sympy.sin, sympy.cos)}
        powers = {x for x in u.atoms(sympy.exp, sympy.Pow) if x.as_base_exp()[1].has(t)}
        found[frozenset(waves | powers)] += u * swapped(v)
    return list(found.values())
