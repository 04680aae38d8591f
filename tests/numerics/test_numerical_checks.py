"""Every numerical check passes, and the routes behind them reach the reference values."""

import importlib
import pkgutil

import mpmath
import pytest
from kernelproof.numerics.dc_kernel import matrices, norms, processes, spectrum, truncation
from kernelproof.numerics.dc_kernel.formulas import DC, STANDARD, TIMES, eigenvalue
from kernelproof.numerics.entropy import entropy, increments, maximise_entropy
from kernelproof.numerics.eq_bases import overlaps
from kernelproof.numerics.maxent_spline import entropies
from kernelproof.numerics.precise import distance, gram, mp, numbers, relative

from kernelproof import numerics
from kernelproof.papers.studies import NumericalCheck

CHECKS = {
    f"{value.source}-{name}": value
    for module in pkgutil.walk_packages(numerics.__path__, "kernelproof.numerics.")
    for name, value in vars(importlib.import_module(module.name)).items()
    if isinstance(value, NumericalCheck)
}


@pytest.mark.parametrize("name", CHECKS)
def test_check_passes(name):
    precision = mpmath.mp.prec, mp.prec
    assert [each for each in CHECKS[name]() if not each.passed] == []
    assert (mpmath.mp.prec, mp.prec) == precision


def inverse_entry(i, j):
    return matrices.closed_inverse(STANDARD, TIMES)[i - 1, j - 1]


def norm(k):
    return norms.printed_norm(STANDARD, norms.MEMBERS[k])


def nystrom(i):
    return spectrum.nystrom_eigenvalues(STANDARD, [i])[0]


def sup_error(rho, terms):
    return truncation.sup_error(mp.convert(rho), terms)


def tail_constant(rho):
    return truncation.tail_constant(mp.convert(rho))


def sampled_exponential():
    return matrices.dense_norm(STANDARD, [mp.exp(-t) for t in TIMES], TIMES)


def largest_entropy():
    return entropy(processes.largest_entropy_covariance(STANDARD, TIMES))


def negative_determinant():
    return mp.det(gram(DC(*numbers("-1/5 -3/10")), [0, 1]))


def wiener_entropy():
    return entropy(entropies.wiener(2, entropies.TIMES))


# A route, its arguments, the model-labelled reference value, and the digits that the route gives.
REFERENCES = [
    (eigenvalue, [2], "0.0450316371743723428639464280932", 29),
    (nystrom, [1], "0.405284734569351085775517852839", 22),
    (nystrom, [2], "0.0450316371743723428639464280932", 17),
    (nystrom, [10], "0.00112267239492895037610946773640", 8),
    (STANDARD, [0.5, 1.25], "0.324652467358349729797068137472", 29),
    (STANDARD.psi, [2, 1], "0.791305754368127461751860220513", 29),
    (norm, [0], "25/24", 50),
    (norm, [1], "13/12", 50),
    (norm, [2], "157/51", 50),
    (norm, [3], "31/72", 50),
    (inverse_entry, [1, 1], "3.52772647315712902451198061746", 29),
    (inverse_entry, [1, 2], "-3.83430018927772629898102037727", 29),
    (inverse_entry, [3, 3], "14.2510289873646740415756864186", 29),
    (inverse_entry, [3, 4], "-10.0518040872816789207603514826", 29),
    (inverse_entry, [5, 5], "52.3878736361014520179202329889", 29),
    (matrices.closed_determinant, [STANDARD, TIMES], "1.97011606172183442802872159928e-5", 29),
    (largest_entropy, [], "1.67727616133530591779355244232", 29),
    (sampled_exponential, [], "1.03902005221161709629725471513", 29),
    (negative_determinant, [], "-1.22645713081777491753543451852", 29),
    (spectrum.lebesgue_eigenvalue, [STANDARD, 1], "0.765565141362270894650581775851", 29),
    (sup_error, ["1/4", 10], "0.0202474085077003468792489971012", 29),
    (sup_error, ["0", 100], "0.00202640678657380854343611688792", 29),
    (sup_error, ["-1/4", 10], "0.0875353447474345959473401675694", 13),
    (sup_error, ["-1/4", 100], "0.0276823687022544566909852450767", 13),
    (tail_constant, ["-1/4"], "0.276823814548021671752119939685", 29),
    (tail_constant, ["-2/5"], "0.507764321189269340646247666884", 29),
    (tail_constant, ["-1/20"], "0.154338296450815043423559797087", 29),
    (wiener_entropy, [], "6.63052538526091019479695467955", 29),
    (entropies.white_noise_rate, [1], "1.41893853320467274178032973641", 29),
    (overlaps.overlap, [mp.one, mp.one, 0], "0.606530659712633423603799534991", 29),
]


@pytest.mark.parametrize(("route", "arguments", "value", "digits"), REFERENCES)
def test_reference_value(route, arguments, value, digits):
    assert relative(route(*arguments), mp.convert(value)) < 10.0**-digits


def test_optimiser_follows_its_constraints():
    """Constraints on the values, in place of the increments, lead away from the Wiener process."""
    times = entropies.TIMES
    independent = maximise_entropy(mp.eye(4), times)
    assert distance(independent, mp.diag(times)) < 1e-50
    assert distance(maximise_entropy(increments([mp.one] * 4), times), gram(min, times)) > 0.1


def test_checks_notice_a_wrong_formula(monkeypatch):
    monkeypatch.setattr(spectrum, "eigenvalue", lambda i: eigenvalue(i) * (1 + mp.mpf(10) ** -45))
    assert not any(each.passed for each in spectrum.spline_eigenpairs())
