"""The texts of the catalogue, as the fast code runs them, against their definitions."""

import math

import numpy as np
import pytest
from scipy.integrate import quad

from kernelproof import InputError
from kernelproof.identify.formulas import compile_definition, compile_text
from kernelproof.kernels import catalogue
from kernelproof.language.scope import Scope


def value(definition, **values):
    return float(compile_definition(definition)(values))


def integral(function, end, kink):
    return quad(function, 0, end, points=[min(kink, end)], epsabs=1e-13)[0]


@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        ("DC", 0.5, 2),
        ("DC", 2, 0),
        ("DC", 1, 1 + 1e-13),
        ("DC", 1, 600),
        ("TC", 0, 1),
        ("SS", 1, 0),
    ],
)
@pytest.mark.parametrize(("x", "y"), [(0.7, 1.9), (1.9, 0.7), (1.0, 1.0)])
def test_the_closed_forms_are_the_integrals(name, a, b, x, y):
    kernel, once, twice = (getattr(catalogue, name + end) for end in ("", "_ONCE", "_TWICE"))
    single = integral(lambda s: value(kernel, t=x, s=s, alpha=a, beta=b), y, x)
    double = integral(lambda t: value(once, t=t, y=y, a=a, b=b), x, y)
    assert value(once, t=x, y=y, a=a, b=b) == pytest.approx(single, rel=1e-8)
    assert value(twice, x=x, y=y, a=a, b=b) == pytest.approx(double, rel=1e-8)


@pytest.mark.parametrize("p", [1, 2, 5])
@pytest.mark.parametrize(("x", "y"), [(0.3, 0.8), (0.5, 3.0), (2.0, 2.5), (-1.0, 0.5)])
def test_the_spline_kernel_is_the_product_of_green_functions(p, x, y):
    def green(x, v):
        return (x - v) ** (p - 1) / math.factorial(p - 1) if x > v else 0

    exact = integral(lambda v: green(x, v) * green(y, v), 1, abs(x))
    assert value(catalogue.SPLINE, x=x, y=y, p=p) == pytest.approx(exact, abs=1e-12)


def test_the_discrete_kernels_sample_the_continuous_ones():
    at = {"t": 2.0, "s": 5.0, "alpha": 0.3, "beta": 0.4, "rho": math.exp(-0.4)}
    for name, rate in ("SS", 0.3), ("TC", 0.8), ("DC", 0.6):
        discrete = value(getattr(catalogue, f"DISCRETE_{name}"), **at, **{"lambda": np.exp(-rate)})
        assert discrete == pytest.approx(value(getattr(catalogue, name), **at))


def test_a_formula_that_cannot_run_is_refused():
    with pytest.raises(InputError, match="cannot be evaluated"):
        compile_text("Integral(x, (x, 0, t))", Scope())
