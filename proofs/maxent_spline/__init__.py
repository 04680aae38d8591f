"""The claims of "Maximum entropy property of discrete-time stable spline kernel"."""

from kernelproof import Paper

paper = Paper(
    "maxent-spline",
    title="Maximum entropy property of discrete-time stable spline kernel",
    summary="The main result survives: on every finite grid the stable spline kernel, times λ, is "
    "the only solution of the maximum-entropy problem. White noise and the Wiener process "
    "maximise the entropy rate, but not alone; the continuous-time rate (5) must be taken over the "
    "band; and Remark 1 is wrong that increments without a lower bound force an infinite rate.",
)

paper.define("k(t, s) = Min(exp(-beta*t), exp(-beta*s))", ref="(3)")
paper.define("normal(x, v) = exp(-x^2/(2*v))/sqrt(2*pi*v)")
paper.define("H(v) = log(2*pi*exp(1)*v)/2", ref="(12)")

GRID = ["t[0] == 0", "t[i] < t[i + 1] for all i >= 0"]
