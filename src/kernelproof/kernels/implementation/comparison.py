"""Compare one routine with its formula at each trial point, and give the verdict."""

import math
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import median

from ...language.tree import Derivative, Node, Symbol, call, number
from ...runtime.requests import DEFAULT_TIMEOUT, GRACE_SECONDS
from ...runtime.worker import Stopped
from ...runtime.workers import run
from ...verdict.derivation import Sentence, as_read
from ...verdict.result import Result, Step
from .calls import Routine
from .causes import cause
from .points import ORDINARY, Inputs, Signature

_ROUNDING = 16 * sys.float_info.epsilon  # sound code may move each input by this share
_NEGLIGIBLE = 1e-30  # of an ordinary value; an error below it is harmless underflow


@dataclass(frozen=True)
class _Trial:
    point: Inputs
    found: float  # NaN if the code raised
    expected: float
    allowed: float
    raised: str

    @property
    def passed(self) -> bool:
        return abs(self.found - self.expected) <= self.allowed


@dataclass(frozen=True)
class Comparison:
    claim: Sentence
    routine: Routine
    formula: Node
    domain: Signature
    tolerance: float

    def verdict(self, points: dict[str, list[Inputs]]) -> Result:
        try:
            return self._first_fault(points)
        except Stopped as stop:
            return as_read(self.claim, str(stop))

    def _first_fault(self, points: dict[str, list[Inputs]]) -> Result:
        what = self.routine.what
        sizes = [abs(x) for x in map(self._expected, points[ORDINARY]) if math.isfinite(x)]
        if not sizes:
            return as_read(self.claim, f"the formula for {what} cannot be evaluated")
        steps: list[Step] = []
        for kind, some in points.items():
            trials = [t for point in some if (t := self._trial(point, _NEGLIGIBLE * median(sizes)))]
            if failed := [trial for trial in trials if not trial.passed]:
                plainest = min(failed, key=lambda trial: math.isfinite(trial.found))
                why = self._cause(trials) if kind == ORDINARY else ""
                return self._mismatch(plainest, kind, why).annotated(steps=tuple(steps))
            if trials:
                steps.append(Step(f"It agrees {kind} ({len(trials)} tried)."))
        detail = f"agreement is to a relative tolerance of {self.tolerance:g}, and is no proof"
        return replace(as_read(self.claim, detail), verdict="supported", steps=tuple(steps))

    def _expected(self, point: Inputs) -> float:
        if not (name := self.routine.varied):
            return float(self.domain.value(self.formula, point))
        slope = float(self.domain.slope(self.formula, point, name))
        return point[name] * slope if self.routine.logarithmic else slope

    def _trial(self, point: Inputs, negligible: float) -> _Trial | None:
        expected = self._expected(point)
        is_limit = math.isnan(expected)
        if is_limit:
            expected = self._limit(point)
        if not abs(expected) < 1e300:
            return None
        try:
            found, raised = complex(self.routine.code(point)), ""
        except Exception as error:
            found, raised = complex(math.nan), f"{type(error).__name__}: {error}"
        if is_limit and math.isfinite(found.real):
            return None  # the formula does not say what the value is, only that it is a number
        allowed = self.tolerance * abs(expected) + negligible
        value = math.nan if abs(found.imag) > allowed else found.real
        trial = _Trial(point, value, expected, allowed, raised)
        return trial if trial.passed else replace(trial, allowed=allowed + self._leeway(trial))

    def _leeway(self, trial: _Trial) -> float:
        """The error that sound code may have: from rounding its inputs, and beside the diagonal."""
        point, domain = trial.point, self.domain
        real = (name for name in point if name not in domain.integers)
        nudged = (point | {name: point[name] * (1 + _ROUNDING)} for name in real)
        errors = [abs(self._expected(each) - trial.expected) for each in nudged]
        # The diagonal bounds a kernel, and entries far below it do not matter.
        ends = (abs(domain.value(self.formula, each)) ** 0.5 for each in domain.diagonals(point))
        scale = float(math.prod(ends))
        if self.routine.varied in domain.parameters and not self.routine.logarithmic:
            scale /= abs(point[self.routine.varied]) or 1
        return sum(filter(math.isfinite, [*errors, self.tolerance * scale]))

    def _limit(self, point: Inputs) -> float:
        """Where the formula is 0/0 on the diagonal, as sin(r)/r is, code must give a number."""
        domain = self.domain
        if not domain.first or self.routine.varied or point != domain.diagonals(point)[0]:
            return math.nan
        name = domain.first[0]
        near = (Fraction(point[name]) + Fraction(1, 10**digits) for digits in (12, 16))
        outer, inner = (float(domain.value(self.formula, {**point, name: x})) for x in near)
        return inner if math.isclose(outer, inner, rel_tol=1e-4, abs_tol=1e-8) else math.nan

    def _cause(self, trials: list[_Trial]) -> str:
        samples = [(trial.point, trial.found) for trial in trials]
        varied = "" if self.routine.logarithmic else self.routine.varied
        names = [name for name in self.domain.parameters if name not in self.domain.integers]
        with suppress(Stopped):
            return cause(samples, self._expected, names, varied)
        return ""

    def _mismatch(self, trial: _Trial, kind: str, why: str) -> Result:
        is_number = math.isfinite(trial.found)
        symptom = "departs from the formula" if is_number else f"gives {trial.found}"
        raised = f"It raises {trial.raised}" if trial.raised else ""
        detail = f"{self.routine.what} {symptom} {kind}. {raised or why}".strip()
        target = self.formula
        if name := self.routine.varied:
            factor = Symbol(name) if self.routine.logarithmic else number(1)
            target = call("*", factor, Derivative(target, name, Symbol(name)))
        values = {"code": repr(trial.found), "formula": repr(trial.expected)}
        evidence = self.claim, target, trial.point, trial.found, trial.allowed, detail, values
        with suppress(Stopped):
            job, seconds = "kernelproof.runtime.jobs:departure", DEFAULT_TIMEOUT + GRACE_SECONDS
            result: Result = run(job, *evidence, timeout=seconds)
            if result.verdict == "refuted":
                return result
        doubt = f"{detail} The formula's value there could not be certified."
        witness = {name: repr(value) for name, value in trial.point.items()}
        return replace(as_read(self.claim, doubt), witness=witness, values=values)
