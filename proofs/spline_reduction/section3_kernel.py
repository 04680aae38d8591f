"""Sections 1 to 3: the spline kernel, and regression with it."""

from kernelproof import IntegralOfFeatures, PositiveSemidefinite, Representer

from . import paper

LINE = ("-oo", "oo")

intro = paper.section("1-2. Introduction and related work")
intro.erratum(
    "Sec. 1",
    printed=PositiveSemidefinite("tanh(t*s)", on=LINE),
    corrected=IntegralOfFeatures("K(t, s, 2)", on=LINE),
    kind="unstated hypothesis",
    about="Whether a kernel's feature space is a Hilbert space: for the sigmoid kernel (as "
    "printed, for any), or for the cubic spline kernel (corrected).",
    explanation="Only a positive semidefinite kernel is an inner product, and not every kernel in "
    "use is one.",
    survives="Everything: the paper's kernel is positive semidefinite.",
)
intro.note(
    "Sec. 1",
    "The survey and its comparison of learning methods are qualitative.",
    kind="not reproducible",
)
intro.note("(2)", "(1) and (2) are the linear and the nonlinear model.", kind="definition")
intro.note(
    "Sec. 2",
    "The powers of one weighted sum of the states span ridge polynomials without a constant. The "
    "product of two states is not among them.",
    kind="definition",
)
intro.note("(3)", "Least squares with a penalty.", kind="definition")
intro.define("h(x, y) = a*x^2 + b*x*y + c*y")
intro.define(
    "energy(u, v) = Integral((u*Derivative(h(x, y), x) + v*Derivative(h(x, y), y))^2,"
    " (x, 0, 1), (y, 0, 1))",
    ref="(4)",
)
intro.erratum(
    "(4)",
    printed="energy(cos(theta), sin(theta)) == energy(1, 0)",
    corrected="energy(cos(theta), sin(theta)) + energy(-sin(theta), cos(theta))"
    " == energy(1, 0) + energy(0, 1)",
    kind="unstated hypothesis",
    about="Whether the penalty depends on a choice of direction: one directional derivative (as "
    "printed), or the gradient (corrected). Here p = 1 and h is a quadratic on the unit square.",
    explanation="A function of several states has many derivatives of each order, and the domain "
    "is not given. The squared gradient on a stated domain is one choice that no rotation of the "
    "directions changes.",
    survives="(4) for a single state, on a stated interval.",
)

space = paper.section("3.1. The Hilbert space")
space.claim(
    "(5)",
    Representer(
        "K(t, s, 2)",
        section="K(r[i], t, 2)",
        system="K(r[i], r[j], 2) + gamma*KroneckerDelta(i, j)",
        points="r[i]",
        on=LINE,
    ),
    assuming="gamma > 0, N >= 1",
    about="With the squared norm as the penalty, the minimiser is a finite kernel expansion; here "
    "for the cubic kernel and any norms r of the states.",
)
space.define("h(x) = Integral(Min(x, v), (v, 0, 1))")
space.erratum(
    "Sec. 3.1",
    printed="Derivative(h(x), x, 2) == 0, 0 < x < 1",
    corrected="Sum(Min(i, j)/n^3, (i, 1, n), (j, 1, n)) - 2*Sum(h(i/n)/n, (i, 1, n))"
    " + Integral(h(x), (x, 0, 1)) == 1/(3*n^2), n >= 1",
    kind="unstated hypothesis",
    about="Whether the span is complete, for p = 1. The averages of n sections converge in norm "
    "to h (corrected), which would have to be piecewise linear (as printed).",
    explanation="The span of the sections is not complete. It has to be completed.",
    survives="Everything, in the completion.",
)

norm = paper.section("3.1. The Hilbert space", assuming="0 < r < s <= 1")
norm.define("h(x, p) = a*K(r, x, p) + b*K(s, x, p)", ref="(5)")
norm.define("form(p) = a^2*K(r, r, p) + 2*a*b*K(r, s, p) + b^2*K(s, s, p)", ref="(7)")
norm.erratum(
    "(6)",
    printed="Integral(Derivative(h(x, 1), x)^2, (x, 0, 1)) == sqrt(form(1))",
    corrected="Integral(Derivative(h(x, 1), x)^2, (x, 0, 1)) == form(1)",
    kind="slip",
    about="The squared norm, in terms of the inner product; here for p = 1 and two sections.",
    explanation="The squared norm is the inner product itself. The root should go.",
    survives="(7) and (10), which use the squared norm.",
)
for p in (2, 3):
    norm.claim(
        "(7)",
        f"Integral(Derivative(h(x, {p}), x, {p})^2, (x, 0, 1)) == form({p})",
        about=f"The penalty is the quadratic form, for p = {p} and two sections; by bilinearity "
        "for any number.",
    )

kernel = paper.section("3.2. The spline kernel")
kernel.claim(
    "(8)",
    IntegralOfFeatures("K(t, s, p)", on=LINE),
    assuming="p >= 1",
    integers="p",
    about="The kernel is positive semidefinite for every order, whatever the norms of the states.",
)
kernel.erratum(
    "Sec. 3.2",
    printed="Integral(Derivative(K(r, |x|, 1), x)^2, (x, -1, 1)) == K(r, r, 1)",
    corrected="Integral(Derivative(K(r, x, 1), x)^2, (x, 0, 1)) == K(r, r, 1)",
    assuming="0 < r <= 1",
    kind="unstated hypothesis",
    about="Where the penalties (4) and (6) match: on the states (as printed), or along a radius "
    "(corrected). Here p = 1, with one section.",
    explanation="They match for the profile along a radius from 0 to 1, not for the function of "
    "the state. Already for one state on [-1, 1] the energy is twice the squared norm.",
    survives="The match, for the radial profile.",
)

kernel.claim(
    "Sec. 3.2",
    "h(x*cos(a) - y*sin(a), x*sin(a) + y*cos(a)) == h(x, y)",
    define="h(x, y) = Sum(theta[i]*k(r[i], sqrt(x^2 + y^2)), (i, 1, N))",
    functions="k",
    about="With any kernel k of the two norms, such as (8), every model (5) is radial.",
)
kernel.claim(
    "Sec. 3.2",
    "K(r, 0, p) == 0",
    assuming="p >= 1",
    integers="p",
    about="For every order, every model (5) is 0 at the origin.",
)
kernel.define("points(i) = (3 - 2*i)/2")
kernel.define("Gram = Matrix(k(points(i), points(j)), (i, 1, 2), (j, 1, 2))")
kernel.define("fit = Gram*inv(Gram + gamma*eye(2))*Matrix(points(i), (i, 1, 2))", ref="(10)")
kernel.erratum(
    "Sec. 3.2",
    printed="fit[1, 1] > fit[2, 1]",
    assuming="gamma > 0",
    printed_define="k(x, y) = K(|x|, |y|, 2)",
    corrected_define="k(x, y) = 1 + x*y + K(x, y, 2) + K(-x, -y, 2)",
    about="Whether the fit to y = x at ±1/2 rises: with the radial kernel (as printed), or with a "
    "kernel of the signed state (corrected).",
    explanation="The kernel sees only the norm of the state, so the fit to these data is 0 for "
    "every γ. A kernel of the signed state, with the polynomials that (8) lacks, does rise.",
    survives="Regression on outputs that depend on the norm alone and vanish at the origin.",
)
kernel.claim(
    "(8)",
    "K(r, s, 2) == r*s - (r + s)/2 + 1/3",
    assuming="r >= 1, s >= 1",
    about="Outside the unit ball the cubic kernel is linear in each norm, so its rank there is 2.",
)
kernel.claim(
    "(10)",
    Representer("K(t, s, p)", points="r[i]", on=LINE),
    assuming="gamma > 0, N >= 1, p >= 1",
    integers="p",
    about="The ridge solution minimises (3) with the penalty (7), for every order and every N.",
)

reduction = paper.section("3.3. Dimensionality reduction")
reduction.erratum(
    "Sec. 3.3",
    printed="det(Gram) == 0",
    corrected="positive_definite(Gram)",
    define="Gram = Matrix(Min(z[i], z[j]), (i, 1, N), (j, 1, N))",
    assuming=["N >= 2", "z[1] > 0", "z[i] < z[i + 1] for all i >= 1", "z[N] <= 1"],
    about="Whether some of the N parameters are redundant once one state is left: the kernel "
    "matrix is singular (as printed), or positive definite (corrected). Here p = 1.",
    explanation="There is one parameter for each sample, whatever the dimension. With a single "
    "state the matrix of (10) is still N by N and of full rank. Only the norms get cheaper.",
    survives="Nothing of the claimed saving in parameters or in the cost of (10).",
)
reduction.note(
    "Sec. 3.3",
    "That less data is needed after the reduction comes with no argument and no sample sizes.",
    kind="not reproducible",
)
reduction.note("(11)", "(11) and (14) name the new coordinates and split them.", kind="definition")
reduction.define("plane(x, y, u, v, p) = K(sqrt(x^2 + y^2), sqrt(u^2 + v^2), p)", ref="(8)")
reduction.claim(
    "Sec. 3.3",
    "plane(x, 0, u, 0, 2) == K(x, u, 2)",
    assuming="x >= 0, u >= 0",
    about="The kernel keeps its form in fewer dimensions; here the cubic one, from plane to line.",
)
reduction.note("(12)", "The right side needs the transformed h of (25).", kind="typo")
reduction.erratum(
    "(13)",
    printed="plane(1, 0, x, y, 1) == plane(1, 0, x, 0, 1)",
    corrected="plane(1, 0, x, y, 1) == plane(1, 0, x, 0, 1) iff (y == 0 or |x| >= 1)",
    about="Where a full expansion equals a reduced one, which ignores the discarded state y; for "
    "a single section with p = 1.",
    explanation="The full expansion depends on the discarded states through the norm. The two "
    "sides are different classes of models.",
    survives="The reduced model as a model in its own right.",
)
reduction.claim(
    "Sec. 3.3",
    "C*A*A == trace(A)*C*A - det(A)*C",
    define=["A = Matrix([[a, b], [c, d]])", "C = Matrix([[u, v]])"],
    about="For a linear system the rows C, CA, ... close up after n steps, and give the new "
    "coordinates at once; checked for every system of two states.",
)
