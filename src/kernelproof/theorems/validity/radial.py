"""Theorems of validity for kernels of the distance."""

from dataclasses import dataclass, replace
from fractions import Fraction

from ...language import tree
from ...language.builders import is_infinite
from ...language.tree import ZERO, Node, Statement, call, number
from ..domain import EVERY_DIMENSION, Domain, S, T, at, is_constant, limit, slope
from ..forms import form
from ..properties import on_a_line, require
from .closure import Valid


@dataclass(frozen=True)
class Profile:
    """A function of the distance t: `peak` at 0, then `shape`, and 0 from `reach` on."""

    shape: Node
    peak: Node
    reach: Node = tree.INFINITY

    def kernel(self) -> Node:
        values, conditions = [self.peak, at(self.shape, form("t - s"))], [form("t == s")]
        if not is_infinite(self.reach):
            values, conditions = [*values, ZERO], [*conditions, form("t - s < R", R=self.reach)]
        return tree.Piecewise(tuple(values), (*conditions, tree.TRUE))

    def within(self, claim: Node, domain: Domain) -> Statement:
        return domain.over(ZERO, self.reach).always(claim, T)

    def fades(self, domain: Domain, order: int = 0) -> Statement:
        return domain.always(
            form("x == 0", x=limit(slope(self.shape, order=order), self.reach, -1))
        )

    def continuity(self, domain: Domain) -> tuple[Statement, ...]:
        require("s" not in tree.free_names(self.shape) and is_constant(self.peak, self.reach))
        obligations = (
            domain.always(form("x == p", x=limit(self.shape, ZERO, 1), p=self.peak)),
            self.within(form("converges(d)", d=slope(self.shape)), domain),
        )
        if is_infinite(self.reach):
            require(self.reach == tree.INFINITY)
            return obligations
        return (*obligations, domain.always(form("R > 0", R=self.reach)), self.fades(domain))

    def integral(self, body: Node) -> Node:
        return tree.Ranged(body, "t", "Integral", ZERO, self.reach)


def askey(profile: Profile, domain: Domain) -> Valid:
    """A function with k + 2 alternating derivatives is a mixture of (1 - t/R)_+^(k + 1)."""
    require(domain.dimension < EVERY_DIMENSION)
    k = domain.dimension // 2
    signs = (
        form("d <= 0" if order % 2 else "d >= 0", d=slope(profile.shape, order=order))
        for order in range(k + 3)
    )
    joins = range(1, 1 if is_infinite(profile.reach) else k + 1)
    obligations = (
        *(profile.within(sign, domain) for sign in signs),
        *profile.continuity(domain),
        *(profile.fades(domain, order) for order in joins),
    )
    theorem = "Askey's criterion" if k else "Pólya's criterion: continuous, decreasing and convex"
    return Valid(profile.kernel(), domain, theorem, obligations)


def montee(profile: Profile, steeper: Valid, domain: Domain) -> Valid:
    """-f'(t)/t is valid two dimensions up, and f is its integral along the two that are extra."""
    require(steeper.domain == replace(domain.over(), dimension=domain.dimension + 2))
    falling = form("-d/t", d=slope(profile.shape))
    expected = replace(profile, shape=falling).kernel()
    obligations = (
        steeper.domain.pairs(form("a == b", a=expected, b=steeper.formula), "s < t"),
        steeper.domain.always(form("converges(v)", v=at(steeper.formula, T, T)), T),
        profile.within(form("x >= 0", x=falling), domain),
        *profile.continuity(domain),
        profile.fades(domain),
    )
    theorem = "Matheron's montée: f is valid in d dimensions if -f'(r)/r is valid in d + 2"
    return Valid(profile.kernel(), domain, theorem, tuple(dict.fromkeys(obligations)), (steeper,))


def bochner(profile: Profile, domain: Domain) -> Valid:
    """By Plancherel, for a square-integrable function. Here s is the frequency."""
    require(domain.dimension <= 3)
    radial = profile.shape if domain.dimension == 1 else call("*", T, profile.shape)
    wave = form("cos(s*t)" if domain.dimension == 1 else "sin(s*t)")
    spectrum = profile.integral(call("*", radial, wave))
    obligations = (
        domain.over(ZERO).always(form("x >= 0", x=spectrum), S),
        domain.always(form("converges(x)", x=profile.integral(form("f^2", f=radial)))),
        *profile.continuity(domain),
    )
    space = "" if domain.dimension == 1 else " in three dimensions"
    theorem = f"Bochner's theorem: the spectrum{space} is nonnegative at each frequency s"
    return Valid(profile.kernel(), domain, theorem, obligations)


def hankel_transform(
    shape: Node, frequency: Node, dimension: int, reach: Node = tree.INFINITY
) -> Node:
    """A positive multiple of the spectrum in so many dimensions, at a positive frequency."""
    require(dimension < EVERY_DIMENSION)
    half = Fraction(dimension, 2)
    body = form("f*t^p*besselj(n, w*t)", f=shape, p=number(half), n=number(half - 1), w=frequency)
    return tree.Ranged(body, "t", "Integral", ZERO, reach)


def hankel(profile: Profile, domain: Domain) -> Valid:
    """Bochner's theorem in any one dimension."""
    spectrum = hankel_transform(profile.shape, S, domain.dimension, profile.reach)
    energy = profile.integral(form(f"f^2*t^{domain.dimension - 1}", f=profile.shape))
    obligations = (
        domain.over(ZERO).always(form("x >= 0", x=spectrum), S),
        domain.always(form("converges(x)", x=energy)),
        *profile.continuity(domain),
    )
    theorem = "Bochner's theorem: the Hankel transform is nonnegative at each frequency s"
    return Valid(profile.kernel(), domain, theorem, obligations)


def cosine_series(shape: Node, domain: Domain) -> Valid:
    """On an interval of length L: extend the function evenly, with period 2 L."""
    on_a_line(domain, shape)
    require(not is_infinite(domain.lower) and not is_infinite(domain.upper))
    length = form("b - a", a=domain.lower, b=domain.upper)
    profile = Profile(shape, at(shape, ZERO), length)
    coefficient = profile.integral(form("f*cos(pi*s*t/L)", f=shape, L=length))
    orders = replace(domain.over(tree.number(-1)), discrete=True)
    obligations = (
        orders.always(form("c >= 0", c=coefficient), S),
        domain.always(form("x == p", x=limit(shape, ZERO, 1), p=profile.peak)),
        domain.always(form("converges(x)", x=limit(shape, length, -1))),
        profile.within(form("converges(d)", d=slope(shape)), domain),
    )
    theorem = "Herglotz's theorem: each cosine coefficient, of order s, is nonnegative"
    return Valid(at(shape, form("t - s")), domain, theorem, obligations)


def transform(shape: Node, frequency: Node, discrete: bool) -> Node:
    """The integral, or the sum, of f(|t|) exp(-i frequency t) over all t."""
    wave = form("f*cos(w*t)", f=shape, w=frequency)
    if not discrete:
        return form("2*x", x=tree.Ranged(wave, "t", "Integral", ZERO, tree.INFINITY))
    tail = tree.Ranged(wave, "t", "Sum", tree.number(1), tree.INFINITY)
    return form("a + 2*b", a=at(shape, ZERO), b=tail)


def herglotz(shape: Node, domain: Domain) -> Valid:
    on_a_line(domain, shape)
    require(domain.discrete)
    energy = tree.Ranged(form("f^2", f=shape), "t", "Sum", tree.number(1), tree.INFINITY)
    obligations = (
        domain.over(ZERO, form("pi")).always(form("x >= 0", x=transform(shape, S, True)), S),
        domain.always(form("converges(x)", x=energy)),
    )
    theorem = "Herglotz's theorem: the spectrum is nonnegative at each frequency s"
    return Valid(at(shape, form("t - s")), domain, theorem, obligations)


def matern(order: Node, rate: Node, domain: Domain) -> Valid:
    """x^nu K_nu(x) is 2^(nu - 1) times the integral of u^(nu - 1) exp(-u - x^2/(4 u))."""
    require(is_constant(order, rate))
    shape = form("(a*t)^n*besselk(n, a*t)", a=rate, n=order)
    profile = Profile(shape, form("2^(n - 1)*gamma(n)", n=order))
    obligations = tuple(domain.always(form("x > 0", x=x)) for x in (order, rate))
    return Valid(
        profile.kernel(), domain, "Matérn's function is a mixture of Gaussians", obligations
    )


def spherical_wave(order: Node, rate: Node, domain: Domain) -> Valid:
    """The mean of plane waves over a sphere, in 2 nu + 2 dimensions."""
    require(is_constant(order, rate) and domain.dimension < EVERY_DIMENSION)
    shape = form("besselj(n, a*t)/(a*t)^n", a=rate, n=order)
    profile = Profile(shape, form("1/(2^n*gamma(n + 1))", n=order))
    conditions = (
        form("2*n + 2 >= d", n=order, d=tree.number(domain.dimension)),
        form("a > 0", a=rate),
    )
    theorem = "Schoenberg: J_nu(r)/r^nu is valid in up to 2 nu + 2 dimensions"
    return Valid(profile.kernel(), domain, theorem, tuple(map(domain.always, conditions)))


def damped_wave(rate: Node, frequency: Node, domain: Domain) -> Valid:
    """The spectrum is the real part of z/(z^2 + w^2)^((d + 1)/2), with z = a + i b.

    Its phase lies between arg z and -d arg z.
    """
    require(is_constant(rate, frequency) and 1 < domain.dimension < EVERY_DIMENSION)
    gentle = form(f"Abs(b) <= a*tan(pi/{2 * domain.dimension})", a=rate, b=frequency)
    formula = form("exp(-a*(t - s))*cos(b*(t - s))", a=rate, b=frequency)
    theorem = "Zastavnyi: exp(-a r) cos(b r) is valid in d dimensions if |b| <= a tan(pi/(2 d))"
    return Valid(formula, domain, theorem, (domain.always(gentle),))
