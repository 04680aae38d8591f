"""Ways of showing that a function of the distance is valid."""

from dataclasses import replace
from functools import partial

import sympy
from sympy import Expr

from ...language import tree
from ...language.bridge import from_sympy as node
from ...language.bridge import to_sympy
from ...language.tree import ZERO
from ...symbolic import closed_form, is_true
from ...theorems.domain import Domain, T, limit
from ...theorems.forms import form
from ...theorems.validity import closure, radial
from ...theorems.validity.radial import Profile
from .kinks import resolved
from .lemmas import Lemmas, Proposals
from .shapes import Target, t

MAX_DIMENSION_WALK = 12


def _reaches(shape: Expr) -> list[Expr]:
    """The distances at which the formula has a kink."""
    gaps = [kink.args[0] - kink.args[1] for kink in shape.atoms(sympy.Max, sympy.Min, sympy.Rel)]
    gaps += [step.args[0] for step in shape.atoms(sympy.Heaviside)]
    polynomials = (gap for gap in sorted(gaps, key=str) if gap.is_polynomial(t))
    return [root for gap in polynomials for root in sympy.solve(gap, t)]


def profile_of(shape: Expr, domain: Domain) -> Profile | None:
    formula = node(shape)
    reach: tree.Node = tree.INFINITY
    for distance in map(node, _reaches(shape)):
        beyond = domain.over(distance).always(form("f == 0", f=formula), T)
        if is_true(domain.always(form("R > 0", R=distance))) and is_true(beyond):
            reach = distance
    formula = node(to_sympy(resolved(formula, domain.over(ZERO, reach).always(tree.TRUE, T))))
    peak = closed_form(domain.always(limit(formula, ZERO, 1)))
    return Profile(formula, peak, reach) if peak else None


def bessel(search: Lemmas, target: Target) -> Proposals:
    if not target.expr.has(sympy.besselk, sympy.besselj) or (shape := target.shape()) is None:
        return
    for wave in shape.atoms(sympy.besselk, sympy.besselj):
        order, rate = wave.args[0], sympy.cancel(wave.args[1] / t)
        rule = radial.matern if isinstance(wave, sympy.besselk) else radial.spherical_wave
        standard = rule(node(order), node(rate), target.domain)
        quotient = tree.call("/", target.node, standard.formula)
        ratio = closed_form(target.domain.pairs(quotient, "s < t"))
        if ratio is not None:
            yield partial(closure.scaled, ratio, standard)


def stationary(search: Lemmas, target: Target) -> Proposals:
    domain, shape = target.domain, target.shape()
    if shape is None or not shape.has(t):
        return
    if profile := profile_of(shape, domain):
        yield partial(radial.askey, profile, domain)
        falling = sympy.factor(-to_sympy(profile.shape).diff(t) / t)
        peak = closed_form(domain.always(limit(node(falling), ZERO, 1)))
        has_waves = falling.has(sympy.sin, sympy.cos)
        simpler = 1 / t not in sympy.Mul.make_args(falling) and not has_waves
        if peak and simpler and domain.dimension < MAX_DIMENSION_WALK:
            steeper = replace(profile, shape=node(falling), peak=peak).kernel()
            higher = Target.of(steeper, replace(domain.over(), dimension=domain.dimension + 2))
            yield lambda: radial.montee(profile, search.valid(higher), domain)
        if domain.dimension <= 3:
            yield partial(radial.bochner, profile, domain)
    if domain.discrete:
        yield partial(radial.herglotz, node(shape), domain)
    yield partial(radial.cosine_series, node(shape), domain)
