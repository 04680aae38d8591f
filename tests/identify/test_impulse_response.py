import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal

from kernelproof import InputError, fit_impulse_response
from kernelproof.identify.evidence import Moments, Prior
from kernelproof.identify.formulas import compile_definition
from kernelproof.kernels import catalogue

LAGS = np.arange(300)
RINGING = 0.85**LAGS * np.sin(0.4 * LAGS)
KERNELS = pytest.mark.parametrize("kernel", ["dc", "tc", "ss"])


def record(g=RINGING, n=500, noise=0.1, rest=False, hold=1, level=0, seed=0):
    random = np.random.default_rng(seed)
    u = np.repeat(random.standard_normal(n + len(g)), hold)[: n + len(g) - 1] + level
    u[: len(g) - 1] *= not rest
    return u[-n:], np.convolve(u, g, "valid") + noise * random.standard_normal(n)


def error(model, g=RINGING):
    return np.linalg.norm(model.g - g[: model.order]) / np.linalg.norm(g)


def small_problem():
    random = np.random.default_rng(0)
    x, y = random.standard_normal((15, 6)), random.standard_normal(15)
    return x, y, Moments(x.T @ x, x.T @ y, y @ y, 15)


@KERNELS
def test_cost_and_posterior_agree_with_the_catalogue_kernel_in_dense_algebra(kernel):
    x, y, moments = small_problem()
    prior, point = Prior(kernel), np.array([0.3, -1.5, -0.6])
    formula = compile_definition(getattr(catalogue, f"DISCRETE_{kernel.upper()}"))
    k = np.exp(0.3) * formula({**prior.parameters(point), "t": LAGS[:6, None], "s": LAGS[:6]})
    cost, g, variance, noise = prior.solve(moments, point)
    covariance = x @ k @ x.T + np.eye(15)
    gain = k @ x.T @ np.linalg.inv(covariance)
    assert_allclose(g, gain @ y, rtol=1e-8)
    assert_allclose(variance, noise * np.diag(k - gain @ x @ k), rtol=1e-8)
    likelihood = multivariate_normal(cov=noise * covariance).logpdf(y)
    assert cost + 15 * (1 + np.log(2 * np.pi / 15)) == pytest.approx(-2 * likelihood)


@pytest.mark.parametrize(("kernel", "point"), [("dc", [0.3, -1.5, -0.6]), ("tc", [0.3, -1.5])])
def test_the_gradient_is_that_of_the_cost(kernel, point):
    prior, moments = Prior(kernel), small_problem()[2]
    differences = approx_fprime(point, lambda x: prior._fit(moments, x).cost, 1e-7)
    assert_allclose(prior._slope(np.array(point), moments)[1], differences, atol=1e-5)


@KERNELS
@pytest.mark.parametrize(
    "setting", [{}, {"rest": True}, {"hold": 4}, {"level": 50, "rest": True}, {"n": 130}], ids=str
)
def test_the_response_is_recovered_within_its_standard_errors(kernel, setting):
    model = fit_impulse_response(*record(**setting), order=100, kernel=kernel)
    assert error(model) < 0.05
    assert np.mean(abs(model.g - RINGING[:100]) < 3 * model.standard_error + 1e-3) > 0.95
    assert model.decayed
    assert model.hyperparameters["noise"] == pytest.approx(0.01, rel=0.4)


@pytest.mark.parametrize("rest", [False, True])
@pytest.mark.parametrize("n", [45, 300])
@pytest.mark.parametrize("centred", [False, True])
def test_exact_data_give_the_exact_response(n, rest, centred):
    g = np.random.default_rng(1).standard_normal(20)
    u, y = record(g, n, noise=0, rest=rest)
    model = fit_impulse_response(u - centred * u.mean(), y - centred * y.mean(), order=20)
    assert_allclose(model.g, g, atol=1e-5)


@pytest.mark.parametrize("u", [5.0 + (LAGS >= 10), 1.0 * (LAGS == 0)], ids=["step", "impulse"])
def test_a_single_step_or_impulse_is_enough(u):
    noise = 0.003 * np.random.default_rng(0).standard_normal(300)
    y = np.convolve(u - 5 * (u[0] == 5), RINGING)[:300] + noise + 2
    assert error(fit_impulse_response(u, y, order=100)) < 0.02


@KERNELS
@pytest.mark.parametrize(("u_unit", "y_unit"), [(1e-6, 1e9), (-1e170, 1e160), (1e-200, 1e-180)])
def test_units_and_offset_do_not_matter(kernel, u_unit, y_unit):
    u, y = record()
    plain = fit_impulse_response(u, y, 50, kernel)
    scaled = fit_impulse_response(u * u_unit, (y + 1000) * y_unit, 50, kernel)
    assert_allclose(scaled.g * u_unit / y_unit, plain.g, atol=1e-7)
    assert_allclose(scaled.predict(u * u_unit) / y_unit, plain.predict(u) + 1000, atol=1e-6)


def test_prediction_starts_from_the_stated_past():
    model = fit_impulse_response(*record(level=3), order=60)
    assert_allclose(model.predict([3, 3], past=3), 3 * RINGING.sum(), atol=0.02)
    assert_allclose(model.predict([1, 0, 0]) - model.offset, model.g[:3], atol=1e-12)


def test_centred_signals_are_fitted_without_an_offset():
    u, y = record()
    assert abs(fit_impulse_response(u - u.mean(), y - y.mean(), 50).offset) < 1e-12


def test_an_alternating_response_gets_a_negative_correlation():
    assert fit_impulse_response(*record((-0.9) ** LAGS), 80).hyperparameters["rho"] < -0.9


def test_a_delay_beyond_the_first_order_tried_is_found():
    g = np.concatenate((np.zeros(130), RINGING))
    model = fit_impulse_response(*record(g, n=2000))
    assert 120 < model.hyperparameters["delay"] <= 131
    assert error(model, g) < 0.02


@pytest.mark.parametrize("seed", range(4))
def test_an_integrator_or_a_short_order_is_reported(seed):
    u, y = record(seed=seed)
    assert not fit_impulse_response(u, np.cumsum(y), 60).decayed
    assert not fit_impulse_response(u, y, 8).decayed


@pytest.mark.parametrize("form", [list, lambda x: x.astype(object), np.vstack, np.atleast_2d])
def test_any_container_of_one_signal_will_do(form):
    u, y = record(n=100)
    assert_allclose(fit_impulse_response(form(u), form(y), 20).g, fit_impulse_response(u, y, 20).g)


U, Y = record(n=50)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((U, np.append(Y[1:], np.nan), 5), "y holds NaN .* at index 49"),
        ((U, np.ma.masked_less(Y, 0), 5), "missing value"),
        ((U, Y[1:], 5), "same length"),
        ((U, Y, 50), "too few samples"),
        ((U[:3], Y[:3]), "too few samples"),
        ((np.full(50, 0.1), Y, 5), "input is constant"),
        ((U, 0 * Y, 5), "output is constant"),
        ((U, Y, 2.5), "whole number"),
        ((U, Y, 0), "whole number"),
        ((U, Y, 5, "rbf"), "kernel must be"),
        ((U + 1j, Y, 5), "real numbers"),
        ((U.reshape(25, 2), Y, 5), "one signal"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        fit_impulse_response(*arguments)
