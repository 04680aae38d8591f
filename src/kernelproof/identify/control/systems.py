"""Control-affine systems in SymPy: reading them, Lie derivatives, and generic spans."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import sympy

from ...errors import InputError
from ...language import bridge, printer, reader, tree
from ...language.scope import Scope

Formula: TypeAlias = str | float | sympy.Expr
Formulas: TypeAlias = Iterable[Formula]
Covector: TypeAlias = tuple[sympy.Expr, ...]

MOST_STATES = 30
_DIGITS = 120
_FEW, _LARGE = 25, 200  # operations
_ANALYTIC = {"+", "-", "*", "/", "^", "exp", "log", "sqrt", "erf", "erfc"} | {
    *"sin cos tan cot sec csc sinh cosh tanh coth sech csch".split(),
    *"asin acos atan asinh acosh atanh".split(),
}


@dataclass(frozen=True)
class System:
    """x' = f(x) + g(x) u and y = h(x)."""

    states: tuple[sympy.Symbol, ...]
    f: tuple[sympy.Expr, ...]
    g: tuple[sympy.Expr, ...]
    h: tuple[sympy.Expr, ...]

    @property
    def symbols(self) -> list[sympy.Symbol]:
        return sorted(sympy.Tuple(*self.states, *self.f, *self.g, *self.h).free_symbols, key=str)

    def differential(self, function: sympy.Expr) -> Covector:
        return tuple(function.diff(x) for x in self.states)

    def along(self, field: Covector, function: sympy.Expr) -> sympy.Expr:
        terms = zip(field, self.differential(function), strict=True)
        return sympy.expand_mul(sympy.Add(*(speed * slope for speed, slope in terms)))

    def lie_derivatives(self, function: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
        return self.along(self.f, function), self.along(self.g, function)

    def brackets(self, v: Covector) -> list[Covector]:
        return [
            tuple(self.along(field, a) - self.along(v, b) for a, b in zip(v, field, strict=True))
            for field in (self.f, self.g)
        ]

    def __str__(self) -> str:
        rates = zip(self.states, self.f, self.g, strict=True)
        lines = [f"{x}' = {text(f + g * sympy.Symbol('u'))}" for x, f, g in rates]
        return "\n".join([*lines, *(f"y = {text(output)}" for output in self.h)])


def text(expression: sympy.Expr) -> str:
    return printer.text(bridge.from_sympy(expression))


def factored_numerator(expression: sympy.Expr) -> sympy.Expr:
    """With each function's value as an unknown, and cos^2 = 1 - sin^2. Large ones stay as they are.

    SymPy's own `factor` and `trigsimp` look inside the functions, which can take hours.
    """
    if sympy.count_ops(expression) > _LARGE:
        return expression
    values = expression.atoms(sympy.Function) | {
        power for power in expression.atoms(sympy.Pow) if not power.exp.is_Integer
    }
    values |= {sympy.sin(*cosine.args) for cosine in expression.atoms(sympy.cos)}
    masks = {value: sympy.Dummy() for value in sympy.ordered(values)}
    numerator = sympy.cancel(expression.xreplace(masks)).as_numer_denom()[0]
    for cosine in sympy.ordered(expression.atoms(sympy.cos)):
        circle = masks[cosine] ** 2 + masks[sympy.sin(*cosine.args)] ** 2 - 1
        numerator = sympy.rem(numerator, circle, masks[cosine])
    factor = sympy.factor if sympy.count_ops(numerator) < _FEW else sympy.factor_terms
    return factor(numerator).xreplace({mask: value for value, mask in masks.items()})


def vanishes(expression: sympy.Expr) -> bool:
    """True only where exact simplification reaches zero."""
    if expression.is_polynomial():
        return bool(sympy.expand(expression) == 0)
    return bool(factored_numerator(expression) == 0 or sympy.simplify(expression) == 0)


def read_system(f: Formulas, g: Formulas, h: Formula | Formulas, states: Formulas | None) -> System:
    drift, gain, outputs = _read("f", f), _read("g", g), _read("h", h)
    default = [f"x{i + 1}" for i in range(len(drift))]
    symbols = _read("states", default if states is None else states)
    if not all(x.is_Symbol for x in symbols) or len(set(symbols)) < len(symbols):
        raise InputError(f"the states must be distinct names, not {symbols}")
    if len(symbols) > MOST_STATES:
        raise InputError(f"there are {len(symbols)} states, and the limit is {MOST_STATES}")
    for name, field in ("f", drift), ("g", gain):
        if len(field) != len(symbols):
            raise InputError(
                f"{name} has the wrong size: {len(field)} entries for {len(symbols)} states"
            )
    system = System(symbols, drift, gain, outputs)
    for symbol in set(system.symbols) - set(symbols):
        if symbol.name == "u":
            raise InputError("the input u must not appear: write x' = f(x) + g(x) u, and give g")
        if states is None and symbol.name.rstrip("0123456789") == "x":
            raise InputError(
                f"f has the wrong size, or {symbol} is misnamed: {len(drift)} entries make the "
                f"states {', '.join(default)}. Name them with states=[...]"
            )
    return system


def _read(name: str, formulas: Formula | Formulas) -> tuple[sympy.Expr, ...]:
    given: Any = formulas
    several = isinstance(given, Iterable | sympy.MatrixBase) and not isinstance(given, str)
    nodes = [_node(name, formula) for formula in (given if several else [given])]
    if not nodes:
        raise InputError(f"{name} is empty")
    for part in (part for node in nodes for part in tree.walk(node)):
        plain = isinstance(part, tree.Number | tree.Symbol) or part == tree.Constant("pi")
        if not plain and not (isinstance(part, tree.Call) and part.name in _ANALYTIC):
            raise InputError(f"{name} must be an analytic formula, but holds {printer.text(part)}")
    expressions = tuple(map(bridge.to_sympy, nodes))
    if any(each.has(sympy.nan, sympy.zoo) for each in expressions):
        raise InputError(f"{name} is undefined everywhere: it divides by zero")
    return expressions


def _node(name: str, formula: Formula) -> tree.Node:
    if isinstance(formula, sympy.Expr):
        return bridge.from_sympy(formula)
    if not isinstance(formula, str | Real):
        raise InputError(f"{name} must hold text, numbers or SymPy expressions, not {formula!r}")
    return reader.read_expression(str(formula), Scope())


class LinearSpan:
    """The span of some covectors at one generic point, by elimination with many digits.

    Analytic covectors have the same rank at almost every point of a connected domain.
    """

    def __init__(self, system: System) -> None:
        draw = random.Random(0)
        self._point = {x: sympy.Float(draw.uniform(0.1, 0.9), _DIGITS) for x in system.symbols}
        self._rows: list[tuple[int, list[sympy.Expr]]] = []

    def __len__(self) -> int:
        return len(self._rows)

    def contains(self, covector: Covector) -> bool:
        return not any(self._remainder(covector))

    def add(self, covector: Covector) -> bool:
        """Add the covector, and say whether the span grew."""
        row = self._remainder(covector)
        if grew := any(row):
            pivot = max(range(len(row)), key=lambda j: abs(row[j]))
            self._rows.append((pivot, [(entry / row[pivot]).evalf(_DIGITS) for entry in row]))
        return grew

    def _remainder(self, covector: Covector) -> list[sympy.Expr]:
        row = [entry.xreplace(self._point).evalf(_DIGITS) for entry in covector]
        size = max(1, *map(abs, row))
        for pivot, known in self._rows:
            row = [(a - row[pivot] * b).evalf(_DIGITS) for a, b in zip(row, known, strict=True)]
        return [entry if abs(entry) > size * 1e-90 else 0 for entry in row]
