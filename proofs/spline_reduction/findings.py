"""What needs a change, each root cause with its consequences."""

from . import BRACKET, RATE, along, paper

brackets = paper.finding(
    "(20)",
    r"The iteration needs Lie derivatives of \(dh\), not Lie brackets",
    effect="major",
    says=r"Starting from \(\mathrm{span}\{dh\}\), add the brackets (21) with \(f\) and \(g\) "
    r"until nothing is new. The result gives the states \(z_1\) of the reduced model (24).",
    explanation=r"The bracket is the rule for vectors, and \(dh\) is a covector. For a linear "
    r"system it multiplies by \(A\) where \(A^\top\) is needed. Take \(\dot{x}_1 = x_2\), "
    r"\(\dot{x}_2 = u\). If \(x_1\) is measured, (20) keeps one state, and both are needed. If "
    r"\(x_2\) is measured it keeps both, and one is enough.",
    fix=r"Replace \([f, dh]\) by \(L_f\, dh = d(L_f h)\), and likewise for \(g\) and at every "
    "later step.",
    survives="The plan of Section 4, with Lie derivatives.",
)
# The states are x and y. The covector dh is (v_1, v_2), and a step of the iteration adds b.
DH = ["v_1(x, y) = Derivative(h(x, y), x)", "v_2(x, y) = Derivative(h(x, y), y)"]
LIE = [f"b_{k}(x, y) = Derivative(rate(x, y), {state})" for k, state in ("1x", "2y")]
linear = brackets.section(define=["h(x, y) = p*x + q*y", *DH, RATE])
MINOR = "v_1(x, y)*b_2(x, y) - v_2(x, y)*b_1(x, y)"
linear.erratum(
    "(20)",
    printed=f"{MINOR} != 0 iff p*(p*A_12 + q*A_22) != q*(p*A_11 + q*A_21)",
    define=["f_1(x, y) = A_11*x + A_12*y", "f_2(x, y) = A_21*x + A_22*y"],
    printed_define=BRACKET,
    corrected_define=LIE,
    about="The iteration keeps both states just when both bear on the output. The states are "
    r"\(x, y\); \(v = dh\), and \(b\) is what the first step adds.",
    test_case=r"For a linear system with the output \(C = (p, q)\), both states bear on the "
    r"output just when \(C\) and \(CA\) are independent (Kalman), which is the right side. A "
    r"constant \(g\) adds nothing to (20).",
    explanation=r"With the Lie derivative as \(b\), it finds Kalman's rank.",
    special_case="Linear systems of two states.",
)
linear.erratum(
    "(24)",
    printed=f"{MINOR} == 0 implies q*Derivative(rate(x, y), x) == p*Derivative(rate(x, y), y)",
    define=["f_1(x, y) = y", "f_2(x, y) = 0"],
    printed_define=BRACKET,
    corrected_define=LIE,
    about="The kept states have dynamics of their own; here for the double integrator.",
    test_case="If the first step adds nothing, the output is the only state, and (24) makes its "
    "rate a function of the output and the input. At the witness its rate is the discarded state.",
    explanation="With the Lie derivative, a state that is kept alone has dynamics of its own.",
    special_case="The double integrator, with any linear output.",
)
brackets.note(
    "(22)",
    "The iteration does reach a distribution that is closed under brackets. It is not the one "
    "that (23) and (24) need.",
)

radial = paper.finding(
    "Sec. 3.2",
    r"The kernel sees only \(\|x\|\), so the penalties match only along a radius",
    effect="amendment",
    says="The spline kernel (8) is chosen because its norm (6) matches the energy (4) of the "
    r"derivatives of \(h\).",
    explanation="The kernel depends on the states through their norms. So its norm is the energy "
    r"of the profile of \(h\) along a radius, not of \(h\) over the states, and every model (5) "
    "gives one output to all states of equal norm.",
    fix="State the match for the radial profile, or use a kernel of the signed states, such as a "
    "product of spline kernels.",
    survives=r"The estimate (10), and the method for outputs that depend on \(\|x\|\) alone and "
    "vanish at the origin.",
)
radial.erratum(
    "Sec. 3.2",
    printed="E(r)/K[1](r, r) == E(1)/K[1](1, 1)",
    printed_define="E(r) = Integral(2*pi*x*Derivative(K[1](r, x), x)^2, (x, 0, oo))",
    corrected="Integral(Derivative(K[1](r, x), x)^2, (x, 0, 1)) == K[1](r, r)",
    assuming="0 < r <= 1",
    kind="unstated hypothesis",
    about="The energy (4) matches the squared norm (6).",
    test_case=r"(4) names no domain, so we ask only for a constant ratio, which \(\gamma\) could "
    r"absorb. \(E\) is the energy of the gradient of one section over the plane of two states, "
    r"for \(p = 1\).",
    explanation="Along a radius from 0 to 1 the two are equal.",
    special_case=r"\(p = 1\), and one section.",
)
radial.claim(
    "(8)",
    "h(x*cos(a) - y*sin(a), x*sin(a) + y*cos(a)) == h(x, y)",
    define="h(x, y) = Sum(theta[i]*k(r[i], sqrt(x^2 + y^2)), (i, 1, N))",
    functions="k",
    about=r"With any kernel \(k\) of the two norms, no rotation of two states changes a model (5).",
)
radial.claim(
    "Sec. 3.2",
    "C*inv(C + gamma*eye(2))*v == 0*v",
    define=[
        "x[i] = (3 - 2*i)/2",
        "v = Matrix(x[i], (i, 1, 2))",
        "C = Matrix(K[2](|x[i]|, |x[j]|), (i, 1, 2), (j, 1, 2))",
    ],
    assuming="gamma > 0",
    about=r"So the estimate (10) fits the data \(y = x\) at \(x = \pm 1/2\) by 0, for every "
    r"\(\gamma\).",
)

paper.finding(
    "(13)",
    "The reduced expansion is another model, not an equal one",
    effect="minor",
    says=r"The expansion in the full state \(x\) equals an expansion in the kept states \(z_1\).",
    explanation=r"Through \(\|x\|\) the left side depends on the discarded states, and the right "
    "side does not.",
    fix="Say that the right side replaces the left.",
    survives="The reduced model, in its own right.",
).erratum(
    "(13)",
    printed="h(x, y) == h(x, 0)",
    corrected="h(x, y) == h(x, 0) iff (y == 0 or |x| >= 1)",
    define="h(x, y) = K[1](1, sqrt(x^2 + y^2))",
    about=r"The full expansion equals a reduced one; here one section, with \(p = 1\).",
    test_case=r"If \(x\) is kept and \(y\) is discarded, the right side of (13) does not depend "
    r"on \(y\), whatever its coefficients. Then neither may the left.",
    explanation=r"This section ignores \(y\) only where the kept state lies outside the unit ball.",
    special_case=r"\(p = 1\), and one section.",
)

paper.finding(
    "Sec. 4",
    r"Invariance means \([f, \Delta] \subset \Delta\), not \(f \in \Delta\)",
    effect="minor",
    says=r"\(\Delta\) must be invariant under \(f\) and \(g\), which is explained as "
    r"\(f(x) \in \Delta\) and \(g(x) \in \Delta\).",
    explanation=r"\(\Delta\) also annihilates \(dh\). If \(f\) and \(g\) lay in it, the output "
    "would be constant.",
    fix=r"Use the usual definition: \([f, \Delta] \subset \Delta\) and "
    r"\([g, \Delta] \subset \Delta\).",
    survives="The construction, which does not use the printed explanation again.",
).erratum(
    "Sec. 4",
    printed=f"{along('f', 'h')} == 0",
    printed_define="h(x, y) = x",
    corrected="b_1(x, y) == 0",
    corrected_define=["v_1(x, y) = 0", "v_2(x, y) = 1", BRACKET[0]],
    define="f_1(x, y) = a(x)",
    functions="a, f_2",
    about="The direction of a state that can be discarded is invariant, in the printed sense.",
    test_case=r"Here the state \(y\) acts neither on the state \(x\) nor on the output, so "
    r"\(\Delta\) is the direction of \(y\). If \(f\) lay in \(\Delta\), it would annihilate "
    r"\(dh\).",
    explanation=r"The bracket \(b\) of \(f\) with that direction \(v\) does lie in \(\Delta\).",
    special_case="Two states.",
)

paper.finding(
    "(6)",
    "The square root should go",
    effect="minor",
    says=r"\(r(h) = \|h\|_{\mathcal{H}}^2 = \sqrt{\langle h, h \rangle_{\mathcal{H}}}\).",
    explanation="The squared norm is the inner product itself.",
    fix=r"Write \(\|h\|_{\mathcal{H}}^2 = \langle h, h \rangle_{\mathcal{H}}\).",
    survives="(7) and (10), which use the squared norm.",
).erratum(
    "(6)",
    printed="N^2 == sqrt(c)",
    corrected="N^2 == c",
    define=["c = theta^2*K[1](r, r)", "N = sqrt(c)"],
    assuming="0 < r <= 1",
    kind="slip",
    about=r"For one section \(h = \theta K(r, \cdot)\), with \(c = \langle h, h \rangle\) and the "
    r"norm \(N\).",
    explanation="Without the root it is the definition of the norm.",
)
