"""Sections 1 to 3: the spline kernel, and regression with it."""

from kernelproof import IntegralOfFeatures, Representer

from . import paper

LINE = ("-oo", "oo")

kernel = paper.section("3. The spline kernel")
kernel.claim(
    "(7)",
    "norm(Sum(theta[i]*k(., x[i]), (i, 1, N)))^2"
    " == Sum(theta[i]*theta[j]*k(x[i], x[j]), (j, 1, N), (i, 1, N))",
    assuming="rkhs(H, k), x[i] in R^d",
    about=r"The squared norm of the expansion (5) is the quadratic form, for any kernel \(k\), "
    r"every \(N\) and every number of states.",
)
every = kernel.section(assuming="p >= 1", integers="p")
every.claim(
    "(8)",
    IntegralOfFeatures("K[p](t, s)", on=LINE),
    about="The kernel is positive semidefinite for every order, whatever the norms of the states.",
)
kernel.claim(
    "(8)",
    "K[2](r, s) == r*s - (r + s)/2 + 1/3",
    assuming="r >= 1, s >= 1",
    origin="beyond",
    about="Outside the unit ball the cubic kernel is linear in each norm, so its rank there is 2. "
    "The states have to be scaled into the ball.",
)
every.claim(
    "(10)",
    Representer("K[p](t, s)", points="r[i]", on=LINE),
    assuming="gamma > 0, N >= 1",
    about="The expansion (5) with the coefficients (10) minimises (3), for every order and every "
    r"\(N\).",
)
kernel.claim(
    "(10)",
    "argmin(norm(y - C*theta)^2 + gamma*theta'*C*theta, theta) == inv(C + gamma*eye(N))*y",
    assuming="positive_definite(C), gamma > 0",
    origin="beyond",
    about=r"For any invertible kernel matrix \(C\) of any size, no other coefficients do as well.",
)
kernel.note("(12)", r"The right side needs the \(\tilde{h}\) of (25).", kind="typo")
