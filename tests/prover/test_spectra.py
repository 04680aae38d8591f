"""Spectra and eigenpairs of the usual kernels."""

import pytest

from kernelproof import Eigenpairs, InputError, derive, prove

LINE = ("-oo", "oo")
ROOT = "sqrt(a^2 + 2*a*b)"


def gaussian_eigenpairs(ratio):
    return Eigenpairs(
        "exp(-b*(t - s)^2)",
        f"sqrt(2*a/(a + b + {ROOT}))*({ratio})^(i - 1)",
        f"({ROOT}/a)^(1/4)/sqrt(2^(i - 1)*factorial(i - 1))*exp(-({ROOT} - a)*t^2)"
        f"*hermite(i - 1, sqrt(2*{ROOT})*t)",
        on=LINE,
        measure="sqrt(2*a/pi)*exp(-2*a*t^2)",
    )


@pytest.mark.parametrize(
    ("ratio", "verdict"), [(f"b/(a + b + {ROOT})", "proved"), (f"b/(a + {ROOT})", "refuted")]
)
def test_the_gaussian_kernel_has_hermite_eigenpairs(ratio, verdict):
    assert prove(gaussian_eigenpairs(ratio), assuming="a > 0, b > 0", timeout=60).verdict == verdict


def test_a_radial_kernel_gets_its_spectrum_in_the_plane():
    found = derive("exp(-Abs(t - s)/l)", LINE, "l > 0", dimension=2, timeout=60)
    claim = f"{found.formulas['spectral_density']} == 2*pi*l^2/(1 + l^2*omega^2)^(3/2)"
    assert prove(claim, assuming="l > 0").verdict == "proved"


@pytest.mark.parametrize(
    ("kernel", "test", "value"),
    [
        ("cos(t - s)^2 + exp(-Abs(t - s))", "omega^2 + 1", "6*pi"),
        ("2 + cos(3*t - 3*s)", "omega^2", "18*pi"),
    ],
)
def test_waves_become_atoms(kernel, test, value):
    atoms = derive(kernel, LINE, timeout=60).formulas["spectral_atoms"]
    assert prove(f"Integral(({test})*({atoms}), (omega, -oo, oo)) == {value}").verdict == "proved"


def test_the_periodic_kernel_has_bessel_atoms():
    found = derive("exp(z*cos(t - s))", LINE, "z > 0", timeout=60)
    expected = "Sum(2*pi*besseli(n, z)*DiracDelta(omega - n), (n, -oo, oo))"
    assert found.formulas["spectral_atoms"] == expected


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"n! \sim \sqrt{2\pi n}\, n^n e^{-n} \text{ as } n\to\infty", "proved"),
        (r"K_0(x) \sim \log x \quad (x \to 0^+)", "refuted"),
        (r"\sin x = x + \mathcal{O}(x^3), \quad x \to 0", "proved"),
        (r"e^{-at} \to 0 \text{ as } t\to\infty, \quad a>0", "proved"),
        (r"{}_2F_1(1,1;2;-x) = \frac{\log(1+x)}{x}, \quad x > 0", "proved"),
        (r"\int_{-\infty}^\infty f(\tau)\delta(t-\tau)\,d\tau = f(t)", "proved"),
        (r"\int_0^\infty e^{-t}\delta(t)\,dt = 1", "undecided"),
    ],
)
def test_asymptotics_and_impulses_in_latex(claim, verdict):
    assert prove(claim, latex=True).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("x^2 + 1 == O(x^2)", "say where"),
        ("(x + 1)^3 == x^3 + O(x^2)", "say where"),
        ("(n + 1)^2 == 1 + O(n)", "say where"),
        ("x < 1 as x -> 0", "`as` follows"),
        ("DiracDelta(x) == 0", "only as a factor"),
        ("Integral(DiracDelta(x^2 - 1), (x, 0, 2)) == 1/2", "linear"),
        ("Integral(DiracDelta(x - 1)^2, (x, 0, 2)) == 1", "only as a factor"),
    ],
)
def test_what_has_no_one_meaning_is_refused(claim, cause):
    with pytest.raises(InputError, match=cause):
        prove(claim)
