"""The claims of "A Spline Kernel-Based Approach for Nonlinear System Identification"."""

from kernelproof import Paper

paper = Paper(
    "spline-reduction",
    title="A Spline Kernel-Based Approach for Nonlinear System Identification with Dimensionality "
    "Reduction",
    summary="The kernel is valid and the estimate (10) holds. As printed the reduction can keep "
    "the wrong states, and Lie derivatives mend it. The experiment cannot be checked without its "
    "data.",
    results={
        "(6)": "The penalty is the squared norm, written as the root of an inner product.",
        "(7)": r"The penalty is a quadratic form in \(\theta\).",
        "(8)": "The spline kernel is positive semidefinite, and so defines a Hilbert space.",
        "Sec. 3.2": "With that kernel the penalties (4) and (6) match.",
        "(10)": r"\(\hat\theta = (K + \gamma I)^{-1} y\) minimises (3).",
        "(13)": r"The full expansion equals one in the kept states \(z_1\).",
        "Sec. 4": r"\(\Delta\) is invariant under \(f\) and \(g\) when they lie in it.",
        "(20)": r"Lie brackets of \(dh\) find the states that bear on the output.",
        "(21)": "The formula of the Lie bracket.",
        "(24)": "The kept states have dynamics of their own.",
        "(25)": "The system in the new coordinates.",
        "(27)": "The transition of the angle, its rate and its acceleration.",
        "Table 2": "The proposed method reaches the lower objective.",
    },
)

# The kernel is written as a function of the two norms.
paper.define("G[p](r, t) = (r - t)_+^(p - 1)/factorial(p - 1)", ref="(9)")
paper.define("K[p](r, s) = Integral(G[p](r, t)*G[p](s, t), (t, 0, 1))", ref="(8)")


def along(field: str, function: str) -> str:
    """The derivative of a function of the two states x and y, along a field in their plane."""
    return " + ".join(
        f"{field}_{k}(x, y)*Derivative({function}(x, y), {state})" for k, state in ("1x", "2y")
    )


BRACKET = [f"b_{k}(x, y) = {along('f', f'v_{k}')} - ({along('v', f'f_{k}')})" for k in "12"]
RATE = f"rate(x, y) = {along('f', 'h')}"
