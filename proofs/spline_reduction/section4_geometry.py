"""Section 4: the observable part of a nonlinear system. The states are x, y and, at times, z."""

from . import paper

TITLE = "4. The change of coordinates"

# A planar vector field is (f_1, f_2), and a planar covector or second field is (v_1, v_2).
plane = paper.section(TITLE)
plane.define(
    "flow_1(x, y) = f_1(x, y)*Derivative(v_1(x, y), x) + f_2(x, y)*Derivative(v_1(x, y), y)"
)
plane.define(
    "flow_2(x, y) = f_1(x, y)*Derivative(v_2(x, y), x) + f_2(x, y)*Derivative(v_2(x, y), y)"
)
plane.define(
    [
        "bracket_1(x, y) = flow_1(x, y)"
        " - Derivative(f_1(x, y), x)*v_1(x, y) - Derivative(f_1(x, y), y)*v_2(x, y)",
        "bracket_2(x, y) = flow_2(x, y)"
        " - Derivative(f_2(x, y), x)*v_1(x, y) - Derivative(f_2(x, y), y)*v_2(x, y)",
    ],
    ref="(21)",
)
plane.define(
    [
        "lie_1(x, y) = flow_1(x, y)"
        " + Derivative(f_1(x, y), x)*v_1(x, y) + Derivative(f_2(x, y), x)*v_2(x, y)",
        "lie_2(x, y) = flow_2(x, y)"
        " + Derivative(f_1(x, y), y)*v_1(x, y) + Derivative(f_2(x, y), y)*v_2(x, y)",
    ]
)
plane.define("rate(x, y) = f_1(x, y)*Derivative(h(x, y), x) + f_2(x, y)*Derivative(h(x, y), y)")
DH = ["v_1(x, y) = Derivative(h(x, y), x)", "v_2(x, y) = Derivative(h(x, y), y)"]
BRACKET = ["next_1(x, y) = bracket_1(x, y)", "next_2(x, y) = bracket_2(x, y)"]
LIE = ["next_1(x, y) = lie_1(x, y)", "next_2(x, y) = lie_2(x, y)"]
USE_LIE = "The method, with Lie derivatives in (20)."

# One state of this system is observable, and only a nonlinear coordinate shows it.
example = plane.section(
    define=["f_1(x, y) = -x + y^2 + u", "f_2(x, y) = -y", "h(x, y) = x + y^2", *DH]
)
example.claim(
    "Sec. 4",
    "rate(x, y) == -h(x, y) + u and ((a*v_1(0, 0) + b*v_2(0, 0) == 0"
    " and a*v_1(0, 1) + b*v_2(0, 1) == 0) implies a^2 + b^2 == 0)",
    about="Linear changes do not suffice: this system reduces to one state, yet there is no fixed "
    "direction along which its output is constant.",
)
paper.section(TITLE).erratum(
    "Sec. 4",
    printed="det(Matrix([[1, 0, 0], [0, 1, c(x, y)], [0, 0, Derivative(c(x, y), x)]])) == 0",
    printed_define="c(x, y) = x",
    corrected_define="c(x, y) = g(y)",
    kind="unstated hypothesis",
    about="Whether a distribution represents a manifold, and so holds the bracket of its fields. "
    "The rows are two fields in space and their bracket.",
    explanation="By Frobenius' theorem the distribution must have constant rank and be closed "
    "under brackets. The fields (1, 0, 0) and (0, 1, x) are tangent to no surface.",
    survives="The distribution that is meant, the annihilator of exact forms, is closed.",
)
plane.erratum(
    "Sec. 4",
    printed="f_1(x, y) == 0",
    corrected="bracket_1(x, y) == 0",
    define=["f_1(x, y) = g(x) + u", "v_1(x, y) = 0", "v_2(x, y) = 1"],
    functions="f_2",
    about="If y does not act on x, the direction of y is invariant. As printed that means that the "
    "field lies in it; corrected, that its bracket with the direction does.",
    explanation="Invariance under f means that [f, Δ] lies in Δ. If f and g themselves lay in Δ, "
    "which annihilates dh, the output would be constant.",
    survives="The construction, with the usual definition.",
)
plane.note(
    "(14)",
    "The change of coordinates is assumed analytic and invertible. Frobenius' theorem gives one "
    "only locally.",
    kind="definition",
)
example.claim(
    "(15)",
    "Derivative(h(z - y^2, y), y) == 0",
    about="In the coordinates z = h and y of the example, the output ignores the discarded one.",
)
paper.section(TITLE).claim(
    "Sec. 4",
    "Derivative(h(x, y), x)*Derivative(-f(x, y), y) + Derivative(h(x, y), y)*Derivative(f(x, y), x)"
    " == 0",
    define="h(x, y) = g(f(x, y))",
    about="If the output is a function of the kept coordinate f, the direction along which f is "
    "constant annihilates dh; for arbitrary functions in the plane.",
)
plane.note("(16)", "(16) to (19) define the annihilator and the pairing.", kind="definition")

fields = plane.section(functions="f_1, f_2")
fields.erratum(
    "Sec. 4",
    printed="next_1(x, y) == Derivative(rate(x, y), x)"
    " and next_2(x, y) == Derivative(rate(x, y), y)",
    define=DH,
    printed_define=BRACKET,
    corrected_define=LIE,
    kind="unstated hypothesis",
    about="Whether moving dh along f gives the differential of the output's rate, as invariance "
    "needs: by the bracket (as printed), or by the Lie derivative (corrected). f and h are "
    "arbitrary, in the plane.",
    explanation="A covector moves by its Lie derivative. The bracket (21) is the rule for vectors.",
    survives=USE_LIE,
)
plane.note(
    "(20)",
    "Ω names both the annihilator of Δ and the span of dh. Both are codistributions.",
    kind="typo",
)

linear = plane.section(define=["h(x, y) = p*x + q*y", *DH])
linear.define("minor(x, y) = v_1(x, y)*next_2(x, y) - v_2(x, y)*next_1(x, y)", ref="(20)")
linear.erratum(
    "(20)",
    printed="minor(x, y) != 0 iff p*(p*b + q*d) != q*(p*a + q*c)",
    define=["f_1(x, y) = a*x + b*y", "f_2(x, y) = c*x + d*y"],
    printed_define=BRACKET,
    corrected_define=LIE,
    about="Whether the iteration finds Kalman's rank for every linear system of two states: with "
    "brackets (as printed), or with Lie derivatives (corrected).",
    explanation="The bracket multiplies by A where the transpose is needed. For the double "
    "integrator it finds one state when the position is measured and two when the velocity is; "
    "the truth is the other way round.",
    survives=USE_LIE,
)
plane.claim(
    "(20)",
    "det(old'*old + new'*new) >= det(old'*old) and trace(old'*old + new'*new) >= trace(old'*old)",
    define=["old = Matrix([[a, b], [c, d]])", "new = Matrix([[p, q]])"],
    about="The sequence does not decrease: a further row lowers no rank; checked in the plane.",
)
fields.claim(
    "(21)",
    "f_1(x, y)*Derivative(along(x, y), x) + f_2(x, y)*Derivative(along(x, y), y)"
    " - v_1(x, y)*Derivative(rate(x, y), x) - v_2(x, y)*Derivative(rate(x, y), y)"
    " == bracket_1(x, y)*Derivative(h(x, y), x) + bracket_2(x, y)*Derivative(h(x, y), y)",
    define="along(x, y) = v_1(x, y)*Derivative(h(x, y), x) + v_2(x, y)*Derivative(h(x, y), y)",
    functions="v_1, v_2",
    about="The formula is the commutator of two arbitrary vector fields in the plane.",
)

line = paper.section(TITLE)
line.erratum(
    "(22)",
    printed="h'(x) == 0 and h''(x) == 0 implies h'''(x) == 0",
    define="h(x) = x^3",
    corrected_assuming="x != 0",
    kind="unstated hypothesis",
    about="Whether the iteration has ended once a step adds nothing: everywhere (as printed), or "
    "off the origin (corrected). There is one state and f = 1, so step k adds derivative k + 1 of "
    "h.",
    explanation="That holds on an open dense set. In this system the first step adds nothing at "
    "any point, and yet the second raises the rank at the origin.",
    survives="(22), away from singular points, where n - 1 steps suffice.",
)
line.note(
    "Sec. 4",
    "Over the whole space the iteration need not end at all: let f = 1, and let h' have a zero of "
    "order k at the k-th of a sequence of points. This rests on an infinite product, and on no "
    "machine check.",
    kind="written argument",
)

integrator = linear.section(define=["f_1(x, y) = y", "f_2(x, y) = u"])
integrator.erratum(
    "(22)",
    printed="minor(x, y) == 0 implies v_1(x, y)*lie_2(x, y) == v_2(x, y)*lie_1(x, y)",
    printed_define=BRACKET,
    corrected_define=LIE,
    kind="unstated hypothesis",
    about="Where the iteration stops, the codistribution is invariant; here for the double "
    "integrator with any linear output.",
    explanation="With brackets it stops at the differential of the position, which is not "
    "invariant.",
    survives=USE_LIE,
)
line.note("(23)", "It is the differentials of the functions that span.", kind="typo")
line.erratum(
    "(23)",
    printed="h'(x) != 0 or Derivative(-x*h'(x), x) != 0",
    define="h(x) = x^2",
    corrected_assuming="x != 0",
    kind="unstated hypothesis",
    about="Whether the rank is constant, as coordinates need: everywhere (as printed), or off the "
    "origin (corrected). Here f = -x and h = x².",
    explanation="The rank may drop, here at the origin. The coordinates exist only near a point "
    "where it is constant.",
    survives="The reduction, locally.",
)
integrator.erratum(
    "(24)",
    printed="minor(x, y) == 0 implies q*Derivative(rate(x, y), x) == p*Derivative(rate(x, y), y)",
    printed_define=BRACKET,
    corrected_define=LIE,
    kind="unstated hypothesis",
    about="If the iteration keeps the output as the only state, its rate depends on that state "
    "alone; here for the double integrator with any linear output.",
    explanation="With brackets the position is kept alone, and its rate is the discarded velocity.",
    survives=USE_LIE,
)
fields.claim(
    "(25)",
    "Subs(Derivative(h(x + s*f_1(x, y), y + s*f_2(x, y)), s), s, 0) == rate(x, y)",
    about="A new coordinate h moves at its Jacobian times the field; for arbitrary functions in "
    "the plane.",
)
example.claim(
    "(25)",
    "rate(z - y^2, y) == -z + u and h(z - y^2, y) == z",
    about="In the example the push-forward gives a closed model of one state.",
)
integrator.erratum(
    "Sec. 4",
    printed="minor(x, y) == 0",
    corrected="minor(x, y) == 0 iff p == 0",
    define=LIE,
    kind="unstated hypothesis",
    about="When the dimension is reduced, for the double integrator with any linear output.",
    explanation="Only a system that is not observable loses states. One that measures its position "
    "keeps both.",
    survives="The reduction, for systems with an unobservable part.",
)
