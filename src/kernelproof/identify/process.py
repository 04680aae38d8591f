"""A kernel with a state, at checked parameter values."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import numpy as np

from ..errors import InputError
from ..kernels.catalogue import DC_MARKOV, SS_STATE, TC_MARKOV, MarkovKernel, StateForm, StateKernel
from ..kernels.derivation.theory import Theory
from ..language import printer, reader, tree
from ..language.scope import Scope
from ..numeric.programs import Arrays, Program, compile_node
from .arrays import Array, number
from .filtering.steps import Objects, Stepper

StateTheory = Theory | StateKernel | MarkovKernel
_NAMED: dict[str, StateTheory] = {"tc": TC_MARKOV, "dc": DC_MARKOV, "ss": SS_STATE}


@dataclass(frozen=True)
class _Compiled:
    tables: dict[str, Objects]
    lower: Program
    upper: Program
    assumptions: tuple[tuple[tree.Node, set[str], Program], ...]
    integers: set[str]
    required: set[str]
    allowed: set[str]

    @cached_property
    def stepper(self) -> Stepper:
        return Stepper(self.tables)


@cache
def _compiled(form: StateForm, scope: Scope, on: tuple[str, str]) -> _Compiled:
    texts = {name: rows for name, rows in vars(form).items() if rows}
    entries = (entry for rows in texts.values() for row in rows for entry in row)
    readings = reader.read_together([*on, *entries], scope)
    nodes, assumptions = [each.claim for each in readings], readings[0].assumptions
    rest = iter(nodes[2:])
    return _Compiled(
        {
            name: np.array([list(islice(rest, len(row))) for row in rows])
            for name, rows in texts.items()
        },
        compile_node(nodes[0]),
        compile_node(nodes[1]),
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

    def inputs(self, t: Array) -> tuple[Stepper, list[float], list[Array]]:
        """What the recursions need to run on these sorted times."""
        stepper, rows = self.formulas.stepper, [t]
        if stepper.rows:
            values = {**self.parameters, "s": np.append(t[0], t[:-1]), "t": t}
            rows += [np.broadcast_to(row(values), t.shape) for row in stepper.rows.values()]
        return stepper, [each(self.parameters) for each in stepper.constants.values()], rows

    def require_inside(self, t: Array, first: float, last: float) -> None:
        lower, upper = self.formulas.lower(self.parameters), self.formulas.upper(self.parameters)
        if first < lower or last > upper:
            raise InputError(
                f"the time {first if first < lower else last:g} lies outside the kernel's "
                f"interval, {lower:g} to {upper:g}"
            )
        if self.discrete and (fractional := t[t != np.floor(t)]).size:
            raise InputError(f"the kernel is discrete, but the time {fractional[0]} is no integer")


def _model(kernel: str | StateTheory) -> tuple[StateTheory, StateForm]:
    theory = _NAMED.get(kernel.lower(), kernel) if isinstance(kernel, str) else kernel
    if not isinstance(theory, StateTheory):
        names = "'tc', 'dc', 'ss' or a theory from derive"
        raise InputError(f"the kernel must be {names}, not {kernel!r}")
    if (form := theory.state_space) is None:
        raise InputError("the kernel has no proved state-space model, and so no O(n) algebra")
    return theory, form


def bind(theory: str | StateTheory, parameters: Mapping[str, float]) -> Process:
    kernel, form = _model(theory)
    formulas = _compiled(form, kernel.scope, kernel.on)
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
