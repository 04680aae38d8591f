"""The claims of "Continuous-time DC kernel", and the definitions that its sections share."""

from kernelproof import Paper

paper = Paper(
    "dc-kernel",
    title="Continuous-time DC kernel: a stable generalized first-order spline kernel",
    summary="The main results survive. The coordinate change, the expansions, the norm, maximum "
    "entropy and the tridiagonal inverse all hold once β > 0 is assumed and the generalized "
    "Sobolev space is pinned by f/a = 0 at the origin, not by f = 0. Recursion (45) runs "
    "backwards in time, and the parameters of Example V.1 give no valid kernel.",
)

paper.define(
    "k_SS(t, s) = exp(-alpha*(t + s))*exp(-alpha*Max(t, s))/2 - exp(-3*alpha*Max(t, s))/6",
    ref="(6a)",
)
paper.define("k_TC(t, s) = exp(-beta*(t + s))*exp(-beta*|t - s|)", ref="(6b)")
paper.define("k_DC(t, s) = exp(-alpha*(t + s))*exp(-beta*|t - s|)", ref="(6c)")
paper.define("w_1(tau, nu) = Min(tau, nu)", ref="(9)")
paper.define("w_2(tau, nu) = tau*nu*Min(tau, nu)/2 - Min(tau, nu)^3/6", ref="(10)")
paper.define("w_GS(tau, nu) = tau^rho*nu^rho*Min(tau, nu)", ref="(22)")
paper.define("lambda[i] = 1/((i - 1/2)^2*pi^2)", ref="(27)")
paper.define("varphi(tau, i) = sqrt(2)*sin((i - 1/2)*pi*tau)", ref="(27)")
paper.define("phi(tau, i) = tau^rho*varphi(tau, i)", ref="Prop. IV.1")
paper.define("psi(t, i) = phi(exp(-2*beta*t), i)", ref="Prop. IV.2")
paper.define("iota(t) = 2*beta*exp(2*beta*(2*rho - 1)*t)", ref="Prop. IV.2")

RHO = "rho = (alpha - beta)/(2*beta)"
RATES = "alpha > 0, beta > 0"
TIMES = "t >= 0, s >= 0"
HALF_LINE, UNIT, TAU_NU = ("0", "oo"), ("0", "1"), ("tau", "nu")
