"""Released kernels against their formulas. `make peers` installs the libraries and runs this."""

from importlib import import_module

import pytest

from kernelproof import check_implementation

for package in ("gpytorch", "tinygp", "george", "celerite2"):
    pytest.importorskip(package, reason="no dependency: see `make peers`")
gpytorch, tinygp, george, celerite = map(
    import_module, ("gpytorch.kernels", "tinygp.kernels", "george.kernels", "celerite2.terms")
)

MATERN = "(1 + sqrt(3)*r/l)*exp(-sqrt(3)*r/l)"
BY_COORDINATE = "exp(-Sum((t[i] - s[i])^2/l[i]^2, (i, 1, 2))/2)"
OVERDAMPED = "exp(-w*r/(2*Q))*(cosh(f*w*r/(2*Q)) + sinh(f*w*r/(2*Q))/f)"
DAMPING = {"define": "f = sqrt(1 - 4*Q^2)", "assuming": "0 < Q < 1/2", "timeout": 300}


@pytest.mark.parametrize(
    ("kernel", "formula", "options", "parts"),
    [
        (gpytorch.ScaleKernel(gpytorch.MaternKernel(0.5)), "c*exp(-r/l)", {}, 4),
        (gpytorch.RBFKernel(ard_num_dims=2), BY_COORDINATE, {}, 4),
        (gpytorch.PiecewisePolynomialKernel(1), "Max(0, 1 - r/l)^4*(4*r/l + 1)", {}, 3),
        (tinygp.Matern32(distance=tinygp.L2Distance()), MATERN, {}, 3),
        (tinygp.quasisep.Exp(1.0), "exp(-r/l)", {}, 3),
        (george.ExpSquaredKernel([1, 2], ndim=2), BY_COORDINATE, {}, 4),
        (george.PolynomialKernel(log_sigma2=0, order=2), "(t*s + sigma^2)^2", {}, 3),
        (celerite.SHOTerm(S0=1, w0=1, Q=2), f"S0*w*Q*{OVERDAMPED}", DAMPING, 2),
    ],
)
def test_a_sound_kernel_raises_no_alarm(kernel, formula, options, parts):
    result = check_implementation(kernel, formula, **{"timeout": 300} | options)
    assert [part.verdict for part in result.parts] == ["supported"] * parts, str(result)
    assert "no covariance" not in result.detail


@pytest.mark.parametrize(
    ("kernel", "formula", "options", "words"),
    [
        (
            gpytorch.PiecewisePolynomialKernel(2),
            "Max(0, 1 - r/l)^(j + 2)*(1 + (j + 2)*r/l + (j^2 + 4*j + 3)/3*(r/l)^2)",
            {"define": "j = 4"},
            "has 4 where the formula has 4**2",
        ),
        (gpytorch.RBFKernel(), "exp(-r^2/(2*l^2))", {"tolerance": 1e-4}, "departs"),
        (
            tinygp.Matern32(),
            MATERN,
            {"dimension": 2},
            "not the Euclidean one. The kernel is no cov",
        ),
        (
            tinygp.quasisep.SHO(1.0, 0.2),
            OVERDAMPED,
            DAMPING | {"names": {"w": "omega", "Q": "quality"}},
            "nan",
        ),
        (
            george.PolynomialKernel(log_sigma2=0, order=2, ndim=3),
            "(dot(t, s) + sigma^2)^2",
            {},
            "ordinary",
        ),
    ],
)
def test_the_faults_of_released_kernels_are_found(kernel, formula, options, words):
    result = check_implementation(kernel, formula, **{"timeout": 300} | options)
    assert result.verdict == "refuted"
    assert words in result.detail
