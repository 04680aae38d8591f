"""The norm of the reproducing kernel Hilbert space of a kernel, as a first-order energy."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field

from ..errors import InputError
from ..language.scope import Scope
from ..language.tree import Unknown
from ..verdict.derivation import Derivation
from .argument import Argument, HigherClaim, Interval
from .kernel_hypotheses import ENDS
from .roles import Given, ends

ARONSZAJN = (
    "Moore-Aronszajn: a Hilbert space of functions that holds the sections of a kernel, and in "
    "which they reproduce every member, is the RKHS of that kernel. The space is complete because "
    "a regular first-order operator is closed and the functionals at the ends are bounded."
)
_INSIDE, _SECTION = "Lower < t < Upper", "Lower < s < Upper"


@dataclass(frozen=True)
class RKHSNorm(HigherClaim):
    """The RKHS is the locally absolutely continuous g of finite energy, with that as squared norm.

    The energy is the integral of `weight` times the square of `operator`, which is of first order
    in g, as "g'(t) + b*g(t)". `boundary` adds squares of limits at the ends, as {"0": "g(t)"}.
    `vanishing` admits only those g for which a limit at an end is 0, as {"oo": "exp(t)*g(t)"}.
    """

    kernel: object
    operator: object
    _: KW_ONLY
    on: Interval
    weight: object = "1"
    boundary: Mapping[object, object] = field(default_factory=dict)
    vanishing: Mapping[object, object] = field(default_factory=dict)
    variables: tuple[str, str] = ("t", "s")
    function: str = "g"

    def goal(self, scope: Scope) -> Derivation:
        t, s = self.variables
        added, pinned = self._at_ends(self.boundary), self._at_ends(self.vanishing)
        if added.keys() & pinned.keys():
            raise InputError("an end takes a boundary term or a vanishing limit, not both")
        argument = Argument(
            scope,
            {"t": t, "s": s, "g": self.function},
            K=Given(self.kernel, "ts"),
            W=Given(self.weight, "t"),
            L=Given(self.operator, "t", Unknown),
            **ends(self.on),
            **{f"At{end}": Given(term, "t", Unknown) for end, term in (added | pinned).items()},
        )
        _require_regular(argument)
        _check_reproduction(argument)
        norm, conditions = "Integral(W(t)*L(g(x), x, t)^2, (t, Lower, Upper))", ""
        for end, side in ENDS.items():
            limit = f'Limit({{}}, t, {end}, "{side}")'
            _require_end(argument, end, limit, end in added, end in pinned)
            value = limit.format(f"At{end}(g(x), x, t)")
            norm += f" + {value}^2" * (end in added)
            conditions += f" and ${value} == 0$" * (end in pinned)
        return argument.conclude(
            f"The RKHS of $K(t, s)$ has the squared norm ${norm}$; a locally absolutely "
            f"continuous function belongs to it iff this is finite{conditions}",
            ARONSZAJN,
        )

    def _at_ends(self, terms: Mapping[object, object]) -> dict[str, object]:
        names = dict(zip(map(str, self.on), ENDS, strict=False))
        if stray := [place for place in terms if str(place) not in names]:
            raise InputError(f"`{stray[0]}` is not an end of the interval, as `on` spells them")
        found = {names[str(place)]: term for place, term in terms.items()}
        if len(found) < len(terms):
            raise InputError("one end is given two terms")
        return found


def _require_regular(argument: Argument) -> None:
    argument.define("Slope", "L(x - t, x, t)", "t")
    argument.define("Level", "L(1, x, t)", "t")
    first_order = "L(g(x), x, t) == Slope(t)*g'(t) + Level(t)*g(t)"
    argument.require("The operator is of first order", first_order, _INSIDE)
    argument.require("The energy sees the derivative", "W(t)*Slope(t)^2 > 0", _INSIDE)
    for part in ("W", "Slope", "Level"):
        continuous = f"Limit({part}(s), s, t) == {part}(t)"
        argument.require("A coefficient is continuous", continuous, _INSIDE)


def _check_reproduction(argument: Argument) -> None:
    """On a compact range, so that it passes from smooth g to every member of the space."""
    argument.define("Image", "L(K(x, s), x, t)", "ts")
    argument.define("Flux", "W(t)*Slope(t)*Image(t, s)", "ts")
    continuous = "Limit(K(x, s), x, t) == K(t, s)"
    argument.require("The sections are continuous", continuous, _INSIDE, _SECTION)
    argument.check(
        "The sections reproduce an arbitrary function, up to terms at the ends",
        "Integral(W(t)*L(g(x), x, t)*Image(t, s), (t, a, b))"
        " == g(s) + Flux(b, s)*g(b) - Flux(a, s)*g(a)",
        "Lower < a < s < b < Upper",
    )
    finite = "converges(Integral(W(t)*Image(t, s)^2, (t, Lower, Upper)))"
    argument.check("The sections have finite energy", finite, _SECTION)


def _require_end(argument: Argument, end: str, limit: str, added: bool, pinned: bool) -> None:
    """For every member g, the term Flux * g that is left at this end cancels or vanishes."""
    where = f"at the {end.lower()} end"
    if not added and not pinned:
        beyond = "Lower < t < s < Upper" if end == "Lower" else "Lower < s < t < Upper"
        argument.require(f"Nothing is left {where}, which is free", "Flux(t, s) == 0", beyond)
        return
    argument.define("Factor", f"At{end}(1, x, t)", "t")
    plain = f"At{end}(g(x), x, t) == Factor(t)*g(t)"
    argument.require(f"The term {where} is a multiple of the function", plain, _INSIDE)
    bounded = f"converges({limit.format('Factor(t)^2*K(t, t)')})"
    argument.require(f"The limit {where} is a bounded functional", bounded)
    section, flux = limit.format("Factor(t)*K(t, s)"), limit.format("Flux(t, s)/Factor(t)")
    if pinned:
        argument.check(f"The sections meet the condition {where}", f"{section} == 0", _SECTION)
        argument.require(f"Nothing is left {where}", f"converges({flux})", _SECTION)
    else:
        cancels = f"{section} == {'-' * (end == 'Upper')}{flux}"
        argument.require(f"The boundary term cancels what is left {where}", cancels, _SECTION)
