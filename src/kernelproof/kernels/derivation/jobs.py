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
from ...theorems.domain import T
from ...theorems.kernel_reading import read_kernel
from ...theorems.properties import symmetry
from . import innovations, ranges, spectra, timed
from .notation import Notation
from .theory import Proposal, Subject


def subject(
    kernel: object, on: object, discrete: bool, dimension: int, scope: Scope, seconds: float
) -> Subject:
    forget()
    formula, domain = read_kernel(kernel, on, discrete, dimension, scope)
    if missing := sorted({"t", "s"} - tree.free_names(formula), reverse=True):
        lacks = f"`{text(formula)}` has no {' and no '.join(missing)}"
        raise InputError(f"the kernel must be a formula in t and s, but {lacks}")
    symmetric = judge(symmetry(formula, domain), seconds / 2)
    if symmetric.verdict == "refuted":
        where = ", ".join(f"{name} = {value}" for name, value in symmetric.witness.items())
        if symmetric.reason == "undefined":
            hint = _hint(
                symmetric.witness, domain.parameters - tree.free_names(*domain.assumptions)
            )
            raise InputError(
                f"the kernel is undefined inside the interval: at {where}, {symmetric.detail}{hint}"
            )
        values = "k(t, s) = {left} but k(s, t) = {right}".format_map(
            {"left": "?", "right": "?"} | symmetric.values
        )
        raise InputError(f"the kernel is not symmetric in t and s: at {where}, {values}")
    plain = Scope(tuple(map(text, domain.assumptions)), tuple(sorted(domain.integers)))
    ends = text(domain.lower), text(domain.upper)
    return Subject(
        text(formula),
        latex(formula),
        tuple(map(latex, (*domain.inside(T), *domain.assumptions))),
        ends,
        domain.discrete,
        dimension,
        plain,
    )


def _hint(witness: dict[str, str], unrestricted: frozenset[str]) -> str:
    if unrestricted:
        return f" (nothing is assumed of {', '.join(sorted(unrestricted))})"
    tied = witness.get("t") == witness.get("s")
    return " (to give the diagonal its value, write Piecewise((value, t == s), (..., True)))" * tied


def _proposed(
    propose: Callable[[Notation], Iterable[Proposal]], subject: Subject, seconds: float
) -> list[Proposal]:
    forget()
    kernel, domain = read_kernel(
        subject.kernel, subject.on, subject.discrete, subject.dimension, subject.scope
    )
    try:
        with Allowance.of(seconds).budget():
            return list(propose(Notation(kernel, domain, subject)))
    except Exhausted as error:
        raise InputError(str(error)) from None


recursion = partial(_proposed, innovations.proposals)
clock = partial(_proposed, timed.proposals)
spectrum = partial(_proposed, spectra.proposals)
valid_range = partial(_proposed, ranges.proposals)
