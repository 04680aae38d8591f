"""The limit of a Riemann sum."""

from sympy import Expr, S, Symbol

from ..algebra.atoms import Exp, Log, Total
from ..algebra.collecting import coefficients, linear
from ..algebra.normal import cancelled, normal
from ..algebra.values import body_at, depends, derivative, fresh, outer_atoms, replaced
from ..analysis.germs import Body, germ
from ..analysis.limits import limit
from ..signs.region import Region
from ..signs.sets import POSITIVE
from ..special.smoothness import at
from ..work.outcomes import Split, Stuck
from .integrals import integral


def riemann_limit(region: Region, body: Body, n: Symbol) -> Expr:
    """Each sum must be of n**d g(k/n), with g continuous on the closed range."""
    rest, total = normal(germ(region, body, n, S.Infinity, -1)), S.Zero
    for atom in dict.fromkeys(a for a in outer_atoms(rest) if isinstance(a, Total)):
        mark = fresh("sum")
        line = linear(replaced(rest, {atom: mark}), mark)
        if line is None:
            raise Stuck("a limit is not linear in a sum")
        degree, mean = _mean(region, atom, n)
        rest = line[0]
        total += mean * limit(region, line[1] * Exp((degree + 1) * Log(n)), n, S.Infinity, -1)
    return total + limit(region, rest, n, S.Infinity, -1)


def _mean(region: Region, atom: Total, n: Symbol) -> tuple[Expr, Expr]:
    """(d, the integral of g)."""
    lines = [coefficients(end, n) or (S.Zero,) * 3 for end in atom.args[2:]]
    if any(len(line) > 2 for line in lines):
        raise Stuck("the ends of a sum are not linear")
    low, high = (line[1] if len(line) == 2 else S.Zero for line in lines)
    x, size = fresh("x"), fresh("n")
    inside = region.binding(size).knowing(size, POSITIVE).binding(x).between(x, low, high)
    # No term lies beyond the range, where g may be anything.
    if not all(
        region.holds(gap, POSITIVE) for gap in (high - low, lines[0][0] + 1, 1 - lines[1][0])
    ):
        raise Stuck("a sum reaches beyond the range of its integral")
    try:
        term = at(inside, replaced(body_at(atom, x * size), {n: size}), None, x)
        degree = cancelled(size * derivative(term, size) / term)
        g = at(inside, term, size, S.One)
    except Split as split:
        raise Stuck("a term is not smooth between its places") from split
    if depends(degree, size) or depends(degree, x):
        raise Stuck("a sum is not one of Riemann's")
    for end, side in ((low, 1), (high, -1)):
        limit(region, g, x, end, side)
    return degree, integral(region, lambda u, r: at(r, g, x, u), fresh("u"), low, high)
