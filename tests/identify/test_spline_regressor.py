import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import make_smoothing_spline
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from kernelproof import InputError, SplineRegressor
from kernelproof.identify.ridge import fit_ridge

PHASE = np.linspace(0, 2 * np.pi, 61)[:-1]
LOOP = np.column_stack((2 + np.sin(PHASE), np.cos(PHASE)))  # an angle and its rate


def test_it_keeps_the_conventions_of_scikit_learn():
    results = check_estimator(SplineRegressor(), on_skip=None, on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


def test_new_parameters_leave_a_fitted_model_as_it_is():
    model = SplineRegressor().fit(LOOP, np.sin(2 * PHASE))
    before = model.predict(LOOP)
    assert_allclose(model.set_params(order=3, kernel="radial").predict(LOOP), before)


def test_a_grid_search_can_choose_the_order():
    search = GridSearchCV(SplineRegressor(), {"order": [1, 2, 3]}, cv=[(range(0, 60, 2), [9, 31])])
    assert search.fit(LOOP, np.sin(2 * PHASE)).best_params_["order"] > 1


def test_the_printed_kernel_gives_the_reference_objective():
    model = SplineRegressor(kernel="radial", gamma=0.1).fit([[0.2], [-0.5], [0.9]], [1, 0, 2])
    assert model.objective_ == pytest.approx(2.2459, abs=5e-5)


def test_only_the_tensor_kernel_tells_an_upstroke_from_a_downstroke():
    y = LOOP[:, 1]
    assert SplineRegressor().fit(LOOP[::2], y[::2]).score(LOOP, y) > 0.999
    assert SplineRegressor(kernel="radial").fit(LOOP[::2], y[::2]).score(LOOP, y) < 0.01


def test_in_one_dimension_a_small_gamma_gives_the_cubic_smoothing_spline():
    x = (PHASE - PHASE.mean()) / PHASE.std()
    y = np.sin(3 * x) + 0.1 * np.random.default_rng(0).standard_normal(60)
    found = SplineRegressor(gamma=1e-4).fit(x[:, None], y).predict(x[:, None])
    assert_allclose(found, make_smoothing_spline(x, y, lam=1e-4)(x), atol=1e-3)


def test_units_and_constant_features_do_not_matter():
    y = np.sin(2 * PHASE) + 0.1 * np.random.default_rng(0).standard_normal(60)
    other = np.column_stack((1e6 * LOOP + 5, np.full(60, 0.1)))
    scaled = SplineRegressor().fit(other, 1e-9 * y).predict(other)
    assert_allclose(1e9 * scaled, SplineRegressor().fit(LOOP, y).predict(LOOP), atol=1e-6)


@pytest.mark.parametrize("folds", [None, np.split(np.arange(12), 3)])
def test_the_validation_cost_is_that_of_fitting_again(folds):
    random = np.random.default_rng(0)
    root, y = random.standard_normal((12, 12)), random.standard_normal(12)
    matrix, y = root @ root.T, y / abs(y).max()
    ridge, total = fit_ridge(matrix, y, "cv", folds), 0
    for out in folds or np.arange(12)[:, None]:
        rest = np.setdiff1d(range(12), out)
        weights = fit_ridge(matrix[np.ix_(rest, rest)], y[rest], ridge.gamma, None).coefficients
        total += np.sum((y[out] - matrix[np.ix_(out, rest)] @ weights) ** 2)
    assert ridge.cost == pytest.approx(total)


@pytest.mark.parametrize(
    ("options", "data", "message"),
    [
        ({}, (LOOP, np.nan * PHASE), "NaN"),
        ({}, (LOOP, PHASE[1:]), "inconsistent numbers of samples"),
        ({}, (LOOP, PHASE, [0] * 60), "two groups"),
        ({"order": 0}, (LOOP, PHASE), "order"),
        ({"gamma": -1}, (LOOP, PHASE), "gamma"),
        ({"kernel": "rbf"}, (LOOP, PHASE), "kernel"),
    ],
)
def test_bad_input_names_its_cause(options, data, message):
    with pytest.raises(InputError, match=message):
        SplineRegressor(**options).fit(*data)
