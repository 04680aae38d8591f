"""The figures and tables say what their captions say, and repeat."""

import numpy as np
import pytest
from kernelproof.experiments.dc_kernel import expansions, inverse
from kernelproof.experiments.dc_kernel.formulas import DC
from kernelproof.experiments.eq_bases import lattice
from kernelproof.experiments.maxent_spline import entropy


def table(exhibits):
    header, *rows = next(each.cells for each in exhibits if each.kind == "table")
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_figure_1_repeats_and_shows_the_negative_spectrum(tmp_path):
    exhibits = inverse.figure_1(tmp_path / "first")
    inverse.figure_1(tmp_path / "second")
    assert [row["negative eigenvalues"] for row in table(exhibits)] == ["9", "0"]
    files = list((tmp_path / "first").iterdir())
    assert {file.suffix for file in files} == {".png", ".pdf", ".csv", ".tex"}
    assert all(
        file.read_bytes() == (tmp_path / "second" / file.name).read_bytes() for file in files
    )


def test_lebesgue_expansion_is_best_and_ties_at_alpha_twice_beta(tmp_path):
    for row in table(expansions.lebesgue_comparison(tmp_path)):
        tie = float(row["α"]) == 2 * float(row["β"])
        assert float(row["ratio"]) == 1 if tie else float(row["ratio"]) > 1


def test_plotted_bessel_modes_are_orthonormal_eigenfunctions():
    k, step = DC(1 / 2, 1 / 3), 0.02
    t = np.arange(step / 2, 20, step)
    values, modes = k.lebesgue_pairs(3, t)
    assert values[0] == pytest.approx(0.765565141362270894, rel=1e-12)
    assert step * modes.T @ modes == pytest.approx(np.eye(3), abs=1e-3)
    assert step * k.gram(t) @ modes == pytest.approx(modes * values, abs=1e-3)


def test_plotted_truncation_errors():
    assert expansions.sup_errors(-0.25, 100)[[9, 99]] == pytest.approx([0.087535, 0.027682], 1e-4)


def test_doubles_lose_the_band_only_at_close_times():
    t = np.cumsum(np.random.default_rng(0).uniform(0.5, 1.5, 30))
    assert inverse.off_band(DC(0.5, 1), t) < 1e-13 < 1e-6 < inverse.off_band(DC(0.5, 1), 1e-12 * t)


def test_no_rival_reaches_the_entropy_of_the_stable_spline(tmp_path):
    assert all(float(row["least deficit"]) > 0 for row in table(entropy.rival_processes(tmp_path)))


@pytest.mark.parametrize("spacing", [2, 1, 0.5])
def test_lattice_error_has_its_closed_form(spacing):
    assert lattice.largest_error(spacing) == pytest.approx(lattice.predicted_error(spacing), 1e-6)
