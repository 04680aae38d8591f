"""What every valid kernel satisfies. Each is a quadratic form, or a limit of such forms."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...language import tree
from ...language.builders import is_infinite, negation
from ...language.tree import ZERO, Node, Statement
from ...verdict.derivation import FALSE_ONLY, Derivation, Goal, Objection, Obligation
from ...verdict.result import step
from ..domain import EVERY_DIMENSION, Domain, T, at, limit
from ..forms import form
from ..properties import ExactRange, Validity, readable_on_a_side, require, stationarity
from .closure import minor_of
from .radial import hankel_transform, transform

_VARIANCE = "a variance is nonnegative"
_MINOR = "a determinant on two points is nonnegative"


@dataclass(frozen=True)
class Necessity:
    """A value that is nonnegative if the kernel is valid, given the premises."""

    goal: Validity
    value: Node
    why: str
    premises: tuple[Statement, ...] = ()

    def holds(self) -> Statement:
        return self.goal.domain.always(form("x >= 0", x=self.value))

    def fails(self) -> tuple[Statement, ...]:
        """What shows that the kernel is valid at no admitted value."""
        return (*self.premises, self.goal.domain.always(form("x < 0", x=self.value)))

    def objection(self) -> Objection:
        implied = Obligation(
            self.holds(), refutes=FALSE_ONLY, otherwise=f"for a valid kernel {self.why}"
        )
        return Objection((), self.goal, (*readable_on_a_side(self.goal), *self.premises, implied))


class Pointwise(Necessity):
    """The value is a function of t, or of s < t, as well."""

    def holds(self) -> Statement:
        claim, domain = form("x >= 0", x=self.value), self.goal.domain
        if "s" in tree.free_names(claim):
            return domain.pairs(claim, "s < t")
        return domain.always(claim, T)


def pointwise(goal: Validity) -> tuple[Pointwise, Pointwise]:
    kernel = goal.kernel
    return Pointwise(goal, at(kernel, T, T), _VARIANCE), Pointwise(goal, minor_of(kernel), _MINOR)


def _two_points(domain: Domain) -> tuple[Node, Node]:
    a, b = domain.lower, domain.upper
    if not (is_infinite(a) or is_infinite(b) or domain.discrete):
        return form("(2*a + b)/3", a=a, b=b), form("(a + 2*b)/3", a=a, b=b)
    start = a if not is_infinite(a) else ZERO if is_infinite(b) else form("b - 3", b=b)
    start = form("floor(x)", x=start) if domain.discrete else start
    return form("x + 1", x=start), form("x + 2", x=start)


def necessities(goal: Validity, frequency: Node) -> Iterator[Necessity]:
    kernel, domain = goal.kernel, goal.domain
    p, q = _two_points(domain)
    inside = tuple(domain.always(bound) for point in (p, q) for bound in domain.inside(point))

    def increment(x: Node, y: Node) -> Node:
        return form("a + b - 2*c", a=at(kernel, x, x), b=at(kernel, y, y), c=at(kernel, x, y))

    yield Necessity(goal, at(kernel, p, p), _VARIANCE, inside)
    yield Necessity(goal, at(minor_of(kernel), q, p), _MINOR, inside)
    if not domain.discrete:
        near, further = (increment(p, form(f"p + {k}*t", p=p)) for k in (1, 2))
        for order in (1, 2):
            rate = limit(form(f"x/t^{order}", x=near), ZERO, 1)
            yield Necessity(goal, rate, "the variance of an increment is nonnegative", inside)
        steps = form("2*a + 2*b", a=near, b=increment(form("p + t", p=p), form("p + 2*t", p=p)))
        slack = limit(form("(x - y)/Abs(x)", x=steps, y=further), ZERO, 1)
        yield Necessity(goal, slack, "the variance of a second difference is nonnegative", inside)
        for end, side in ((domain.lower, 1), (domain.upper, -1)):
            yield Necessity(goal, limit(at(kernel, T, T), end, side), _VARIANCE, inside)
    if is_infinite(domain.lower) or is_infinite(domain.upper):
        shape = at(kernel, form("p + t" if is_infinite(domain.upper) else "p - t", p=p), p)
        premises = (*inside, stationarity(kernel, domain))
        far = limit(shape, tree.INFINITY, -1, integer=domain.discrete)
        yield Necessity(goal, far, "a stationary covariance has no negative limit", premises)
        spectrum = transform(shape, frequency, domain.discrete)
        yield Necessity(
            goal, spectrum, "the spectrum of a stationary kernel is nonnegative", premises
        )
        if 1 < (dimension := domain.dimension) < EVERY_DIMENSION:
            body = form(f"f*t^{dimension - 1}", f=shape)
            total = tree.Ranged(body, "t", "Integral", ZERO, tree.INFINITY)
            yield Necessity(goal, total, "the integral over the space is nonnegative", premises)
            spectrum = hankel_transform(shape, form("Abs(w)", w=frequency), dimension)
            yield Necessity(goal, spectrum, "the spectrum in the space is nonnegative", premises)


def exact_range(goal: ExactRange, *broken: Necessity) -> Derivation:
    """Valid within the conditions; and beyond each, a necessity fails throughout."""
    obligations: list[Goal] = [Validity(goal.kernel, goal.domain.given(*goal.conditions))]
    steps = [step("It is valid in that range.")]
    for k, (condition, necessity) in enumerate(zip(goal.conditions, broken, strict=True)):
        before = goal.domain.given(*goal.conditions[:k])
        require(necessity.goal == Validity(goal.kernel, before.given(negation(condition))))
        # Where the condition is undefined, neither it nor its negation would admit the parameters.
        meaningful = before.always(tree.Logic("Or", (condition, negation(condition))))
        obligations += [meaningful, *necessity.fails()]
        steps.append(step(f"For a valid kernel {necessity.why}. That fails unless", condition))
    return Derivation((), goal, tuple(obligations), steps=tuple(steps))
