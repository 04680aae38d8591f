"""A referee for kernel derivations. The public names load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .errors import InputError as InputError
    from .identify.continuous import fit_continuous_response as fit_continuous_response
    from .identify.gram_matrix import gram as gram
    from .identify.impulse import fit_impulse_response as fit_impulse_response
    from .identify.observable import bracket_rank as bracket_rank
    from .identify.observable import observable_reduction as observable_reduction
    from .identify.spline import SplineRegressor as SplineRegressor
    from .kernels.derivation.expansion import RetimedExpansion as RetimedExpansion
    from .kernels.derivation.properties import AbsolutelyIntegrable as AbsolutelyIntegrable
    from .kernels.derivation.properties import Markov as Markov
    from .kernels.derivation.properties import ValidExactlyWhen as ValidExactlyWhen
    from .kernels.derivation.request import derive as derive
    from .kernels.implementation import check_implementation as check_implementation
    from .referee.matrices.completion import BandCompletion as BandCompletion
    from .referee.paper import Paper as Paper
    from .referee.requests import prove as prove
    from .referee.result import Result as Result
    from .referee.rules.norms import RKHSNorm as RKHSNorm
    from .referee.rules.optima import ConstrainedMaximum as ConstrainedMaximum
    from .referee.rules.optima import Representer as Representer
    from .referee.rules.processes import Covariance as Covariance
    from .referee.rules.processes import MaximumEntropy as MaximumEntropy
    from .referee.rules.spectra import Eigenpairs as Eigenpairs
    from .referee.rules.spectra import IntegralOfFeatures as IntegralOfFeatures
    from .referee.rules.spectra import MercerExpansion as MercerExpansion
    from .referee.rules.sums import PoissonSummation as PoissonSummation
    from .referee.rules.sums import SeparableIntegral as SeparableIntegral
    from .referee.studies import Measurement as Measurement
    from .referee.studies import Output as Output
    from .referee.studies import experiment as experiment
    from .referee.studies import numerical_check as numerical_check
    from .referee.validity.claim import PositiveSemidefinite as PositiveSemidefinite

_HOMES = {
    "derive": "kernels.derivation.request",
    "Markov": "kernels.derivation.properties",
    "RetimedExpansion": "kernels.derivation.expansion",
    "ValidExactlyWhen": "kernels.derivation.properties",
    "AbsolutelyIntegrable": "kernels.derivation.properties",
    "PositiveSemidefinite": "referee.validity.claim",
    "check_implementation": "kernels.implementation",
    "Result": "referee.result",
    "prove": "referee.requests",
    "BandCompletion": "referee.matrices.completion",
    "Paper": "referee.paper",
    "InputError": "errors",
    "gram": "identify.gram_matrix",
    "fit_impulse_response": "identify.impulse",
    "fit_continuous_response": "identify.continuous",
    "SplineRegressor": "identify.spline",
    "observable_reduction": "identify.observable",
    "bracket_rank": "identify.observable",
    "Eigenpairs": "referee.rules.spectra",
    "IntegralOfFeatures": "referee.rules.spectra",
    "MercerExpansion": "referee.rules.spectra",
    "RKHSNorm": "referee.rules.norms",
    "Covariance": "referee.rules.processes",
    "MaximumEntropy": "referee.rules.processes",
    "ConstrainedMaximum": "referee.rules.optima",
    "Representer": "referee.rules.optima",
    "PoissonSummation": "referee.rules.sums",
    "SeparableIntegral": "referee.rules.sums",
    "Measurement": "referee.studies",
    "Output": "referee.studies",
    "experiment": "referee.studies",
    "numerical_check": "referee.studies",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'kernelproof' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
