"""The spectral density of a stationary kernel."""

from collections.abc import Iterator
from dataclasses import replace

from ...errors import InputError
from ...language import tree
from ...language.builders import is_infinite
from ...language.printer import text
from ...language.tree import ZERO
from ...language.typeset import latex
from ...symbolic import form_by_cases, is_true
from ...theorems.domain import T, at
from ...theorems.forms import form
from ...theorems.properties import stationarity
from ...theorems.validity.radial import transform
from .notation import Notation, defined, equation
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
    if (density := form_by_cases(band.always(spectrum, omega))) is None:
        raise InputError("the kernel is stationary, but no closed form of a density was found")
    ranges = tuple(text(a) for a in shifts.assumptions if a not in domain.assumptions)
    assertions = (
        Assertion(text(shifts.claim), ranges, tuple(sorted(shifts.integers))),
        Assertion(text(equation(spectrum, density)), tuple(map(text, band.inside(omega)))),
    )
    is_bounded = not (is_infinite(domain.lower) or is_infinite(domain.upper))
    if is_bounded and not is_true(band.always(form("x >= 0", x=density), omega)):
        raise InputError("the formula was not shown to stay valid beyond the interval")
    line = defined(words, f"S({omega.name})", density, f"S({latex(omega)})")
    formulas = {"spectral_density": text(density)}
    yield Proposal("spectral_density", "Spectral density", assertions, formulas, (line,))
