"""What any reader would supply, with the checks that bear it out."""

from . import paper

paper.remark(
    "(4)",
    r"For several states, a choice of derivative (the gradient, for \(p = 1\)) and of a domain is "
    "understood.",
)
paper.remark(
    "Sec. 4",
    r"For \(\Delta\) to be tangent to a manifold, it is understood to have constant rank and to "
    "be closed under brackets, as in Frobenius' theorem.",
)
paper.remark(
    "(23)",
    "The iteration ends, as in (22), and the coordinates exist, near a point at which the ranks "
    "are constant.",
).claim(
    "(23)",
    "(h'(x) != 0 or Derivative(-x*h'(x), x) != 0) iff x != 0",
    define="h(x) = x^2",
    about=r"For one state with \(f = -x\), the rank drops at the origin and nowhere else.",
)
