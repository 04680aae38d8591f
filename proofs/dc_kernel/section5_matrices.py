"""Proposition V.3, its example, and an open problem: the sampled kernel's matrix."""

from . import RATES, paper

matrix = paper.section(
    "V. The kernel matrix", assuming=["n >= 1", "t[1] >= 0", "t[i] < t[i + 1] for all i >= 1"]
)
matrix.define("K = Matrix(k_DC(t[i], t[j]), (i, 1, n), (j, 1, n))", ref="Prop. V.3")
matrix.erratum(
    "Prop. V.3",
    printed="banded(inv(K), 1)",
    printed_assuming="alpha > 0, beta >= 0, n >= 3",
    corrected_assuming=RATES,
    reason="undefined",
    kind="unstated hypothesis",
    about="The kernel matrix has a tridiagonal inverse, for every size and grid.",
    explanation="(6c) admits β = 0, where the matrix has rank one. The times must also be finite, "
    "though the index set admits infinity. The size need not be 3 or more.",
    survives="The proposition, for β > 0 and finite times.",
)
paper.section("V. The kernel matrix", assuming=RATES).claim(
    "Prop. V.3",
    "Limit(k_DC(t, s), t, oo) == 0 and Limit(k_DC(t, t), t, oo) == 0",
    about="An infinite time would give the matrix a row of zeros.",
)

valid = matrix.section(assuming=RATES)
valid.define("d[i] = t[i + 1] - t[i]")
valid.claim(
    "Prop. V.3",
    "inv(K)[i, i + 1] == -exp(alpha*(t[i] + t[i + 1]))/(2*sinh(beta*d[i]))",
    assuming="1 <= i < n",
    about="Beyond the paper: the entries of the inverse beside the diagonal.",
)
valid.claim(
    "Prop. V.3",
    "inv(K)[i, i] == exp(2*alpha*t[i])*(side[i - 1] + side[i])/2",
    define="side[i] = Piecewise((coth(beta*d[i]), 1 <= i < n), (1, True))",
    assuming="1 <= i <= n",
    about="Beyond the paper: the diagonal of the inverse.",
)
valid.claim(
    "Prop. V.3",
    "det(K) == exp(-2*alpha*Sum(t[i], (i, 1, n)))*Product(1 - exp(-2*beta*d[i]), (i, 1, n - 1))",
    about="Beyond the paper: the determinant.",
)

matrix.erratum(
    "Example V.1",
    printed="positive_definite(K)",
    assuming="n == 10, t[10] <= 1",
    printed_define=["alpha = -0.2", "beta = -0.3"],
    corrected_define=["alpha = 0.2", "beta = 0.3"],
    kind="slip",
    about="Whether the example's matrix is a covariance, as Prop. V.3 supposes: with the printed "
    "parameters, or with their signs changed (corrected).",
    explanation="α = -0.2 and β = -0.3 lie outside (6c), and the matrix is indefinite. The minus "
    "signs are probably slips.",
    survives="The picture: the inverse is tridiagonal with either sign.",
)
matrix.claim(
    "Example V.1",
    "banded(inv(K), 1)",
    assuming="beta != 0",
    about="The inverse is tridiagonal for every α and every β other than 0, the printed ones too.",
)
matrix.note(
    "Fig. 1",
    "The random times are not given, so only the pattern of the figure can be reproduced.",
    kind="not reproducible",
)

valid.section("VI. An open problem").claim(
    "Sec. VI",
    "(v'*inv(K)*v)[1, 1] == exp(2*alpha*t[1])*g[1]^2 + Sum(exp(2*alpha*t[i + 1])"
    "*(g[i + 1] - exp(-(alpha + beta)*d[i])*g[i])^2/(1 - exp(-2*beta*d[i])), (i, 1, n - 1))",
    define="v = Matrix(g[i], (i, 1, n))",
    about="Beyond the paper: the squared norm of the sampled kernel, which it leaves open, is the "
    "sum of the squared innovations.",
)
