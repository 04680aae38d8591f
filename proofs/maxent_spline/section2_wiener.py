"""Section 2, from Proposition 2: maximum entropy of the Wiener process."""

from kernelproof import MaximumEntropy

from . import GRID, paper

wiener = paper.section("2. Maximum entropy of the Wiener process", assuming=["lambda > 0", *GRID])
wiener.define("d[i] = t[i] - t[i - 1]")
WIENER = ("lambda*Min(t[i], t[j])", [("g[i] - g[i - 1]", "lambda*d[i]")])
wiener.claim(
    "Prop. 2",
    MaximumEntropy(*WIENER, over=("1", "oo"), process="g"),
    about=r"On every grid, no process with \(g(t_0) = 0\) that meets the constraints has a larger "
    r"entropy rate. The lower bound \(\delta\) on the increments is not needed for that.",
)
wiener.claim(
    "(21)",
    "g[n + 1] == g[n] + w[n + 1]*sqrt(d[n + 1]) == Sum(w[i]*sqrt(d[i]), (i, 1, n + 1))",
    define="w[i] = (g[i] - g[i - 1])/sqrt(d[i])",
    assuming="g[0] == 0, n >= 0",
    about="From the definition (20), the recursion (21) and its solution (22), for any path.",
)
wiener.claim(
    "(23)",
    "det(A) == Product(sqrt(d[i]), (i, 1, n))",
    define="A = Matrix(Piecewise((sqrt(d[j]), j <= i), (0, True)), (i, 1, n), (j, 1, n))",
    assuming="n >= 1",
    about=r"The matrix \(A\) is not singular: its determinant is a product of positive numbers.",
    special_case="The hypothesis of (23). The shift of the entropy is the textbook result that "
    "the paper cites.",
)
wiener.claim(
    "(24)",
    MaximumEntropy(*WIENER, over=("1", "n"), process="g"),
    assuming="n >= 1",
    about=r"For every \(n\) and every grid, the Wiener process is the only solution of the finite "
    r"problem, in which \(g(t_0) = 0\).",
)
wiener.note(
    "Prop. 3", r"The index set is bounded by \(t_n\). It should be \(\tau_n\).", kind="typo"
)
wiener.note(
    "(25)",
    r"\(t\) is said to run over the reversed set of the \(\tau_i\). It runs over their images, "
    r"\(-\log(\tau_i)/\beta\).",
    kind="typo",
)
wiener.note("Prop. 3", "Where the proof names the solution of (19), it means (24).", kind="typo")
