"""Try a step in floating point. That proves nothing: it only says what to ask the prover."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import linalg, special

from ...language import tree
from ...language.tree import Call, Node, Symbol
from ..formulas.nodes import calls, is_call
from .rendering import Translation

_RANGED = ("sum", "product", "integral", "limit", "derivative", "Gradient")
_STEP = 1e-5
_NODES = np.polynomial.legendre.leggauss(48)
_FAR = 1e6


def _density(x: Any, mean: Any, spread: Any) -> Any:
    gap, spread = np.atleast_2d(x - mean), np.atleast_2d(spread)
    form = (gap.T @ np.linalg.solve(spread, gap)).item()
    return np.exp(-form / 2) / np.sqrt(np.linalg.det(2 * np.pi * spread) + 0j)


def _times(*factors: Any) -> Any:
    found = factors[0]
    for factor in factors[1:]:
        found = found @ factor if np.ndim(found) and np.ndim(factor) else found * factor
    return found.item() if np.size(found) == 1 and np.ndim(found) else found


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in "exp log sqrt sin cos tan sinh cosh tanh".split()},
    **{name: getattr(np, name) for name in "transpose trace kron".split()},
    "+": lambda *terms: sum(terms),
    "-": np.negative,
    "*": _times,
    "/": np.divide,
    "^": lambda x, p: linalg.fractional_matrix_power(x, p.real) if np.ndim(x) else np.power(x, p),
    "Abs": lambda x: abs(x) + 0j,
    "Min": lambda *args: min(args, key=np.real),
    "Max": lambda *args: max(args, key=np.real),
    "KroneckerDelta": lambda i, j: complex(i == j),
    "erf": special.erf,
    "gamma": special.gamma,
    "inv": np.linalg.inv,
    "det": np.linalg.det,
    "expm": linalg.expm,
    "norm": lambda x: np.linalg.norm(x) + 0j,
    "dot": lambda x, y: np.sum(x * y),
    "vec": lambda x: x.reshape(-1, 1, order="F"),
    "eye": lambda n: np.eye(int(n.real)),
    "zeros": lambda *sizes: np.zeros([int(n.real) for n in sizes]),
    "row": lambda *cells: np.hstack(list(map(np.atleast_2d, cells))),
    "blocks": lambda *rows: np.vstack(rows),
    "Normal": _density,
}


def agrees(translation: Translation, symmetric: frozenset[str] = frozenset()) -> bool | None:
    """Whether the sides are equal at one point, where every number is positive. None if unknown."""
    integrals = (x for side in translation.sides for x in calls(side, "integral"))
    if translation.is_tied or any(any(calls(x.args[0], "integral")) for x in integrals):
        return None
    try:
        with np.errstate(all="raise", under="ignore"):
            left, right = map(_Floats(translation, symmetric).value, translation.sides)
            gap, scale = np.max(abs(left - right)), np.max(abs(left) + abs(right))
    except (KeyError, TypeError, ValueError, ArithmeticError, np.linalg.LinAlgError):
        return None
    noise = 1e-7 if is_exact(translation) else 1e-3
    is_zero = tree.ZERO in translation.sides or any(is_call(x, "zeros") for x in translation.sides)
    return bool(gap <= noise * (1e-2 if is_zero else scale))


def is_exact(translation: Translation) -> bool:
    """Whether only rounding could make true sides differ at our point, which ignores any range."""
    rough = {"derivative", "Gradient", "integral", "limit"}
    if any(each.kind in ("<", "<=", ">", ">=") for each in translation.premises):
        rough |= {"Abs", "Min", "Max", "sqrt", "sum"}
    return not any(is_call(x, *rough) for side in translation.sides for x in tree.walk(side))


class _Floats:
    def __init__(self, translation: Translation, symmetric: frozenset[str]) -> None:
        self.translation, self.symmetric = translation, symmetric
        sizes = tree.free_names(*(x for pair in translation.outlines.values() for x in pair))
        sizes |= tree.free_names(*translation.sides) - translation.outlines.keys()
        whole = sorted(sizes | set(translation.integers))
        self.whole = {name: complex(2 + count % 3) for count, name in enumerate(whole)}

    def _drawn(self, name: str, args: list[Any]) -> Any:
        """Smooth in its arguments."""
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        rows, columns = (int(self.value(x).real) for x in self.translation.outlines[name])
        phase = sum(np.sum(x * rng.uniform(0.3, 1, np.shape(x))) for x in args)
        if rows == columns == 1:
            return rng.uniform(0.7, 1.3) + 0.3 * np.sin(phase) + 0j
        drawn: Any = np.sin(rng.uniform(0, 6, (rows, columns)) + phase) * 0.7 + 0j
        kinds = self.translation.properties.get(name, set())
        if "orthogonal" in kinds:
            return np.linalg.qr(drawn.real)[0] + 0j
        if kinds - {"invertible"} or name in self.symmetric:
            drawn = drawn @ drawn.T + np.eye(rows) / 2
        return np.diag(np.diag(drawn)) if "diagonal" in kinds else drawn

    def value(self, node: Node, at: Mapping[str, Any] = {}) -> Any:
        match node:
            case tree.Number(number):
                return complex(number)
            case tree.Constant(name):
                return {"pi": np.pi + 0j, "imaginary": 1j, "oo": _FAR + 0j}[name]
            case Symbol(name):
                return at[name] if name in at else self.whole.get(name) or self._drawn(name, [])
            case tree.Term(name, args) | tree.Unknown(name, args):
                return self._drawn(name, [self.value(arg, at) for arg in args])
            case Call(kind, [body, Symbol(name), *ends]) if kind in _RANGED:
                ends = [self.value(x, at) for x in ends or [Symbol(name)]]
                return _ranged(kind, lambda x: self.value(body, {**at, name: x}), *ends)
            case Call(name, args):
                return _OPERATIONS[name](*(self.value(arg, at) for arg in args))
        raise KeyError(node)


def _ranged(kind: str, body: Callable[[Any], Any], low: Any, high: Any = None) -> Any:
    if kind == "integral":
        start, end = np.arctan(low.real), np.arctan(high.real)  # which tames an infinite range
        points = np.tan(start + (end - start) * (_NODES[0] + 1) / 2)
        weights = _NODES[1] * (1 + points**2) * (end - start) / 2
        return sum(w * body(x + 0j) for x, w in zip(points, weights, strict=True))
    if kind == "limit":
        return body(low + _STEP)
    if kind in ("sum", "product"):
        if high.real - low.real > 20:
            raise ValueError(high)
        terms = [body(complex(n)) for n in range(int(low.real), int(high.real) + 1)]
        return sum(terms) if kind == "sum" else _times(1 + 0j, *terms)
    units = np.eye(np.size(low)).reshape(-1, *np.shape(low))
    slopes = [(body(low + _STEP * x) - body(low - _STEP * x)) / (2 * _STEP) for x in units]
    return np.reshape(slopes, np.shape(low)) if kind == "Gradient" else slopes[0]
