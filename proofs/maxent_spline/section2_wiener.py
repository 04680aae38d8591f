"""Section 2, from Proposition 2: maximum entropy of the Wiener process and of the kernel."""

from kernelproof import MaximumEntropy

from . import GRID, paper

wiener = paper.section("2. Maximum entropy of the Wiener process", assuming=["lambda > 0", *GRID])
wiener.define("d[i] = t[i] - t[i - 1]")
WIENER = ("lambda*Min(t[i], t[j])", [("h[i] - h[i - 1]", "lambda*d[i]")])
wiener.claim(
    "Prop. 2",
    MaximumEntropy(*WIENER, over=("1", "oo")),
    about="On every grid, no feasible process has a larger entropy rate than the Wiener process, "
    "whose rate (23) gives. The lower bound δ on the increments is not needed.",
)
uniform = paper.section("2. Maximum entropy of the Wiener process", assuming="lambda > 0, T > 0")
uniform.claim(
    "Prop. 2",
    MaximumEntropy(*WIENER, over=("1", "oo"), rate="H(lambda) + log(T)/2"),
    define=["t[i] = i*T", "d[i] = T"],
    about="The value of that rate on a uniform grid of step T.",
)
uniform.define("pair = log(det(2*pi*exp(1)*lambda*T*Matrix([[1, r], [r, 1]])))/2")
uniform.erratum(
    "(19)",
    printed="Limit((pair + (n - 2)*H(lambda*T))/n, n, oo) < H(lambda) + log(T)/2",
    corrected="Limit((pair + (n - 2)*H(lambda*T))/n, n, oo) == H(lambda) + log(T)/2",
    assuming="0 < r < 1",
    kind="unstated hypothesis",
    about="Whether the Wiener process is the only maximiser: on a grid of step T, correlating two "
    "increments would lower the rate (as printed), but keeps it (corrected).",
    explanation="As in Lemma 1, the rate does not notice finitely many samples.",
    survives="Prop. 2 with 'a' for 'the'.",
)

wiener.claim(
    "(20)",
    "variance/sqrt(d[i + 1])^2 == lambda iff variance == lambda*d[i + 1]",
    assuming="i >= 0",
    about="A normalised difference has variance λ exactly when the constraint is met.",
)
wiener.claim(
    "(21)",
    "g[n + 1] == g[n] + w[n + 1]*sqrt(d[n + 1]) == Sum(w[i]*sqrt(d[i]), (i, 1, n + 1))",
    define="w[i] = (g[i] - g[i - 1])/sqrt(d[i])",
    assuming="g[0] == 0, n >= 0",
    about="The recursion (21) and its solution (22), for an arbitrary path.",
)
wiener.define(
    "A = Matrix(Piecewise((sqrt(d[j]), j <= i), (0, True)), (i, 1, n), (j, 1, n))", ref="(23)"
)
wiener.claim(
    "(23)",
    "det(A) == Product(sqrt(d[i]), (i, 1, n))",
    assuming="n >= 1",
    about="A is not singular: its determinant is the product of the roots of the increments.",
)
wiener.claim(
    "(23)",
    "log(det(2*pi*exp(1)*K))/2 == n*H(lambda) + log(det(A))",
    define="K = Matrix(lambda*Min(t[i], t[j]), (i, 1, n), (j, 1, n))",
    assuming="n >= 1",
    about="The entropy shifts by log det A; checked for the Wiener process. For other laws it is "
    "the change of variables that the maximum-entropy rule cites.",
)

remark = paper.section("2. Remark 1")
remark.define("mean(n) = Sum(log(sqrt(t[i] - t[i - 1])), (i, 1, n))/n", ref="Prop. 2")
remark.erratum(
    "Remark 1",
    printed="Limit(mean(n), n, oo) < oo",
    corrected="Limit(mean(n), n, oo) == log(T)/2",
    assuming="T > 0",
    printed_define="t[i] = T*(2^i - 1)",
    corrected_define="t[i] = T*i",
    kind="unstated hypothesis",
    about="Which grids meet the assumption of Prop. 2: a geometric one (as printed, any), or a "
    "uniform one (corrected).",
    explanation="It shuts out every grid whose increments tend to infinity, such as the "
    "geometric grids that suit a decaying response.",
    survives="Prop. 2 on uniform grids, and (24) on all.",
)
remark.define("sparse(m) = Sum(log(sqrt(1/2^k)), (k, 0, m))")
remark.erratum(
    "Remark 1",
    printed="diverges(Limit(sparse(m)/2^m, m, oo))",
    corrected="Limit(mean(n), n, oo) == -oo",
    corrected_define="t[i] = 1 - q^i",
    corrected_assuming="0 < q < 1",
    about="When log det A / n has an infinite limit. As printed, increment i is 1/i if i is a "
    "power of 2, and else 1; corrected, the increments fall geometrically.",
    explanation="Small increments may be too rare to matter: here they come as close to 0 as one "
    "likes, and the limit is 0. It is infinite if the increments tend to 0.",
    survives="The advice to use the finite problem (24), which holds on every grid.",
)
remark.claim(
    "Remark 1",
    "sparse(m)/2^m <= sparse(m)/n <= 0 and Limit(sparse(j)/2^j, j, oo) == 0",
    assuming="m >= 0, 2^m <= n",
    about="In that counterexample the limit is 0 along all n, not only along the powers of 2.",
)
wiener.claim(
    "(24)",
    MaximumEntropy(*WIENER, over=("1", "n")),
    assuming="n >= 1",
    about="For every n and grid, the Wiener process is the only solution of the finite problem.",
)

kernel = paper.section("2. Maximum entropy of the kernel", assuming="beta > 0")
kernel.note("Prop. 3", "The index set is bounded by tₙ. It should be τₙ.", kind="typo")
kernel.note(
    "(25)",
    "t is said to run over the reversed set of the τ. It runs over their images, -log(τ)/β.",
    kind="typo",
)
kernel.erratum(
    "(25)",
    printed="exp(-beta*t) < 1",
    corrected="exp(-beta*t) <= 1",
    assuming="t >= 0",
    kind="slip",
    about="The index set of g holds the image of every time.",
    explanation="The first time is 0, whose image is 1, and the strict bound leaves 1 out.",
    survives="Prop. 3, which is proved here with the first time at 0.",
)
grid = kernel.section(assuming=["lambda > 0", "n >= 1", *GRID])
INCREMENTS = [
    ("f[i] - f[i + 1]", "lambda*(exp(-beta*t[i]) - exp(-beta*t[i + 1]))", ("0", "n - 2")),
    ("f[n - 1]", "lambda*exp(-beta*t[n - 1])", ("n - 1", "n - 1")),
]
grid.erratum(
    "Prop. 3",
    printed=MaximumEntropy("k(t[i], t[j])", INCREMENTS, over=("0", "n - 1"), process="f"),
    corrected=MaximumEntropy("lambda*k(t[i], t[j])", INCREMENTS, over=("0", "n - 1"), process="f"),
    kind="slip",
    about="The covariance of the only solution, for every n and grid: the stable spline kernel "
    "(as printed), or λ times it (corrected).",
    explanation="The constraints have the factor λ and the kernel (4) has none. The printed proof "
    "itself ends with λ times the kernel.",
    survives="The proposition as printed at λ = 1, and with the factor for every λ.",
)
grid.claim(
    "(26)",
    "det(Matrix(k(t[i], t[j]), (i, 0, n - 1), (j, 0, n - 1)))"
    " == det(Matrix(Min(tau[i], tau[j]), (i, 1, n), (j, 1, n)))",
    define="tau[i] = exp(-beta*t[n - i])",
    about="Reversing the order keeps the entropy; checked for the Gaussian solution.",
)
grid.note(
    "Prop. 3",
    "The proof appeals to (19) and Prop. 2. It needs (24), since increments inside [0, 1] have no "
    "lower bound.",
    kind="typo",
)
