"""The functions that values are built from: SymPy nodes that never simplify themselves.

A value is a rational expression in symbols, `pi`, `I` and these atoms. Every value that the
prover holds exists throughout its region: denominators are not zero there, and the arguments
of `Log`, `Gamma`, `Zeta` and the Bessel functions are positive. So values are smooth.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import count, product
from typing import Any, ClassVar, Literal

from sympy import Add, Expr, Mul, Poly, S, Symbol, pi, sympify

from ...memory import remembered
from ..work.outcomes import Stuck

_kept = lru_cache(maxsize=50_000)  # for functions that take no steps


@remembered
def _serial_numbers() -> Iterator[int]:
    return count()


def fresh(stem: str, *, integer: bool = False) -> Symbol:
    """A variable that no value holds yet. No user can type its name."""
    return Symbol(f"{stem.partition('@')[0]}@{next(_serial_numbers())}", integer=integer or None)


class Atom(Expr):  # type: ignore[misc]
    is_commutative = True
    is_number = False  # keeps SymPy from judging signs in floating point

    def __new__(cls, *args: Any) -> Any:
        return Expr.__new__(
            cls, *(x if isinstance(x, Expr) else sympify(x, strict=True) for x in args)
        )

    def slope(self, position: int) -> Expr:
        """The partial derivative in one argument."""
        raise Stuck(f"no rule differentiates {type(self).__name__} in that argument")


class Exp(Atom):
    def slope(self, position: int) -> Expr:
        return self


class Log(Atom):
    def slope(self, position: int) -> Expr:
        return 1 / self.args[0]


class Sin(Atom):
    def slope(self, position: int) -> Expr:
        return Cos(*self.args)


class Cos(Atom):
    def slope(self, position: int) -> Expr:
        return -Sin(*self.args)


class Atan(Atom):
    def slope(self, position: int) -> Expr:
        return 1 / (1 + self.args[0] ** 2)


class Erf(Atom):
    def slope(self, position: int) -> Expr:
        return 2 * Exp(-(self.args[0] ** 2)) / ROOT_PI


class Gamma(Atom):
    def slope(self, position: int) -> Expr:
        return -self * Zeta(1, *self.args)


class Zeta(Atom):
    """Hurwitz's zeta(m, x). At m = 1 it is minus the digamma function, which shifts alike."""

    def slope(self, position: int) -> Expr:
        order, x = self.args
        return -order * Zeta(order + 1, x) if position else super().slope(position)


class Bessel(Atom):
    """A Bessel function of (order, x), with C' = order/x C + `step` C[order + 1]."""

    step: ClassVar[int] = -1

    def slope(self, position: int) -> Expr:
        order, x = self.args
        if position == 0:
            return super().slope(position)
        return order / x * self + self.step * self.func(order + 1, x)


class BesselJ(Bessel):
    pass


class BesselK(Bessel):
    pass


class BesselI(Bessel):
    step = 1


class Floor(Atom):
    """The one atom that jumps. It never holds the variable of an integral or a limit."""


class Arbitrary(Atom):
    """A partial derivative, of the given orders, of a smooth function."""

    label: ClassVar[str]
    orders: ClassVar[tuple[int, ...]]

    def slope(self, position: int) -> Expr:
        orders = tuple(n + (k == position) for k, n in enumerate(self.orders))
        return arbitrary(self.label, orders)(*self.args)


class Item(Atom):
    """A term of a sequence."""

    label: ClassVar[str]


@cache
def arbitrary(label: str, orders: tuple[int, ...]) -> Any:
    return type(f"{label}{orders}", (Arbitrary,), {"label": label, "orders": orders})


@cache
def item(label: str) -> Any:
    return type(f"{label}[]", (Item,), {"label": label})


class Opaque(Atom):
    """(body, variable, lower, upper): it converges, and no closed form was found."""

    kind: ClassVar[Literal["Integral", "Sum", "Product"]]

    @classmethod
    def over(cls, body: Expr, x: Symbol, lower: Expr, upper: Expr) -> Expr:
        """The variable is named by its depth of nesting, so that equal atoms look equal."""
        depth = max((int(inner.args[1].name[1:]) for inner in body.atoms(Opaque)), default=0)
        slot = Symbol(f"#{depth + 1}", integer=x.is_integer)
        return cls(replaced(body, {x: slot}), slot, lower, upper)

    def body_at(self, x: Expr) -> Expr:
        return replaced(self.args[0], {self.args[1]: x})


class Area(Opaque):
    """An integral whose body is smooth strictly between its limits."""

    kind = "Integral"


class Total(Opaque):
    """A sum over a range that is not empty."""

    kind = "Sum"


class Repeated(Opaque):
    """A product over a finite range that is not empty, of factors of unknown sign."""

    kind = "Product"


ROOT_PI = Exp(Log(pi) / 2)


def base_and_power(factor: Expr) -> tuple[Expr, Expr]:
    """SymPy's own method takes I for the square root of -1."""
    return (factor.base, factor.exp) if factor.is_Pow else (factor, S.One)


def infinite(expr: Expr) -> bool:
    """Infinity stands only alone, as the end of a range. SymPy's own test is slow."""
    return expr is S.Infinity or expr is S.NegativeInfinity


@_kept
def symbols_of(expr: Expr) -> frozenset[Symbol]:
    if expr.is_Symbol:
        return frozenset({expr})
    found = frozenset[Symbol]().union(*map(symbols_of, expr.args))
    if isinstance(expr, Opaque):
        return found - {expr.args[1]} | symbols_of(expr.args[2]) | symbols_of(expr.args[3])
    return found


def depends(expr: Expr, x: Symbol) -> bool:
    return x in symbols_of(expr)


def outer_atoms(expr: Expr) -> Iterator[Expr]:
    """The atoms that stand in no other atom."""
    if isinstance(expr, Atom):
        yield expr
    else:
        for arg in expr.args:
            yield from outer_atoms(arg)


@_kept
def atoms_of(expr: Expr) -> tuple[Expr, ...]:
    """All atoms, inner ones first, but for those in the body of an opaque one."""
    args = expr.args[2:] if isinstance(expr, Opaque) else expr.args
    inner = dict.fromkeys(atom for arg in args for atom in atoms_of(arg))
    return (*inner, expr) if isinstance(expr, Atom) else tuple(inner)


@_kept
def is_complex(expr: Expr) -> bool:
    return expr is S.ImaginaryUnit or any(map(is_complex, expr.args))


def mapped(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    args = tuple(map(change, expr.args))
    return expr if args == expr.args else expr.func(*args)


def replaced(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Substitute all at once, leaving bound variables alone."""
    if expr in values:
        return sympify(values[expr])
    if isinstance(expr, Opaque):
        body, slot, lower, upper = expr.args
        free = {old: new for old, new in values.items() if not depends(old, slot) and body.has(old)}
        if any(depends(sympify(new), slot) for new in free.values()):
            raise Stuck("a substitution would capture a bound variable")
        limits = replaced(lower, values), replaced(upper, values)
        return expr.func(replaced(body, free), slot, *limits)
    return mapped(expr, lambda arg: replaced(arg, values))


@_kept
def derivative(expr: Expr, x: Symbol) -> Expr:
    if not depends(expr, x):
        return S.Zero
    if expr.is_Symbol:
        return S.One
    args = expr.args
    if expr.is_Add:
        return Add(*(derivative(arg, x) for arg in args))
    if expr.is_Pow:
        return expr.exp * expr.base ** (expr.exp - 1) * derivative(expr.base, x)
    if isinstance(expr, Opaque):
        return _leibniz(expr, x)
    moving = [k for k, arg in enumerate(args) if depends(arg, x)]
    if expr.is_Mul:
        return Add(*(Mul(*args[:k], derivative(args[k], x), *args[k + 1 :]) for k in moving))
    return Add(*(expr.slope(k) * derivative(args[k], x) for k in moving))


def _leibniz(expr: Opaque, x: Symbol) -> Expr:
    body, slot, lower, upper = expr.args
    if isinstance(expr, Repeated):
        raise Stuck("no rule differentiates a product of unknown length")
    if depends(body, x) and (infinite(lower) or infinite(upper)):
        raise Stuck("differentiating under an infinite range needs a bound on the tail")
    total = expr.func(derivative(body, x), slot, lower, upper) if depends(body, x) else S.Zero
    for sign, end in ((1, upper), (-1, lower)):
        if depends(end, x):
            if isinstance(expr, Total):
                raise Stuck("a sum has no derivative in its limits")
            total += sign * expr.body_at(end) * derivative(end, x)
    return total


@_kept
def is_whole(expr: Expr) -> bool:
    """Whether the value is surely an integer."""
    if expr.is_Integer or isinstance(expr, Floor) or (expr.is_Symbol and expr.is_integer):
        return True
    if (expr.is_Add or expr.is_Mul) and all(map(is_whole, expr.args)):
        return True
    if expr.is_Pow:
        return bool(expr.exp > 0) and is_whole(expr.base)
    names = list(symbols_of(expr))
    if not names or atoms_of(expr) or not all(name.is_integer for name in names):
        return False
    if len(names) > 3 or not expr.is_polynomial(*names):
        return False
    # A polynomial of degree d is whole everywhere if it is whole at d + 1 integers in a row.
    poly = Poly(expr, *names)
    grid = product(*(range(max(degree, 0) + 1) for degree in poly.degree_list()))
    return poly.total_degree() <= 6 and all(poly(*point).is_Integer for point in grid)
