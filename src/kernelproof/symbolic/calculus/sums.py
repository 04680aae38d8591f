"""Sums and products: cut the range at the kinks, then close each piece."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from sympy import Add, Expr, Mul, S, Symbol, pi

from ..algebra.atoms import Arbitrary, Cos, Exp, Item, Log, Opaque, Repeated, Total
from ..algebra.collecting import linear, separated
from ..algebra.normal import MAX_WRITTEN_OUT, factors, known_real, normal, whole
from ..algebra.values import atoms_of, depends, fresh, infinite, is_complex, replaced, unevaluated
from ..analysis.germs import Body, limit_of
from ..analysis.ledger import Entry, note
from ..analysis.limits import each_existing, is_integrable, limit, real_then_imaginary
from ..analysis.opaque import by_hypothesis
from ..analysis.roots import zeros
from ..inequalities.search import settled_sign
from ..signs.facts import Fact
from ..signs.region import Region
from ..signs.sets import NONNEGATIVE, NONZERO
from ..special.elementary import floor, log, power
from ..special.smoothness import at
from ..work.budget import spend
from ..work.outcomes import Diverges, Split, Stuck, Undefined
from .antidifferences import antidifference
from .generating import falls_factorially
from .series import closed_series, euler_products, rational_product

Closer = Callable[[Region, Region, Expr, Symbol, Expr, Expr], Expr]
Join = Callable[[Sequence[Callable[[], Expr]]], Expr]


def sum_of(region: Region, body: Body, k: Symbol, lower: Expr, upper: Expr) -> Expr:
    def join(parts: Sequence[Callable[[], Expr]]) -> Expr:
        return each_existing((1, part) for part in parts)

    if lower is S.NegativeInfinity:
        top = S.NegativeOne if infinite(upper) else upper
        mirrored = partial(sum_of, region, lambda j, r: body(-j, r), k, -top, S.Infinity)
        value = join([mirrored, partial(sum_of, region, body, k, top + 1, upper)])
        if infinite(upper) and value.has(Total):  # both halves converge, so they may be paired

            def paired(j: Expr, inside: Region) -> Expr:
                return body(j, inside) + body(-j, inside)

            with suppress(Stuck):
                folded = body(S.Zero, region) + sum_of(region, paired, k, S.One, upper)
                return value if folded.has(Total) else folded
        return value
    return _cut(region, body, k, lower, upper, _smooth_sum, join)


def product_of(region: Region, body: Body, k: Symbol, lower: Expr, upper: Expr) -> Expr:
    if upper is not S.Infinity:
        return _cut(
            region,
            body,
            k,
            lower,
            upper,
            _smooth_product,
            lambda parts: Mul(*(p() for p in parts)),
        )
    try:
        if whole(lower):
            inside = region.binding(k).between(k, lower, upper, NONNEGATIVE)
            return rational_product(region, normal(body(k, inside)), k, lower)
    except (Split, Stuck, Undefined) as obstacle:
        if isinstance(obstacle, Split) and not depends(obstacle.expr, k):
            raise
    try:
        n = fresh("n", integer=True)
        return limit_of(region, lambda m, far: product_of(far, body, k, lower, m), n, upper, (-1,))
    except Stuck as stuck:
        with suppress(Undefined):
            return Exp(
                sum_of(region, lambda j, inside: log(inside, body(j, inside)), k, lower, upper)
            )
        raise stuck from None


def _cut(
    region: Region, body: Body, k: Symbol, lower: Expr, upper: Expr, piece: Closer, join: Join
) -> Expr:
    if not whole(lower) or not (upper is S.Infinity or whole(upper)):
        raise Stuck("a limit of a sum or a product is not known to be an integer")
    if region.is_below(upper, lower):
        return join([])
    count = upper if infinite(upper) else normal(upper - lower + 1)
    written_out = [
        partial(body, lower + j, region) for j in range(min(count, 2000) if count.is_Integer else 0)
    ]
    if count.is_Integer and count <= MAX_WRITTEN_OUT:
        return join(written_out)
    inside = region.binding(k).between(k, lower, upper, NONNEGATIVE)
    again = partial(_cut, region, body, k, piece=piece, join=join)
    try:
        while True:
            spend()
            try:
                value = piece(region, inside, inside.resolved(body(k, inside)), k, lower, upper)
            except Split as split:
                if not depends(split.expr, k):
                    raise
                kink = split.expr
            else:
                return (
                    join(written_out) if len(written_out) == count and value.has(Opaque) else value
                )
            for place in _places(region, kink, k, lower, upper):
                if not region.is_below(place, lower) and not region.is_below(upper, place):
                    ranges = (lower, place - 1), (place, place), (place + 1, upper)
                    return join([partial(again, *ends) for ends in ranges])
            inside = inside.knowing(kink, settled_sign(inside, kink))
    except Stuck:
        if len(written_out) != count:
            raise
        return join(written_out)


def _places(region: Region, kink: Expr, k: Symbol, lower: Expr, upper: Expr) -> list[Expr]:
    """Integers at which to cut. Any choice is sound, since each piece is examined afresh."""
    if any(isinstance(atom, Item) for atom in atoms_of(kink)):
        terms = [a for a in (*atoms_of(kink), *region.values) if isinstance(a, Item)]
        gaps = [p - q for a in terms for b in terms for p, q in zip(a.args, b.args, strict=False)]
        kinks = [gap for gap in gaps if depends(gap, k)]
    else:
        kinks = [kink]
    try:
        return [floor(region, z) for kink in kinks for z in zeros(region, kink, k, lower, upper)]
    except Stuck:
        return []


def _smooth_sum(
    region: Region, inside: Region, f: Expr, k: Symbol, lower: Expr, upper: Expr
) -> Expr:
    """The sum of one formula, which exists at every integer of the range."""
    if is_complex(f):
        return real_then_imaginary(lambda p: _smooth_sum(region, inside, p, k, lower, upper), f)
    value = (
        by_hypothesis(region, unevaluated(Total, f, k, lower, upper)) if region.convergent else None
    )
    if value is None:
        value = (_series if infinite(upper) else _finite)(region, inside, f, k, lower, upper)
    if value.has(Total) and not (signs := inside.signs(f)) >= NONZERO:
        region.lemmas.append(Fact(value, signs))
    return note(Entry(region, "Sum", f, k, (lower, upper), value))


def _antidifference(inside: Region, f: Expr, k: Symbol, rational: bool = True) -> tuple[Expr, Expr]:
    found, rest = antidifference(inside, f, k, rational)
    note(Entry(inside, "Difference", found, k, (), f - rest))
    return found, rest


def _finite(region: Region, inside: Region, f: Expr, k: Symbol, lower: Expr, upper: Expr) -> Expr:
    found, rest = _antidifference(inside, f, k)
    value = known_real(at(region, found, k, upper + 1) - at(region, found, k, lower))
    if rest == 0:
        return value
    closed = closed_series(region, rest, k, lower, upper)
    return value + (_totals(rest, k, lower, upper) if closed is None else closed)


def _series(region: Region, inside: Region, f: Expr, k: Symbol, lower: Expr, upper: Expr) -> Expr:
    if f.has(Log) and (parts := euler_products(region, f, k, lower))[0] != 0:
        return parts[0] + _series(region, inside, at(inside, parts[1], k, k), k, lower, upper)
    found, rest = _antidifference(inside, f, k, rational=False)
    if rest == 0:
        return known_real(limit(region, found, k, upper, -1) - at(region, found, k, lower))
    converges = falls_factorially(region, f, k) or is_integrable(region, f, k, upper, -1)
    try:
        # The parts may diverge where the whole does not, and that shows nothing.
        closed = closed_series(region, rest, k, lower, upper)
        if closed is None:
            found, rest = _antidifference(inside, f, k)
            closed = S.Zero if rest == 0 else closed_series(region, rest, k, lower, upper)
        boundary = limit(region, found, k, upper, -1) - at(region, found, k, lower)
        if closed is not None:
            return known_real(boundary + closed)
        terms = separated(rest, k, waves=True)
        if falls_factorially(region, rest, k) or all(
            is_integrable(region, m, k, upper, -1) for m in terms
        ):
            return known_real(boundary) + _totals(rest, k, lower, upper)
    except (Diverges, Stuck):
        pass
    if converges:
        return unevaluated(Total, normal(f), k, lower, upper)
    raise Stuck("a series has no known closed form, and may diverge")


def _totals(f: Expr, k: Symbol, lower: Expr, upper: Expr) -> Expr:
    terms = separated(f, k, waves=True).items()
    return Add(*(c * _opaque(Total, monomial, k, lower, upper) for monomial, c in terms))


def _opaque(kind: type[Opaque], f: Expr, k: Symbol, lower: Expr, upper: Expr) -> Expr:
    """With the index moved so that the first sequence in the term is read at k."""
    lines = [
        (atom.label, line[1] * line[0].as_coeff_Add()[0], *line)
        for atom in atoms_of(f)
        if isinstance(atom, Item) and (line := linear(atom.args[0], k)) and line[1] in (1, -1)
    ]
    *_, offset, step = min(lines, key=lambda line: line[:2], default=(S.Zero, 1))
    if step < 0 and infinite(upper):
        offset, step = S.Zero, 1
    ends = [offset + step * end for end in (lower, upper)][:: int(step)]
    return unevaluated(kind, replaced(f, {k: step * (k - offset)}), k, *ends)


def _smooth_product(
    region: Region, inside: Region, f: Expr, k: Symbol, lower: Expr, upper: Expr
) -> Expr:
    """A product is the exponential of a sum, factor by factor."""
    count = upper - lower + 1
    constant, found = factors(normal(f))
    logs, turns, unsigned = S.Zero, S.Zero, S.One
    for factor, times in found:
        if not depends(factor, k):
            constant *= factor**times
        elif isinstance(factor, Cos) and whole(factor.args[0] / pi):
            turns += times * factor.args[0]
        elif factor.has(Item, Arbitrary) and inside.signs(factor) >= NONZERO:
            unsigned *= _opaque(Repeated, factor, k, lower, upper) ** times
        elif (sign := inside.sign(factor)) == 0:
            return S.Zero
        else:
            constant *= sign ** abs(times)
            logs += times * log(inside, sign * factor)
    size, angle = (_smooth_sum(region, inside, s, k, lower, upper) for s in (logs, turns))
    return normal(power(region, constant, count) * Exp(size) * Cos(angle) * unsigned)
