"""The claims of "Continuous-time DC kernel", and the definitions that its sections share."""

from kernelproof import Paper

paper = Paper(
    "dc-kernel",
    title="Continuous-time DC kernel: a stable generalized first-order spline kernel",
    summary=r"The main results hold for all \(\alpha, \beta > 0\): the coordinate change, both "
    "expansions, the norm, maximum entropy and the tridiagonal inverse. One definition needs "
    "amending.",
    results={
        "(5)": "The finite sum solves the regularized problem (3).",
        "(8)": r"\(W_m^0\) is an RKHS whose kernel is the spline kernel \(w_m^{\mathrm{S}}\).",
        "Prop. II.1": "The SS and TC kernels are spline kernels in the stable coordinate.",
        "(19)": r"For \(m = 1\), the case that is used: \(\tilde{W}_1^0\) is an RKHS with the "
        r"kernel \(w_1^{\mathrm{GS}}\).",
        "Prop. III.1": r"The DC kernel, with \(\beta > 0\), is \(w_1^{\mathrm{GS}}\) in the "
        "stable coordinate.",
        "Prop. IV.1": r"Parts 1 and 2: the eigenpairs of \(w_1^{\mathrm{GS}}\) under \(\mu\), and "
        "its uniform expansion (31).",
        "(33)": r"Part 3 of Prop. IV.1: the norm of \(\tilde{W}_1^0\), as a series and as an "
        "integral.",
        "Prop. IV.2": "The eigenpairs, expansion and basis of the DC kernel, which need no "
        r"change; and the isometry with \(\tilde{W}_1^0\), which does.",
        "(37)": r"The norm of \(\mathcal{H}^{\mathrm{DC}}\), as an integral.",
        "Remark IV.2": r"At \(\rho = 0\) DC is TC; and the conditions for \(e^{-\gamma t}\) to "
        "lie in each space.",
        "Prop. V.1": "The process (39) has the most entropy under the constraints (40).",
        "Prop. V.2": r"The process (41), with \(\beta > 0\), has the most entropy under the "
        "constraints (42).",
        "Prop. V.3": "The kernel matrix has a tridiagonal inverse on any grid.",
        "Example V.1": "An instance of Prop. V.3 on ten points. Its picture is right as it stands.",
        "(45)": "The process (41) obeys a first-order recursion.",
    },
)

paper.define(
    "k_SS(t, s) = exp(-alpha*(t + s))*exp(-alpha*Max(t, s))/2 - exp(-3*alpha*Max(t, s))/6",
    ref="(6a)",
)
paper.define("k_TC(t, s) = exp(-beta*(t + s))*exp(-beta*|t - s|)", ref="(6b)")
paper.define("k_DC(t, s) = exp(-alpha*(t + s))*exp(-beta*|t - s|)", ref="(6c)")
paper.define("w_1(tau, nu) = Min(tau, nu)", ref="(9)")
paper.define("w_2(tau, nu) = tau*nu*Min(tau, nu)/2 - Min(tau, nu)^3/6", ref="(10)")
paper.define("w_1_GS(tau, nu) = tau^rho*nu^rho*Min(tau, nu)", ref="(22)")
paper.define("lambda[i] = 1/((i - 1/2)^2*pi^2)", ref="(27)")
paper.define("varphi[i](tau) = sqrt(2)*sin((i - 1/2)*pi*tau)", ref="(27)")
paper.define("phi[i](tau) = tau^rho*varphi[i](tau)", ref="Prop. IV.1")
paper.define("psi[i](t) = phi[i](exp(-2*beta*t))", ref="Prop. IV.2")
paper.define("iota(t) = 2*beta*exp(2*beta*(2*rho - 1)*t)", ref="Prop. IV.2")

RHO = "rho = (alpha - beta)/(2*beta)"
RATES = "alpha > 0, beta > 0"
TIMES = "t >= 0, s >= 0"
GRID = ["n >= 1", "t[1] >= 0", "t[i] < t[i + 1] for all i >= 1"]
MATRIX = "K = Matrix(k_DC(t[i], t[j]), (i, 1, n), (j, 1, n))"
GREEN = "G_tilde(tau, s) = Piecewise((0, tau <= s), (tau^rho, tau > s))"
HALF_LINE, UNIT, TAU_NU = ("0", "oo"), ("0", "1"), ("tau", "nu")
