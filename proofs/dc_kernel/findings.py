"""What needs a change, each root cause with its consequences."""

from kernelproof import RKHSNorm

from . import GREEN, GRID, HALF_LINE, MATRIX, RATES, RHO, TAU_NU, TIMES, UNIT, paper

boundary = paper.finding(
    "Sec. III",
    r"The boundary condition must be put on \(f/a_m\), not on \(f\)",
    effect="amendment",
    says=r"Condition 1 of the generalized Sobolev space \(\tilde{W}_m^0\) asks for "
    r"\(M_0 f(0) = 0\), where \(M_0 f = f\). Prop. III.1 then takes \(m = 1\) and the weight "
    r"\(a_1(\tau) = \tau^\rho\).",
    explanation=r"For \(\rho > 0\), that is \(\alpha > \beta\), the weight itself meets the "
    "condition, and its generalized derivative is 0. So the space holds the function "
    r"\(\tau^\rho\), which is not 0 and yet has norm 0.",
    fix=r"Define \(M_0 f = f/a_m\) in (14), so that condition 1 asks for \(f/\tau^\rho \to 0\) at "
    "the origin.",
    survives="Every result that rests on the space, with that definition. The expansions (31) "
    r"and (34) and the norm (37) hold as printed, and for \(\rho \le 0\) so does the space.",
)


def sobolev_space(pinned: str) -> RKHSNorm:
    return RKHSNorm(
        "w_1_GS(tau, nu)",
        "Derivative(f(tau)/tau^rho, tau)",
        on=UNIT,
        vanishing={"0": pinned},
        variables=TAU_NU,
        function="f",
    )


# f is the weight times an arbitrary h, so that it may be as singular at 0 as the weight is.
power = boundary.section(assuming="rho > 0, 0 < tau <= 1", define="f(x) = x^rho*h(x)")
power.define(GREEN, ref="(17)")
SLOPE = "Derivative(f(s)/s^rho, s)"
AS_PRINTED, AMENDED = 'Limit(f(x), x, 0, "+") == 0', "h(0) == 0"
for ref, recovered, words in (
    ("(15a)", f"tau^rho*Integral({SLOPE}, (s, 0, tau))", r"by integrating \(D_1 f\)"),
    ("(16)", f"Integral(G_tilde(tau, s)*{SLOPE}, (s, 0, tau))", "through the Green's function"),
):
    power.erratum(
        ref,
        printed=f"f(tau) == {recovered}",
        printed_assuming=AS_PRINTED,
        corrected_assuming=AMENDED,
        about=rf"A function with \(f(0) = 0\) is recovered {words}.",
        explanation=r"It is recovered once \(f/\tau^\rho\) vanishes at the origin.",
        special_case=r"\(m = 1\), and \(f/\tau^\rho\) smooth.",
    )
boundary.note(
    "(15b)", r"For \(m > 1\) the last weight is lost in the same way, if it vanishes at 0."
)

weight = boundary.section(assuming="rho > -1/2")
WEIGHT, POSITIVE = "f(x) = x^rho", "rho > 0"
weight.claim(
    "(18)",
    f"{AS_PRINTED} and Integral({SLOPE}^2, (s, 0, 1)) == 0 and f(1) == 1",
    define=WEIGHT,
    assuming=POSITIVE,
    about="The weight meets the printed condition, has norm 0, and is not 0. So on the printed "
    "space (18) is not definite.",
)
weight.erratum(
    "(19)",
    printed=f"Integral({SLOPE}*Derivative(w_1_GS(tau, s)/s^rho, s), (s, 0, 1)) == f(tau)",
    printed_define=WEIGHT,
    printed_assuming=[POSITIVE, "0 < tau <= 1"],
    corrected=sobolev_space("f(tau)/tau^rho"),
    about=r"The kernel reproduces every member of \(\tilde{W}_1^0\); here the member "
    r"\(\tau^\rho\).",
    explanation="The amended space is exactly the RKHS of (22), with the norm (18).",
)
weight.claim(
    "(19)",
    sobolev_space("f(tau)"),
    assuming="rho <= 0",
    origin="source",
    special_case=r"\(m = 1\) and \(\rho \le 0\).",
    about="Where the weight does not vanish at 0, the printed space is the RKHS.",
)
weight.define("c[i] = Integral(f(tau)*phi[i](tau)*tau^(-2*rho), (tau, 0, 1))", ref="(32)")
weight.erratum(
    "(32)",
    printed="converges(Sum(c[i]^2/lambda[i], (i, 1, oo)))",
    printed_define=WEIGHT,
    printed_assuming=POSITIVE,
    corrected="c[i]/sqrt(lambda[i]) == Integral(Derivative(f(tau)/tau^rho, tau)"
    "*sqrt(2)*cos((i - 1/2)*pi*tau), (tau, 0, 1))",
    corrected_define="f(x) = x^rho*(h(x) - h(0))",
    corrected_assuming="i >= 1",
    about=r"The coefficients \(c_i\) of a member have a finite sum; here for the member "
    r"\(\tau^\rho\).",
    explanation=r"In the amended space the scaled coefficients are those of \(D_1 f\) in the "
    "cosine basis of (30), so their squares add up to its squared norm.",
    special_case=r"\(f/\tau^\rho\) smooth. Prop. IV.1 gives the basis for every member.",
)
weight.erratum(
    "(33)",
    printed=f"Sum(c[i]^2/lambda[i], (i, 1, oo)) == Integral({SLOPE}^2, (s, 0, 1))",
    printed_define=WEIGHT,
    printed_assuming=POSITIVE,
    corrected="sqrt(lambda[i]*lambda[j])*Integral(Derivative(phi[i](s)/s^rho, s)"
    "*Derivative(phi[j](s)/s^rho, s), (s, 0, 1)) == KroneckerDelta(i, j)",
    corrected_assuming="i >= 1, j >= 1",
    reason="undefined",
    about=r"The series and the integral agree; here for \(\tau^\rho\), whose series diverges.",
    explanation=r"The \(\sqrt{\lambda_i} \phi_i\) are orthonormal under the integral, and by "
    "Prop. IV.1 and (19) they span the amended space. So there the two forms agree.",
)
boundary.erratum(
    "Prop. IV.2",
    printed=f"g(t)^2 <= k_DC(t, t)*Integral({SLOPE}^2, (s, 0, 1))",
    printed_define=[WEIGHT, "g(t) = f(exp(-2*beta*t))"],
    printed_assuming="alpha > beta, t >= 0",
    corrected=RKHSNorm(
        "k_DC(t, s)",
        "Derivative(g(t)/tau(t)^rho, t)/tau'(t)",
        weight="-tau'(t)",
        on=HALF_LINE,
        vanishing={"oo": "g(t)/tau(t)^rho"},
    ),
    corrected_define="tau(t) = exp(-2*beta*t)",
    define=RHO,
    assuming=RATES,
    about=r"Part 4: \(g(t) = f(e^{-2\beta t})\) is an isometry from \(\tilde{W}_1^0\) onto "
    r"\(\mathcal{H}^{\mathrm{DC}}\).",
    test_case=r"Every \(g\) in the RKHS has \(g(t)^2 \le k^{\mathrm{DC}}(t, t) \|g\|^2\), and "
    r"under the isometry \(\|g\| = \|f\|\).",
    explanation=r"Written in the coordinate \(\tau\), the RKHS of the DC kernel is the amended "
    "space, with the same norm.",
)

mass = paper.finding(
    "App. B",
    "Mercer's theorem is applied to a measure that can be infinite",
    effect="gap",
    says=r"The kernel (22) is continuous and \(\mu\) is a Borel measure, so parts 2 and 3 of "
    "Prop. IV.1 follow from Mercer's theorem.",
    explanation=r"For \(\rho \ge 1/2\), that is \(\alpha \ge 2\beta\), "
    r"\(d\mu = \nu^{-2\rho} d\nu\) has infinite mass at the origin. The usual form of the theorem "
    "is for a finite measure. We did not consult the form in [25].",
    fix="Cite a form of the theorem that asks only for a finite trace.",
    survives=r"Prop. IV.1, for every \(\rho > -1/2\).",
).section(assuming="rho > -1/2")
mass.claim(
    "App. B",
    "converges(Integral(nu^(-2*rho), (nu, 0, 1))) iff rho < 1/2",
    about=r"The mass of \(\mu\) is finite only for \(\rho < 1/2\).",
)
mass.claim(
    "Prop. IV.1",
    "Integral(w_1_GS(nu, nu)*nu^(-2*rho), (nu, 0, 1)) == 1/2",
    about=r"The trace is finite for every \(\rho\), which closes the gap.",
)

edge = paper.finding(
    "(6c)",
    r"The results need \(\beta > 0\), and (6c) admits \(\beta = 0\)",
    effect="minor",
    says=r"The DC kernel is defined for \(\alpha > 0\) and \(\beta \ge 0\), and the propositions "
    "are stated for that kernel.",
    explanation=r"At \(\beta = 0\) the kernel has rank one, and "
    r"\(\rho = (\alpha - \beta)/(2\beta)\) does not exist.",
    fix=r"Assume \(\beta > 0\) from Section III on.",
    survives=r"Everything, for \(\beta > 0\).",
)
edge.erratum(
    "(21)",
    printed="k_DC(t, s) == w_1_GS(exp(-2*beta*t), exp(-2*beta*s))",
    define=RHO,
    assuming=["alpha > 0", TIMES],
    printed_assuming="beta >= 0",
    corrected_assuming="beta > 0",
    reason="undefined",
    kind="unstated hypothesis",
    about="The coordinate change, on the range of (6c).",
    explanation=r"It holds for \(\beta > 0\).",
)
edge.erratum(
    "Prop. V.3",
    printed="banded(inv(K), 1)",
    printed_define="K = Matrix(k_DC(t[i], t[j]), (i, 1, 3), (j, 1, 3))",
    printed_assuming="alpha > 0, beta >= 0, 0 <= t[1] < t[2] < t[3]",
    corrected_define=MATRIX,
    corrected_assuming=[RATES, *GRID],
    reason="undefined",
    kind="unstated hypothesis",
    about="The kernel matrix has a tridiagonal inverse, on the range of (6c); here on three times.",
    explanation=r"It has for \(\beta > 0\), for every size and every grid of finite times.",
)
for ref in ("Prop. III.1", "Prop. IV.2", "Prop. V.2"):
    edge.note(ref, r"It is stated through \(\rho\), and is proved here for \(\beta > 0\).")

example = paper.finding(
    "Example V.1",
    r"The minus signs of \(\alpha\) and \(\beta\) look like slips",
    effect="minor",
    says=r"With \(\alpha = -0.2\) and \(\beta = -0.3\), Prop. V.3 gives a tridiagonal inverse, as "
    "Fig. 1 shows.",
    explanation="These values lie outside the range of (6c), and the matrix is then not positive "
    "semidefinite.",
    fix=r"Take \(\alpha = 0.2\) and \(\beta = 0.3\).",
    survives="What the example shows: the inverse is tridiagonal with either sign.",
)
example.erratum(
    "Example V.1",
    printed="k_DC(t, s)^2 <= k_DC(t, t)*k_DC(s, s)",
    assuming="0 <= t <= 1, 0 <= s <= 1",
    printed_define=["alpha = -0.2", "beta = -0.3"],
    corrected_define=["alpha = 0.2", "beta = 0.3"],
    kind="slip",
    about="The matrix of the example is that of a DC kernel.",
    test_case="The example applies Prop. V.3, which is about the kernel (6c), and every positive "
    "semidefinite kernel meets this inequality.",
    explanation="With the signs changed it is met, and the values lie in the range of (6c).",
)
example.claim(
    "Example V.1",
    "banded(inv(K), 1)",
    define=MATRIX,
    assuming=["beta != 0", *GRID],
    origin="source",
    about=r"The inverse is tridiagonal for the printed values, as for any with \(\beta \ne 0\).",
)
