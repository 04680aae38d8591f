"""Section III and Appendix A: generalized splines, and the DC kernel as one of them."""

from . import GREEN, RATES, RHO, TIMES, paper

# With weights that do not vanish at the origin, the printed conditions are right.
weighted = paper.section(
    "III. The generalized spline kernel",
    assuming=["0 < tau <= 1", "a_1(x) > 0 for all x"],
    functions="a_1, a_2",
)
weighted.claim(
    "(17)",
    "f(tau) == Integral(G_tilde(tau, s)*Derivative(f(s)/a_1(s), s), (s, 0, 1))",
    define="G_tilde(tau, s) = Piecewise((0, tau <= s), (a_1(tau), tau > s))",
    assuming="f(0) == 0",
    about=r"The Green's function recovers \(f\), as in (15a) and (16).",
    special_case=r"\(m = 1\), with \(f\) smooth and any smooth positive weight.",
)
second = weighted.section(assuming="a_2(x) > 0 for all x")
second.define("f(x) = h(x) - h(0) - x*h'(0)")  # any f with f(0) = f'(0) = 0
second.define("d(s) = Derivative(Derivative(f(s)/a_2(s), s)/a_1(s), s)", ref="(13)")
second.claim(
    "(15b)",
    "f(tau) == a_2(tau)*Integral(a_1(x)*Integral(d(s), (s, 0, x)), (x, 0, tau))",
    about=r"The iterated integral of \(d = D_2 f\) recovers \(f\).",
    special_case=r"\(m = 2\), with \(f\) smooth and any smooth positive weights.",
)
second.claim(
    "(17c)",
    "f(tau) == Integral(a_2(tau)*Integral(a_1(x), (x, s, tau))*d(s), (s, 0, tau))",
    about="So does the Green's function, as in (16).",
    special_case=r"\(m = 2\), with \(f\) smooth and any smooth positive weights.",
)

change = paper.section("III. The coordinate change", define=RHO)
change.note("Prop. III.1", "The DC kernel is cited as (6b). It is (6c).", kind="typo")
change.claim(
    "(20)",
    "rho > -1/2 iff alpha > 0",
    assuming="beta > 0",
    about=r"The range of \(\rho\) is the range of the DC kernel.",
)
change.define(GREEN, ref="(17)")
change.define("w(tau, nu) = Integral(G_tilde(tau, s)*G_tilde(nu, s), (s, 0, 1))", ref="(19)")
change.claim(
    "Prop. III.1",
    "k_DC(t, s) == w(exp(-2*beta*t), exp(-2*beta*s))",
    assuming=[RATES, TIMES],
    about=r"The coordinate change (21), straight from the Green's function, for \(\beta > 0\).",
)
change.claim(
    "App. A",
    "k_DC(t, s) == exp((beta - alpha)*(t + s))*k_TC(t, s)"
    " == exp(-2*beta*t)^rho*exp(-2*beta*s)^rho*Min(exp(-2*beta*t), exp(-2*beta*s))",
    assuming=[RATES, TIMES],
    about="The printed proof: the DC kernel factors through the TC kernel.",
)
