"""Section 4: the change of coordinates. The states are x and y."""

from . import BRACKET, RATE, along, paper

plane = paper.section("4. The change of coordinates", define=RATE)

# One state of this system is observable, and only a nonlinear coordinate shows it.
example = plane.section(define=["f_1(x, y) = -x + y^2 + u", "f_2(x, y) = -y", "h(x, y) = x + y^2"])
example.claim(
    "Sec. 4",
    "rate(x, y) == -h(x, y) + u and ((d(0, 0) == 0 and d(0, 1) == 0) implies a^2 + b^2 == 0)",
    define="d(x, y) = a*Derivative(h(x, y), x) + b*Derivative(h(x, y), y)",
    about="Linear changes do not suffice: this system reduces to one state, yet there is no "
    r"fixed direction \((a, b)\) along which its output is constant.",
)
plane.claim(
    "(15)",
    "Derivative(h(x, y), y)*Derivative(z(x, y), x) == Derivative(h(x, y), x)*Derivative(z(x, y), "
    "y)",
    define="h(x, y) = g(z(x, y))",
    functions="z",
    about=r"If the output is a function of the kept coordinate \(z\), it is constant where \(z\) "
    r"is. So \(\Delta\) annihilates \(dh\).",
    special_case="Two states.",
)
plane.note(
    "(20)",
    r"\(\Omega\) names both \(\Delta^\perp\) and \(\mathrm{span}\{dh\}\). Both are "
    "codistributions.",
    kind="typo",
)
fields = plane.section(functions="f_1, f_2, v_1, v_2")
fields.claim(
    "(21)",
    f"{along('f', 'd')} - ({along('v', 'rate')}) == {along('b', 'h')}",
    define=[*BRACKET, f"d(x, y) = {along('v', 'h')}"],
    about=r"The formula \(b\) is the commutator of any two vector fields \(f\) and \(v\).",
    special_case="Two states.",
)
plane.note("(23)", r"It is the differentials \(dt_i\) that span.", kind="typo")
fields.claim(
    "(25)",
    "Subs(Derivative(h(x + s*f_1(x, y), y + s*f_2(x, y)), s), s, 0) == rate(x, y)",
    about=r"Any new coordinate \(h\) moves at its Jacobian times the field.",
    special_case="Two states.",
)
