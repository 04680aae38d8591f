"""A Mercer expansion that a change of variable carries over from Brownian motion or its bridge."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from ..language.scope import Scope
from ..verdict.result import Result
from .argument import Argument
from .spectra import Eigenpairs, MercerExpansion

TRANSPORT = (
    "Change of variable: if x is a smooth bijection onto (0, 1) and m b^2 = |x'|, then f -> b f(x) "
    "is unitary from L2(0, 1) to L2(m), and carries the expansion of G to that of "
    "b(t) b(s) G(x(t), x(s))."
)
_INSIDE = "Lower < t < Upper"
_MODEL_SECONDS = 10


def _frequency(bridge: bool, index: str = "i") -> str:
    return f"(pi*{index})" if bridge else f"(pi*({index} - 1/2))"


@cache
def _model_expansion(bridge: bool) -> Result:
    kernel, frequency = "Min(t, s)" + " - t*s" * bridge, _frequency(bridge)
    pairs = f"1/{frequency}^2", f"sqrt(2)*sin({frequency}*t)"
    claim = MercerExpansion(kernel, *pairs, on=("0", "1"), basis=True)
    return claim.decide(Scope(), _MODEL_SECONDS)


@dataclass(frozen=True, kw_only=True)
class RetimedExpansion(Eigenpairs):
    """The eigenpairs are all that there are, and a basis of L2; the kernel is their series.

    The grounds: the kernel is a multiple of b(t) b(s) G(x(t), x(s)), with b the `amplitude`, x the
    `position` in (0, 1), and G Brownian motion's kernel or, with `bridge`, its bridge's.
    """

    position: object
    amplitude: object
    bridge: bool = False

    def decide(self, scope: Scope, seconds: float) -> Result:
        from .properties import following  # only workers load the prover

        t, s = self.variables
        argument = Argument(scope, seconds, {"t": t, "s": s, "i": self.index})
        argument.let("K", self.kernel, "t", "s")
        argument.let("V", self.eigenvalue, "i")
        argument.let("F", self.eigenfunction, "t", "i")
        for role, formula in (("M", self.measure), ("X", self.position), ("B", self.amplitude)):
            argument.let(role, formula, "t")
        argument.let_interval(self.on)
        self._require_transport(argument)
        result = argument.conclude(
            "$K(t, s) == Sum(V(i)*F(t, i)*F(s, i), (i, 1, oo))$ for $Lower < t < Upper$, and these "
            "eigenfunctions are an orthonormal basis of L2 with density $M(t)$",
            TRANSPORT,
        )
        return following(
            result, (*result.parts, _model_expansion(self.bridge)), result.steps, result.theorems
        )

    def _require_transport(self, argument: Argument) -> None:
        frequency = _frequency(self.bridge)
        argument.define("C", f"V(1)*{_frequency(self.bridge, '1')}^2")
        rising = argument.holds("X'(t) > 0", _INSIDE)
        speed = "X'(t)" if rising else "-X'(t)"
        argument.require("The position is strictly monotone", f"{speed} > 0", _INSIDE)
        for end, side, value in (("Lower", "+", not rising), ("Upper", "-", rising)):
            argument.require("It fills (0, 1)", f'Limit(X(t), t, {end}, "{side}") == {int(value)}')
        model = ("X(s)" if rising else "X(t)") + " - X(t)*X(s)" * self.bridge
        for sides in ("K(t, s)", "K(s, t)"):
            argument.require(
                "The kernel is the model's",
                f"{sides} == C*B(t)*B(s)*({model})",
                "Lower < s <= t < Upper",
            )
        argument.require("The measure is the model's", f"M(t)*B(t)^2 == {speed}", _INSIDE)
        argument.require(
            "The eigenvalues are the model's", f"V(i) == C/{frequency}^2 > 0", "i >= 1"
        )
        functions = f"F(t, i) == B(t)*sqrt(2)*sin({frequency}*X(t))"
        argument.require("The eigenfunctions are the model's", functions, _INSIDE, "i >= 1")
