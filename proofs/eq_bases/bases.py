"""The exponentiated quadratic kernel as an inner product of Gaussian bases."""

from kernelproof import Paper, PoissonSummation, SeparableIntegral

paper = Paper(
    "eq-bases",
    title="Infinite Bases for EQ kernel",
    summary="The identity holds in one dimension. In D dimensions the bases are right and the "
    "printed kernel has lost the factor 1/2 in its exponent.",
)

line = paper.section("One dimension", assuming="l > 0")
line.define("k(x, y) = exp(-(x - y)^2/(2*l^2))", ref="1-D")
line.define("phi(x, a) = (l^2*pi/2)^(-1/4)*exp(-(x - a)^2/l^2)", ref="1-D")
line.define("overlap(x, y) = Integral(phi(x, a)*phi(y, a), (a, -oo, oo))")
line.claim(
    "Introduction",
    "overlap(x, y) == k(x, y)",
    about="The kernel is an inner product of infinitely many bases, at any two points.",
)
line.note(
    "Introduction",
    "The post points to the chapter on covariance functions of 'Gaussian Processes for Machine "
    "Learning', which was not consulted.",
    kind="not reproducible",
)
line.claim(
    "Introduction",
    "overlap(x, y) == overlap(x - y, 0) and k(x, y) == k(x - y, 0)",
    about="Nothing is lost by comparing x with 0: both sides depend on the difference alone.",
)
line.note("1-D", "The kernel is defined with 2l² under the square.", kind="definition")
line.claim(
    "1-D",
    "overlap(x, 0) == exp(-x^2/(2*l^2))",
    about="The printed Gaussians, integrated over their centres, give the printed kernel.",
)
line.note("1-D", "The derivation is an image, which the text lacks.", kind="not reproducible")

lattice = line.section("A lattice of bases", assuming="h > 0")
lattice.claim(
    "1-D",
    PoissonSummation(
        "phi(x, a)*phi(y, a)",
        "k(x, y)*exp(-(pi*l*m/h)^2/2)*cos(pi*m*(x + y)/h)",
        spacing="h",
        variable="a",
    ),
    about="Beyond the post: bases a distance h apart, weighted by h, give the kernel (the term "
    "m = 0) and this error in closed form.",
)
lattice.claim(
    "1-D",
    "Abs(exp(-(pi*l*m/h)^2/2)*cos(pi*m*(x + y)/h)) <= q^m"
    " and 2*Sum(q^j, (j, 1, oo)) == 2/(exp((pi*l/h)^2/2) - 1)",
    define="q = exp(-(pi*l/h)^2/2)",
    assuming="m >= 1",
    integers="m",
    about="Beyond the post: so the relative error is at most 2/(exp((πl/h)²/2) - 1), which falls "
    "faster than any power of h.",
)
lattice.define("share(r) = sqrt(2/pi)/l*exp(-2*r^2/l^2)")
lattice.claim(
    "1-D",
    "phi(x, a)*phi(y, a) == k(x, y)*share(a - (x + y)/2)",
    about="Beyond the post: a basis adds to the kernel by its distance from the midpoint.",
)
lattice.claim(
    "1-D",
    "share'(r) < 0 and Integral(share(v), (v, r, oo)) == erfc(sqrt(2)*r/l)/2",
    assuming="r > 0",
    about="Beyond the post: those shares decrease, so a finite lattice that reaches a distance r "
    "past the midpoint loses at most this fraction of the kernel on that side.",
)

space = paper.section("D dimensions", assuming=["D >= 1", "l[i] > 0 for all i"], integers="D")
space.define("height = Product(l[i]^(-1/2), (i, 1, D))*(pi/2)^(-D/4)", ref="D-dim")
space.define("bump(c) = exp(-Sum(((c*x[i] - a[i])/l[i])^2, (i, 1, D)))", ref="D-dim")
space.define("distance = Sum((x[i]/l[i])^2, (i, 1, D))")


def overlap(integrand: str, value: str, factor: str) -> SeparableIntegral:
    return SeparableIntegral(integrand, value, factor=factor, dimension="D", variable="b")


# bump(1) is the basis at x, and bump(0) the basis at the origin.
BASES = "height^2*bump(1)*bump(0)"
FACTOR = "sqrt(2/pi)/l[i]*exp(-((x[i] - b)^2 + b^2)/l[i]^2)"
space.claim(
    "D-dim",
    overlap("height^2*bump(0)^2", "1", "sqrt(2/pi)/l[i]*exp(-2*b^2/l[i]^2)"),
    about="In every dimension, the printed height gives unit variance.",
)
space.erratum(
    "D-dim",
    printed=overlap(BASES, "exp(-distance)", FACTOR),
    corrected=overlap(BASES, "exp(-distance/2)", FACTOR),
    kind="slip",
    about="The kernel that the printed Gaussians give, in every dimension.",
    explanation="The exponent of the kernel has lost the factor 1/2 that it has in one dimension.",
    survives="The bases and their height, for the usual kernel.",
)
space.claim(
    "D-dim",
    overlap(
        "2^(D/2)*height^2*bump(1)^2*bump(0)^2",
        "exp(-distance)",
        "2/(sqrt(pi)*l[i])*exp(-2*((x[i] - b)^2 + b^2)/l[i]^2)",
    ),
    about="The other repair: the printed kernel comes from bases with twice the exponent, and π/4 "
    "for π/2 in their height.",
)
