"""What a worker does for `derive`. Only workers import this module, and with it SymPy."""

from collections.abc import Callable, Iterable
from functools import partial

from ...errors import InputError
from ...language import tree
from ...language.printer import text
from ...language.scope import Scope
from ...language.typeset import latex
from ...memory import forget
from ...search.solve import judge
from ...symbolic import Allowance, Exhausted
from ...theorems.domain import Domain, T
from ...theorems.kernel_reading import read_kernel
from ...theorems.properties import symmetry
from ...theorems.vectors.coordinates import as_typed
from ...theorems.vectors.reading import read_vector_kernel
from ...theorems.vectors.space import VectorValidity
from ...verdict.result import Result
from . import bands, energies, innovations, ranges, spectra, states, timed
from .notation import Notation
from .theory import Proposal, Subject


def subject(
    kernel: object, on: object, discrete: bool, dimension: int | str, scope: Scope, seconds: float
) -> Subject:
    forget()
    if vectors := read_vector_kernel(kernel, on, discrete, dimension, scope):
        return _of_vectors(vectors, dimension)
    formula, domain = read_kernel(kernel, on, discrete, int(dimension), scope)
    if missing := sorted({"t", "s"} - tree.free_names(formula), reverse=True):
        lacks = f"`{text(formula)}` has no {' and no '.join(missing)}"
        raise InputError(f"the kernel must be a formula in t and s, but {lacks}")
    symmetric = judge(symmetry(formula, domain), seconds / 2)
    if symmetric.verdict == "refuted":
        raise InputError(_fault(symmetric, domain))
    ends = text(domain.lower), text(domain.upper)
    conditions = tuple(map(latex, (*domain.inside(T), *domain.assumptions)))
    shown = text(formula), latex(formula), conditions
    return Subject(*shown, ends, domain.discrete, dimension, _plain(domain))


def _plain(domain: Domain) -> Scope:
    return Scope(tuple(map(text, domain.assumptions)), tuple(sorted(domain.integers)))


def _of_vectors(goal: VectorValidity, dimension: int | str) -> Subject:
    space, kernel = goal.space, as_typed(goal.written)
    shown = text(kernel), latex(kernel), tuple(map(latex, space.assumptions))
    place = "".join(x if isinstance(x, str) else text(x) for x in space.words()).strip()
    ends = text(space.lower), text(space.upper)
    return Subject(*shown, ends, False, dimension, _plain(space), place, space.is_sphere)


def _fault(symmetric: Result, domain: Domain) -> str:
    witness, hint = symmetric.witness, ""
    where = ", ".join(f"{name} = {value}" for name, value in witness.items())
    if symmetric.reason != "undefined":
        left, right = (symmetric.values.get(side, "?") for side in ("left", "right"))
        values = f"k(t, s) = {left} but k(s, t) = {right}"
        return f"the kernel is not symmetric in t and s: at {where}, {values}"
    if unrestricted := domain.parameters - tree.free_names(*domain.assumptions):
        hint = f" (nothing is assumed of {', '.join(sorted(unrestricted))})"
    elif witness.get("t") == witness.get("s"):
        hint = " (to give the diagonal its value, write Piecewise((value, t == s), (..., True)))"
    return f"the kernel is undefined inside the interval: at {where}, {symmetric.detail}{hint}"


def _proposed(
    propose: Callable[[Notation], Iterable[Proposal]], subject: Subject, seconds: float
) -> list[Proposal]:
    forget()
    kernel, domain = read_kernel(
        subject.kernel, subject.on, subject.discrete, int(subject.dimension), subject.scope
    )
    try:
        with Allowance.of(seconds).budget():
            return list(propose(Notation(kernel, domain, subject)))
    except Exhausted as error:
        raise InputError(str(error)) from None


recursion = partial(_proposed, innovations.proposals)
state_space = partial(_proposed, states.proposals)
energy = partial(_proposed, energies.proposals)
autoregression = partial(_proposed, bands.proposals)
clock = partial(_proposed, timed.proposals)
spectrum = partial(_proposed, spectra.proposals)
valid_range = partial(_proposed, ranges.proposals)
