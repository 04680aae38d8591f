"""A Markov kernel at checked parameter values, as functions of arrays of times."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from functools import cache
from typing import Any

import numpy as np

from ..errors import InputError
from ..kernels.catalogue import DC_MARKOV, TC_MARKOV, MarkovKernel
from ..kernels.derivation.theory import Theory
from ..language import printer, reader, tree
from ..numeric.programs import Arrays, Program, compile_node
from .arrays import Array, number

MarkovTheory = Theory | MarkovKernel
_NAMED = {"tc": TC_MARKOV, "dc": DC_MARKOV}


@dataclass(frozen=True)
class _Compiled:
    variance: Program
    transition: Program
    innovation: Program
    lower: Program
    upper: Program
    assumptions: tuple[tuple[tree.Node, set[str], Program], ...]
    integers: set[str]
    required: set[str]
    allowed: set[str]


@cache
def compiled(kernel: MarkovKernel) -> _Compiled:
    readings = reader.read_together([*astuple(kernel.markov), *kernel.on], kernel.scope)
    nodes, assumptions = [each.claim for each in readings], readings[0].assumptions
    variance, transition, innovation, lower, upper = map(compile_node, nodes)
    return _Compiled(
        *(variance, transition, innovation, lower, upper),
        assumptions=tuple((a, tree.free_names(a), compile_node(a)) for a in assumptions),
        integers={name for each in readings for name in each.integers},
        required=tree.free_names(*nodes) - {"t", "s"},
        allowed=tree.free_names(*nodes, *assumptions) - {"t", "s"},
    )


@dataclass(frozen=True)
class Process:
    formulas: _Compiled
    parameters: Arrays
    discrete: bool

    def variance(self, t: Array) -> Array:
        return _spread(self.formulas.variance({**self.parameters, "t": t}), t)

    def step(self, s: Array, t: Array) -> tuple[Array, Array]:
        """The transition and the variance of the innovation, from s to t >= s."""
        values = {**self.parameters, "s": s, "t": t}
        transition, innovation = self.formulas.transition(values), self.formulas.innovation(values)
        return _spread(transition, t), _spread(innovation, t)

    def require_inside(self, t: Array, first: float, last: float) -> None:
        lower, upper = self.formulas.lower(self.parameters), self.formulas.upper(self.parameters)
        if first < lower or last > upper:
            raise InputError(
                f"the time {first if first < lower else last:g} lies outside the kernel's "
                f"interval, {lower:g} to {upper:g}"
            )
        if self.discrete and (fractional := t[t != np.floor(t)]).size:
            raise InputError(f"the kernel is discrete, but the time {fractional[0]} is no integer")


def _spread(value: Any, t: Array) -> Array:
    """An array of its own, though the formula be a constant or plain `t`."""
    is_new = value is not t and getattr(value, "shape", None) == t.shape
    return value if is_new else np.full(t.shape, value)


def _markov_kernel(kernel: str | MarkovTheory) -> MarkovKernel:
    if isinstance(kernel, str) and kernel.lower() in _NAMED:
        return _NAMED[kernel.lower()]
    if isinstance(kernel, str) or not hasattr(kernel, "markov"):
        raise InputError(f"the kernel must be 'tc', 'dc' or a theory from derive, not {kernel!r}")
    if kernel.markov is None:
        raise InputError("the kernel is not proved to be Markov, so it has no O(n) algebra")
    return MarkovKernel(kernel.markov, kernel.scope, (kernel.on[0], kernel.on[1]), kernel.discrete)


def bind(theory: str | MarkovTheory, parameters: Mapping[str, float]) -> Process:
    kernel = _markov_kernel(theory)
    formulas = compiled(kernel)
    # Python reserves `lambda`, so `lambda_` stands for it.
    values = {
        name if name in formulas.allowed else name.removesuffix("_"): number(name, value)
        for name, value in parameters.items()
    }
    if not formulas.required <= values.keys() <= formulas.allowed:
        unknown, missing = values.keys() - formulas.allowed, formulas.required - values.keys()
        fault = f"{min(unknown)} is not one of them" if unknown else f"{min(missing)} is missing"
        names = ", ".join(sorted(formulas.allowed)) or "none"
        raise InputError(f"the kernel's parameters are: {names}; {fault}")
    for name in values.keys() & formulas.integers:
        if not values[name].is_integer():
            raise InputError(f"{name} must be an integer, not {values[name]:g}")
    for assumption, names_used, holds in formulas.assumptions:
        if names_used & values.keys() and (absent := names_used - {*values, "t", "s"}):
            raise InputError(f"the kernel needs {printer.text(assumption)}: give {min(absent)} too")
        if names_used <= values.keys() and not holds(values):
            given = ", ".join(f"{name} = {values[name]:g}" for name in sorted(names_used))
            raise InputError(f"the kernel needs {printer.text(assumption)}, but {given}")
    return Process(formulas, values, kernel.discrete)
