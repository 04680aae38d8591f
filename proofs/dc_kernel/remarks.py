"""What any reader would supply, with the checks that bear it out."""

from . import GREEN, RATES, RHO, paper

paper.remark("(6a)", r"No range is given for \(\alpha\). It is taken to be positive, as in (6c).")

paper.remark(
    "(17c)",
    r"For \(m > 1\) the Green's function is 0 for \(s \ge \tau\), as is printed for \(m = 1\).",
).claim(
    "(17c)",
    "Integral(G_tilde(tau, s)*G_tilde(nu, s), (s, 0, 1)) == w_2(tau, nu)",
    define="G_tilde(tau, s) = Piecewise((Integral(1, (x, s, tau)), s < tau), (0, True))",
    assuming="0 < tau < 1, 0 < nu < 1",
    about=r"Read so, with \(m = 2\) and unit weights, (19) gives back the spline kernel (10).",
)

paper.remark("(22)", r"For \(\rho < 0\) the formula is given its limit, 0, on the axes.").claim(
    "(22)",
    "Integral(G_tilde(tau, s)*G_tilde(nu, s), (s, 0, 1))"
    " == Piecewise((w_1_GS(tau, nu), Min(tau, nu) > 0), (0, True))",
    define=GREEN,
    assuming="rho > -1/2, 0 <= tau <= 1, 0 <= nu <= 1",
    origin="source",
    about="With that value, (19) has the closed form (22) on the whole square.",
)

paper.remark(
    "(25)",
    "As Mercer's theorem is recalled in (25) and (26), the measure is understood to have full "
    "support. Every measure that the paper uses has.",
)

paper.remark(
    "(37)",
    "The formula is the norm of a member, and is no test of membership. That also takes "
    r"\(e^{(\alpha - \beta) t} g(t) \to 0\).",
).claim(
    "(37)",
    "g'(t)/(2*beta) + rho*g(t) == 0 and g(0) == 1",
    define=[RHO, "g(t) = exp(-(alpha - beta)*t)"],
    assuming=RATES,
    about="The integrand vanishes for this function, which is not 0 and so is no member.",
)

paper.remark(
    "Remark IV.1", r"At the single value \(\alpha = 2\beta\) the two expansions coincide."
).claim(
    "Remark IV.1",
    "iota(t) == iota(s) iff alpha == 2*beta",
    define=RHO,
    assuming=[RATES, "0 <= s < t"],
    about=r"Just there, \(\iota\) is a multiple of Lebesgue measure.",
)

direction = paper.remark(
    "(45)",
    r"The recursion is true as printed. Its noise \(\bar{w}(i)\) is independent of the later "
    r"sample \(g(t_{i+1})\), not of the earlier one, so the Markov property is read from it "
    "backwards in time. That property does not depend on the direction.",
).section(assuming=[RATES, "0 <= s < t"], define=RHO)
direction.claim(
    "(45)",
    "k_DC(t, t) == a*k_DC(s, t) and k_DC(t, s) < a*k_DC(s, s)",
    define="a = exp(-2*beta*rho*(t - s))",
    about=r"The noise term \(g(t) - a\, g(s)\) is uncorrelated with \(g(t)\), and correlated with "
    r"\(g(s)\).",
)

paper.remark(
    "Prop. V.3",
    r"The times are finite: \(t_n = \infty\), which the index set admits, would give a row of "
    "zeros.",
)
