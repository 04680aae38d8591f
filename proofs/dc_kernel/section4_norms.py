"""Section IV and Appendix C: the norms of the spaces, and who belongs to them."""

from kernelproof import MercerExpansion, RKHSNorm

from . import HALF_LINE, RATES, RHO, TAU_NU, UNIT, paper

sobolev = paper.section("IV. Norms")
sobolev.define("chi[i](tau) = sqrt(2)*cos((i - 1/2)*pi*tau)")
sobolev.claim(
    "(30)",
    "sqrt(lambda[i]*lambda[j])*Integral(Derivative(varphi[i](tau), tau)"
    "*Derivative(varphi[j](tau), tau), (tau, 0, 1)) == KroneckerDelta(i, j)",
    assuming="i >= 1, j >= 1",
    about=r"The \(\sqrt{\lambda_i} \varphi_i\) are orthonormal under the integral, and by (28) "
    "they span the space. So the two forms of the norm agree.",
)
sobolev.claim(
    "(30)",
    MercerExpansion(
        "1 - Max(tau, nu)", "lambda[i]", "chi[i](tau)", on=UNIT, variables=TAU_NU, basis=True
    ),
    origin="beyond",
    about=r"Their derivatives \(\chi_i\) are a basis of \(L^2\), so (30) is also Parseval's "
    r"identity for \(h'\).",
)

dc = paper.section("IV. Norms", assuming=RATES, define=RHO)
DENSITY = "2*beta*exp((4*rho + 2)*beta*t)"
dc.claim(
    "(36)",
    f"sqrt(lambda[i]*lambda[j])*Integral({DENSITY}*d[i](t)*d[j](t), (t, 0, oo))"
    " == KroneckerDelta(i, j)",
    define="d[i](t) = Derivative(psi[i](t), t)/(2*beta) + rho*psi[i](t)",
    assuming="i >= 1, j >= 1",
    about=r"The \(\sqrt{\lambda_i} \psi_i\) are orthonormal under (37), and by Prop. IV.2 they "
    "span the RKHS. So the series is the norm of every member.",
)
dc.claim(
    "(37)",
    RKHSNorm(
        "k_DC(t, s)",
        "g'(t)/(2*beta) + rho*g(t)",
        weight=DENSITY,
        on=HALF_LINE,
        vanishing={"oo": "exp((alpha - beta)*t)*g(t)"},
    ),
    about="The norm of every member is as printed.",
)
dc.claim(
    "App. C",
    "Integral(Derivative(f(tau)/tau^rho, tau)^2, (tau, exp(-2*beta*T), 1))"
    f" == Integral({DENSITY}*(g'(t)/(2*beta) + rho*g(t))^2, (t, 0, T))",
    define="f(tau) = g(log(tau)/(-2*beta))",
    assuming="T > 0",
    about=r"The printed proof: the change of variable from (33) to (37), up to any time \(T\).",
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
    origin="beyond",
    about="A form of the same norm that is finite exactly for the members.",
)

dc.claim(
    "Remark IV.2",
    "k_DC(t, s) == k_TC(t, s)",
    assuming="rho == 0",
    about=r"At \(\rho = 0\) the DC kernel is the TC kernel.",
)
dc.claim(
    "(38)",
    RKHSNorm(
        "k_TC(t, s)",
        "g'(t)",
        weight="exp(2*beta*t)/(2*beta)",
        on=HALF_LINE,
        vanishing={"oo": "g(t)"},
    ),
    about="The norm of every member of the TC space is as printed.",
)
decay = dc.section(define="g(t) = exp(-gamma*t)")
decay.define("N(a, b) = g(0)^2 + Integral(exp(2*a*t)*(g'(t) + (a + b)*g(t))^2/(2*b), (t, 0, oo))")
decay.claim(
    "Remark IV.2",
    "converges(N(beta, beta)) iff gamma > beta",
    about=r"The condition for \(e^{-\gamma t}\) to lie in the TC space is necessary, and also "
    r"sufficient. \(N\) is the form of the squared norm that tests membership.",
)
decay.claim(
    "Remark IV.2",
    "converges(N(alpha, beta)) iff gamma > (2*rho + 1)*beta",
    about="So is the condition for the DC space.",
)
decay.claim(
    "Remark IV.2",
    "N(alpha, beta) == (gamma - alpha + beta)^2/(4*beta*(gamma - alpha))",
    assuming="gamma > alpha",
    origin="beyond",
    about=r"The squared norm of \(e^{-\gamma t}\).",
)
