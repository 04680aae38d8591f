"""The objects of the paper, as printed, in multiprecision."""

from dataclasses import dataclass

from ..precise import Real, mp, numbers

SOURCE = "dc-kernel"
TIMES = numbers("0 1/2 5/4 2 7/2")


def eigenvalue(i: int) -> Real:
    return 1 / ((i - 0.5) * mp.pi) ** 2


def sine(i: int, tau: Real) -> Real:
    """An eigenfunction (27) of the first-order spline kernel."""
    return mp.sqrt(2) * mp.sinpi((i - 0.5) * tau)


@dataclass(frozen=True)
class DC:
    alpha: Real
    beta: Real

    @property
    def rho(self) -> Real:
        return (self.alpha - self.beta) / (2 * self.beta)

    def __call__(self, t: Real, s: Real) -> Real:
        return mp.exp(-self.alpha * (t + s) - self.beta * abs(t - s))

    def clock(self, t: Real) -> Real:
        return mp.exp(-2 * self.beta * t)

    def psi(self, i: int, t: Real) -> Real:
        return self.clock(self.rho * t) * sine(i, self.clock(t))

    def density(self, t: Real) -> Real:
        """Of the measure iota of Prop. IV.2."""
        return 2 * self.beta * mp.exp(2 * self.beta * (2 * self.rho - 1) * t)


STANDARD = DC(*numbers("1/2 1/3"))  # rho = 1/4
