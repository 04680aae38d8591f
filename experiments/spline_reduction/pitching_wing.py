"""A simulated wing in forced pitch, whose flow separates late and reattaches late.

The state has seven entries, as (26) has. It departs from (26) in one: the angular acceleration
is the input u, and in its place stands `attached`, the share of the chord on which the flow is
attached. That lag causes the hysteresis; a real tunnel does not measure it. The speed, chord,
sampling period and angles are the paper's, and every other constant is ours.
"""

import numpy as np
import sympy
from numpy.typing import NDArray
from scipy.integrate import odeint

Array = NDArray[np.float64]

SPEED, CHORD, PERIOD = 30, sympy.Rational("0.4269"), 0.02  # m/s, m, s
MEAN = AMPLITUDE = np.radians(40)
NOISE = 0.01  # the standard deviation of a measured coefficient

STATES = sympy.symbols("alpha rate attached q qdot elevator mach", real=True)
alpha, rate, attached, q, qdot, elevator, mach = STATES

_TRANSIT = CHORD / SPEED
_STEADY = 1 / (1 + sympy.exp(10 * (alpha - 3 * _TRANSIT * rate) - 6))
F = (
    rate,
    0,
    (_STEADY - attached) / (6 * _TRANSIT),
    qdot,
    2500 * (rate - q) - 70 * qdot,  # q is read by a gyro
    -elevator - q / 100,  # the elevator gives a little under load
    sympy.Rational(SPEED, 340) * (1 - alpha / 50) - mach,  # the wing blocks the tunnel a little
)
G = (0, 1, 0, 0, 0, 0, 0)
_NORMAL = (2 + 2 * attached) * sympy.sin(alpha) + 2 * _TRANSIT * rate
H = (_NORMAL * sympy.cos(alpha), _NORMAL * sympy.sin(alpha) + sympy.Rational(1, 50))  # lift, drag


def simulate(hertz: float, random: np.random.Generator) -> tuple[Array, Array]:
    """One cycle, after the start has died out: the states, and the noisy lift and drag."""
    omega, u = 2 * np.pi * hertz, sympy.Symbol("u")
    field = sympy.lambdify([STATES, u], [f + g * u for f, g in zip(F, G, strict=True)], "math")
    start = [MEAN, AMPLITUDE * omega, 0, 0, 0, 0, SPEED / 340]
    times = np.append(0, 4 / hertz + np.arange(0, 1 / hertz, PERIOD))
    states = odeint(
        lambda x, t: field(x, -AMPLITUDE * omega**2 * np.sin(omega * t)), start, times, mxstep=10**4
    )[1:]
    clean = np.transpose(sympy.lambdify(STATES, H)(*states.T))
    return states, clean + NOISE * random.standard_normal(clean.shape)
