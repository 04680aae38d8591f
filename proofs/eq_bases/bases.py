"""The exponentiated quadratic kernel as an inner product of Gaussian bases."""

from kernelproof import Paper, PoissonSummation, SeparableIntegral

paper = Paper(
    "eq-bases",
    title="Infinite Bases for EQ kernel",
    summary=r"The identity holds in one dimension. In \(D\) dimensions the bases and their height "
    "are right, and give the usual EQ kernel.",
    results={
        "Introduction": r"Nothing is lost by comparing \(x\) with 0.",
        "1-D": r"Gaussian bases \(\phi_a\) at every centre \(a\) give the kernel "
        r"\(e^{-x^2/(2l^2)}\).",
        "D-dim": r"Their products give the kernel in \(D\) dimensions.",
    },
)

line = paper.section("One dimension", assuming="l > 0")
line.define("k(x, y) = exp(-(x - y)^2/(2*l^2))", ref="1-D")
line.define("phi(x, a) = (l^2*pi/2)^(-1/4)*exp(-(x - a)^2/l^2)", ref="1-D")
line.claim(
    "Introduction",
    "Integral(phi(x, a)*phi(y, a), (a, -oo, oo)) == k(x, y) == k(x - y, 0)",
    about="The identity holds at any two points, and depends on their difference alone.",
)
line.claim(
    "1-D",
    "Integral(phi(x, a)*phi(0, a), (a, -oo, oo)) == exp(-x^2/(2*l^2))",
    about="The printed Gaussians, integrated over their centres, give the printed kernel.",
)
line.note("1-D", "The derivation is an image, which our copy lacks.", kind="not reproducible")

lattice = line.section("A lattice of bases", assuming="h > 0", origin="beyond")
lattice.claim(
    "1-D",
    PoissonSummation(
        "phi(x, a)*phi(y, a)",
        "k(x, y)*exp(-(pi*l*m/h)^2/2)*cos(pi*m*(x + y)/h)",
        spacing="h",
        variable="a",
    ),
    about=r"Bases a distance \(h\) apart, weighted by \(h\), give the kernel (the term \(m = 0\)) "
    "and this error in closed form.",
)
lattice.claim(
    "1-D",
    "Abs(exp(-(pi*l*m/h)^2/2)*cos(pi*m*(x + y)/h)) <= q^m"
    " and 2*Sum(q^j, (j, 1, oo)) == 2/(exp((pi*l/h)^2/2) - 1)",
    define="q = exp(-(pi*l/h)^2/2)",
    assuming="m >= 1",
    integers="m",
    about=r"So the relative error is at most \(2q/(1 - q)\), which falls faster than any power of "
    r"\(h\).",
)
lattice.define("p(r) = sqrt(2/pi)/l*exp(-2*r^2/l^2)")
lattice.claim(
    "1-D",
    "phi(x, a)*phi(y, a) == k(x, y)*p(a - (x + y)/2)",
    about=r"A basis adds a share \(p\) of the kernel, by its distance from the midpoint.",
)
lattice.claim(
    "1-D",
    "p'(r) < 0 and Integral(p(v), (v, r, oo)) == erfc(sqrt(2)*r/l)/2",
    assuming="r > 0",
    about=r"Those shares decrease, so a finite lattice that reaches a distance \(r\) past the "
    "midpoint loses at most this fraction of the kernel on that side.",
)


def overlap(integrand: str, value: str, factor: str) -> SeparableIntegral:
    return SeparableIntegral(integrand, value, factor=factor, dimension="D", variable="b")


space = paper.finding(
    "D-dim",
    r"The kernel's exponent has lost a factor \(1/2\)",
    effect="amendment",
    says=r"In \(D\) dimensions the bases are expected to give "
    r"\(k(\mathbf{x}, 0) = e^{-\sum_i (x_i/l_i)^2}\).",
    explanation=r"They give the square root of that. At \(D = 1\) the formula also differs from "
    "the post's own kernel in one dimension.",
    fix=r"Write \(k(\mathbf{x}, 0) = e^{-\frac{1}{2} \sum_i (x_i/l_i)^2}\).",
    survives="The bases and their height.",
).section(assuming=["D >= 1", "l[i] > 0 for all i"], integers="D")
HEIGHT = "Product(l[i]^(-1/2), (i, 1, D))*(pi/2)^(-D/4)"
space.define(f"phi_x = {HEIGHT}*exp(-Sum(((x[i] - a[i])/l[i])^2, (i, 1, D)))", ref="D-dim")
space.define(f"phi_0 = {HEIGHT}*exp(-Sum((a[i]/l[i])^2, (i, 1, D)))", ref="D-dim")
DISTANCE = "Sum((x[i]/l[i])^2, (i, 1, D))"
FACTOR = "sqrt(2/pi)/l[i]*exp(-((x[i] - b)^2 + b^2)/l[i]^2)"
space.erratum(
    "D-dim",
    printed=overlap("phi_x*phi_0", f"exp(-{DISTANCE})", FACTOR),
    corrected=overlap("phi_x*phi_0", f"exp(-{DISTANCE}/2)", FACTOR),
    printed_assuming="D == 2",
    kind="slip",
    about=r"The bases at \(\mathbf{x}\) and at 0, integrated over their centres, give the kernel; "
    "here in two dimensions.",
    explanation=r"With the factor \(1/2\) they do, in every dimension.",
)
space.claim(
    "D-dim",
    overlap(
        f"2^(D/2)*(phi_x*phi_0/({HEIGHT}))^2",
        f"exp(-{DISTANCE})",
        "2/(sqrt(pi)*l[i])*exp(-2*((x[i] - b)^2 + b^2)/l[i]^2)",
    ),
    origin="correction",
    about="The other way to mend it: the printed kernel comes from bases with twice the "
    r"exponent, and \(\pi/4\) for \(\pi/2\) in their height.",
)
space.claim(
    "D-dim",
    "Integral(basis(x, c)*basis(y, c), (c, R^D)) == exp(-(x - y)'*inv(L)*(x - y)/2)",
    define="basis(u, v) = det(pi*L/2)^(-1/4)*exp(-(u - v)'*inv(L)*(u - v))",
    assuming="positive_definite(L)",
    origin="beyond",
    about=r"The same holds for any definite matrix \(L\) of squared length scales, at any two "
    "points and in every dimension.",
)
