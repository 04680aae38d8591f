"""Integrals: cut the range at the kinks, then integrate each smooth piece."""

from functools import partial

from sympy import Add, Expr, S, Symbol

from ..algebra.atoms import Arbitrary, Area, Bessel, Special
from ..algebra.collecting import separated
from ..algebra.normal import known_real, normal, whole
from ..algebra.values import (
    depends,
    deputy,
    derivative,
    fresh,
    infinite,
    is_complex,
    outer_atoms,
    unevaluated,
)
from ..analysis.germs import Body
from ..analysis.ledger import Entry, note
from ..analysis.limits import (
    each_existing,
    extended_limit,
    is_integrable,
    limit,
    real_then_imaginary,
)
from ..analysis.opaque import by_hypothesis
from ..analysis.roots import zeros
from ..inequalities.search import settled_sign
from ..signs.facts import Fact
from ..signs.region import Region
from ..signs.sets import NONZERO
from ..special.smoothness import at
from ..work.budget import attempt, spend
from ..work.outcomes import Diverges, Endless, Split, Stuck, Undefined
from .antiderivatives import antiderivative
from .substitutions import ChangeOfVariable, by_inverse, candidates, common_argument
from .sums import sum_of
from .tables import tabulated

MAX_SUBSTITUTIONS = 3
SEARCH_STEPS = 12_000


def integral(
    region: Region, body: Body, x: Symbol, lower: Expr, upper: Expr, depth: int = 0
) -> Expr:
    if region.is_below(lower, upper):
        return _cut(region, body, x, lower, upper, depth)
    if region.is_below(upper, lower):
        return each_existing([(-1, partial(_cut, region, body, x, upper, lower, depth))])
    if infinite(lower):
        raise Stuck("both limits of an integral are the same infinity")
    return S.Zero


def _cut(region: Region, body: Body, x: Symbol, lower: Expr, upper: Expr, depth: int) -> Expr:
    inside = region.binding(x).between(x, lower, upper)
    while True:
        spend()
        try:
            f = body(x, inside)
            value = _smooth(region, inside, f, x, lower, upper, depth)
            return note(Entry(region, "Integral", f, x, (lower, upper), value))
        except Endless as endless:
            if endless.variable != x:
                raise
            return _by_periods(region, body, x, lower, upper, endless)
        except Split as split:
            if not depends(split.expr, x):
                raise
            kink = split.expr
        try:
            places = zeros(region, kink, x, lower, upper)
        except Endless as endless:
            return _by_periods(region, body, x, lower, upper, endless)
        except Stuck:
            inside = inside.knowing(kink, settled_sign(inside, kink))
            continue
        for place in map(normal, places):
            if region.is_below(lower, place) and region.is_below(place, upper):
                halves = (lower, place), (place, upper)
                return each_existing((1, partial(_cut, region, body, x, *h, depth)) for h in halves)
        # With no zero in the range, a smooth value keeps the sign that it has at any one point.
        sign = region.sign(at(region, kink, x, _interior(lower, upper)))
        inside = inside.knowing(kink, frozenset({sign}))


def _interior(lower: Expr, upper: Expr) -> Expr:
    if infinite(lower):
        return S.Zero if infinite(upper) else upper - 1
    return lower + 1 if infinite(upper) else (lower + upper) / 2


def _by_periods(
    region: Region, body: Body, x: Symbol, lower: Expr, upper: Expr, endless: Endless
) -> Expr:
    """A sum, over a whole number of periods or half periods, of integrals over one."""
    if infinite(lower):
        raise endless
    for step in (endless.period, endless.period / 2):
        count = upper if infinite(upper) else normal((upper - lower) / step)
        if (
            infinite(count)
            or (whole(count) and not count.is_Integer)
            or (count.is_Integer and count > 2)
        ):
            break
    else:
        raise endless

    met: set[int] = set()

    def one_period(k: Expr, among: Region) -> Expr:
        def shifted(u: Expr, inside: Region) -> Expr:
            value = body(lower + k * step + u, inside)
            # The sums of whole periods have the integral's limit only if no period cancels.
            met.update(inside.signs(value))
            if infinite(upper) and met >= NONZERO:
                raise endless
            return value

        return integral(among, shifted, x, S.Zero, step)

    return sum_of(region, one_period, fresh("k", integer=True), S.Zero, count - 1)


def _smooth(
    region: Region, inside: Region, f: Expr, x: Symbol, lower: Expr, upper: Expr, depth: int
) -> Expr:
    """The integral of one formula, which is smooth strictly between the limits."""
    f = inside.resolved(f)
    if is_complex(f):
        return real_then_imaginary(lambda p: _smooth(region, inside, p, x, lower, upper, depth), f)
    if (argument := common_argument(f, x)) != x:
        try:
            return _substituted(
                region, inside, by_inverse(f, x, argument, lower, upper), x, lower, upper, depth
            )
        except Stuck:
            pass
    if region.convergent and (
        assumed := by_hypothesis(region, unevaluated(Area, f, x, lower, upper))
    ):
        value = assumed
    else:
        found, rest = antiderivative(inside, f, x)
        note(Entry(inside, "Derivative", found, x, (), f - rest))
        if rest == 0:
            return _across(region, found, x, lower, upper)
        value = _beyond_antiderivatives(region, inside, f, found, rest, x, lower, upper, depth)
    if value.has(Area) and not (signs := inside.signs(f)) >= NONZERO:
        region.lemmas.append(Fact(value, signs))
    return value


def _across(region: Region, found: Expr, x: Symbol, lower: Expr, upper: Expr) -> Expr:
    ends = (
        (1, partial(limit, region, found, x, upper, -1)),
        (-1, partial(limit, region, found, x, lower, 1)),
    )
    return known_real(each_existing(ends))


def _converges(region: Region, f: Expr, x: Symbol, lower: Expr, upper: Expr) -> bool:
    def end(point: Expr, side: int) -> Expr:
        return S(int(is_integrable(region, f, x, point, side)))

    try:
        return bool(each_existing([(1, partial(end, lower, 1)), (1, partial(end, upper, -1))]) == 2)
    except Diverges as divergence:
        raise Diverges(divergence.why) from None


def _beyond_antiderivatives(
    region: Region,
    inside: Region,
    f: Expr,
    found: Expr,
    rest: Expr,
    x: Symbol,
    lower: Expr,
    upper: Expr,
    depth: int,
) -> Expr:
    """After a trial substitution (depth > 0), only a closed form will do."""
    if any(isinstance(atom, Bessel | Special) and depends(atom, x) for atom in outer_atoms(f)):
        with attempt(SEARCH_STEPS):  # a strip shows convergence sooner than an expansion
            if (value := tabulated(region, f, x, lower, upper)) is not None:
                return value
    converges = not depth and _converges(region, f, x, lower, upper)
    if converges and x == region.idle:
        return unevaluated(Area, normal(f), x, lower, upper)
    attempts = [(found, rest), (S.Zero, f)] if found != 0 else [(found, rest)]
    opaque = []
    for known, left in attempts:
        try:
            # The parts may diverge where the whole does not, and that shows nothing.
            boundary = _across(region, known, x, lower, upper)
            with attempt(SEARCH_STEPS):
                if (value := _closed(region, inside, left, x, lower, upper, depth)) is not None:
                    return boundary + value
            terms = separated(left, x, waves=True)
            if not depth and all(
                _converges(region, monomial, x, lower, upper) for monomial in terms
            ):
                areas = (
                    c * unevaluated(Area, monomial, x, lower, upper)
                    for monomial, c in terms.items()
                )
                opaque.append(boundary + Add(*areas))
        except (Diverges, Stuck):
            continue
    if opaque:
        return opaque[0]
    if converges:
        return unevaluated(Area, normal(f), x, lower, upper)
    raise Stuck("an integral has no known closed form, and may diverge")


def _closed(
    region: Region, inside: Region, f: Expr, x: Symbol, lower: Expr, upper: Expr, depth: int
) -> Expr | None:
    """From the tables, after a change of variable if need be; then term by term."""
    if any(depends(atom, x) for atom in f.atoms(Arbitrary)):
        return None
    if (value := tabulated(region, f, x, lower, upper)) is not None:
        return value
    if depth >= MAX_SUBSTITUTIONS:
        return None
    changes = list(candidates(f, x, lower, upper))
    if infinite(lower) and not infinite(upper):
        changes.insert(0, by_inverse(f, x, -x, lower, upper))
    for change in changes:
        try:
            return _substituted(region, inside, change, x, lower, upper, depth + 1)
        except Stuck:
            continue
    terms = separated(f, x, waves=True)
    if len(terms) == 1 or depth:
        return None
    values = [_closed(region, inside, monomial, x, lower, upper, 1) for monomial in terms]
    if any(value is None for value in values):
        return None
    return Add(*(c * value for c, value in zip(terms.values(), values, strict=True)))


def _substituted(
    region: Region,
    inside: Region,
    change: ChangeOfVariable,
    x: Symbol,
    lower: Expr,
    upper: Expr,
    depth: int,
) -> Expr:
    try:
        if inside.sign(derivative(at(inside, change.new, x, x), x)) == 0:
            raise Stuck("a substitution is constant")
        ends = [extended_limit(region, change.new, x, *end) for end in ((lower, 1), (upper, -1))]
        return integral(region, change.integrand, deputy(x, "u"), ends[0], ends[1], depth)
    except Diverges:
        raise
    except Undefined as error:
        raise Stuck("a substitution is singular") from error
