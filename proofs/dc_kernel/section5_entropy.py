"""Section V and Appendices D and E: the sampled processes and their maximum entropy."""

from kernelproof import Covariance, MaximumEntropy

from . import RATES, RHO, paper

TITLE = "V. Maximum entropy"

spline = paper.section(
    TITLE, assuming=["rho > -1/2", "tau[0] == 0", "tau[i] < tau[i + 1] for all i >= 0"]
)
spline.define("f[k] = tau[k]^rho*Sum(w[i - 1]*sqrt(tau[i] - tau[i - 1]), (i, 1, k))", ref="(39)")
spline.claim(
    "(39)",
    Covariance("f[i]", "w_1_GS(tau[i], tau[j])", over=("1", "oo")),
    about="On every grid the process has the generalized spline kernel as its covariance.",
)
spline.claim(
    "Prop. V.1",
    MaximumEntropy(
        "w_1_GS(tau[i], tau[j])",
        [
            ("h[1]/tau[1]^rho", "tau[1]", ("1", "1")),
            ("h[i]/tau[i]^rho - h[i - 1]/tau[i - 1]^rho", "tau[i] - tau[i - 1]", ("2", "n")),
        ],
        over=("1", "n"),
    ),
    assuming="n >= 1",
    about=r"For every \(n\) and every grid, the law of (39) is the only solution of (40).",
)

dc = paper.section(
    TITLE, assuming=[RATES, "n >= 1", "t[0] >= 0", "t[i] < t[i + 1] for all i >= 0"], define=RHO
)
DROP = "exp(-2*beta*t[i]) - exp(-2*beta*t[i + 1])"
dc.define("b[k] = exp(-2*beta*rho*t[k])", ref="(43)")
dc.define(
    f"g[k] = b[k]*(Sum(w[n - 1 - i]*sqrt({DROP}), (i, k, n - 2)) + w[0]*exp(-beta*t[n - 1]))",
    ref="(41)",
)
dc.claim(
    "(41)",
    Covariance("g[i]", "k_DC(t[i], t[j])", over=("0", "n - 1")),
    timeout=120,
    about=r"For every \(n\) and every grid, the process has the DC kernel as its covariance. Its "
    r"last term, in which \(t_n = \infty\), is written out.",
)
dc.claim(
    "Prop. V.2",
    MaximumEntropy(
        "k_DC(t[i], t[j])",
        [
            ("h[i + 1]/b[i + 1] - h[i]/b[i]", DROP, ("0", "n - 2")),
            ("h[n - 1]/b[n - 1]", "exp(-2*beta*t[n - 1])", ("n - 1", "n - 1")),
        ],
        over=("0", "n - 1"),
    ),
    timeout=60,
    about=r"For every \(n\) and every grid, the law of (41) is the only solution of (42).",
)
dc.note(
    "(43)",
    r"That a linear map shifts every entropy by \(\log\det B\) is the theorem that the "
    "maximum-entropy rule cites too.",
    kind="textbook",
)
paper.section(TITLE, assuming=RATES, define=RHO).claim(
    "(44)",
    "k_DC(t, s)/(exp(-2*beta*rho*t)*exp(-2*beta*rho*s)) == k_TC(t, s)",
    about="Rescaled as in (43), the process (41) has the TC kernel, whose maximum entropy is "
    r"Prop. V.2 at \(\rho = 0\).",
)
dc.claim(
    "(45)",
    "g[i + 1] == exp(-2*beta*rho*(t[i + 1] - t[i]))*g[i]"
    f" + b[i + 1]*sqrt({DROP})*w_bar[i]"
    " and g[n - 1] == exp(-beta*(2*rho + 1)*t[n - 1])*w_bar[n - 1]",
    define="w_bar[i] = Piecewise((-w[n - 1 - i], i < n - 1), (w[0], True))",
    assuming="0 <= i <= n - 2",
    about="The recursion holds path by path. Its white noise is that of (41), in reverse order.",
)
paper.section(TITLE, assuming=RATES).claim(
    "App. E",
    "k_DC(r, t)*k_DC(s, s) == k_DC(r, s)*k_DC(s, t)",
    assuming="0 <= r <= s <= t",
    about="The process is Markov of first order: given the present, past and future are "
    "uncorrelated.",
)
