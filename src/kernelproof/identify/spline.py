"""Spline-kernel regression, as a scikit-learn estimator."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ..errors import InputError
from ..kernels import catalogue
from .arrays import Array, counting_number, number
from .formulas import compile_definition
from .ridge import Ridge, fit_ridge
from .threads import one_thread

MOST_SAMPLES = 10_000  # the Gram matrix is dense
HIGHEST_ORDER = 20
_THREADED = 2000  # samples, from which threads pay
_ROWS = 32  # of the Gram matrix at a time, so that the formula's temporaries stay in the cache
_WIDTHS = (1, 2.5, 6, 15)  # in standard deviations: a wider unit weakens the interactions


class SplineRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Minimise the squared error plus gamma times the squared norm of a spline kernel of `order`.

    kernel="tensor" is a product over the standardised features of the spline kernel plus the
    polynomials that it lacks; the mean of y is removed first. kernel="radial" is (8) of "A Spline
    Kernel-Based Approach for Nonlinear System Identification with Dimensionality Reduction", as
    printed: it sees only the norm of the raw features.

    gamma is a positive number, "likelihood" (marginal likelihood), "cv" (cross-validation), or
    "auto": cross-validation if `fit` is given groups, and else the likelihood.
    """

    def __init__(self, order: int = 2, kernel: str = "tensor", gamma: float | str = "auto") -> None:
        self.order = order
        self.kernel = kernel
        self.gamma = gamma

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Cross-validation leaves out one group at a time, or without groups one sample."""
        gamma = self._checked_gamma(groups is not None)
        with _as_input_error():
            features, targets = validate_data(
                self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2
            )
        if len(targets) > MOST_SAMPLES:
            raise InputError(f"there are {len(targets)} samples, and the limit is {MOST_SAMPLES}")
        self.kernel_, self.order_ = self.kernel, self.order  # `set_params` must not change a fit
        tensor = self.kernel == "tensor"
        self.features_ = features.copy()
        self.intercept_ = float(targets.mean()) if tensor else 0.0
        folds = None if groups is None else _folds(groups, len(targets))
        best: Ridge | None = None
        for width in _WIDTHS if tensor and isinstance(gamma, str) else _WIDTHS[:1]:
            matrix = np.concatenate([*self._sections(features, width)])
            with one_thread() if len(matrix) < _THREADED else nullcontext():
                ridge = fit_ridge(matrix, targets - self.intercept_, gamma, folds)
            if best and ridge.cost >= best.cost:
                break
            best, self.width_ = ridge, width
        assert best
        self.gamma_, self.dual_coef_ = best.gamma, best.coefficients
        self.objective_ = float(best.gamma * (targets - self.intercept_) @ best.coefficients)
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        with _as_input_error():
            features = validate_data(self, X, dtype=np.float64, reset=False)
        parts = [rows @ self.dual_coef_ for rows in self._sections(features, self.width_)]
        return np.asarray(self.intercept_ + np.concatenate(parts))

    def _checked_gamma(self, grouped: bool) -> float | str:
        if self.kernel not in ("tensor", "radial"):
            raise InputError(f"the kernel must be 'tensor' or 'radial', not {self.kernel!r}")
        counting_number("order", self.order, HIGHEST_ORDER)
        if self.gamma == "auto":
            return "cv" if grouped else "likelihood"
        if self.gamma in ("cv", "likelihood"):
            return self.gamma
        if isinstance(self.gamma, str) or number("gamma", self.gamma) <= 0:
            raise InputError(
                f"gamma must be a positive number, 'auto', 'cv' or 'likelihood', not {self.gamma!r}"
            )
        return float(self.gamma)

    def _points(self, features: Array, width: float) -> Array:
        if self.kernel_ == "radial":
            return np.asarray(np.linalg.norm(features, axis=1, keepdims=True))
        # A constant feature says nothing: an infinite unit sends it to 0, where the kernel is 1.
        unit = np.where(np.ptp(self.features_, axis=0), width * self.features_.std(axis=0), np.inf)
        return np.asarray((features - self.features_.mean(axis=0)) / unit)

    def _sections(self, features: Array, width: float) -> Iterator[Array]:
        """The kernel between these samples and the training samples, a few rows at a time."""
        formula = catalogue.SPLINE if self.kernel_ == "radial" else catalogue.FULL_SPLINE
        factor = compile_definition(formula)
        points, training = self._points(features, width), self._points(self.features_, width)
        for start in range(0, len(points), _ROWS):
            pairs = zip(points[start : start + _ROWS].T, training.T.copy(), strict=True)
            yield np.prod(
                [factor({"x": x[:, None], "y": y, "p": self.order_}) for x, y in pairs], 0
            )


def _folds(groups: ArrayLike, count: int) -> list[NDArray[np.intp]]:
    labels = np.ravel(groups)
    if len(labels) != count:
        raise InputError(f"groups has length {len(labels)}, but there are {count} samples")
    distinct, index = np.unique(labels, return_inverse=True)
    if len(distinct) < 2:
        raise InputError("cross-validation by groups needs at least two groups")
    return [np.flatnonzero(index == group) for group in range(len(distinct))]


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from None
