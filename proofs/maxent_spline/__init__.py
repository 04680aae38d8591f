"""The claims of "Maximum entropy property of discrete-time stable spline kernel"."""

from kernelproof import Paper

paper = Paper(
    "maxent-spline",
    title="Maximum entropy property of discrete-time stable spline kernel",
    summary="The three lemmas and Prop. 2 hold. So does the main result, Prop. 3, on every grid "
    r"and with a unique solution, once its kernel has the factor \(\lambda\) that its proof gives.",
    results={
        "Prop. 1": "Quoted from [11]: the band-limited spectrum of largest entropy rate is the "
        "reciprocal of an even polynomial.",
        "Lemma 1": r"No process of variance \(\lambda\) has a larger entropy rate than white "
        "noise.",
        "Lemma 2": "The discrete Wiener process is the weighted sum (13) of white noise, and "
        "conversely.",
        "Lemma 3": r"Its covariance is \(\lambda \min\{t_i, t_j\}\).",
        "Prop. 2": "No process that meets the constraints (19) has a larger entropy rate.",
        "Remark 1": "One sentence of it: increments with no lower bound make "
        r"\(\frac{1}{n} \log|A|\) diverge.",
        "(24)": "On every finite segment the Wiener process has the most entropy.",
        "Prop. 3": "The stable spline kernel solves the maximum-entropy problem (25).",
    },
)

paper.define("k(t, s) = Min(exp(-beta*t), exp(-beta*s))", ref="(3)")
paper.define("H(v) = log(2*pi*exp(1)*v)/2", ref="(12)")

GRID = ["t[0] == 0", "t[i] < t[i + 1] for all i >= 0"]
