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
    from .theorems.states.claims import Semiseparable as Semiseparable
    from .theorems.states.claims import StateSpace as StateSpace
    from .theorems.sums import PoissonSummation as PoissonSummation
    from .theorems.sums import SeparableIntegral as SeparableIntegral
    from .theorems.transport import RetimedExpansion as RetimedExpansion
    from .verdict.result import Result as Result

_NAMES = {
    "errors": "InputError",
    "identify.continuous": "fit_continuous_response",
    "identify.control.observable": "observable_reduction bracket_rank",
    "identify.gram_matrix": "gram",
    "identify.impulse": "fit_impulse_response",
    "identify.spline": "SplineRegressor",
    "kernels.derivation.request": "derive",
    "kernels.implementation.check": "check_implementation",
    "papers.paper": "Paper",
    "papers.studies": "Measurement Output experiment numerical_check",
    "runtime.requests": "prove",
    "theorems.kernel_claims": "Markov ValidExactlyWhen AbsolutelyIntegrable PositiveSemidefinite",
    "theorems.matrices.completion": "BandCompletion",
    "theorems.norms": "RKHSNorm",
    "theorems.optima": "ConstrainedMaximum Representer",
    "theorems.processes": "Covariance MaximumEntropy",
    "theorems.spectra": "Eigenpairs IntegralOfFeatures MercerExpansion",
    "theorems.states.claims": "Semiseparable StateSpace",
    "theorems.sums": "PoissonSummation SeparableIntegral",
    "theorems.transport": "RetimedExpansion",
    "verdict.result": "Result",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'kernelproof' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
