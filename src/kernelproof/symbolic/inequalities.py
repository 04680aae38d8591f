"""Signs that algebra does not show: by monotonicity, induction, convexity and bisection."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from sympy import Add, Expr, Mul, S, Symbol

from .atoms import (
    Arbitrary,
    Atan,
    Atom,
    Erf,
    Exp,
    Floor,
    Item,
    Log,
    Opaque,
    Zeta,
    atoms_of,
    depends,
    derivative,
    outer_atoms,
    replaced,
    symbols_of,
)
from .bisection import sign_on_box
from .elementary import at, log
from .facts import Fact
from .limits import extended_limit
from .normal import factors, linear, normal, separated, vanishes, whole
from .opaque import Running, aligned
from .outcomes import Empty, Exhausted, Split, Stuck, Undefined, budget, spend
from .points import samples, sign_at
from .primitives import primitives
from .region import Region, by_cases
from .ring import ordered
from .signs import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO, Signs, of_product, of_sum, raised
from .solver import is_linear, relevant

MAX_DEPTH = 7
Reasons = list[str]


def seen_signs(region: Region, expr: Expr) -> Signs:
    """The signs at some points: a guess that steers the search, and no more."""
    facts = relevant(expr, map(Fact._make, region.facts.items()), ())
    return frozenset(sign_at(expr, point) or 0 for point in samples(facts, expr, 10))


def settled_sign(region: Region, expr: Expr, steps: int = 3000) -> Signs:
    """The strict sign of a value that seems to keep one, proved. Raises `Stuck` otherwise."""
    seen = seen_signs(region, expr)
    if len(seen) == 1 and seen != ZERO:
        with suppress(Exhausted), budget(steps):
            if establish(region, expr, seen, []):
                return seen
        spend(0)
    raise Stuck("the place of a kink or a pole could not be found")


def establish(region: Region, expr: Expr, wanted: Signs, reasons: Reasons, depth: int = 0) -> bool:
    """Whether the value is proved to have one of the wanted signs throughout the region."""

    def attempt(case: Region) -> bool:
        return _established(case, case.resolved(expr), wanted, reasons, depth)

    try:
        return all(proved for _, proved in by_cases(region, attempt))
    except (Stuck, Undefined):
        return False


def _established(region: Region, expr: Expr, wanted: Signs, reasons: Reasons, depth: int) -> bool:
    spend()
    if expr.is_infinite:
        return region.holds(expr, wanted)
    if region.values:
        expr = at(region, expr, None, S.Zero) if not expr.has(Opaque) else expr
    if region.signs(expr) <= wanted:
        return True
    if expr.has(Opaque):
        joined = aligned(region, expr)
        if vanishes(joined):
            return 0 in wanted
        if not any(isinstance(atom, Running) for atom in atoms_of(normal(joined))):
            expr = normal(joined)
    if depth > MAX_DEPTH or not seen_signs(region, expr) <= wanted | ZERO:
        return False
    if wanted == ZERO:
        return _by_strategies(region, normal(expr), wanted, reasons, depth)
    known, hard = [], []
    for primitive, power in primitives(expr, region):
        signs = raised(region.signs(primitive), power)
        if signs >= NONZERO or (0 in signs and 0 not in wanted):
            hard.append((primitive, power))
        else:
            known.append(signs)
    for primitive, power in hard:
        seen = seen_signs(region, primitive) - ZERO
        if len(seen) == 2 and is_linear(primitive):
            region.sign(primitive)
        if len(hard) == 1 and power % 2 and len(rest := of_product(known) - ZERO) == 1:
            seen = of_product([rest, wanted - ZERO]) if wanted != NONZERO else seen
        goal = seen | (wanted & ZERO)
        if len(seen) != 1 or not _by_strategies(region, primitive, goal, reasons, depth):
            return False
        known.append(raised(goal, power))
    return of_product(known) <= wanted


def _by_strategies(region: Region, expr: Expr, wanted: Signs, reasons: Reasons, depth: int) -> bool:
    if region.signs(expr) <= wanted:
        return True
    names = sorted(symbols_of(expr), key=ordered)
    names.sort(key=lambda x: -region.depth(x))
    for strategy in (_monotone, _concave):
        for x in names:
            for form in _forms(region, expr, x, wanted):
                notes: Reasons = []
                with suppress(Stuck, Undefined):
                    if strategy(region, form, x, wanted, notes, depth):
                        reasons += notes
                        return True
    if wanted != ZERO and sign_on_box(region, expr) in wanted:
        reasons.append("by enclosures in Arb on boxes that cover the range")
        return True
    return False


def _forms(region: Region, expr: Expr, x: Symbol, wanted: Signs) -> Iterator[Expr]:
    """Values of the same sign, whose derivatives in x may be simpler."""
    terms = separated(expr, x, waves=True)
    divisors = []
    for atom in dict.fromkeys(outer_atoms(expr)):
        if isinstance(atom, Log | Atan | Erf | Zeta | Opaque) and depends(atom, x):
            divisors.append(Add(*(c * m / atom for m, c in terms.items() if atom in Mul.make_args(m))))
    for monomial in terms:
        divisors.append(Mul(*(f for f in Mul.make_args(monomial) if isinstance(f, Exp))))
    for divisor in list(dict.fromkeys(map(normal, [*divisors, S.One])))[:5]:
        if len(signs := region.signs(divisor)) == 1 and signs != ZERO:
            yield normal(min(signs) * expr / divisor)
    # Compare the logarithms of the part with an exponential and of the rest.
    groups: dict[Expr, Expr] = {}
    for monomial, coefficient in terms.items():
        key = Mul(*(f for f in Mul.make_args(monomial) if isinstance(f, Exp)))
        groups[key] = groups.get(key, S.Zero) + coefficient * monomial
    if len(groups) == 2:
        for first, second in (list(groups.values()), list(groups.values())[::-1]):
            if region.surely(first, POSITIVE) and region.surely(-second, POSITIVE):
                yield normal(log(region, first) - log(region, -second))


def _bounds(region: Region, x: Symbol) -> list[Expr]:
    lines = (linear(expr, x) for expr in region.facts if depends(expr, x))
    found = [normal(-line[0] / line[1]) for line in lines if line and 0 not in region.signs(line[1])]
    return list(dict.fromkeys(found))


def _anchors(region: Region, expr: Expr, x: Symbol) -> list[Expr]:
    """Places from which to follow x: first those where the value vanishes."""
    bounds = _bounds(region, x)
    if x.is_integer:
        return [bound + k for bound in bounds for k in (0, 1) if whole(bound) and region.surely(x - bound - k, NONNEGATIVE) and not region.surely(x - bound - k, POSITIVE)]
    inner = (linear(atom.args[-1], x) for atom in atoms_of(expr) if not atom.args[-1].is_infinite)
    centres = [normal(-line[0] / line[1]) for line in inner if line and 0 not in region.signs(line[1])]
    centres += [atom.args[2] for atom in atoms_of(expr) if isinstance(atom, Opaque) and atom.args[3] == x]
    others = sorted(symbols_of(expr) - {x}, key=ordered)
    zeros = []
    for place in dict.fromkeys([*bounds, *centres, S.Zero, S.One, *others]):
        with suppress(Stuck):
            if not place.is_infinite and vanishes(replaced(expr, {x: place})):
                zeros.append(place)
    return list(dict.fromkeys([*zeros, *bounds, S.Infinity, S.NegativeInfinity]))


def _along(path: Region, y: Symbol, work: Callable[[], bool]) -> bool:
    """Work on a path, which is never empty. A split on its variable is a failure."""
    try:
        return work()
    except Split as split:
        if depends(split.expr, y):
            return False
        raise


def _monotone(region: Region, expr: Expr, x: Symbol, wanted: Signs, reasons: Reasons, depth: int) -> bool:
    """The value has the wanted sign at an anchor, and moves only further that way."""
    for anchor in _anchors(region, expr, x):
        with suppress(Stuck, Undefined):
            step = _by_induction if x.is_integer else _from_anchor
            if step(region, expr, x, anchor, wanted, reasons, depth):
                return True
    if x.is_integer and not expr.has(Item, Floor, Opaque):
        return any(
            _from_anchor(region, expr, x, anchor, wanted, reasons, depth)
            for anchor in (*_bounds(region, x), S.Infinity)
        )
    return False


def _from_anchor(region: Region, expr: Expr, x: Symbol, anchor: Expr, wanted: Signs, reasons: Reasons, depth: int) -> bool:
    side = (-1 if anchor is S.Infinity else 1) if anchor.is_infinite else region.sign(x - anchor)
    if side == 0:
        return False
    y, path = region.binding(x.name)
    path = path.between(y, *((anchor, x) if side > 0 else (x, anchor)))
    moved = replaced(expr, {x: y})
    slope = normal(side * derivative(moved, y))
    weakly = wanted | ZERO
    if not seen_signs(path, slope) <= weakly or not _along(path, y, lambda: at(path, moved, y, y) is not None):
        return False
    start = extended_limit(region, moved, y, anchor, side)
    notes: Reasons = []

    def rises(signs: Signs) -> bool:
        return establish(path, at(path, slope, y, y), signs, notes, depth + 1)

    def starts(signs: Signs) -> bool:
        return establish(region, start, signs, notes, depth + 1)

    # An analytic slope in one variable that is not all zero has only isolated zeros.
    alone = (
        symbols_of(slope) | symbols_of(anchor) == {y}
        and not (slope.has(Arbitrary, Item) or anchor.has(Arbitrary, Item))
        and ZERO not in region.facts.values()
        and bool(seen_signs(path, slope) - ZERO)
    )
    if _along(path, y, lambda: starts(weakly) and rises(weakly) and (0 in wanted or alone or starts(wanted) or rises(wanted))):
        reasons += [*notes, f"by the sign of its derivative in {x.name.split('@')[0]}"]
        return True
    return False


def _by_induction(region: Region, expr: Expr, n: Symbol, first: Expr, wanted: Signs, reasons: Reasons, depth: int) -> bool:
    if region.is_zero(n - first):
        return False
    m, path = region.binding(n.name, integer=True)
    path = path.between(m, first + 1, n, NONNEGATIVE)
    notes: Reasons = []

    def steps() -> bool:
        step = at(path, expr, n, m) - at(path, expr, n, m - 1)
        return establish(path, step, wanted | ZERO, notes, depth + 1)

    if establish(region, at(region, expr, n, first), wanted, notes, depth + 1) and _along(path, m, steps):
        reasons += [*notes, f"by induction on {n.name.split('@')[0]}"]
        return True
    return False


def _concave(region: Region, expr: Expr, x: Symbol, wanted: Signs, reasons: Reasons, depth: int) -> bool:
    """A concave value is least at an end of its range, and a convex one is greatest there."""
    bounds = _bounds(region, x)
    lows = [b for b in bounds if region.surely(x - b, NONNEGATIVE)]
    highs = [b for b in bounds if region.surely(x - b, NONPOSITIVE)]
    if x.is_integer or wanted == ZERO:
        return False
    for low, high in ((low, high) for low in lows for high in highs):
        if not region.is_below(low, high):
            continue
        y, path = region.binding(x.name)
        path = path.between(y, low, high)
        moved = replaced(expr, {x: y})
        bend = normal(-derivative(derivative(moved, y), y))
        notes: Reasons = []

        def bends(path: Region = path, y: Symbol = y, moved: Expr = moved, bend: Expr = bend, notes: Reasons = notes) -> bool:
            at(path, moved, y, y)
            return establish(path, at(path, bend, y, y), wanted | ZERO, notes, depth + 1)

        if not seen_signs(path, bend) <= wanted | ZERO or not _along(path, y, bends):
            continue
        ends = [extended_limit(region, moved, y, *end) for end in ((low, 1), (high, -1))]
        if all(not end.is_infinite and establish(region, end, wanted, notes, depth + 1) for end in ends):
            reasons += [*notes, f"by convexity in {x.name.split('@')[0]}"]
            return True
    return False
