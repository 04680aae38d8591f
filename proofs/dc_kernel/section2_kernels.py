"""Sections I and II: the estimator, the three kernels, and the splines behind two of them."""

from kernelproof import PositiveSemidefinite, Representer, RKHSNorm

from . import HALF_LINE, RATES, TAU_NU, TIMES, UNIT, paper

intro = paper.section("I. Introduction", assuming="alpha > 0")
intro.claim(
    "Sec. I",
    "Integral(Abs(k_DC(t, s)), (t, 0, oo), (s, 0, oo)) == 1/(alpha*(alpha + beta))",
    assuming="beta >= 0",
    about="The DC kernel is absolutely integrable, and so stable.",
)
intro.claim(
    "Sec. I",
    "k_DC(t, s) == exp(-alpha*t)*exp(-alpha*s)*stationary(t - s)",
    define="stationary(x) = exp(-beta*|x|)",
    about="The DC kernel is a stationary kernel under the amplitude exp(-αt).",
)
intro.claim(
    "Sec. I",
    "k_SS(t, s) == exp(-3*alpha*t/2)*exp(-3*alpha*s/2)*stationary(t - s)",
    define="stationary(x) = exp(-alpha*|x|/2)/2 - exp(-3*alpha*|x|/2)/6",
    about="The SS kernel is a stationary kernel under the amplitude exp(-3αt/2).",
)
intro.note(
    "Sec. I",
    "What is credited to [7], [16] and [17] (simulation-induced kernels, fast algorithms, maximum "
    "entropy of the SS kernel) lies in those works, which were not consulted.",
    kind="not reproducible",
)

method = paper.section("II. The regularization method", functions="u")
method.note(
    "(2)",
    "(1) and (2) set up a causal convolution. The input is zero before time 0, so the integral "
    "ends at t.",
    kind="definition",
)
method.note(
    "Footnote 1",
    "That a positive semidefinite kernel has exactly one RKHS is the Moore-Aronszajn theorem. It "
    "speaks of every kernel on every set; the rules here cite it and do not prove it.",
    kind="textbook",
)
method.note("(3)", "Least squares, penalised by the squared RKHS norm.", kind="definition")
method.define("a(t, s) = Integral(k_DC(t, x)*u(s - x), (x, 0, s))", ref="(4)")
method.define("A(t, s) = Integral(a(x, s)*u(t - x), (x, 0, t))", ref="(4)")
method.claim(
    "(5)",
    Representer(
        "k_DC(t, s)",
        section="a(t, i)",
        system="A(i, j) + gamma*KroneckerDelta(i, j)",
        weight="Piecewise((u(i - t), t <= i), (0, True))",
        on=HALF_LINE,
    ),
    assuming=[RATES, "gamma > 0, N >= 1"],
    about="For the DC kernel, any smooth input and every N, (4) and (5) solve (3). Any γ > 0 will "
    "do.",
)
method.note(
    "(4)",
    "σ² and Y are used without being defined. They are the noise variance and the output vector.",
    kind="typo",
)

kernels = paper.section("II-C. Kernels")
kernels.erratum(
    "(6a)",
    printed=PositiveSemidefinite("k_SS(t, s)", on=HALF_LINE),
    printed_assuming="alpha >= -1",
    corrected_assuming="alpha > 0",
    kind="unstated hypothesis",
    about="The SS kernel is positive semidefinite.",
    explanation="(6b) and (6c) come with ranges for their parameters and (6a) does not. With a "
    "negative α it is no kernel.",
    survives="Everything: α > 0 is plainly meant.",
)
kernels.claim(
    "(6b)",
    PositiveSemidefinite("k_TC(t, s)", on=HALF_LINE),
    assuming="beta > 0",
    about="The TC kernel is positive semidefinite on its printed range.",
)
kernels.claim(
    "(6c)",
    PositiveSemidefinite("k_DC(t, s)", on=HALF_LINE),
    assuming="alpha > 0, beta >= 0",
    about="The DC kernel is positive semidefinite on its printed range.",
)
kernels.claim(
    "(6b)",
    "k_TC(t, s) == k_DC(t, s)",
    assuming="alpha == beta",
    about="TC is the DC kernel at α = β.",
)

kernels.note(
    "Footnote 2",
    "The lengths of the intervals are written a - b, which is negative, so that only constants "
    "would be absolutely continuous. They should be b - a.",
    kind="typo",
)
kernels.claim(
    "Footnote 2",
    "f(x) == f(a) + Integral(f'(tau), (tau, a, x))",
    about="The integral representation, checked for smooth f.",
)
kernels.note(
    "Footnote 2",
    "That the integral representation is equivalent to absolute continuity is Lebesgue's theorem. "
    "Its measure theory is beyond the prover.",
    kind="textbook",
)

splines = paper.section("II-C. Spline kernels")
splines.define("G(tau, s, m) = (tau - s)_+^(m - 1)/factorial(m - 1)", ref="(8)")
splines.define("w(tau, nu, m) = Integral(G(tau, s, m)*G(nu, s, m), (s, 0, 1))", ref="(8)")
splines.note(
    "(8)",
    "The second (x)₋ should be (x)₊. For m = 1 its zeroth power has to be read as the unit step: "
    "a program in which 0 to the power 0 is 1 gets a constant kernel.",
    kind="typo",
)
AT_REST = ["f(0) == 0", "f'(0) == 0", "f''(0) == 0"]
for m in (1, 2, 3):
    splines.claim(
        "(7)",
        f"f(tau) == Integral(G(tau, s, {m})*Derivative(f(s), s, {m}), (s, 0, 1))",
        assuming=["0 <= tau <= 1", *AT_REST[:m]],
        about=f"The derivative of order m = {m} determines f, so the inner product is definite.",
    )
    splines.claim(
        "(8)",
        f"Derivative(w(tau, s, {m}), s, {m}) == G(tau, s, {m})",
        assuming="0 <= tau <= 1, 0 < s < 1, s != tau",
        about=f"So for m = {m} the integral in (7) is the inner product of f with a section, "
        "which therefore reproduces f.",
    )
square = splines.section(assuming="0 <= tau <= 1, 0 <= nu <= 1")
square.claim("(9)", "w(tau, nu, 1) == w_1(tau, nu)", about="The first-order spline kernel.")
square.claim("(10)", "w(tau, nu, 2) == w_2(tau, nu)", about="The second-order spline kernel.")
splines.claim(
    "(9)",
    RKHSNorm(
        "w_1(tau, nu)",
        "f'(tau)",
        on=UNIT,
        vanishing={"0": "f(tau)"},
        variables=TAU_NU,
        function="f",
    ),
    about="The RKHS of the first-order kernel is exactly the Sobolev space with the norm (7).",
)

stable = splines.section("II-C. Stable spline kernels")
stable.claim(
    "(11)",
    "k_SS(t, s) == w_2(exp(-alpha*t), exp(-alpha*s))",
    assuming=["alpha > 0", TIMES],
    about="SS is the second-order spline kernel after the stable coordinate change.",
)
stable.claim(
    "(12)",
    "k_TC(t, s) == w_1(exp(-2*beta*t), exp(-2*beta*s))",
    assuming=["beta > 0", TIMES],
    about="TC is the first-order spline kernel after the stable coordinate change.",
)
stable.claim(
    "Prop. II.1",
    "k_SS(t, s) == w(exp(-alpha*t), exp(-alpha*s), 2)"
    " and k_TC(t, s) == w(exp(-2*beta*t), exp(-2*beta*s), 1)",
    assuming=[RATES, TIMES],
    about="Both changes of coordinate, straight from the Green's functions of (8).",
)
