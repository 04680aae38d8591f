"""Beyond Proposition V.3: the inverse and the determinant, and an open problem."""

from . import GRID, MATRIX, RATES, paper

matrix = paper.section(
    "V. The kernel matrix",
    assuming=[RATES, *GRID],
    define=[MATRIX, "d[i] = t[i + 1] - t[i]"],
    origin="beyond",
)
matrix.claim(
    "Prop. V.3",
    "inv(K)[i, j] == Piecewise((exp(2*alpha*t[i])*(c[i - 1] + c[i])/2, j == i),"
    " (-exp(alpha*(t[i] + t[j]))/(2*sinh(beta*d[i])), True))",
    define="c[i] = Piecewise((coth(beta*d[i]), 1 <= i < n), (1, True))",
    assuming="1 <= i <= j <= n, j <= i + 1",
    about="The entries of the inverse, on the diagonal and beside it.",
)
matrix.claim(
    "Prop. V.3",
    "det(K) == exp(-2*alpha*Sum(t[i], (i, 1, n)))*Product(1 - exp(-2*beta*d[i]), (i, 1, n - 1))",
    about="The determinant.",
)
matrix.note(
    "Fig. 1",
    "The random times are not given, so only the pattern of the figure can be reproduced.",
    kind="not reproducible",
)
matrix.claim(
    "Sec. VI",
    "(v'*inv(K)*v)[1, 1] == exp(2*alpha*t[1])*g[1]^2 + Sum(exp(2*alpha*t[i])"
    "*(g[i] - exp(-(alpha + beta)*d[i - 1])*g[i - 1])^2/(1 - exp(-2*beta*d[i - 1])), (i, 2, n))",
    define="v = Matrix(g[i], (i, 1, n))",
    timeout=60,
    about="The squared norm of the sampled kernel, which the paper leaves to future work, is the "
    "sum of the squared innovations.",
)
