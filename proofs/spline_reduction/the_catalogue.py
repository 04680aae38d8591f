"""The spline kernels that `SplineRegressor` runs equal their defining integrals."""

from kernelproof.kernels import catalogue

from . import paper

code = paper.section("The formulas that the code runs", define=catalogue.DEFINITIONS, origin="code")
code.define("half(x, y, p) = Integral(G[p](x, t)*G[p](y, t), (t, 0, oo))")

every = code.section(assuming="p >= 1", integers="p")
every.claim(
    "(8)",
    "halfSpline(x, y, p) == half(x, y, p)",
    about="The code's closed form is the integral over the half line, for every order.",
)
every.claim(
    "(8)",
    "spline(x, y, p) == half(x, y, p) - Integral(G[p](x, t)*G[p](y, t), (t, 1, oo))",
    assuming="0 <= x <= y",
    about="For every order the code's radial kernel is that integral less its part beyond 1, which "
    "is the printed kernel, inside the unit ball and outside it.",
)
every.claim(
    "(8)",
    "fullSpline(x, y, p) == Sum((x*y)^j/factorial(j)^2, (j, 0, p - 1))"
    " + half(x, y, p) + half(-x, -y, p)",
    about="A factor of the code's tensor-product kernel: both half lines and the polynomials.",
)
