"""Section 1: the kernel, and maximum entropy in continuous time."""

from kernelproof import ConstrainedMaximum

from . import GRID, paper

kernel = paper.section("1. The kernel", assuming="beta > 0")
kernel.note("(2)", "(1) and (2) set up the model and its Gaussian prior.", kind="definition")
kernel.claim(
    "(3)",
    "k(t, s) == k_TC(t, s, beta/2)",
    define="k_TC(t, s, b) = exp(-b*(t + s))*exp(-b*|t - s|)",
    about="This is the TC kernel, (6b) of the paper on the DC kernel, whose β is half of this one.",
)
kernel.claim(
    "(4)",
    "positive_definite(Matrix(k(t[i], t[j]), (i, 0, n), (j, 0, n)))",
    assuming=[*GRID, "n >= 0"],
    about="On every grid the sampled kernel is positive definite.",
)

spectra = paper.section("1.1. Continuous time", assuming="B > 0")
spectra.erratum(
    "(5)",
    printed="converges(Integral(log(1/(a + b*omega^2)), (omega, -oo, oo)))",
    corrected="converges(Integral(log(1/(a + b*omega^2)), (omega, -B, B)))",
    assuming="a > 0, b > 0",
    kind="unstated hypothesis",
    about="Whether a first-order spectrum has a finite entropy rate: over the whole line (as "
    "printed), or over a band (corrected).",
    explanation="Over the whole line the integral is minus infinity, since a spectrum of finite "
    "power falls to 0. It has to be taken over the band.",
    survives="Prop. 1, with the integral over the band.",
)
spectra.claim(
    "Prop. 1",
    "Sum(alpha[j]*omega^(2*j), (j, 0, m))*S == Sum(alpha[j]*(omega^(2*j)*S), (j, 0, m))",
    assuming="m >= 0",
    about="For every m: spectra with the same variances of the derivatives have the same integral "
    "against the even polynomial P.",
)
spectra.erratum(
    "Prop. 1",
    printed="converges(Integral(log(Piecewise((1/P(omega), |omega| <= B), (0, True))),"
    " (omega, -oo, oo)))",
    corrected=ConstrainedMaximum(
        "log(S)/(4*pi)",
        "1/P(omega)",
        constraint="P(omega)*S",
        multiplier="1/(4*pi)",
        over=("1", "1"),
        on=("-B", "B"),
        variable="omega",
        value="S",
    ),
    assuming="P(x) > 0 for all -B <= x <= B",
    functions="P",
    reason="undefined",
    kind="unstated hypothesis",
    about="Among those spectra, 1/P has the largest entropy rate; proved for any P that is "
    "positive on the band.",
    explanation="Outside the band (5) takes the logarithm of 0, so as printed no candidate has a "
    "finite rate.",
    survives="The proposition, for every m, with (5) taken over the band.",
)
spectra.note("Prop. 1", "w stands for ω, and 'Theorem' is misspelt.", kind="typo")
power = spectra.section(assuming="lambda > 0, m >= 1", integers="m")
power.define("S(omega) = pi*lambda^2/(B*omega^(2*m))", ref="Prop. 1")
power.erratum(
    "Prop. 1",
    printed="converges(Integral(S(omega), (omega, -B, B)))",
    corrected="Integral(omega^(2*m)*S(omega), (omega, -B, B)) == 2*pi*lambda^2",
    kind="unstated hypothesis",
    about="Which constraint the pure power spectrum meets: a finite variance (as printed), or "
    "that of order m alone (corrected).",
    explanation="Dropping the first m - 1 derivatives leaves the variance of the process itself, "
    "which is infinite for this spectrum. All of the orders 0 to m - 1 must go, and what remains "
    "is no ordinary stationary process.",
    survives="The spectrum, with the coefficient B/(πλ²), when order m alone is constrained.",
)
spectra.claim(
    "Prop. 1",
    ConstrainedMaximum(
        "log(S)/(4*pi)",
        "1/(a*omega^(2*m))",
        constraint="omega^(2*j)*S/(2*pi)",
        multiplier="a/2",
        over=("m", "m"),
        on=("0", "B"),
        variable="omega",
        value="S",
        index="j",
    ),
    assuming="a > 0, m >= 0",
    integers="m",
    about="With order m alone constrained, the pure power is the maximiser on each half band.",
)

wiener = paper.section("1.1. Continuous time")
wiener.erratum(
    "Sec. 1.1",
    printed="Limit(pi*variance(B)/(B*omega^2), B, oo) == c/omega^2",
    assuming="c > 0, omega != 0",
    printed_define="variance(B) = c/pi",
    corrected_define="variance(B) = c*B/pi",
    kind="unstated hypothesis",
    about="As the band widens, the maximiser for m = 1 tends to a Wiener spectrum.",
    explanation="If the derivative's variance stays fixed, the spectrum tends to 0. That variance "
    "must grow in proportion to the band.",
    survives="The claim, which the paper quotes from [10], under that scaling.",
)
wiener.define("size(t) = Integral(|x|*normal(x, k(t, t)), (x, -oo, oo))")
wiener.erratum(
    "Sec. 1.1",
    printed="converges(Integral(size(t), (t, 0, oo)))",
    corrected="Integral(size(t), (t, 0, oo)) == 2/beta*sqrt(2/pi)",
    printed_assuming="beta >= 0",
    corrected_assuming="beta > 0",
    kind="unstated hypothesis",
    about="After the change of time the Wiener process is stable: its mean L1 norm is finite.",
    explanation="The paper's positive reals include 0, and at β = 0 the path is constant.",
    survives="Everything, for β > 0.",
)
wiener.note(
    "Sec. 1.1",
    "The continuous-time result of [10] is referred to and not stated.",
    kind="not reproducible",
)

rates = paper.section("1.2. Discrete time")
rates.define("mean(m) = Sum(2^b*H(v(b)), (b, 0, m - 1))/(2^m - 1)", ref="(7)")
rates.erratum(
    "Sec. 1.2",
    printed="Limit(mean(2*m), m, oo) == Limit(mean(2*m + 1), m, oo)",
    printed_define="v(b) = exp(1 + (-1)^b)",
    corrected_define="v(b) = exp(1 + (-1/3)^b)",
    kind="unstated hypothesis",
    about="Whether the entropy rate exists, for independent Gaussians in blocks of doubling "
    "length whose variances alternate (as printed) or settle (corrected).",
    explanation="The entropy per sample need not converge, as Definition 2 itself allows. With "
    "variances 1 and e² on alternate blocks it swings for ever.",
    survives="The finite-segment results, and the rates wherever the limit exists.",
)
rates.claim(
    "Sec. 1.2",
    "Limit(Sum(H(k(i*T, i*T)), (i, 1, n))/n, n, oo) == -oo",
    assuming="beta > 0, T > 0",
    about="For the kernel (4) on a uniform grid, even the upper bound (9) has the rate -∞.",
)
rates.claim(
    "Sec. 1.2",
    'spread(t, d) == k(t, t) - k(t + d, t + d) and Limit(spread(t, x)/x^2, x, 0, "+") == oo',
    define="spread(t, d) = k(t + d, t + d) - 2*k(t, t + d) + k(t, t)",
    assuming="beta > 0, t >= 0, d > 0",
    about="Under the kernel (3) a difference has a finite variance, where a derivative has none.",
)
