"""Hold floating-point code against the formula that it is meant to compute."""

import math
import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from ...errors import InputError
from ...language import tree
from ...language.builders import difference, unknowns
from ...language.reader import read_together
from ...language.scope import Scope
from ...language.sorts import require
from ...language.tree import Node, Relation, Symbol, call, number
from ...runtime.requests import Texts, widened
from ...runtime.workers import checked_timeout
from ...verdict.derivation import Sentence
from ...verdict.result import Result, weakest
from . import calls
from .calls import DISTANCE, Routine
from .comparison import Comparison
from .points import ORDINARY, Signature, trial_points


def check_implementation(
    function: Any,
    formula: object,
    *,
    assuming: Texts = (),
    integers: Texts = (),
    define: Texts = (),
    latex: bool = False,
    names: Mapping[str, str] | None = None,
    gradient: Mapping[str, Callable[..., Any]] | None = None,
    dimension: int | None = None,
    tolerance: float = 1e-9,
    timeout: float = 60,
) -> Result:
    """Compare a NumPy function, or a scikit-learn kernel, with a formula at high precision.

    The formula is in the points `t` and `s` (or `x` and `y`), or in the distance `r` between two
    points of the given `dimension`. Its other names are parameters, passed by name; `names` gives
    the code's name where that differs. `gradient` holds the code of each derivative, by the
    formula's name. Agreement is `supported`; a mismatch is `refuted`, with its likely cause.
    """
    if not isinstance(tolerance, Real) or not 0 < tolerance < 1:
        raise InputError(f"the tolerance is relative, and lies between 0 and 1: got {tolerance!r}")
    if dimension is not None and dimension not in range(1, 101):
        raise InputError(f"the dimension is a whole number from 1 to 100: got {dimension!r}")
    if not isinstance(gradient or {}, Mapping):
        raise InputError('give each derivative by name, as in gradient={"l": function}')
    scope = widened(Scope(latex=latex), assuming, integers, define)
    reading, names = read_together([formula], scope)[0], names or {}
    require("scalar", reading.claim)
    is_kernel = calls.is_scikit_learn(function)
    expanded, domain = _domain(reading, dimension or (3 if is_kernel else 1), is_kernel)
    points = trial_points(domain)
    defined = [point for point in points[ORDINARY] if math.isfinite(domain.value(expanded, point))]
    if not defined:
        raise InputError("found no point that the assumptions admit and the formula is defined at")

    domain = replace(domain, deadline=time.monotonic() + checked_timeout(timeout))
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        if is_kernel:
            routines = calls.scikit_learn_routines(function, domain, names)
        else:
            routines = [Routine("the code", calls.plain_code(function, domain, names, defined[0]))]
        for name, slope in (gradient or {}).items():
            if name not in defined[0]:
                raise InputError(f"a gradient is given in `{name}`, which the formula lacks")
            code = calls.plain_code(slope, domain, names, defined[0])
            routines.append(Routine(f"the gradient in {name}", code, name))
        claim = Sentence(
            ("the code computes ", reading.claim), reading.assumptions, domain.integers
        )
        comparisons = (Comparison(claim, each, expanded, domain, tolerance) for each in routines)
        parts = tuple(
            each.verdict(points).annotated(title=each.routine.what) for each in comparisons
        )
    if len(parts) == 1:
        return parts[0].annotated(title="")
    return weakest(parts).annotated(title="", parts=parts, steps=())


def _domain(reading: tree.Statement, dimension: int, is_kernel: bool) -> tuple[Node, Signature]:
    """The formula in the coordinates of its points, and the values that it may take."""
    formula, assumptions = reading.claim, list(reading.assumptions)
    if unknowns(formula, *assumptions):
        raise InputError(
            "the formula or an assumption holds an arbitrary function or sequence: define it"
        )
    used = tree.free_names(formula)
    first: tuple[str, ...] = ()
    second: tuple[str, ...] = ()
    if pair := next((pair for pair in ("ts", "xy", "ij") if used >= set(pair)), None):
        first, second = (pair[0],), (pair[1],)
    elif DISTANCE in used or is_kernel:
        first, second = (tuple(f"{x}[{k}]" for k in range(dimension)) for x in "XY")
        gaps = map(difference, map(Symbol, first), map(Symbol, second))
        squares = call("+", number(0), *(call("^", gap, number(2)) for gap in gaps))
        distance = {DISTANCE: call("sqrt", squares)}
        formula, *assumptions = (tree.substitute(x, distance) for x in (formula, *assumptions))
    parameters = tuple(sorted(tree.free_names(formula) - {*first, *second}))
    if is_kernel:  # scikit-learn's hyperparameters are positive
        assumptions += [Relation(">", Symbol(name), number(0)) for name in parameters]
    whole = reading.integers & tree.free_names(formula, *assumptions)
    return formula, Signature(first, second, parameters, whole, tuple(assumptions))
