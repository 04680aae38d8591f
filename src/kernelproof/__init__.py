"""A referee for kernel derivations. The public names load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .errors import InputError as InputError
    from .identify.continuous import fit_continuous_response as fit_continuous_response
    from .identify.control.observable import bracket_rank as bracket_rank
    from .identify.control.observable import observable_reduction as observable_reduction
    from .identify.gram_matrix import gram as gram
    from .identify.impulse import fit_impulse_response as fit_impulse_response
    from .identify.spline import SplineRegressor as SplineRegressor
    from .kernels.derivation.request import derive as derive
    from .kernels.implementation.check import check_implementation as check_implementation
    from .papers.paper import Paper as Paper
    from .papers.studies import Measurement as Measurement
    from .papers.studies import Output as Output
    from .papers.studies import experiment as experiment
    from .papers.studies import numerical_check as numerical_check
    from .runtime.requests import prove as prove
    from .theorems.kernel_claims import AbsolutelyIntegrable as AbsolutelyIntegrable
    from .theorems.kernel_claims import Markov as Markov
    from .theorems.kernel_claims import PositiveSemidefinite as PositiveSemidefinite
    from .theorems.kernel_claims import ValidExactlyWhen as ValidExactlyWhen
    from .theorems.matrices.completion import BandCompletion as BandCompletion
    from .theorems.norms import RKHSNorm as RKHSNorm
    from .theorems.optima import ConstrainedMaximum as ConstrainedMaximum
    from .theorems.optima import Representer as Representer
    from .theorems.processes import Covariance as Covariance
    from .theorems.processes import MaximumEntropy as MaximumEntropy
    from .theorems.spectra import Eigenpairs as Eigenpairs
    from .theorems.spectra import IntegralOfFeatures as IntegralOfFeatures
    from .theorems.spectra import MercerExpansion as MercerExpansion
    from .theorems.sums import PoissonSummation as PoissonSummation
    from .theorems.sums import SeparableIntegral as SeparableIntegral
    from .theorems.transport import RetimedExpansion as RetimedExpansion
    from .verdict.result import Result as Result

_HOMES = {
    "derive": "kernels.derivation.request",
    "Markov": "theorems.kernel_claims",
    "RetimedExpansion": "theorems.transport",
    "ValidExactlyWhen": "theorems.kernel_claims",
    "AbsolutelyIntegrable": "theorems.kernel_claims",
    "PositiveSemidefinite": "theorems.kernel_claims",
    "check_implementation": "kernels.implementation.check",
    "Result": "verdict.result",
    "prove": "runtime.requests",
    "BandCompletion": "theorems.matrices.completion",
    "Paper": "papers.paper",
    "InputError": "errors",
    "gram": "identify.gram_matrix",
    "fit_impulse_response": "identify.impulse",
    "fit_continuous_response": "identify.continuous",
    "SplineRegressor": "identify.spline",
    "observable_reduction": "identify.control.observable",
    "bracket_rank": "identify.control.observable",
    "Eigenpairs": "theorems.spectra",
    "IntegralOfFeatures": "theorems.spectra",
    "MercerExpansion": "theorems.spectra",
    "RKHSNorm": "theorems.norms",
    "Covariance": "theorems.processes",
    "MaximumEntropy": "theorems.processes",
    "ConstrainedMaximum": "theorems.optima",
    "Representer": "theorems.optima",
    "PoissonSummation": "theorems.sums",
    "SeparableIntegral": "theorems.sums",
    "Measurement": "papers.studies",
    "Output": "papers.studies",
    "experiment": "papers.studies",
    "numerical_check": "papers.studies",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'kernelproof' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
