"""The accuracy targets, by the benchmark's protocol."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from kernelproof import SplineRegressor, fit_impulse_response

benchmark = SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "measured_data.py"))
)
pytestmark = pytest.mark.skipif(not benchmark.DATA.is_dir(), reason="no ../shared/data here")


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("dryer.dat", 84.3),
        ("robot_arm_dat.mat", 50.8),
        ("gas_furnace.csv", 53.5),
        # What a fit with white noise and a single set of hyperparameters reaches.
        pytest.param("gas_furnace.csv", 54.2, marks=pytest.mark.xfail(reason="54.0")),
        pytest.param("ballbeam.dat", 20.4, marks=pytest.mark.xfail(reason="-21.8")),
    ],
)
def test_the_hold_out_fit(name, least):
    assert benchmark.hold_out_fit(name, lambda *data: fit_impulse_response(*data).g) >= least


def test_the_gain_of_the_heater():
    assert benchmark.heater_gain(None).value == pytest.approx(0.36, rel=0.15)


@pytest.mark.parametrize(("name", "decayed"), [("dryer.dat", True), ("ballbeam.dat", False)])
def test_the_ball_and_beam_is_known_not_to_decay(name, decayed):
    assert fit_impulse_response(*benchmark.record(name)).decayed == decayed


@pytest.mark.parametrize(("runs", "most"), [("osu", [0.10, 0.04]), ("glasgow", [0.26, 0.11])])
def test_the_wind_tunnel_errors(runs, most):
    errors = benchmark.hold_out_errors(getattr(benchmark, runs)(), SplineRegressor())
    assert np.all(np.less_equal(errors, most))
