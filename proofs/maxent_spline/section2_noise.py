"""Section 2, up to Lemma 3: white noise and the discrete-time Wiener process."""

from kernelproof import ConstrainedMaximum, Covariance, MaximumEntropy

from . import GRID, paper

noise = paper.section("2. White noise", assuming="lambda > 0")
noise.note(
    "Defs. 1-5",
    "Entropy (6), its rate (7), white noise, the discrete Wiener process and the difference (18). "
    "Definition 3 does not fix the mean of white noise.",
    kind="definition",
)
WHITE = ("lambda*KroneckerDelta(i, j)", [("h[i]", "lambda")])
noise.claim(
    "Lemma 1",
    MaximumEntropy(*WHITE, over=("1", "oo"), rate="H(lambda)"),
    about="No process of variance λ has a larger entropy rate than white noise.",
)
noise.define("pair = log(det(2*pi*exp(1)*lambda*Matrix([[1, r], [r, 1]])))/2")
noise.erratum(
    "(8)",
    printed="Limit((pair + (n - 2)*H(lambda))/n, n, oo) < H(lambda)",
    corrected="Limit((pair + (n - 2)*H(lambda))/n, n, oo) == H(lambda)",
    assuming="0 < r < 1",
    kind="unstated hypothesis",
    about="Whether white noise is the only maximiser: correlating two of its samples would lower "
    "the rate (as printed), but keeps it (corrected).",
    explanation="A rate does not notice finitely many samples, nor the mean. White noise is a "
    "maximiser of (8), one of many.",
    survives="Lemma 1 with 'a' for 'the'. On a finite segment the maximiser is unique.",
)
noise.claim(
    "Lemma 1",
    ConstrainedMaximum(
        "-y*log(y)",
        "normal(x, lambda)",
        constraint="x^(2*i)*y",
        multiplier="Piecewise((log(2*pi*lambda)/2 - 1, i == 0), (1/(2*lambda), True))",
        over=("0", "1"),
        on=("-oo", "oo"),
    ),
    about="The Gaussian has the most entropy at a given variance; checked in one dimension. In "
    "more it is the theorem that the maximum-entropy rule cites.",
)
noise.claim(
    "(9)",
    "det(L*L') <= (L*L')[1, 1]*(L*L')[2, 2]*(L*L')[3, 3]",
    define="L = Matrix([[a, 0, 0], [b, c, 0], [p, q, r]])",
    about="The bound for Gaussians is Hadamard's inequality; checked for every covariance of three "
    "samples. For every n it is the theorem that the maximum-entropy rule cites.",
)
noise.claim(
    "(10)",
    "log(det(2*pi*exp(1)*lambda*eye(n)))/2 == n*H(lambda)",
    assuming="n >= 1",
    about="n independent samples have n times the entropy of one.",
)
noise.claim(
    "(11)",
    MaximumEntropy(*WHITE, over=("1", "n")),
    assuming="n >= 1",
    about="For every n, white noise has the most entropy.",
)
noise.define(
    "mean(m) = Sum(2^b*(2*H(lambda) + log(1 - r^2)*(1 + (-1)^b)/4), (b, 0, m - 1))/(2*(2^m - 1))"
)
noise.erratum(
    "(12)",
    printed="Limit(mean(2*m), m, oo) == Limit(mean(2*m + 1), m, oo)",
    corrected="Max(Limit(mean(2*m), m, oo), Limit(mean(2*m + 1), m, oo)) <= H(lambda)",
    assuming="0 < r < 1",
    kind="unstated hypothesis",
    about="The left side of (12), as a limit (as printed) or an upper limit (corrected). The "
    "samples come in pairs, correlated by r in every other block of doubling length.",
    explanation="A process of constant variance need not have an entropy rate. The bound holds "
    "for the upper limit.",
    survives="Lemma 1, for the upper limit.",
)
noise.claim(
    "(12)",
    "-Integral(normal(x, lambda)*log(normal(x, lambda)), (x, -oo, oo)) == H(lambda)",
    about="The rate of white noise, from the definition (6).",
)

paper.section("2. The Wiener process").claim(
    "Sec. 2",
    "(variance(t, 0) + variance(s, 0) - variance(t, s))/2 == lambda*Min(t, s)",
    define="variance(t, s) = lambda*|t - s|",
    assuming="t >= 0, s >= 0",
    about="The initial value and the increments fix the covariance, and so the Gaussian law.",
)

wiener = paper.section("2. The Wiener process", assuming=["lambda > 0", *GRID])
wiener.note(
    "Sec. 2",
    "That this law has continuous paths is Kolmogorov's theorem, and is not checked.",
    kind="textbook",
)
given = wiener.section(define="C(i, j) = lambda*Min(t[i], t[j])")
given.claim(
    "(14)",
    "(C(i, j) - C(i - 1, j) - C(i, j - 1) + C(i - 1, j - 1))"
    "/sqrt((t[i] - t[i - 1])*(t[j] - t[j - 1])) == lambda*KroneckerDelta(i, j)",
    assuming="i >= 1, j >= 1",
    about="The normalised increments of a Wiener process are white noise of variance λ.",
)
given.claim(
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
    "g[i] - g[j] == Sum(h[r]*sqrt(t[r] - t[r - 1]), (r, j + 1, i))"
    " and Sum(lambda*(t[r] - t[r - 1]), (r, j + 1, i)) == lambda*(t[i] - t[j])",
    assuming="0 <= j < i",
    about="An increment over several steps, and the sum of the variances of its terms.",
)
wiener.claim(
    "Lemma 3",
    Covariance("g[i]", "lambda*Min(t[i], t[j])", over=("0", "oo"), variance="lambda", noise="h"),
    about="The covariance (16) of the discrete Wiener process, on every grid.",
)
wiener.claim(
    "(17)",
    "Sum(lambda*(t[q] - t[q - 1]), (q, 1, Min(i, j))) == lambda*Min(t[i], t[j])",
    assuming="i >= 0, j >= 0",
    about="The sum in the printed proof telescopes.",
)
