"""Sections 5 and 6: the wind-tunnel experiment, as far as it can be checked without its data."""

from . import paper

tests = paper.section("5. The experiment")
tests.note("Table 1", "The wing span has no unit.", kind="typo")
tests.claim(
    "(27)",
    "x(t + d) == x(t) + d*x'(t) + d^2/2*x''(t) and x'(t + d) == x'(t) + d*x''(t)"
    " and x''(t + d) == x''(t)",
    define="x(t) = a + b*t + c*t^2",
    about=r"The three rows of the matrix, with \(d = \Delta t\), are exact while the acceleration "
    "is constant. The noise stands for the rest.",
)
tests.note(
    "Sec. 5.2",
    "Figs. 2 and 3, Table 2 and the comparisons rest on data that we do not have, and "
    r"\(\gamma\), \(p\) and \(N\) are not given. Our figures are simulated analogues.",
    kind="not reproducible",
)
tests.note(
    "Sec. 6",
    "'Spine' stands for 'spline'. Also, 'derivative' is missing after (4), 'usually' is doubled "
    "before (3), and the acceleration lacks its time index before (27).",
    kind="typo",
)
