"""Section IV and Appendices B and C: eigenfunctions, and the expansions in them."""

from kernelproof import Eigenpairs, MercerExpansion

from . import HALF_LINE, RATES, RHO, TAU_NU, UNIT, paper

mercer = paper.section("IV. Mercer's theorem")
mercer.note("(23)", "(23) and (24) define the operator and its eigenpairs.", kind="definition")
BROWNIAN = ("w_1(tau, nu)", "lambda[i]", "varphi(tau, i)")
mercer.erratum(
    "(25)",
    printed="w_1(tau, nu) == w_1(tau, 1)*w_1(nu, 1)/w_1(1, 1), 0 < tau < 1, 0 < nu < 1",
    corrected=MercerExpansion(*BROWNIAN, on=UNIT, variables=TAU_NU),
    about="Which measures give the expansion of min(τ, ν): a unit mass at 1, which is a Borel "
    "measure and leaves one eigenfunction (as printed), or Lebesgue measure (corrected).",
    explanation="Mercer's theorem needs a measure of full support. Under a unit mass at 1 the "
    "series is τν.",
    survives="Every measure that the paper goes on to use has full support.",
)
mercer.note("(25)", "The basis after (25) is indexed from 0. It starts at 1.", kind="typo")
mercer.erratum(
    "(26)",
    printed="h(1)^2/w_1(1, 1) == Integral(h'(tau)^2, (tau, 0, 1))",
    corrected="Sum(Integral(h(tau)*varphi(tau, i), (tau, 0, 1))^2/lambda[i], (i, 1, oo))"
    " == Integral(h'(tau)^2, (tau, 0, 1))",
    define="h(tau) = w_1(tau, nu)",
    assuming="0 < nu < 1",
    kind="unstated hypothesis",
    about="The coefficients give the RKHS norm, here of a section of min(τ, ν): as printed under "
    "a unit mass at 1, and corrected under Lebesgue measure.",
    explanation="As for (25), the measure must have full support, or the eigenfunctions miss "
    "most of the space.",
    survives="Every use that the paper makes of it.",
)
mercer.claim(
    "(27)",
    Eigenpairs(*BROWNIAN, on=UNIT, variables=TAU_NU),
    about="The orthonormal eigenfunctions of the first-order spline kernel.",
)
mercer.note("(27)", "The eigenfunction on the right lacks its subscript i.", kind="typo")
mercer.claim(
    "(28)",
    MercerExpansion(*BROWNIAN, on=UNIT, variables=TAU_NU, basis=True),
    about="No eigenpair is missing, and the series converges absolutely and uniformly.",
)
mercer.claim(
    "(28)",
    "w_1(tau, nu) == Sum(lambda[i]*varphi(tau, i)*varphi(nu, i), (i, 1, oo))",
    assuming="0 <= tau <= 1, 0 <= nu <= 1",
    about="The series, summed directly on the closed square.",
)
mercer.claim(
    "(28)",
    "varphi(tau, i)^2 <= varphi(1, i)^2 == 2",
    integers="i",
    about="Every eigenfunction is largest at 1, so the worst error is twice the eigenvalues' tail.",
)
mercer.claim(
    "(29)",
    "sqrt(lambda[i]*lambda[j])*Integral(Derivative(varphi(tau, i), tau)"
    "*Derivative(varphi(tau, j), tau), (tau, 0, 1)) == KroneckerDelta(i, j)",
    assuming="i >= 1, j >= 1",
    about="The scaled eigenfunctions are orthonormal in the Sobolev space; by (28) they span it.",
)

spline = paper.section("IV. The generalized spline kernel", assuming="rho > -1/2")
GENERALIZED = ("w_GS(tau, nu)", "lambda[i]", "phi(tau, i)")
spline.claim(
    "Prop. IV.1",
    MercerExpansion(*GENERALIZED, on=UNIT, measure="tau^(-2*rho)", variables=TAU_NU, basis=True),
    about="The eigenpairs under μ, the uniform expansion and the basis of the RKHS, for every "
    "ρ > -1/2: also for negative ρ, and for ρ ≥ 1/2, where μ is infinite.",
)
spline.claim(
    "(31)",
    "w_GS(tau, nu) == Sum(lambda[i]*phi(tau, i)*phi(nu, i), (i, 1, oo))",
    assuming="0 < tau <= 1, 0 < nu <= 1",
    about="The series, summed directly. On the axes both sides are given the value 0.",
)
spline.claim(
    "App. B",
    "Integral(w_GS(tau, nu)*phi(nu, i)*nu^(-2*rho), (nu, 0, 1))"
    " == lambda[i]*tau^rho*varphi(tau, i) == lambda[i]*phi(tau, i)",
    assuming="0 < tau <= 1, i >= 1",
    about="The printed proof of the eigen-equation.",
)
spline.claim(
    "App. B",
    "(w(tau, x) - w(tau, nu))^2 <= w(tau, tau)*(w(x, x) - 2*w(x, nu) + w(nu, nu))",
    define="w(tau, nu) = f(tau)*f(nu)*Min(tau, nu)",
    assuming="0 < tau <= 1, 0 < nu < x <= 1",
    about="The Schwarz bound for a step in one argument, with any weight f in place of τ^ρ. The "
    "printed bound adds two such steps.",
)
spline.claim(
    "App. B",
    "w_GS(tau, nu)^2 <= w_GS(tau, tau)*w_GS(nu, nu) and w_GS(tau, tau) == tau^(2*rho + 1)"
    ' and Limit(w_GS(x, x), x, 0, "+") == 0',
    assuming="0 < tau <= 1, 0 < nu <= 1",
    about="The kernel tends to 0 at the axes, so with that value it is continuous on the square.",
)
spline.erratum(
    "App. B",
    printed="converges(Integral(nu^(-2*rho), (nu, 0, 1)))",
    corrected="Integral(w_GS(nu, nu)*nu^(-2*rho), (nu, 0, 1)) == 1/2",
    kind="unstated hypothesis",
    about="What makes Mercer's theorem apply to μ: a finite mass (as printed), or a finite trace "
    "(corrected).",
    explanation="For ρ ≥ 1/2, that is α ≥ 2β, μ has infinite mass at the origin.",
    survives="Prop. IV.1 holds for every ρ > -1/2, because the trace is finite.",
)

dc = paper.section("IV. The DC kernel", assuming=RATES, define=RHO)
dc.note(
    "Prop. IV.2",
    "The eigenpairs are cited as (31), which is the series. They stand in part 1 of Prop. IV.1.",
    kind="typo",
)
dc.claim(
    "Prop. IV.2",
    MercerExpansion(
        "k_DC(t, s)", "lambda[i]", "psi(t, i)", on=HALF_LINE, measure="iota(t)", basis=True
    ),
    about="The eigenpairs under ι, the expansion (34) and the basis behind (35), for β > 0. The "
    "convergence is uniform on the whole quadrant, which is more than is printed.",
)
dc.claim(
    "Prop. IV.2",
    "converges(Integral(iota(t), (t, 0, oo))) iff alpha < 2*beta",
    about="The measure ι is finite only for α < 2β.",
)
dc.claim(
    "(34)",
    "k_DC(t, s) == Sum(lambda[i]*psi(t, i)*psi(s, i), (i, 1, oo))",
    assuming="t >= 0, s >= 0",
    about="The series, summed directly.",
)
dc.claim(
    "App. C",
    "iota(t) == exp(-2*beta*t)^(-2*rho)*Abs(Derivative(exp(-2*beta*t), t))",
    about="The coordinate change carries μ to ι, and with it parts 1 to 3 of Prop. IV.1.",
)

dc.erratum(
    "Remark IV.1",
    printed="iota(t) != iota(s)",
    corrected="iota(t) != iota(s) iff alpha != 2*beta",
    assuming="0 <= s < t",
    kind="unstated hypothesis",
    about="When the expansion (34) differs from that under Lebesgue measure: when the density of "
    "ι is not constant.",
    explanation="At α = 2β the density of ι is constant, and the two expansions are the same.",
    survives="The remark, for every other α.",
)
dc.claim(
    "Remark IV.1",
    Eigenpairs("k_DC(t, s)", "lambda[i]/(2*beta)", "sqrt(2*beta)*psi(t, i)", on=HALF_LINE),
    assuming="alpha == 2*beta",
    about="At α = 2β the terms of (34) are those of the expansion under Lebesgue measure.",
)
dc.claim(
    "Remark IV.1",
    "Integral(k_DC(t, s)*mode(s), (s, 0, oo)) == 2*beta/(alpha*z)^2*mode(t)"
    " - besselj(beta/alpha - 1, z)/(alpha*z)*exp(-(alpha + beta)*t)",
    define="mode(t) = exp(-alpha*t)*besselj(beta/alpha, z*exp(-alpha*t))",
    assuming="t >= 0, z > 0",
    expect="supported",
    about="Beyond the paper: under Lebesgue measure the eigenfunctions are Bessel functions, with "
    "eigenvalue 2β/(αz)² wherever z is a zero of the Bessel function of order β/α - 1.",
)
dc.note(
    "Remark IV.1",
    "The expansions are said to be optimal for certain inputs, in a sense left to another paper.",
    kind="not reproducible",
)
