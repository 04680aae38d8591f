"""Section V and Appendices D and E: the sampled processes and their maximum entropy."""

from kernelproof import Covariance, MaximumEntropy

from . import RATES, RHO, paper

TITLE = "V. Maximum entropy"

spline = paper.section(
    TITLE, assuming=["rho > -1/2", "tau[0] == 0", "tau[i] < tau[i + 1] for all i >= 0"]
)
spline.note(
    "Footnote 6",
    "Footnotes 6 and 7 fix white noise of unit variance, and differential entropy.",
    kind="definition",
)
spline.define("f[k] = tau[k]^rho*Sum(w[i - 1]*sqrt(tau[i] - tau[i - 1]), (i, 1, k))", ref="(39)")
spline.claim(
    "(39)",
    Covariance("f[i]", "w_GS(tau[i], tau[j])", over=("1", "oo")),
    about="On every grid the process has the generalized spline kernel as its covariance.",
)
spline.claim(
    "(40)",
    "f[i]/tau[i]^rho - f[i - 1]/tau[i - 1]^rho == sqrt(tau[i] - tau[i - 1])*w[i - 1]",
    assuming="i >= 2",
    about="Each scaled increment is one sample of the noise, with the prescribed variance.",
)
spline.claim(
    "Prop. V.1",
    MaximumEntropy(
        "w_GS(tau[i], tau[j])",
        [
            ("h[1]/tau[1]^rho", "tau[1]", ("1", "1")),
            ("h[i]/tau[i]^rho - h[i - 1]/tau[i - 1]^rho", "tau[i] - tau[i - 1]", ("2", "n")),
        ],
        over=("1", "n"),
    ),
    assuming="n >= 1",
    about="For every n and grid, the law of (39) is the only solution of (40).",
)

dc = paper.section(
    TITLE, assuming=[RATES, "n >= 1", "t[0] >= 0", "t[i] < t[i + 1] for all i >= 0"], define=RHO
)
# The last time is infinite, so the clock ends at 0.
dc.define("clock[i] = Piecewise((exp(-2*beta*t[i]), i < n), (0, True))", ref="(41)")
dc.define("l[k] = Sum(w[n - 1 - i]*sqrt(clock[i] - clock[i + 1]), (i, k, n - 1))", ref="(44)")
dc.define("b[k] = exp(-2*beta*rho*t[k])", ref="(43)")
dc.define("g[k] = b[k]*l[k]", ref="(41)")
SAMPLES, STEPS, LAST = ("0", "n - 1"), ("0", "n - 2"), ("n - 1", "n - 1")
DROP = "exp(-2*beta*t[i]) - exp(-2*beta*t[i + 1])"
dc.claim(
    "(41)",
    Covariance("g[i]", "k_DC(t[i], t[j])", over=SAMPLES),
    timeout=60,
    about="For β > 0, every n and every grid, the process has the DC kernel as its covariance.",
)
dc.claim(
    "(42)",
    f"g[i + 1]/b[i + 1] - g[i]/b[i] == -sqrt({DROP})*w[n - 1 - i]",
    assuming="0 <= i <= n - 2",
    about="Each scaled increment is one sample of the noise, with the prescribed variance.",
)
dc.claim(
    "Prop. V.2",
    MaximumEntropy(
        "k_DC(t[i], t[j])",
        [
            ("h[i + 1]/b[i + 1] - h[i]/b[i]", DROP, STEPS),
            ("h[n - 1]/b[n - 1]", "exp(-2*beta*t[n - 1])", LAST),
        ],
        over=SAMPLES,
    ),
    about="For β > 0, every n and every grid, the law of (41) is the only solution of (42).",
)
dc.claim(
    "(43)",
    "log(det(B*L*B'))/2 == log(det(L))/2 + log(det(B))",
    define=[
        "B = diag(b[i], (i, 0, n - 1))",
        "L = Matrix(k_TC(t[i], t[j]), (i, 0, n - 1), (j, 0, n - 1))",
    ],
    about="Scaling by B shifts the entropy by log det B; checked for the Gaussian law (44). For "
    "other laws it is the change of variables that the maximum-entropy rule cites.",
)
dc.claim(
    "(44)",
    "k_DC(t[i], t[j])/(b[i]*b[j]) == k_TC(t[i], t[j])",
    about="By (41), the rescaled process has the TC kernel as its covariance.",
)
dc.claim(
    "(44)",
    MaximumEntropy(
        "k_TC(t[i], t[j])",
        [("h[i + 1] - h[i]", DROP, STEPS), ("h[n - 1]", "exp(-2*beta*t[n - 1])", LAST)],
        over=SAMPLES,
    ),
    about="Its law solves the rescaled problem.",
)

recursion = dc.section("Appendix E. The recursion")
recursion.define("wbar[i] = Piecewise((-w[n - 1 - i], i < n - 1), (w[0], True))", ref="(45)")
recursion.define("gain[i] = exp(-2*beta*rho*(t[i + 1] - t[i]))", ref="(45)")
recursion.define(f"spread[i] = b[i + 1]*sqrt({DROP})", ref="(45)")
recursion.claim(
    "(45)",
    "g[i + 1] == gain[i]*g[i] + spread[i]*wbar[i]"
    " and g[n - 1] == exp(-beta*(2*rho + 1)*t[n - 1])*wbar[n - 1]",
    assuming="0 <= i <= n - 2",
    about="The recursion holds path by path, with the noise of (41) reversed in order and sign.",
)
recursion.erratum(
    "(45)",
    printed="k_DC(t[i + 1], t[i + 1]) == gain[i]^2*k_DC(t[i], t[i]) + spread[i]^2",
    corrected="k_DC(t[i], t[i]) == (k_DC(t[i + 1], t[i + 1]) + spread[i]^2)/gain[i]^2",
    assuming="0 <= i <= n - 2",
    kind="unstated hypothesis",
    about="The direction in which fresh noise gives the variances of the DC kernel: forwards (as "
    "printed), or backwards (corrected).",
    explanation="(45) is written as a step forwards, but its noise is independent of the later "
    "sample, not of the earlier one. It has to be run backwards from the last time.",
    survives="The Markov property, which does not depend on the direction, and Prop. V.3.",
)
recursion.claim(
    "(45)",
    Covariance(
        "wbar[i]",
        f"Piecewise((-b[j]*sqrt({DROP}), j <= i), (0, True))",
        other="g[i]",
        over=STEPS,
    ),
    assuming="n >= 2",
    about="The noise of step i is correlated with the samples up to i, and with no later one.",
)

markov = paper.section("Appendix E. The recursion", assuming=RATES)
markov.claim(
    "App. E",
    "k_DC(r, t)*k_DC(s, s) == k_DC(r, s)*k_DC(s, t)",
    assuming="0 <= r <= s <= t",
    about="The process is Markov of first order: given the present, past and future are "
    "uncorrelated.",
)
forward = markov.section(assuming=["t[0] >= 0", "t[i] < t[i + 1] for all i >= 0"])
forward.define(
    "spread[i] = exp(-alpha*t[i])"
    "*Piecewise((sqrt(1 - exp(-2*beta*(t[i] - t[i - 1]))), i > 0), (1, True))"
)
forward.define("g[k] = Sum(exp(-(alpha + beta)*(t[k] - t[i]))*spread[i]*w[i], (i, 0, k))")
forward.claim(
    "(45)",
    "g[i + 1] == exp(-(alpha + beta)*(t[i + 1] - t[i]))*g[i] + spread[i + 1]*w[i + 1]",
    assuming="i >= 0",
    about="Beyond the paper: a recursion that does run forwards, on fresh noise.",
)
forward.claim(
    "(45)",
    Covariance("g[i]", "k_DC(t[i], t[j])", over=("0", "oo")),
    timeout=30,
    about="Beyond the paper: the forward recursion has the DC covariance, and needs no last time.",
)
