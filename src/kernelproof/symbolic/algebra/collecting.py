"""A value as a sum of monomials in one variable."""

from collections import defaultdict

from sympy import Expr, Mul, S, Symbol

from ...memory import remembered
from .atoms import Atom
from .normal import from_ring, prepared, spun, tidy
from .ring import Polynomial, Ring
from .values import base_and_power, depends, mapped, outer_atoms


@remembered
def separated(expr: Expr, x: Symbol, *, waves: bool = False) -> dict[Expr, Expr]:
    """{monomial that holds x: its coefficient}. A denominator that holds x stays with them.

    Sines and cosines become complex exponentials, unless `waves` keeps them.
    """
    expr = prepared(expr) if waves else _spun_in(prepared(expr), x)
    ring = Ring([expr])
    top, bottom = ring.quotient(expr)
    moving = [depends(generator, x) for generator in ring.generators]
    over = [int(n) for n in bottom.term_content().degrees()]
    bottom /= bottom.term_content()
    fixed = bottom
    for piece in grouped(ring, bottom, moving).values():
        fixed = fixed.gcd(piece)
    below, varying = from_ring(ring, fixed), from_ring(ring, bottom / fixed)
    fixed_over = [0 if moves else n for n, moves in zip(over, moving, strict=True)]
    # Rates far apart get generators of their own, so two monomials of the ring may be one value.
    found: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
    for powers, piece in grouped(ring, top, moving).items():
        monomial = ring.monomial(
            [n - m + k for n, m, k in zip(powers, over, fixed_over, strict=True)]
        )
        coefficient = from_ring(ring, piece, fixed_over) / below
        if varying.is_Rational:
            found[tidy(monomial)] += coefficient / varying
        else:
            found[tidy(monomial) / varying] += coefficient
    return {monomial: coefficient for monomial, coefficient in found.items() if coefficient != 0}


def in_lowest_terms(expr: Expr, x: Symbol) -> list[tuple[Expr, Expr]]:
    """(monomial, coefficient) pairs, where no term has a denominator only for another's sake."""
    groups: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
    for monomial, coefficient in separated(expr, x, waves=True).items():
        atoms = (f for f in Mul.make_args(monomial) if isinstance(base_and_power(f)[0], Atom))
        groups[Mul(*atoms)] += coefficient * monomial
    return [pair for part in groups.values() for pair in separated(part, x, waves=True).items()]


def _spun_in(expr: Expr, x: Symbol) -> Expr:
    if not depends(expr, x):
        return expr
    return spun(expr) if isinstance(expr, Atom) else mapped(expr, lambda arg: _spun_in(arg, x))


def grouped(ring: Ring, poly: Polynomial, moving: list[bool]) -> dict[tuple[int, ...], Polynomial]:
    """{powers of the moving generators: the polynomial in the others that goes with them}."""
    groups: dict[tuple[int, ...], dict[tuple[int, ...], object]] = defaultdict(dict)
    for powers, coefficient in poly.terms():
        key = tuple(int(n) if moves else 0 for n, moves in zip(powers, moving, strict=True))
        groups[key][tuple(int(n) - k for n, k in zip(powers, key, strict=True))] = coefficient
    return {key: ring.context.from_dict(group) for key, group in groups.items()}


@remembered
def coefficients(expr: Expr, x: Symbol) -> tuple[Expr, ...] | None:
    """Those of a polynomial in x, the constant first. None for any other value."""
    if any(depends(atom, x) for atom in outer_atoms(expr)):
        return None
    found = {}
    for monomial, coefficient in separated(expr, x, waves=True).items():
        base, power = base_and_power(monomial)
        if monomial != 1 and (base != x or power < 0 or power > 200):
            return None
        found[0 if monomial == 1 else int(power)] = coefficient
    return tuple(found.get(k, S.Zero) for k in range(max(found, default=0) + 1))


def linear(expr: Expr, x: Symbol) -> tuple[Expr, Expr] | None:
    """(intercept, slope), if the value is of degree one in x."""
    found = coefficients(expr, x)
    return (found[0], found[1]) if found and len(found) == 2 else None
