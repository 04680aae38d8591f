"""Section 2, up to Lemma 3: white noise and the discrete-time Wiener process."""

from kernelproof import Covariance, MaximumEntropy

from . import GRID, paper

noise = paper.section("2. White noise", assuming="lambda > 0")
WHITE = ("lambda*KroneckerDelta(i, j)", [("h[i]", "lambda")])
noise.claim(
    "Lemma 1",
    MaximumEntropy(*WHITE, over=("1", "oo"), rate="H(lambda)"),
    about=r"No process of variance \(\lambda\) has a larger entropy rate than white noise.",
)
noise.note(
    "(9)",
    "That the Gaussian has the most entropy at a given covariance, and Hadamard's inequality, are "
    "the theorems that the maximum-entropy rule cites too.",
    kind="textbook",
)
noise.claim(
    "(10)",
    "log(det(2*pi*exp(1)*lambda*eye(n)))/2 == n*H(lambda)",
    assuming="n >= 1",
    about=r"\(n\) independent Gaussian samples have \(n\) times the entropy of one.",
)
noise.claim(
    "(11)",
    MaximumEntropy(*WHITE, over=("1", "n")),
    assuming="n >= 1",
    about=r"For every \(n\), white noise has the most entropy.",
)
noise.claim(
    "(12)",
    "-Integral(p(x)*log(p(x)), (x, -oo, oo)) == H(lambda)",
    define="p(x) = exp(-x^2/(2*lambda))/sqrt(2*pi*lambda)",
    about="The rate of white noise, from the definition (6).",
)

wiener = paper.section("2. The Wiener process", assuming=["lambda > 0", *GRID])
wiener.claim(
    "(14)",
    "(C(i, j) - C(i - 1, j) - C(i, j - 1) + C(i - 1, j - 1))"
    "/sqrt((t[i] - t[i - 1])*(t[j] - t[j - 1])) == lambda*KroneckerDelta(i, j)",
    define="C(i, j) = lambda*Min(t[i], t[j])",
    assuming="i >= 1, j >= 1",
    about=r"The normalised increments of a Wiener process are white noise of variance \(\lambda\).",
)
wiener.claim(
    "Lemma 2",
    "g[n] == Sum(w[i]*sqrt(t[i] - t[i - 1]), (i, 1, n))",
    define="w[i] = (g[i] - g[i - 1])/sqrt(t[i] - t[i - 1])",
    assuming="g[0] == 0, n >= 1",
    about="Only if: every path is the sum (13) of its normalised increments, white by (14).",
)
wiener.define("g[n] = Sum(h[i]*sqrt(t[i] - t[i - 1]), (i, 1, n))", ref="(13)")
wiener.claim(
    "Lemma 2",
    Covariance(
        "g[i] - g[i - 1]",
        "lambda*(t[i] - t[i - 1])*KroneckerDelta(i, j)",
        over=("1", "oo"),
        variance="lambda",
        noise="h",
    ),
    about="If: the sum (13) has independent zero-mean Gaussian increments, of these variances.",
)
wiener.claim(
    "(15)",
    "Sum(lambda*(t[r] - t[r - 1]), (r, j + 1, i)) == lambda*(t[i] - t[j])",
    assuming="0 <= j < i",
    about="Over several steps those variances add up as printed.",
)
wiener.claim(
    "Lemma 3",
    Covariance("g[i]", "lambda*Min(t[i], t[j])", over=("0", "oo"), variance="lambda", noise="h"),
    about="The covariance (16) of the discrete Wiener process, on every grid.",
)
