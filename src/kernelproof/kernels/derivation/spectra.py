"""The spectral density of a stationary kernel."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...errors import InputError
from ...language import tree
from ...language.printer import text
from ...language.tree import Node, Statement
from ...language.typeset import latex
from ...search.validity.kinks import attempt, is_true, pieces, regions
from ...symbolic.algebra.atoms import is_complex
from ...symbolic.readable import neatest, relation
from ...theorems.domain import ZERO, T, at, form
from ...theorems.kernel_reading import stationarity
from ...theorems.validity.radial import transform
from .notation import Notation, defined
from .theory import Assertion, Proposal


def proposals(notation: Notation) -> Iterator[Proposal]:
    domain, omega = notation.domain, notation.symbol("omega")
    shifts = stationarity(notation.kernel, replace(domain.over(), discrete=domain.discrete))
    if not is_true(shifts):
        return
    spectrum = transform(at(notation.kernel, T, ZERO), omega, domain.discrete)
    band = domain.over(ZERO, form("pi") if domain.discrete else tree.INFINITY)
    words = (
        f"The {'sum' if domain.discrete else 'integral'} of k(t, 0) exp(-j {omega.name} t) "
        f"over all t is even in {omega.name}; for 0 < {omega.name} < {text(band.upper)} it is"
    )
    if (density := _cases(band.always(spectrum, omega))) is None:
        raise InputError("the kernel is stationary, but no closed form of a density was found")
    assertions = (
        Assertion(
            text(shifts.claim),
            tuple(text(a) for a in shifts.assumptions if a not in domain.assumptions),
            tuple(sorted(shifts.integers)),
        ),
        Assertion(
            text(form("a == b", a=spectrum, b=density)), tuple(map(text, band.inside(omega)))
        ),
    )
    line = defined(words, f"S({omega.name})", f"S({latex(omega)})", density)
    yield Proposal(
        "spectral_density",
        "Spectral density",
        assertions,
        {"spectral_density": text(density)},
        (line,),
    )


def _cases(statement: Statement) -> Node | None:
    """The value of an expression: one formula if one will do, else a formula for each case."""
    with attempt():
        found = sorted(pieces(statement), key=lambda piece: len(piece[0].values))
        values = tuple(neatest(value) for _, value in found)
        if any(is_complex(value) for _, value in found):
            return None
        if is_true(
            Statement(
                form("a == b", a=statement.claim, b=values[0]),
                statement.assumptions,
                statement.integers,
            )
        ):
            return values[0]
        shared = len(regions(statement)[0].trail) if len(regions(statement)) == 1 else 0
        tests = [tuple(map(relation, region.trail[shared:])) for region, _ in found[:-1]]
        return tree.Piecewise(
            values, (*(t[0] if len(t) == 1 else tree.Logic("And", t) for t in tests), tree.TRUE)
        )
    return None
