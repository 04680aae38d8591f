"""Run a tree on arrays of doubles, operation by operation as it is written."""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from ..errors import InputError
from ..language import printer, tree
from ..language.tree import ONE
from .balls import ball
from .precision import CAREFUL, Budget, NoValue, Precision
from .special import SPECIAL

Arrays = Mapping[str, Any]
Program = Callable[[Arrays], Any]


def _special(name: str, *args: Any) -> Any:
    from scipy import special  # slow to import

    return getattr(special, name)(*args)


def _by_evaluator(name: str) -> Callable[..., Any]:
    def value(*args: float) -> float:
        precision = Precision(CAREFUL, Budget(np.inf))
        with suppress(NoValue, ValueError, OverflowError):
            return float(
                ball(SPECIAL[name](precision, *(Fraction(float(x)) for x in args)), precision).value
            )
        return np.nan

    return np.vectorize(value, otypes=[float])


def _binomial(n: Any, k: Any) -> Any:
    """SciPy has no value for a negative integer n, where (-1)^k C(k - n - 1, k) is usual."""
    reflected = np.cos(np.pi * k) * _special("binom", k - n - 1, k)
    return np.where((n < 0) & (k % 1 == 0), reflected, _special("binom", n, k))[()]


_CONSTANTS = {"pi": np.pi, "oo": np.inf}
_NUMPY_NAMES = "exp log sqrt sign floor sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"
_UNARY: dict[str, Callable[[Any], Any]] = {
    **{name: getattr(np, name) for name in _NUMPY_NAMES.split()},
    "-": operator.neg,
    "Abs": np.abs,
    "ceiling": np.ceil,
    "Heaviside": lambda x: np.heaviside(x, 0.5),
    "cot": lambda x: 1 / np.tan(x),
    "sec": lambda x: 1 / np.cos(x),
    "csc": lambda x: 1 / np.sin(x),
    "coth": lambda x: 1 / np.tanh(x),
    "sech": lambda x: 1 / np.cosh(x),
    "csch": lambda x: 1 / np.sinh(x),
    **{name: partial(_special, name) for name in ("erf", "erfc", "gamma", "zeta")},
    **{name: partial(_special, name) for name in ("digamma", "loggamma")},
    "trigamma": partial(_special, "polygamma", 1),
    "harmonic": lambda n: _special("digamma", n + 1) + np.euler_gamma,
    "E1": partial(_special, "exp1"),
    "Ei": partial(_special, "expi"),
    "Si": lambda x: _special("sici", x)[0],
    "Ci": lambda x: _special("sici", x)[1],
    "factorial": lambda n: _special("gamma", n + 1),
    "re": np.real,
    "im": np.imag,
    "conjugate": np.conj,
    "Not": np.logical_not,
}
_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "Min": np.minimum,
    "Max": np.maximum,
    "binomial": _binomial,
    **{f"bessel{kind}": partial(_special, f"{kind}v") for kind in "jik"},
    "KroneckerDelta": lambda i, j: 1.0 * (i == j),
    "positive_power": lambda x, p: np.where(x > 0, np.abs(x) ** p, 0.0),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "And": np.logical_and,
    "Chain": np.logical_and,
    "Or": np.logical_or,
    "Iff": operator.eq,
    "Implies": operator.le,
}


_OTHERS: dict[str, Callable[..., Any]] = {
    **{name: partial(_special, name) for name in ("beta", "polygamma", "hyp1f1", "hyp2f1")},
    **{name: partial(_special, f"eval_{name}") for name in ("legendre", "laguerre")},
    "chebyshevt": lambda n, x: _special("eval_chebyt", np.abs(np.asarray(n, dtype=int)), x),
    "chebyshevu": partial(_special, "eval_chebyu"),
    "hermite": lambda n, x: _special("eval_hermite", np.asarray(n, dtype=int), x),
    "rf": partial(_special, "poch"),
    "ff": lambda x, n: _special("poch", x - n + 1, n),
    # SciPy has these only for some orders.
    **{name: _by_evaluator(name) for name in ("uppergamma", "lowergamma", "expint", "bernoulli")},
    **{name: _by_evaluator(name) for name in ("gegenbauer", "assoc_laguerre")},
}


def compile_node(node: tree.Node) -> Program:
    """A function from the values of the free names to the value of `node`."""
    match node:
        case tree.Number(value):
            constant = np.float64(value)
            return lambda _: constant
        case tree.Constant(name) if name in _CONSTANTS:
            return lambda _: _CONSTANTS[name]
        case tree.Symbol(name):
            return operator.itemgetter(name)
        case tree.Call("+", (one, tree.Call("-", (tree.Call("exp", (x,)),)))) if one == ONE:
            # The one rewrite: 1 - exp(x) would lose its digits at nearly tied times.
            return _apply(operator.neg, _apply(np.expm1, compile_node(x)))
        case tree.Call("+", (left, tree.Call("-", (right,)))):
            return _combine(operator.sub, compile_node(left), compile_node(right))
        case tree.Call(name, (x,)) | tree.Logic(name, (x,)) if name in _UNARY:
            return _apply(_UNARY[name], compile_node(x))
        case tree.Call(name, args) | tree.Logic(name, args) if name in _BINARY and args:
            return reduce(lambda a, b: _combine(_BINARY[name], a, b), map(compile_node, args))
        case tree.Call(name, args) if name in _OTHERS:
            operands = list(map(compile_node, args))
            return lambda values: _OTHERS[name](*(operand(values) for operand in operands))
        case tree.Relation(name, left, right):
            return _combine(_BINARY[name], compile_node(left), compile_node(right))
        case tree.Piecewise():
            return _select(node)
        case tree.Ranged(kind="Sum"):
            return _sum(node)
    raise InputError(f"{printer.text(node)} cannot be evaluated on arrays")


def _apply(function: Callable[[Any], Any], argument: Program) -> Program:
    return lambda values: function(argument(values))


def _combine(function: Callable[[Any, Any], Any], left: Program, right: Program) -> Program:
    return lambda values: function(left(values), right(values))


def _select(node: tree.Piecewise) -> Program:
    branches = list(map(compile_node, node.values))
    conditions = [compile_node(c if c != tree.TRUE else ONE) for c in node.conditions]

    def select(values: Arrays) -> Any:
        with np.errstate(all="ignore"):  # only the selected branch must exist
            chosen = [np.asarray(condition(values), dtype=bool) for condition in conditions]
            return np.select(chosen, [branch(values) for branch in branches], np.nan)

    return select


def _sum(node: tree.Ranged) -> Program:
    term, lower, upper = map(compile_node, (node.body, node.lower, node.upper))
    return lambda values: sum(
        term({**values, node.variable: np.float64(index)})
        for index in range(int(lower(values)), int(upper(values)) + 1)
    )
