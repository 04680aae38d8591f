"""Section IV and Appendix C: the norms of the three spaces, and who belongs to them."""

from kernelproof import MercerExpansion, RKHSNorm

from . import HALF_LINE, RATES, RHO, TAU_NU, UNIT, paper

sobolev = paper.section("IV. Norms on the unit interval")
sobolev.define("chi(tau, i) = sqrt(2)*cos((i - 1/2)*pi*tau)")
sobolev.claim(
    "(30)",
    "Integral(h(tau)*varphi(tau, i), (tau, 0, 1))/sqrt(lambda[i])"
    " == Integral(h'(tau)*chi(tau, i), (tau, 0, 1))",
    assuming="h(0) == 0, i >= 1",
    about="The scaled coefficients of any h are the cosine coefficients of its derivative.",
)
sobolev.claim(
    "(30)",
    MercerExpansion(
        "1 - Max(tau, nu)", "lambda[i]", "chi(tau, i)", on=UNIT, variables=TAU_NU, basis=True
    ),
    about="Those cosines are a basis of L², so Parseval's identity equates the two forms of (30).",
)

weighted = paper.section("IV. Norms on the unit interval")
weighted.define("c[i] = Integral(f(tau)*phi(tau, i)*tau^(-2*rho), (tau, 0, 1))", ref="(32)")
weighted.define("energy = Integral(Derivative(f(tau)/tau^rho, tau)^2, (tau, 0, 1))", ref="(33)")
SPECTRAL = "Sum(c[i]^2/lambda[i], (i, 1, oo))"
quadratics = weighted.section(assuming="rho > 0", define="f(x) = x^rho*(p + q*x + r*x^2)")
AS_PRINTED, REPAIRED = 'Limit(f(x), x, 0, "+") == 0', 'Limit(f(x)/x^rho, x, 0, "+") == 0'
quadratics.erratum(
    "(32)",
    printed=f"converges({SPECTRAL})",
    printed_assuming=AS_PRINTED,
    corrected_assuming=REPAIRED,
    kind="unstated hypothesis",
    about="A member of the space has a finite spectral sum; here τ^ρ times any quadratic.",
    explanation="For ρ > 0 the printed space also holds τ^ρ, for which every term of the sum is 2.",
    survives="(32) describes the space with f/τ^ρ = 0 at the origin, which is the RKHS.",
)
quadratics.erratum(
    "(33)",
    printed=f"{SPECTRAL} == energy",
    printed_assuming=AS_PRINTED,
    corrected_assuming=REPAIRED,
    reason="undefined",
    kind="unstated hypothesis",
    about="The two forms of the norm agree; here for τ^ρ times any quadratic.",
    explanation="For f = τ^ρ, which the printed space admits, the integral is 0 and the sum "
    "diverges.",
    survives="Both forms, on the space with f/τ^ρ = 0 at the origin.",
)
weighted.claim(
    "(33)",
    RKHSNorm(
        "w_GS(tau, nu)",
        "Derivative(f(tau)/tau^rho, tau)",
        on=UNIT,
        vanishing={"0": "f(tau)/tau^rho"},
        variables=TAU_NU,
        function="f",
    ),
    assuming="rho > -1/2",
    about="For every f: the repaired space is the RKHS of (22) and the integral is its norm, as "
    "by Prop. IV.1 the sum is.",
)

dc = paper.section("IV. The norm of the DC kernel", assuming=RATES, define=RHO)
dc.define("density(t) = 2*beta*exp((4*rho + 2)*beta*t)*(g'(t)/(2*beta) + rho*g(t))^2", ref="(37)")
dc.define("c[i] = Integral(g(t)*psi(t, i)*iota(t), (t, 0, oo))", ref="(35)")
dc.claim(
    "(35)",
    "sqrt(lambda[i]*lambda[j])*Integral(2*beta*exp((4*rho + 2)*beta*t)*image(t, i)*image(t, j),"
    " (t, 0, oo)) == KroneckerDelta(i, j)",
    define="image(t, i) = Derivative(psi(t, i), t)/(2*beta) + rho*psi(t, i)",
    assuming="i >= 1, j >= 1",
    about="The scaled eigenfunctions are orthonormal under (37); by Prop. IV.2 they span the RKHS.",
)
dc.claim(
    "(36)",
    f"{SPECTRAL} == Integral(density(t), (t, 0, oo))",
    define="g(t) = p*exp(-(alpha + beta)*t) + q*exp(-(alpha + 3*beta)*t)",
    about="The spectral norm, summed directly on a plane of members, equals (37). For every "
    "member it is Parseval's identity in the basis of Prop. IV.2.",
)
dc.erratum(
    "Prop. IV.2",
    printed="g(t)^2 <= k_DC(t, t)*Integral(Derivative(f(tau)/tau^rho, tau)^2, (tau, 0, 1))",
    define=["f(x) = x^rho*(p + q*x)", "g(t) = f(exp(-2*beta*t))"],
    assuming="alpha > beta, t >= 0",
    printed_assuming=AS_PRINTED,
    corrected_assuming=REPAIRED,
    kind="unstated hypothesis",
    about="Part 4: the coordinate change is an isometry into the RKHS, so the norm of f bounds g; "
    "here for τ^ρ times any linear function.",
    explanation="For α > β the printed Sobolev space holds τ^ρ, whose image is not in the RKHS.",
    survives="The isometry, from the repaired space; and (37) as it stands.",
)
dc.claim(
    "App. C",
    "Integral(f(exp(-2*beta*t))*psi(t, i)*iota(t), (t, a, b))"
    " == Integral(f(tau)*phi(tau, i)*tau^(-2*rho), (tau, exp(-2*beta*b), exp(-2*beta*a)))",
    assuming="0 <= a < b",
    integers="i",
    about="The coordinate change keeps the coefficients of any f, on every range of times.",
)
dc.define("slope(tau) = Derivative(g(log(tau)/(-2*beta))/tau^rho, tau)", ref="App. C")
dc.claim(
    "App. C",
    "slope(tau)^2 == (g'(log(tau)/(-2*beta))/(2*beta) + rho*g(log(tau)/(-2*beta)))^2"
    "/tau^(2*rho + 2)",
    assuming="0 < tau <= 1",
    about="The chain rule on the way to (37), for an arbitrary g.",
)
dc.claim(
    "(37)",
    "Integral(slope(tau)^2, (tau, exp(-2*beta*T), 1)) == Integral(density(t), (t, 0, T))",
    assuming="T > 0",
    about="The change of variable from (33) to (37), for an arbitrary g and up to any time T.",
)
dc.claim(
    "(37)",
    RKHSNorm(
        "k_DC(t, s)",
        "g'(t)/(2*beta) + rho*g(t)",
        weight="2*beta*exp((4*rho + 2)*beta*t)",
        on=HALF_LINE,
        vanishing={"oo": "exp((alpha - beta)*t)*g(t)"},
    ),
    about="The norm is as printed. The members are the g with a finite integral and a limit of 0.",
)
dc.claim(
    "(37)",
    "Integral(density(t), (t, 0, oo)) == 0 and g(0) == 1",
    define="g(t) = exp(-(alpha - beta)*t)",
    about="The integral alone is no test of membership: it is 0 for a function that is not 0.",
)
dc.claim(
    "(37)",
    RKHSNorm(
        "k_DC(t, s)",
        "g'(t) + (alpha + beta)*g(t)",
        weight="exp(2*alpha*t)/(2*beta)",
        on=HALF_LINE,
        boundary={"0": "g(t)"},
    ),
    about="Beyond the paper: a form of the same norm that is finite exactly for the members.",
)

tc = paper.section("IV. The norm of the TC kernel", assuming=RATES, define=RHO)
tc.claim(
    "Remark IV.2",
    "k_DC(t, s) == k_TC(t, s)",
    assuming="rho == 0",
    about="At ρ = 0 the DC kernel is the TC kernel.",
)
tc.claim(
    "(38)",
    RKHSNorm(
        "k_TC(t, s)",
        "g'(t)",
        weight="exp(2*beta*t)/(2*beta)",
        on=HALF_LINE,
        vanishing={"oo": "g(t)"},
    ),
    about="The norm is as printed. The members are the g with a finite integral that tend to 0.",
)
tc.define("g(t) = exp(-gamma*t)", ref="Remark IV.2")
tc.define("norm(a, b) = g(0)^2 + Integral(exp(2*a*t)*(g'(t) + (a + b)*g(t))^2/(2*b), (t, 0, oo))")
tc.claim(
    "Remark IV.2",
    "converges(norm(beta, beta)) iff gamma > beta",
    about="The condition for exp(-γt) to lie in the TC space is necessary, and also sufficient.",
)
tc.claim(
    "Remark IV.2",
    "converges(norm(alpha, beta)) iff gamma > (2*rho + 1)*beta",
    about="The condition for exp(-γt) to lie in the DC space is necessary, and also sufficient.",
)
tc.claim(
    "Remark IV.2",
    "norm(alpha, beta) == (gamma - alpha + beta)^2/(4*beta*(gamma - alpha))",
    assuming="gamma > alpha",
    about="Beyond the paper: the squared norm of exp(-γt).",
)
tc.erratum(
    "Remark IV.2",
    printed="converges(norm(beta, beta)) implies converges(norm(alpha, beta))",
    corrected="converges(norm(alpha, alpha)) iff converges(norm(alpha, beta))",
    kind="unstated hypothesis",
    about="Whether the DC space holds every exponential of the TC space: at the same β (as "
    "printed), or at the rate α (corrected).",
    explanation="The DC kernel offers more norms, not more functions. At the same β and ρ > 0 its "
    "space is the smaller one, and it has the same members as the TC space at the rate α.",
    survives="The remark, read as a statement about the family of norms.",
)
tc.claim(
    "Remark IV.2",
    "Min(alpha/beta, beta/alpha)*spectrum(alpha) <= spectrum(beta)"
    " <= Max(alpha/beta, beta/alpha)*spectrum(alpha)",
    define="spectrum(b) = Integral(exp(-b*|x|)*cos(omega*x), (x, -oo, oo))",
    about="Under their common amplitude, DC and TC at the rate α have spectra within constant "
    "factors of each other. That is why their spaces are one set.",
)
