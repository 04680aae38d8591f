"""The claims of "A Spline Kernel-Based Approach for Nonlinear System Identification"."""

from kernelproof import Paper

paper = Paper(
    "spline-reduction",
    title="A Spline Kernel-Based Approach for Nonlinear System Identification with Dimensionality "
    "Reduction",
    summary="The ridge solution (10) holds, but the method does not survive as printed. The kernel "
    "sees only the norm of the state, so in a sinusoidal test it cannot tell an upstroke from a "
    "downstroke; the iteration (20) takes Lie brackets where Lie derivatives are needed, and finds "
    "the wrong dimension; and fewer states do not mean fewer parameters. A tensor-product kernel "
    "and Lie derivatives repair the first two.",
)

# The kernel is written as a function of the two norms.
paper.define("G(r, t, p) = (r - t)_+^(p - 1)/factorial(p - 1)", ref="(9)")
paper.define("K(r, s, p) = Integral(G(r, t, p)*G(s, t, p), (t, 0, 1))", ref="(8)")
