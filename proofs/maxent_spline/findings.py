"""What needs a change, each root cause with its consequences."""

from kernelproof import ConstrainedMaximum, MaximumEntropy

from . import GRID, paper

INCREMENTS = [
    ("f[i] - f[i + 1]", "lambda*(exp(-beta*t[i]) - exp(-beta*t[i + 1]))", ("0", "n - 2")),
    ("f[n - 1]", "lambda*exp(-beta*t[n - 1])", ("n - 1", "n - 1")),
]
paper.finding(
    "Prop. 3",
    r"The solution is \(\lambda\) times the kernel (4)",
    effect="amendment",
    says="The Gaussian process with the covariance (4) solves problem (25).",
    explanation=r"The constraints of (25) have the factor \(\lambda\), and (4) has none. The "
    r"printed proof itself ends with \(\lambda \min\{e^{-\beta t}, e^{-\beta s}\}\).",
    fix=r"Put the factor \(\lambda\) in the statement, or take \(\lambda = 1\).",
    survives="The proposition and its proof.",
).erratum(
    "Prop. 3",
    printed=MaximumEntropy(
        "k(t[i], t[j])", [("f[0]", "lambda*exp(-beta*t[0])")], over=("0", "0"), process="f"
    ),
    corrected=MaximumEntropy("lambda*k(t[i], t[j])", INCREMENTS, over=("0", "n - 1"), process="f"),
    assuming="beta > 0, lambda > 0, t[0] == 0",
    corrected_assuming=["n >= 1", *GRID],
    kind="slip",
    about=r"The kernel (4) solves (25); here for \(n = 1\), with the constraint written in terms "
    r"of \(f\).",
    explanation=r"\(\lambda\) times the kernel is the only solution, for every \(n\) and every "
    "grid.",
)

rare = paper.finding(
    "Remark 1",
    "Increments with no lower bound can leave the rate finite",
    effect="minor",
    says=r"If the increments \(t_{i+1} - t_i\) are not bounded from below, the limit of "
    r"\(\frac{1}{n} \log|A|\) is infinite, and the entropy rate is not defined.",
    explanation=r"Small increments may be too rare to matter. Let increment \(i\) be \(1/i\) "
    r"where \(i\) is a power of 2, and 1 elsewhere. They come as close to 0 as one likes, and the "
    "limit is 0.",
    fix="Say that it can be infinite, as it is when the increments tend to 0.",
    survives="The advice to use the finite problem (24), which holds on every grid.",
)
rare.define("L(m) = Sum(log(sqrt(1/2^j)), (j, 0, m))")
rare.erratum(
    "Remark 1",
    printed="diverges(Limit(L(m)/2^m, m, oo))",
    corrected="Limit(Sum(log(sqrt(t[i] - t[i - 1])), (i, 1, n))/n, n, oo) == -oo",
    corrected_define="t[i] = 1 - q^i",
    corrected_assuming="0 < q < 1",
    about="On that grid the limit is infinite.",
    test_case=r"\(L(m)\) is \(\log|A|\) at \(n = 2^m\), since the other increments add "
    r"\(\log 1 = 0\). An infinite limit would be infinite along these \(n\) too.",
    explanation="It is infinite for increments that tend to 0.",
    special_case="Increments that fall geometrically.",
)
rare.claim(
    "Remark 1",
    "L(m)/2^m <= L(m)/n <= 0 and Limit(L(j)/2^j, j, oo) == 0",
    assuming="m >= 0, 2^m <= n",
    about=r"On that grid the limit is 0, along all \(n\).",
)

band = paper.finding(
    "(5)",
    "The rate must be integrated over the band only",
    effect="minor",
    says=r"The entropy rate is an integral of \(\log S\) over the whole line, and Prop. 1 "
    r"maximises it over spectra that vanish for \(|\omega| > B\). Both are quoted from [11].",
    explanation="Outside the band the integrand is the logarithm of 0, so no such spectrum has a "
    "finite rate.",
    fix=r"Integrate from \(-B\) to \(B\).",
    survives=r"Prop. 1, for every \(m\). The paper's own results do not use it.",
).section(assuming="B > 0")
band.erratum(
    "Prop. 1",
    printed="Integral(log(S(omega)), (omega, -oo, oo)) == Integral(log(S(omega)), (omega, -B, B))",
    printed_define="S(omega) = Piecewise((1/P(omega), |omega| <= B), (0, True))",
    corrected=ConstrainedMaximum(
        "log(S)/(4*pi)",
        "1/P(omega)",
        constraint="P(omega)*S",
        multiplier="1/(4*pi)",
        over=("1", "1"),
        on=("-B", "B"),
        variable="omega",
        value="S",
    ),
    assuming="P(x) > 0 for all -B <= x <= B",
    functions="P",
    reason="undefined",
    kind="unstated hypothesis",
    about=r"The spectrum \(1/P\), with \(P = \sum_j \alpha_j \omega^{2j}\), has the largest rate "
    "(5).",
    test_case="To be compared with others, its rate (5) has to exist. We set it beside the "
    "integral over the band, and it is the left side that has no value.",
    explanation=r"Over the band it has the largest rate, for any positive \(P\). The rivals "
    r"include every spectrum with the same variances \(\lambda_k^2\), since those fix "
    r"\(\int P S\).",
)
band.claim(
    "(5)",
    "diverges(Integral(log(S(omega)), (omega, -oo, oo)))"
    " and converges(Integral(log(S(omega)), (omega, -B, B)))",
    define="S(omega) = 1/(a + b*omega^2)",
    assuming="a > 0, b > 0",
    about="Nor does it help to continue a first-order spectrum beyond the band.",
)

paper.finding(
    "(25)",
    r"The index set should admit \(\tau_n = 1\)",
    effect="minor",
    says=r"The times of \(g\) in Prop. 3 have \(\tau_n < 1\).",
    explanation=r"Section 2 fixes \(t_0 = 0\), and (26) pairs \(t_0\) with "
    r"\(\tau_n = e^{-\beta t_0} = 1\).",
    fix=r"Write \(\tau_n \le 1\).",
    survives=r"Prop. 3, which is proved here with \(t_0 = 0\).",
).erratum(
    "(25)",
    printed="tau_n < 1",
    corrected="tau_n <= 1",
    define="tau_n = exp(-beta*t_0)",
    assuming="beta > 0",
    printed_assuming="t_0 == 0",
    corrected_assuming="t_0 >= 0",
    kind="slip",
    about=r"The bound on the last index of \(g\), at the first time of \(\mathcal{T}\).",
    explanation="The weak bound holds for any first time.",
)
