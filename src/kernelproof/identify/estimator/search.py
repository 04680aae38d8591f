"""Search the variants of the model: its start, order, delays, noise, trend and late components.

Each move proposes variants, by whatever means is quick. Only their marginal likelihood judges
them, and all that stay plausible are kept, to be averaged.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import InputError
from ..arrays import Array
from . import starts
from .arx import Arx, is_fed_back, prediction
from .checks import Trace, Tracer, whiteness
from .evidence import Component, Evidence, evidence
from .families import Family
from .noise import Noise
from .noise_fit import fit_noise, noise_penalty
from .regression import Conditions, Regression, Residual, Trial
from .tuning import descend, guess, onset, tune_afresh

FIRST_ORDER = 100

# Costs, like the likelihood's, are -2 log of a probability.
PLAUSIBLE = 10  # a variant that costs this much more than the best has no weight
_MATERIAL = 6  # a move that gains this much gives the others a new turn
_HOPELESS = 100
_TREND_PENALTY = 2
_COMPONENT_PENALTY = 10
_MOST_COMPONENTS = 3  # for one input
_LONG = 800  # lags, beyond which the prior is slow already, and one lag of delay hardly moves it
_EXACT = 1e-10  # a noise variance that is only rounding


@dataclass(frozen=True)
class Brief:
    """What the user has left to the data, and what not."""

    family: Family
    first_order: int
    last_order: int
    reach: int  # the lags that the record supports, which the checks cover; 0 for irregular times
    levels: Array | None = None
    delays: tuple[int, ...] | None = None
    trend: bool | None = None
    is_white: bool = False
    shown: int | None = None  # the order, if it is stated
    lead: int = 0  # rows that have been put before each experiment, to continue its inputs
    report: Callable[[str], None] = lambda _: None


@dataclass(frozen=True, eq=False)
class Variant:
    regression: Regression
    fit: Evidence
    label: Hashable = None  # tells apart variants that differ only in a number
    width: float = 1  # how many values of that number it stands for
    penalty: float = 0

    @property
    def conditions(self) -> Conditions:
        return self.regression.conditions

    @cached_property
    def cost(self) -> float:
        conditions, parts = self.conditions, self.fit.parts
        return (
            self.fit.cost
            + self.penalty
            + conditions.start_penalty
            + noise_penalty(conditions.noise, self.fit.moments.freedom)
            + _TREND_PENALTY * conditions.trend
            + _COMPONENT_PENALTY * len(parts)
            + 2 * sum(math.log1p(part.delay) for part in parts)
        )

    @property
    def key(self) -> Hashable:
        conditions = self.conditions
        return conditions.start, str(conditions.noise), conditions.trend, self.fit.parts, self.label

    @cached_property
    def residuals(self) -> list[Residual]:
        return self.regression.residuals(self.fit.g)

    @property
    def innovations(self) -> list[Array]:
        return [residual.innovations for residual in self.residuals]

    @property
    def disturbances(self) -> list[Array]:
        return [residual.disturbance for residual in self.residuals]

    @cached_property
    def whiteness(self) -> float:
        return whiteness(self.innovations)

    @property
    def is_exact(self) -> bool:
        return self.fit.noise < _EXACT

    def is_near(self, other: "Variant") -> bool:
        """Whether the other's g gives nearly the same outputs. It may have a shorter order."""
        if math.isinf(self.fit.cost):
            return True
        g, gram = self.fit.g, self.fit.moments.gram
        change = g.copy()
        change[:, : other.conditions.order] -= other.fit.g
        moved, whole = (each.ravel() @ gram @ each.ravel() for each in (change, g))
        return bool(moved < 0.02 * whole + 30 * self.fit.noise)

    def tail_energy(self, share: float) -> tuple[float, float]:
        """What the last lags add to the output, in noise variances: by mean, and by doubt."""
        fit, order = self.fit, self.conditions.order
        count = math.ceil(share * order)
        tail = (np.arange(len(fit.g))[:, None] * order + np.arange(order - count, order)).ravel()
        g, gram = fit.g.ravel()[tail], fit.moments.gram[tail][:, tail]
        doubt = fit.variance.ravel()[tail] @ gram.diagonal()
        return float(g @ gram @ g / fit.noise), float(doubt / fit.noise)


def _cost(variant: Variant) -> float:
    return variant.cost


class ModelSearch:
    def __init__(self, trials: tuple[Trial, ...], brief: Brief) -> None:
        self.trials, self.brief = trials, brief
        self.inputs = [trial.design.u for trial in trials]
        self.count = sum(trial.count for trial in trials)
        self.fed_back = [False] * self.inputs[0].shape[1]
        self.pool: dict[Hashable, Variant] = {}
        self.resting: Variant | None = None
        self.is_rich = False  # whether the late outputs alone would determine the response
        self._traces: dict[tuple[Variant, int], Trace] = {}
        self._begin()
        if brief.reach and not self.best.is_exact:
            self._allow_for_feedback()
        self._improve()
        if self.resting and self.best.conditions.start != starts.REST:
            # An unknown past can soak up what belongs to the noise or to later lags, and so stall
            # the search. Rest gets a search of its own.
            rival, self.pool = self.pool, {}
            self._offer(self.resting)
            self._improve(starts_vary=False)
            self._restart()
            if min(map(_cost, rival.values())) < self.best.cost:
                self.pool = rival
        self._vary_slow_noise()

    @property
    def best(self) -> Variant:
        return min(self.pool.values(), key=_cost)

    @property
    def first_lags(self) -> list[int]:
        """The least delay of each input."""
        return list(self.brief.delays or map(int, self.fed_back))

    @cached_property
    def is_broadband(self) -> bool:
        """Whether each input keeps surprising its own past, late in the record too."""
        late = [u[len(u) // 4 :] for u in self.inputs]
        return all(prediction([u[:, j] for u in late])[1] > 0.03 for j in range(len(self.fed_back)))

    @cached_property
    def tracer(self) -> Tracer:
        return Tracer(self.inputs, self.brief.reach)

    def trace(self, end: int) -> Trace:
        """Up to the lag that half of the longest experiment still shows."""
        key = self.best, min(end, max(map(len, self.inputs)) // 2)
        if key not in self._traces:
            self._traces = {key: self.tracer.strongest(key[0].innovations, self.first_lags, key[1])}
        return self._traces[key]

    def with_gaps(self, outputs: list[Array]) -> list[Array]:
        """With NaN where an output is missing."""
        pairs = zip(self.trials, outputs, strict=True)
        return [np.where(trial.observed, output, np.nan) for trial, output in pairs]

    def arx(self) -> Arx | None:
        outputs = self.with_gaps([trial.y for trial in self.trials])
        return Arx.of(
            list(map(np.column_stack, zip(self.inputs, outputs, strict=True))), self.first_lags
        )

    def _offer(self, variant: Variant) -> Variant:
        rival = self.pool.get(variant.key)
        if math.isfinite(variant.cost) and (rival is None or variant.cost < rival.cost):
            self.pool[variant.key] = variant
            most = self.best.cost + PLAUSIBLE
            self.pool = {key: each for key, each in self.pool.items() if each.cost < most}
        return variant

    def _afresh(self, conditions: Conditions, may_guess: bool) -> Variant:
        regression, family = Regression(self.trials, conditions), self.brief.family
        parts = tuple(Component(*pair) for pair in enumerate(self.first_lags))
        fit = guess(regression.moments, family, parts, not self.brief.delays) if may_guess else None
        return Variant(regression, fit or tune_afresh(regression.moments, family, parts))

    def _tuned(self, regression: Regression, parts: tuple[Component, ...], x: Array) -> Variant:
        rough = Variant(regression, evidence(regression.moments, self.brief.family, parts, x))
        rival = self.best.cost - (rough.cost - rough.fit.cost) if self.pool else math.inf
        return replace(rough, fit=descend(rough.fit, rival))

    def _changed(self, base: Variant, **changes: Any) -> Variant:
        """The base under other conditions, tuned again.

        An unknown past is linearised about the base's g. The cost counts only if g stays near it.
        """
        for _ in range(4):
            variant = self._about(base, **changes)
            if variant.conditions.start in (starts.REST, starts.STATED) or variant.is_near(base):
                return variant
            if self.pool and variant.cost > self.best.cost + _HOPELESS:
                break
            base, changes = variant, {}
        return replace(variant, penalty=_HOPELESS)

    def _about(self, base: Variant, **changes: Any) -> Variant:
        fit, kind = base.fit, changes.pop("start", base.conditions.start)
        start = starts.of_kind(
            kind, self.trials, fit, lambda: base.residuals, base.conditions.pasts
        )
        disturbances = tuple(base.disturbances) if any(self.fed_back) else ()
        about: dict[str, Any] = {
            "sigma": math.sqrt(fit.noise),
            "g": fit.g,
            "disturbances": disturbances,
        }
        about |= {"start": kind, "pasts": start.pasts, "start_penalty": start.penalty}
        conditions = replace(base.conditions, **about | changes)
        x = fit.x.copy()
        x[:, 0] += math.log(fit.noise / conditions.sigma**2)  # the prior keeps its absolute size
        return self._tuned(Regression(self.trials, conditions), fit.parts, x)

    def _begin(self, **conditions: Any) -> None:
        """First estimates that rest on no plug-in; from them, each kind of start."""
        trials, order = self.trials, self.brief.first_order
        self.brief.report("a first estimate")

        def pilot(start: starts.Start, may_guess: bool = False) -> Variant:
            trend = bool(self.brief.trend)
            return self._afresh(Conditions(order, *start, trend=trend, **conditions), may_guess)

        if self.brief.levels is not None:
            self._offer(self._changed(pilot(starts.stated(trials, self.brief.levels))))
            return
        may_be_rich = self.is_broadband and self.count >= 4 * order * len(trials)
        late = pilot(starts.ignored(trials, order, 1 / 4), may_guess=may_be_rich)
        if may_be_rich:
            moving = self._offer(self._changed(late))
            share = order * len(trials) / self.count  # of the outputs, which the pilot ignored
            self.is_rich = moving.fit.noise * (1 - share) < late.fit.noise * (1 + share)
            if self.is_rich:
                return
        self.resting = self._offer(self._changed(pilot(starts.at_rest(trials))))
        pilots = [late, self.resting]
        if order * len(trials) > self.count / 4:
            pilots.append(pilot(starts.ignored(trials, order, 1 / 2)))
        if any(np.any(np.median(u, axis=0) != u[0]) for u in self.inputs):
            pilots.append(pilot(starts.at_usual_level(trials)))
        for each in pilots:
            for kind in starts.LEVEL, starts.UNKNOWN, starts.VIOLENT:
                self._offer(self._changed(each, start=kind))

    def _allow_for_feedback(self) -> None:
        """Without the direct term, and with the noise modelled, the estimate stays consistent."""
        noises = self.with_gaps(self.best.disturbances)
        self.fed_back = [is_fed_back(self.inputs, noises, j) for j in range(len(self.fed_back))]
        if not any(self.fed_back):
            return
        self.pool, self.resting, arx = {}, None, self.arx()
        if arx and arx.is_unstable:
            raise InputError(
                "the output is fed back to the input, and the system between them is unstable "
                f"(a pole of size {abs(arx.pole):.3g}), so it has no decaying impulse response. "
                "Fit the closed loop instead, from its reference signal to the output."
            )
        if arx is None or self.brief.is_white:
            self._begin()
            return
        # A fit with white noise leans to the controller's inverse. ARX does not.
        g, order = arx.response(self.brief.reach), self.brief.first_order
        left = [t.y - t.design.simulate(g, t.design.u.mean(axis=0)) for t in self.trials]
        left = [
            (v - v @ t.observed / t.count) * t.observed
            for t, v in zip(self.trials, left, strict=True)
        ]
        _, noise, sigma = fit_noise(self.trials, left, Noise())
        self._begin(noise=noise, sigma=sigma, g=g[:, :order], disturbances=tuple(left))

    def _improve(self, starts_vary: bool = True) -> None:
        moves = {
            "the delay": self._shift,
            "a trend": self._tilt,
            "the noise": self._colour,
            "the order": self._lengthen,
            "late components": self._add_component,
            "idle components": self._drop_component,
            "the start": self._restart if starts_vary else lambda: None,
        }
        self.turns: dict[str, float] = {}  # the best cost when each move last had its turn
        # Noise can pass for a long tail, and comes first. But it cannot pass for a clear one.
        if self.is_broadband and self.best.tail_energy(0.1)[0] > self.best.fit.g.size:
            self._lengthen()
        for _ in range(12):
            for name, move in moves.items():
                if (before := self.best.cost) < self.turns.get(name, math.inf) - _MATERIAL:
                    self.brief.report(name)
                    move()
                    self.turns[name] = (
                        before if move in (self._colour, self._restart) else self.best.cost
                    )

    def _lengthen(self) -> None:
        """Double the order while the last lags matter, unless the evidence is against it."""
        while (short := self.best).conditions.order < self.brief.last_order:
            if sum(short.tail_energy(0.1)) < 0.3:
                return
            order = min(2 * short.conditions.order, self.brief.last_order)
            longer = self._changed(short, order=order)
            if longer.cost > short.cost + _MATERIAL:
                return
            self._adopt(longer)

    def _adopt(self, variant: Variant) -> None:
        """The pool holds variants of one order, so those of a shorter one are weighed again."""
        if variant.conditions.order != self.best.conditions.order:
            self.pool, self.turns = {}, {}
            self.is_rich &= self.count >= 4 * variant.conditions.order * len(self.trials)
        self._offer(variant)

    def _restart(self) -> None:
        base = self.best
        if not self.is_rich and self.brief.levels is None:
            for kind in starts.REST, starts.LEVEL, starts.UNKNOWN, starts.VIOLENT:
                self._offer(self._changed(base, start=kind))
        elif base.fit.noise < base.conditions.sigma**2 / 1.3:
            self._offer(self._changed(base))

    def _shift(self) -> None:
        """Begin each component where its response does, and weigh the delays nearby."""
        for index, part in enumerate(self.best.fit.parts):
            first = self.first_lags[part.input]
            if index < len(self.first_lags):
                if self.brief.delays:
                    continue
                if (lag := onset(self.best.fit, part.input)) > part.delay:
                    self._offer(self._delayed(self.best, index, lag, is_tuned=True))
            for _ in range(8):
                base = self.best
                if index >= len(base.fit.parts):
                    break
                self._walk(base, index, first, -1)
                self._walk(base, index, first, 1)
                if (found := self.best) is base:
                    break
                self._offer(self._tuned(found.regression, found.fit.parts, found.fit.x))
                if self.best.cost > found.cost - 1:
                    break

    def _delayed(self, base: Variant, index: int, delay: int, is_tuned: bool = False) -> Variant:
        parts, regression = list(base.fit.parts), base.regression
        parts[index] = parts[index]._replace(delay=delay)
        if is_tuned or not (self.is_broadband or base.conditions.order > _LONG):
            return self._tuned(regression, tuple(parts), base.fit.x)
        fit = evidence(regression.moments, self.brief.family, tuple(parts), base.fit.x)
        return Variant(regression, fit)

    def _walk(self, base: Variant, index: int, first: int, way: int) -> None:
        """In strides that grow, as far as the delay is plausible."""
        delay, distance = base.fit.parts[index].delay, 1
        while first <= delay + way * distance < base.conditions.order:
            stride = 1 + distance // 3
            variant = replace(self._delayed(base, index, delay + way * distance), width=stride)
            if self._offer(variant).cost > self.best.cost + PLAUSIBLE:
                return
            distance += stride

    def _add_component(self) -> None:
        """An echo or a slow mode that the prior shuts out shows in the residuals or the noise."""
        base, last = self.best, self.brief.last_order
        if not self.brief.reach or base.is_exact:
            return
        order, proposals = base.conditions.order, {}
        if (trace := self.trace(last)).p_value < 0.01:
            room = min(max(trace.last + 50 + trace.last // 4, order), last)
            proposals[Component(trace.input, trace.first)] = room
            proposals[base.fit.parts[trace.input]] = room
        elif len(base.fit.parts) > len(self.fed_back) or order > _LONG:
            return
        elif base.conditions.noise.size or order > self.brief.first_order:
            room = max(min(400 // len(self.fed_back), last), order)
            proposals = dict.fromkeys(base.fit.parts[: len(self.fed_back)], room)
        found = []
        for part, room in proposals.items():
            if sum(each.input == part.input for each in base.fit.parts) < _MOST_COMPONENTS:
                found += self._with_component(base, part, room)
        if found and (variant := min(found, key=_cost)).cost < base.cost + PLAUSIBLE:
            variant = self._changed(variant)
            if variant.cost < base.cost or variant.conditions.order == order:
                self._adopt(variant)

    def _with_component(self, base: Variant, part: Component, order: int) -> list[Variant]:
        regression, parts = base.regression, (*base.fit.parts, part)
        if order > base.conditions.order:
            regression = Regression(self.trials, replace(base.conditions, order=order))
        fit = tune_afresh(regression.moments, self.brief.family, parts, base.fit.x)
        found = [Variant(regression, fit)]
        if base.conditions.noise.size and found[0].cost < base.cost + PLAUSIBLE:
            found.append(self._changed(found[0], noise=Noise()))
        return found

    def _drop_component(self) -> None:
        """A later component may have left an earlier one nothing to explain."""
        base, width = self.best, len(self.fed_back)
        for later, part in enumerate(base.fit.parts[width:], width):
            others = [i for i in range(len(base.fit.parts)) if i != later]
            instead = [later if i == part.input else i for i in others]
            for kept in [others] if self.brief.delays else [others, instead]:
                parts = tuple(base.fit.parts[i] for i in kept)
                self._offer(self._tuned(base.regression, parts, base.fit.x[kept]))

    def _tilt(self) -> None:
        base = self.best
        if self.brief.trend is not None or base.is_exact:
            return
        if self.is_rich and not base.conditions.trend and not base.conditions.noise.size:
            pairs = zip(self.trials, base.innovations, strict=True)
            if max((t.ramp @ e) ** 2 / (t.ramp @ t.ramp) for t, e in pairs) < 4 * base.fit.noise:
                return
        tilted = self._offer(self._changed(base, trend=not base.conditions.trend))
        is_close = base.cost < tilted.cost < base.cost + _HOPELESS
        if is_close and base.conditions.trend and base.conditions.noise.size:
            self._offer(self._recoloured(tilted))  # slower noise may take the place of the trend

    def _recoloured(self, base: Variant) -> Variant:
        _, noise, sigma = fit_noise(self.trials, base.disturbances, base.conditions.noise)
        return self._changed(base, noise=noise, sigma=sigma)

    def _colour(self) -> None:
        base = self.best
        current = base.conditions.noise
        if self.brief.is_white or base.is_exact:
            return
        if current.size or base.whiteness < 0.02:
            coloured = self._offer(self._recoloured(base))
            if coloured.cost < base.cost - 3 * PLAUSIBLE:  # the prior was tuned to the noise
                fit = tune_afresh(coloured.fit.moments, self.brief.family, coloured.fit.parts)
                self._offer(replace(coloured, fit=fit))
        if not self.is_rich and not current.size:
            # Where the input is poor, a rough response can soak up slow noise and hide it.
            self._offer(self._changed(base, noise=Noise(ar=(2.5,), ma=(2.0,))))
        if current.size and not any(self.fed_back):
            self._offer(self._changed(base, noise=Noise()))

    def _vary_slow_noise(self) -> None:
        """Residuals lack the slow noise that g has taken up, so the evidence weighs its size."""
        base = self.best
        noise = base.conditions.noise
        if not noise.ar or noise.ar[0] < 1 or any(self.fed_back):
            return
        for way in 0.3, -0.3:
            for step in 1, 2, 3:
                slower = replace(noise, ar=(noise.ar[0] + way * step, *noise.ar[1:]))
                variant = replace(self._changed(base, noise=slower), label=way * step)
                if self._offer(variant).cost > self.best.cost + PLAUSIBLE / 2:
                    break
