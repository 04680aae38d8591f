"""Zeros that rest on relations between constants: radicals, roots of unity, angles, logarithms."""

from collections import defaultdict
from math import lcm, prod

from flint import acb, ctx
from sympy import Add, Expr, I, Mul, S, pi, totient

from ...memory import remembered
from ..work.budget import spend
from .atoms import Atan, Cos, Exp, Log, Sin
from .collecting import grouped
from .enclosures import enclose
from .normal import prepared, spun
from .ring import Ring
from .values import symbols_of

MAX_BITS = 300_000
MAX_MULTIPLE = 2000


class _Unfit(Exception):
    """The value is not algebraic, as far as one can see."""


class _Tower:
    """Writes a number as a quotient of algebraic integers, and bounds all their conjugates.

    This is the bound of "A strong and easily computable separation bound for arithmetic
    expressions involving radicals".
    """

    def __init__(self) -> None:
        self.roots: dict[Expr, int] = defaultdict(lambda: 1)  # the order taken of each radicand
        self.turn = 1  # every root of unity is a power of the one of this order

    def degree(self) -> int:
        return prod(self.roots.values()) * int(totient(self.turn))

    def bits(self, expr: Expr) -> tuple[int, int]:
        """Bounds on the binary logarithms of the numerator's and the denominator's conjugates."""
        if expr.is_Rational:
            return (abs(expr.p) - 1).bit_length(), (expr.q - 1).bit_length()
        if expr.is_Pow:
            return _raised(self.bits(expr.base), int(expr.exp))
        if expr.is_Add or expr.is_Mul:
            tops, bottoms = zip(*map(self.bits, expr.args), strict=True)
            if expr.is_Mul:
                return sum(tops), sum(bottoms)
            largest = max(top - bottom for top, bottom in zip(tops, bottoms, strict=True))
            return largest + sum(bottoms) + len(tops).bit_length(), sum(bottoms)
        if isinstance(expr, Exp):
            tops, bottoms = zip(*map(self._exponential, Add.make_args(expr.args[0])), strict=True)
            return sum(tops), sum(bottoms)
        if expr is I:
            return self._exponential(I * pi / 2)
        if isinstance(expr, Sin | Cos):
            self._exponential(I * pi / 2)
            self._exponential(I * expr.args[0])
            return 1, 1
        raise _Unfit

    def _exponential(self, exponent: Expr) -> tuple[int, int]:
        share, basis = exponent.as_coeff_Mul()
        if basis == I * pi:
            self.turn = lcm(self.turn, 2 * share.q)
            return 0, 0
        if not isinstance(basis, Log):
            raise _Unfit
        self.roots[basis] = lcm(self.roots[basis], share.q)
        top, bottom = self.bits(basis.args[0])
        return _raised((max(top, bottom), bottom), share.p)  # (top bottom**(q - 1))**(1/q)/bottom


def _raised(bits: tuple[int, int], power: int) -> tuple[int, int]:
    top, bottom = bits if power > 0 else bits[::-1]
    return abs(power) * top, abs(power) * bottom


def _is_algebraic(expr: Expr) -> bool:
    try:
        _Tower().bits(expr)
    except _Unfit:
        return False
    return True


def _is_algebraic_zero(expr: Expr) -> bool:
    """The norm of an algebraic integer is zero or at least 1, so a small enough one is zero."""
    tower = _Tower()
    top, bottom = tower.bits(expr)
    needed = top * (tower.degree() - 1) + bottom + 1
    for precision in (64, 2 * (needed + top + bottom) + 64):
        if precision > MAX_BITS:
            return False
        spend(1 + precision // 500)
        with ctx.workprec(precision):
            size = abs(acb(enclose(expr, {})))
            if size > 0 or size * 2**needed < 1:
                return not size > 0
    return False


def _is_logarithm(expr: Expr) -> bool:
    """Of an algebraic number, up to a factor I."""
    return expr is pi or (isinstance(expr, Log | Atan) and _is_algebraic(expr.args[0]))


def _is_zero_combination(shares: dict[Expr, Expr]) -> bool:
    """A whole combination of logarithms is zero if it is small and its exponential is 1."""
    scale = lcm(*(share.q for share in shares.values()))
    if max(abs(share) for share in shares.values()) * scale > MAX_MULTIPLE:
        return False
    with ctx.workprec(128):
        total = acb(enclose(scale * Add(*(c * x for x, c in shares.items())), {}))
        if not abs(total) < 1e-20:
            return False
    whole = [(x, share * scale) for x, share in shares.items() if x is not pi]
    sizes = Mul(*(x.args[0] ** n for x, n in whole if isinstance(x, Log)))
    turns = Mul(
        *(((1 + I * x.args[0]) / (1 - I * x.args[0])) ** n for x, n in whole if isinstance(x, Atan))
    )
    return _is_algebraic_zero(sizes - 1) and _is_algebraic_zero(turns - 1)


def _is_zero_constant(ring: Ring, poly: object) -> bool:
    """For a polynomial in algebraic numbers and their logarithms."""
    logarithms = [_is_logarithm(generator) for generator in ring.generators]
    if all(
        _is_algebraic_zero(ring.expression(p)) for p in grouped(ring, poly, logarithms).values()
    ):
        return True
    for piece in grouped(ring, poly, [not flag for flag in logarithms]).values():
        common = [int(n) for n in piece.term_content().degrees()] if len(piece) > 1 else None
        shares = dict(ring.expression(piece, common).as_coefficients_dict())
        if not all(map(_is_logarithm, shares)) or not _is_zero_combination(shares):
            return False
    return True


@remembered
def vanishes_by_constants(expr: Expr) -> bool:
    """True only if the value is zero wherever it exists."""
    expr = prepared(expr)
    if expr.is_Rational:
        return expr is S.Zero
    if not symbols_of(expr) and _is_algebraic(expr):
        return _is_algebraic_zero(expr)
    ring = Ring([expr := spun(expr)])
    others = [not (_is_algebraic(x) or _is_logarithm(x)) for x in ring.generators]
    pieces = grouped(ring, ring.quotient(expr)[0], others).values()
    return all(len(piece) > 1 and _is_zero_constant(ring, piece) for piece in pieces)
