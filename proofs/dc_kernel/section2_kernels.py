"""Sections I and II: the estimator, the three kernels, and the splines behind two of them."""

from kernelproof import PositiveSemidefinite, Representer, RKHSNorm

from . import HALF_LINE, RATES, TAU_NU, TIMES, UNIT, paper

intro = paper.section("I. Introduction", assuming="alpha > 0")
intro.claim(
    "Sec. I",
    "k_DC(t, s) == exp(-alpha*t)*exp(-alpha*s)*c(t - s)",
    define="c(x) = exp(-beta*|x|)",
    about=r"The DC kernel is a stationary kernel under the amplitude \(e^{-\alpha t}\).",
)
intro.claim(
    "Sec. I",
    "k_SS(t, s) == exp(-3*alpha*t/2)*exp(-3*alpha*s/2)*c(t - s)",
    define="c(x) = exp(-alpha*|x|/2)/2 - exp(-3*alpha*|x|/2)/6",
    about=r"The SS kernel is a stationary kernel under the amplitude \(e^{-3\alpha t/2}\).",
)
intro.claim(
    "Sec. I",
    "Integral(Abs(k_DC(t, s)), (t, 0, oo), (s, 0, oo)) == 1/(alpha*(alpha + beta))",
    assuming="beta >= 0",
    origin="beyond",
    about="The DC kernel is absolutely integrable, and so stable.",
)
intro.note(
    "Sec. I",
    "What is credited to [7], [16] and [17] (simulation-induced kernels, fast algorithms, maximum "
    "entropy of the SS kernel) lies in those works, which were not consulted.",
    kind="not reproducible",
)

method = paper.section("II. The regularization method", functions="u")
method.note(
    "Footnote 1",
    "The Moore-Aronszajn theorem speaks of every kernel on every set. The rules here cite it and "
    "do not prove it.",
    kind="textbook",
)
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
    about=r"For every \(N\) and every \(\gamma > 0\), (4) and (5) solve (3).",
    special_case="The DC kernel and a smooth input, so not a zero-order hold.",
)
method.claim(
    "(5)",
    "norm(y - M*c)^2 + gamma*c'*M*c - norm(y - M*b)^2 - gamma*b'*M*b"
    " == norm(M*(c - b))^2 + gamma*(c - b)'*M*(c - b)",
    assuming="positive_semidefinite(M), gamma > 0, b == inv(M + gamma*eye(N))*y",
    origin="beyond",
    about=r"For any kernel and any input, with the Gram matrix \(M\) of the \(N\) outputs, no "
    r"coefficients \(c\) cost less than the solution \(b\) of this system: the excess is a "
    "sum of two squared norms.",
)
method.note(
    "(4)",
    r"\(\sigma^2\) and \(Y\) are used without being defined. They are the noise variance and the "
    "output vector.",
    kind="typo",
)

kernels = paper.section("II-C. Kernels")
for ref, name, assuming in (
    ("(6a)", "SS", "alpha > 0"),
    ("(6b)", "TC", "beta > 0"),
    ("(6c)", "DC", "alpha > 0, beta >= 0"),
):
    kernels.claim(
        ref,
        PositiveSemidefinite(f"k_{name}(t, s)", on=HALF_LINE),
        assuming=assuming,
        about=f"The {name} kernel is positive semidefinite.",
    )
kernels.claim(
    "(6b)",
    "k_TC(t, s) == k_DC(t, s)",
    assuming="alpha == beta",
    about=r"TC is the DC kernel at \(\alpha = \beta\).",
)
kernels.note("Footnote 2", r"The lengths \(a_i - b_i\) should be \(b_i - a_i\).", kind="typo")

splines = paper.section("II-C. Spline kernels")
splines.define("G[m](tau, s) = (tau - s)_+^(m - 1)/factorial(m - 1)", ref="(8)")
splines.define("S[m](tau, nu) = Integral(G[m](tau, s)*G[m](nu, s), (s, 0, 1))", ref="(8)")
splines.note("(8)", r"\((x)_-\) should be \((x)_+\).", kind="typo")
splines.claim(
    "(8)",
    RKHSNorm(
        "w_1(tau, nu)",
        "f'(tau)",
        on=UNIT,
        vanishing={"0": "f(tau)"},
        variables=TAU_NU,
        function="f",
    ),
    about=r"\(W_1^0\), with the inner product (7), is exactly the RKHS of the first-order kernel.",
    special_case=r"\(m = 1\).",
)
splines.claim(
    "(8)",
    "Integral(f''(s)*Derivative(S[2](tau, s), s, 2), (s, 0, 1)) == f(tau)",
    assuming="0 <= tau <= 1, f(0) == 0, f'(0) == 0",
    about=r"Under the inner product (7), the spline kernel reproduces \(f\).",
    special_case=r"\(m = 2\), and \(f\) smooth.",
)
square = splines.section(assuming="0 <= tau <= 1, 0 <= nu <= 1")
square.claim("(9)", "S[1](tau, nu) == w_1(tau, nu)", about="The first-order spline kernel.")
square.claim("(10)", "S[2](tau, nu) == w_2(tau, nu)", about="The second-order spline kernel.")

stable = splines.section(assuming=[RATES, TIMES])
stable.claim(
    "Prop. II.1",
    "k_SS(t, s) == w_2(exp(-alpha*t), exp(-alpha*s))",
    about="(11): SS is the second-order spline kernel after the stable coordinate change.",
)
stable.claim(
    "Prop. II.1",
    "k_TC(t, s) == w_1(exp(-2*beta*t), exp(-2*beta*s))",
    about="(12): TC is the first-order spline kernel after the stable coordinate change.",
)
