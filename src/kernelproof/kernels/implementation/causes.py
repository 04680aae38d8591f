"""Name the slip that explains why code departs from its formula, if a simple one does."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from scipy.optimize import brentq

from .points import Inputs

Reference = Callable[[Inputs], float]  # NaN where the formula has no value
Guess = tuple[str, Reference]

_FIT = 1e-6
_REPLACEMENTS: dict[str, Callable[[float], float]] = {
    "ignores {0}, as if it were 1": lambda x: 1,
    "has sqrt({0}) where the formula has {0}: a square is missing": lambda x: abs(x) ** 0.5,
    "has {0}^2 where the formula has {0}": lambda x: x * x,
    "has 1/{0} where the formula has {0}": lambda x: 1 / x if x else 0,
    "has -{0} where the formula has {0}": lambda x: -x,
}


def cause(
    samples: Sequence[tuple[Inputs, float]], reference: Reference, names: Sequence[str], varied: str
) -> str:
    """A sentence that accounts for the code's value at every sample, or else nothing."""
    samples = [(point, value) for point, value in samples if math.isfinite(reference(point))]
    if len(samples) < 4 or not all(math.isfinite(value) for _, value in samples):
        return ""
    floor = _FIT**2 * max(abs(value) for _, value in samples)
    anchor = sorted(samples, key=lambda sample: abs(sample[1]))[len(samples) * 2 // 3]
    for words, guess in _guesses(*anchor, reference, names, varied):
        if all(math.isclose(guess(p), value, rel_tol=_FIT, abs_tol=floor) for p, value in samples):
            return words
    return ""


def _guesses(
    point: Inputs, value: float, reference: Reference, names: Sequence[str], varied: str
) -> Iterator[Guess]:
    def times(factor: Reference) -> Reference:
        return lambda p: factor(p) * reference(p)

    def with_changed(name: str, change: Callable[[float], float]) -> Reference:
        return lambda p: reference(p | {name: change(p[name])})

    def with_scaled(name: str, scale: float) -> Reference:
        return with_changed(name, lambda x: scale * x)

    def power(name: str, exponent: int, constant: float = 1) -> Reference:
        return lambda p: constant * p[name] ** exponent if p[name] else math.nan

    yield "The values are right but for rounding: the tolerance may be too tight.", reference
    yield "The code has the wrong sign.", times(lambda _: -1)
    if varied:
        words = f"This is the gradient in log({varied}): {varied} times the gradient in {varied}."
        yield words, times(power(varied, 1))
    if expected := reference(point):
        ratio = value / expected
        yield f"The code is off by the constant factor {_named(ratio)}.", times(lambda _: ratio)
    offset = value - expected
    yield f"The code adds the constant {offset:.6g}.", lambda p: reference(p) + offset
    for name in names:
        for words, change in _REPLACEMENTS.items():
            yield f"The code {words.format(name)}.", with_changed(name, change)
        for exponent in (1, -1, 2, -2) if expected else ():
            constant = value / times(power(name, exponent))(point)
            factor = f"{_named(constant)}*{name}^{exponent}".removeprefix("1*").removesuffix("^1")
            yield f"The code is off by the factor {factor}.", times(power(name, exponent, constant))
    for name in names:
        for scale in _roots(lambda c, name=name: with_scaled(name, c)(point) - value):  # type: ignore[misc]
            words = f"The code has {_named(scale)}*{name} where the formula has {name}."
            yield words, with_scaled(name, scale)


def _roots(function: Callable[[float], float]) -> Iterator[float]:
    """Those between 1/64 and 64 that a coarse scan brackets."""
    grid = [(2 ** (k / 8), function(2 ** (k / 8))) for k in range(-48, 49)]
    for (low, at_low), (high, at_high) in pairwise(grid):
        if at_low * at_high <= 0:
            with suppress(ValueError, RuntimeError):
                yield brentq(function, low, high)


def _named(constant: float) -> str:
    """Exactly, if its square is a small fraction times a power of pi."""
    from sympy import Rational, pi, sqrt

    for exponent in (0, 2, -2, 1, -1) if math.isfinite(constant * constant) else ():
        square = Rational(constant**2 / math.pi**exponent).limit_denominator(64)
        exact = sqrt(square * pi**exponent)
        if square.p <= 256 and math.isclose(float(exact), abs(constant), rel_tol=1e-8):
            return str(exact if constant > 0 else -exact)
    return f"{constant:.6g}"
