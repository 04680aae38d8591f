"""Section III and Appendix A: generalized splines, and the DC kernel as one of them."""

from kernelproof import RKHSNorm

from . import RATES, RHO, TAU_NU, TIMES, UNIT, paper

TITLE = "III. The generalized spline kernel"
REPAIR = "All that follows holds on the space with f/a = 0 at the origin."

section = paper.section(TITLE)
section.note("(13)", "(13) and (14) define derivatives with weights.", kind="definition")

# A function is written as the weight times an arbitrary h, so that it may be as singular at the
# origin as the weight is.
power = paper.section(TITLE, assuming="rho > 0, 0 < tau <= 1", define="f(x) = x^rho*h(x)")
power.define("Df(s) = Derivative(f(s)/s^rho, s)", ref="(13)")
AS_PRINTED, REPAIRED = 'Limit(f(x), x, 0, "+") == 0', "h(0) == 0"
paper.section(TITLE, assuming="rho > 0, 0 < tau <= 1").erratum(
    "(18)",
    printed="f(tau)^2 <= w_GS(tau, tau)*Integral(Derivative(f(s)/s^rho, s)^2, (s, 0, 1))",
    define="f(x) = x^rho*(a + b*x + c*x^2)",
    printed_assuming=AS_PRINTED,
    corrected_assuming='Limit(f(x)/x^rho, x, 0, "+") == 0',
    about="Whether the norm (18) bounds the values of f, under the printed or the repaired "
    "condition 1; for the weight τ^ρ times any quadratic.",
    explanation="Condition 1 asks for f(0) = 0. A weight that vanishes at 0, as τ^ρ does for "
    "ρ > 0, then belongs to the space itself, and has norm 0. The condition must be put on f/a.",
    survives=REPAIR,
)
section.claim(
    "(18)",
    'Limit(Min(tau^rho, 1), tau, 0, "+") == 0 iff rho > 0',
    about="The weight meets the printed condition only for ρ > 0. For ρ ≤ 0 no repair is needed.",
)
power.erratum(
    "(15a)",
    printed="f(tau) == tau^rho*Integral(Df(s), (s, 0, tau))",
    printed_assuming=AS_PRINTED,
    corrected_assuming=REPAIRED,
    about="f is recovered from its generalized derivative.",
    explanation="The integral returns f less a multiple of the weight. f(0) = 0 does not remove "
    "that multiple when the weight vanishes at 0: for ρ = 1 and f = τ the right side is 0.",
    survives=REPAIR,
)
for ref, recovered, words in (
    ("(15b)", "Integral(Derivative(Df(s), s), (s, 0, x), (x, 0, tau))", "an iterated integral"),
    ("(16)", "Integral((tau - s)*Derivative(Df(s), s), (s, 0, tau))", "its Green's function"),
):
    power.erratum(
        ref,
        printed=f"f(tau) == tau^rho*{recovered}",
        assuming="h'(0) == 0",
        printed_assuming=AS_PRINTED,
        corrected_assuming=REPAIRED,
        kind="unstated hypothesis",
        about=f"For m = 2 and the weights 1 and τ^ρ, f is recovered by {words}.",
        explanation="As for (15a): either the weights do not vanish at 0, or the first condition "
        "is put on f divided by the last weight.",
        survives="The paper uses m = 1 only.",
    )

# Smooth positive weights, otherwise arbitrary. With them the printed conditions are right.
weighted = paper.section(TITLE, assuming="0 < tau <= 1", functions="a, b, c")
POSITIVE = [f"{weight}(x) > 0 for all x" for weight in "abc"]
first = weighted.section(assuming=POSITIVE[:1])
first.define("G(tau, s) = Piecewise((0, tau <= s), (a(tau), tau > s))", ref="(17)")
first.claim(
    "(17)",
    "f(tau) == Integral(G(tau, s)*Derivative(f(s)/a(s), s), (s, 0, 1))",
    assuming="f(0) == 0",
    about="The Green's function for m = 1 and any positive weight, hence (15a) and (16).",
)
first.claim(
    "(19)",
    "Integral(G(tau, s)*G(nu, s), (s, 0, 1)) == a(tau)*a(nu)*Min(tau, nu)",
    assuming="0 < nu <= 1",
    about="The kernel for m = 1 and any positive weight.",
)
paper.section(TITLE, assuming=POSITIVE[:1], functions="a").claim(
    "(19)",
    RKHSNorm(
        "a(tau)*a(nu)*Min(tau, nu)",
        "Derivative(f(tau)/a(tau), tau)",
        on=UNIT,
        vanishing={"0": "f(tau)"},
        variables=TAU_NU,
        function="f",
    ),
    about="For m = 1 and any weight that is positive at 0 too, the printed space is the RKHS.",
)

second = weighted.section(assuming=[*POSITIVE[:2], "f(0) == 0", "f'(0) == 0"])
second.define("M_1(s) = Derivative(f(s)/b(s), s)", ref="(14)")
second.define("Df(s) = Derivative(M_1(s)/a(s), s)", ref="(13)")
second.claim(
    "(15b)",
    "f(tau) == b(tau)*Integral(a(x)*Integral(Df(s), (s, 0, x)), (x, 0, tau))",
    about="The iterated integral for m = 2 and any positive weights a, b.",
)
second.claim(
    "(16)",
    "f(tau) == Integral(b(tau)*Integral(a(x), (x, s, tau))*Df(s), (s, 0, tau))",
    about="The Green's function (17c) for m = 2 and any positive weights a, b.",
)

third = weighted.section(assuming=[*POSITIVE, "f(0) == 0", "f'(0) == 0", "f''(0) == 0"])
third.define("M_1(s) = Derivative(f(s)/c(s), s)", ref="(14)")
third.define("M_2(s) = Derivative(M_1(s)/b(s), s)", ref="(14)")
third.define("Df(s) = Derivative(M_2(s)/a(s), s)", ref="(13)")
third.claim(
    "(15b)",
    "f(tau) == c(tau)*Integral(b(y)*Integral(a(x)*Integral(Df(s), (s, 0, x)), (x, 0, y)),"
    " (y, 0, tau))",
    about="The iterated integral for m = 3 and any positive weights a, b, c.",
)
third.claim(
    "(16)",
    "f(tau) == Integral(c(tau)*Integral(a(x)*Integral(b(y), (y, x, tau)), (x, s, tau))*Df(s),"
    " (s, 0, tau))",
    about="The Green's function (17c) for m = 3 and any positive weights a, b, c.",
)

# With f a section of the kernel, (16) says that the kernel reproduces.
exponential = paper.section(TITLE, assuming="0 < tau <= 1, 0 < nu < 1, nu != tau, p > 0")
exponential.define(["a(x) = exp(p*x)", "w(tau, nu) = Integral(G(tau, s)*G(nu, s), (s, 0, 1))"])
exponential.define("M_1(nu) = Derivative(w(tau, nu)/c(nu), nu)")
for m, green, derivative in (
    (2, "Integral(a(x), (x, s, tau))", "M_1(nu)"),
    (3, "Integral(a(x)*(tau - x), (x, s, tau))", "Derivative(M_1(nu), nu)"),
):
    exponential.claim(
        "(19)",
        f"Derivative({derivative}/a(nu), nu) == G(tau, nu)",
        define=f"G(tau, s) = Piecewise((c(tau)*{green}, s < tau), (0, True))",
        assuming="c(x) > 0 for all x",
        functions="c",
        about=f"For m = {m} the derivative (13) of a section is the Green's function, so by (16) "
        "the kernel reproduces. The first weight is exponential, the last arbitrary, any other 1.",
    )

section.erratum(
    "(17c)",
    printed="Integral(G(tau, s)*G(nu, s), (s, 0, 1)) == w_2(tau, nu)",
    assuming="0 < tau < 1, 0 < nu < 1",
    printed_define="G(tau, s) = Integral(1, (x, s, tau))",
    corrected_define="G(tau, s) = Piecewise((Integral(1, (x, s, tau)), s < tau), (0, True))",
    kind="unstated hypothesis",
    about="With m = 2 and unit weights, (19) gives back the spline kernel (10).",
    explanation="(17c) is needed for s < τ only in (16), but (19) integrates it up to 1. It has "
    "to be 0 for s ≥ τ, as is printed for m = 1.",
    survives="The paper uses m = 1 only.",
)
power.erratum(
    "(19)",
    printed="Integral(Df(s)*Derivative(w_GS(tau, s)/s^rho, s), (s, 0, 1)) == f(tau)",
    printed_assuming=AS_PRINTED,
    corrected_assuming=REPAIRED,
    about="The kernel (19) reproduces every member of the generalized Sobolev space.",
    explanation="For ρ > 0 the printed space holds τ^ρ, which is orthogonal to every section of "
    "the kernel and yet is not 0.",
    survives=REPAIR,
)

change = paper.section("III. The coordinate change")
change.note("Prop. III.1", "The DC kernel is cited as (6b). It is (6c).", kind="typo")
change.claim(
    "(20)",
    "rho > -1/2 iff alpha > 0",
    define=RHO,
    assuming="beta > 0",
    about="The range of ρ is the range of the DC kernel.",
)
change.erratum(
    "(21)",
    printed="k_DC(t, s) == w_GS(exp(-2*beta*t), exp(-2*beta*s))",
    define=RHO,
    assuming=["alpha > 0", TIMES],
    printed_assuming="beta >= 0",
    corrected_assuming="beta > 0",
    reason="undefined",
    kind="unstated hypothesis",
    about="The DC kernel is the generalized spline kernel after the stable coordinate change.",
    explanation="(6c) admits β = 0, where ρ = (α - β)/(2β) does not exist.",
    survives="Props. III.1, IV.2 and V.2 and the process (41) hold for β > 0. At β = 0 the kernel "
    "has rank one.",
)
change.define("G(tau, s) = Piecewise((0, tau <= s), (tau^rho, tau > s))", ref="(17)")
change.define("w(tau, nu) = Integral(G(tau, s)*G(nu, s), (s, 0, 1))", ref="(19)")
change.erratum(
    "(22)",
    printed="w(tau, nu) == w_GS(tau, nu)",
    corrected="w(tau, nu) == Piecewise((w_GS(tau, nu), Min(tau, nu) > 0), (0, True))",
    assuming="rho > -1/2, 0 <= tau <= 1, 0 <= nu <= 1",
    reason="undefined",
    kind="unstated hypothesis",
    about="The closed form of (19) on the closed unit square.",
    explanation="For ρ < 0 the formula is infinity times zero on the axes. Its value there is 0.",
    survives="Everything, with that value.",
)
change.claim(
    "Prop. III.1",
    "k_DC(t, s) == w(exp(-2*beta*t), exp(-2*beta*s))",
    define=RHO,
    assuming=[RATES, TIMES],
    about="The coordinate change, straight from the Green's function of (19), for β > 0.",
)
change.claim(
    "App. A",
    "k_DC(t, s) == exp((beta - alpha)*(t + s))*k_TC(t, s)"
    " == exp(-2*beta*t)^rho*exp(-2*beta*s)^rho*Min(exp(-2*beta*t), exp(-2*beta*s))",
    define=RHO,
    assuming=[RATES, TIMES],
    about="The printed proof: the DC kernel factors through the TC kernel.",
)
