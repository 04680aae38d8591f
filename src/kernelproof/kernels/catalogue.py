"""Every formula that the fast code runs, written once, as text that the prover reads."""

from dataclasses import dataclass

from ..language.scope import Scope

# The kernels of "Continuous-time DC kernel", (6a)-(6c), for t, s >= 0.
SS = "ss(t, s) = exp(-alpha*(t + s + Max(t, s)))/2 - exp(-3*alpha*Max(t, s))/6"
TC = "tc(t, s) = exp(-2*beta*Max(t, s))"
DC = "dc(t, s) = exp(-alpha*(t + s) - beta*Abs(t - s))"

# The same kernels on the integers. SS has lambda = exp(-alpha) and TC has lambda = exp(-2*beta).
# DC has lambda = exp(-2*alpha) and rho = exp(-beta), and here rho may also be negative.
# TC is DC at rho = sqrt(lambda).
DISCRETE_SS = "discreteSS(t, s) = lambda^(t + s + Max(t, s))/2 - lambda^(3*Max(t, s))/6"
DISCRETE_TC = "discreteTC(t, s) = lambda^Max(t, s)"
DISCRETE_DC = "discreteDC(t, s) = lambda^((t + s)/2)*rho^Abs(t - s)"

# For an integer p >= 1 and all real x and y: the integral over v >= 0 of
# (x - v)_+^(p - 1) * (y - v)_+^(p - 1) / factorial(p - 1)^2.
HALF_SPLINE = (
    "halfSpline(x, y, p) = Sum(binomial(p - 1, j)*Abs(x - y)^(p - 1 - j)"
    "*Max(Min(x, y), 0)^(p + j)/(p + j), (j, 0, p - 1))/factorial(p - 1)^2"
)
# The same integral over 0 <= v <= 1: the spline kernel of order p.
SPLINE = "spline(x, y, p) = halfSpline(x, y, p) - halfSpline(x - 1, y - 1, p)"
# Both halves of the line and the polynomials that they lack: a factor of the tensor-product kernel.
# Its squared norm is the integral of f^(p)(v)^2 plus the sum of f^(j)(0)^2 for j < p.
FULL_SPLINE = (
    "fullSpline(x, y, p) = Sum((x*y)^j/factorial(j)^2, (j, 0, p - 1))"
    " + halfSpline(x, y, p) + halfSpline(-x, -y, p)"
)

# The integral of exp(-r*v) over 0 <= v <= x.
DECAY = "decay(r, x) = Piecewise((x, r == 0), ((1 - exp(-r*x))/r, r != 0))"

# For a > 0, b >= 0 and t, x, y >= 0, with k the DC kernel at alpha = a and beta = b:
# the integral of k(t, v) over 0 <= v <= y. No exponent is positive, so nothing overflows.
DC_ONCE = (
    "dcOnce(t, y, a, b) = exp(-(a + b)*(t - Min(t, y)) - (a + Min(a, b))*Min(t, y))"
    "*decay(Abs(a - b), Min(t, y)) + exp(-2*a*t)*decay(a + b, y - Min(t, y))"
)
# The integral of k(w, v) over 0 <= w <= x and 0 <= v <= y: the covariance of the step response.
DC_TWICE = (
    "dcTwice(x, y, a, b) = 2*decay(2*a, Min(x, y))/(a + b)"
    " + exp(-(a + Min(a, b))*Min(x, y))*decay(Abs(a - b), Min(x, y))"
    "*(decay(a + b, Abs(x - y)) - 2/(a + b))"
)
# The same two integrals of TC at beta = b, and of SS at alpha = a.
TC_ONCE = "tcOnce(t, y, b) = dcOnce(t, y, b, b)"
TC_TWICE = "tcTwice(x, y, b) = dcTwice(x, y, b, b)"
SS_ONCE = "ssOnce(t, y, a) = dcOnce(t, y, 3*a/2, a/2)/2 - tcOnce(t, y, 3*a/2)/6"
SS_TWICE = "ssTwice(x, y, a) = dcTwice(x, y, 3*a/2, a/2)/2 - tcTwice(x, y, 3*a/2)/6"

# Each definition comes after those that it uses.
DEFINITIONS = (
    *(SS, TC, DC, DISCRETE_SS, DISCRETE_TC, DISCRETE_DC, HALF_SPLINE, SPLINE, FULL_SPLINE),
    *(DECAY, DC_ONCE, DC_TWICE, TC_ONCE, TC_TWICE, SS_ONCE, SS_TWICE),
)


TextRows = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class StateForm:
    """A state-space model from time s to time t >= s, as the claim `StateSpace` takes it."""

    transition: TextRows
    covariance: TextRows
    readout: TextRows  # one row
    innovation: TextRows
    drift: TextRows = ()
    diffusion: TextRows = ()


@dataclass(frozen=True)
class MarkovForm:
    """A Markov kernel k as a recursion from time s to time t >= s.

    The value at t is `transition` times the value at s, plus independent noise whose variance is
    `innovation`. Growing and decaying exponentials have cancelled in each text. An innovation
    keeps its digits at nearly tied times if what vanishes there is a factor, as `1 - exp(x)` is.
    """

    variance: str  # k(t, t)
    transition: str  # k(s, t)/k(s, s)
    innovation: str  # k(t, t) - k(s, t)^2/k(s, s)


@dataclass(frozen=True)
class MarkovKernel:
    """A Markov form and where it holds."""

    markov: MarkovForm
    scope: Scope
    on: tuple[str, str] = ("0", "oo")
    discrete: bool = False

    @property
    def state_space(self) -> StateForm:
        form = self.markov
        parts = form.transition, form.variance, "1", form.innovation
        return StateForm(*(((part,),) for part in parts))


TC_MARKOV = MarkovKernel(
    MarkovForm(
        variance="exp(-2*beta*t)",
        transition="exp(-2*beta*(t - s))",
        innovation="exp(-2*beta*t)*(1 - exp(-2*beta*(t - s)))",
    ),
    Scope(assuming=("beta > 0",)),
)
DC_MARKOV = MarkovKernel(
    MarkovForm(
        variance="exp(-2*alpha*t)",
        transition="exp(-(alpha + beta)*(t - s))",
        innovation="exp(-2*alpha*t)*(1 - exp(-2*beta*(t - s)))",
    ),
    Scope(assuming=("alpha > 0", "beta >= 0")),
)
DISCRETE_DC_MARKOV = MarkovKernel(
    MarkovForm(
        variance="lambda^t",
        transition="(sqrt(lambda)*rho)^(t - s)",
        innovation="lambda^t*(1 - rho^(2*(t - s)))",
    ),
    Scope(assuming=("0 < lambda < 1", "-1 < rho < 1"), integers=("t", "s")),
    discrete=True,
)


@dataclass(frozen=True)
class StateKernel:
    """A state-space model and where it holds: the part of a derived theory that `gram` needs."""

    state_space: StateForm
    scope: Scope
    on: tuple[str, str] = ("0", "oo")
    discrete: bool = False


# The state of SS is the function and its derivative.
_KEPT, _LOST = "exp(-alpha*(t - s))", "(1 - exp(-alpha*(t - s)))"
_SS_CROSS = f"alpha*{_LOST}^2*(2*{_KEPT} - 1)*exp(-3*alpha*t)/2"
SS_STATE = StateKernel(
    StateForm(
        transition=(
            (f"{_KEPT}^2*(3 - 2*{_KEPT})", f"{_KEPT}^2*{_LOST}/alpha"),
            (f"-6*alpha*{_KEPT}^2*{_LOST}", f"{_KEPT}^2*(3*{_KEPT} - 2)"),
        ),
        covariance=(
            ("exp(-3*alpha*t)/3", "-alpha*exp(-3*alpha*t)/2"),
            ("-alpha*exp(-3*alpha*t)/2", "alpha^2*exp(-3*alpha*t)"),
        ),
        readout=(("1", "0"),),
        innovation=(
            (f"{_LOST}^3*exp(-3*alpha*t)/3", _SS_CROSS),
            (_SS_CROSS, f"alpha^2*{_LOST}*(1 - 3*{_KEPT}*{_LOST})*exp(-3*alpha*t)"),
        ),
    ),
    Scope(assuming=("alpha > 0",)),
)
