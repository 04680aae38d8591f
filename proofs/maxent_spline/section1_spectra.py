"""Section 1: the kernel, and maximum entropy in continuous time."""

from kernelproof import ConstrainedMaximum

from . import paper

intro = paper.section("1. Introduction")
intro.claim(
    "(3)",
    "k(t, s) == k_TC(t, s, beta/2)",
    define="k_TC(t, s, b) = exp(-b*(t + s))*exp(-b*|t - s|)",
    assuming="beta > 0",
    about=r"This is the TC kernel. The paper on the DC kernel writes it with half this \(\beta\).",
)
intro.note("Prop. 1", r"\(w\) stands for \(\omega\), and 'Theorem' is misspelt.", kind="typo")
intro.claim(
    "Prop. 1",
    ConstrainedMaximum(
        "log(S)/(4*pi)",
        "1/(a*omega^(2*m))",
        constraint="omega^(2*j)*S/(2*pi)",
        multiplier="a/2",
        over=("m", "m"),
        on=("0", "B"),
        variable="omega",
        value="S",
        index="j",
    ),
    assuming="B > 0, a > 0, m >= 0",
    integers="m",
    about=r"With order \(m\) alone constrained, the pure power is the maximiser.",
    special_case="The rate over half the band. The other half is its mirror image.",
)
intro.note(
    "Sec. 1.1",
    "The results of [10] in continuous time are reported without formulas, and that work was not "
    "consulted.",
    kind="not reproducible",
)
intro.claim(
    "Sec. 1.2",
    "Limit(Sum(H(k(i*T, i*T)), (i, 1, n))/n, n, oo) == -oo",
    assuming="beta > 0, T > 0",
    origin="beyond",
    about=r"For the kernel (4) on a uniform grid even the bound (9) has the rate \(-\infty\). So "
    "Prop. 3 is right to speak of finite segments.",
)
