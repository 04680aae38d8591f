"""Doubts about the method, which the authors may well be able to answer."""

from . import paper

# A pitch oscillation passes each angle at the phases s and pi - s.
strokes = paper.question(
    "Sec. 5.2",
    "Were the states shifted before the kernel saw them?",
    explanation="The models are reported to track hysteresis. Suppose that the test is a pure "
    r"sinusoid, that \(q = \dot\alpha\), and that \(\delta_e\) and \(M\) are constant. Then the "
    "upstroke and the downstroke pass each angle with states of equal norm, which the kernel (8) "
    r"cannot tell apart. A shift of the states, or coordinates \(z_1\) that mix them, would "
    "resolve this. It would help to print those that were used.",
).section(assuming="A > 0, omega > 0", functions="k")
strokes.define("alpha(t) = alpha_0 + A*sin(omega*t)")
strokes.define(
    "r(t) = sqrt(alpha(t)^2 + 2*alpha'(t)^2 + 2*alpha''(t)^2 + delta^2 + M^2)", ref="(26)"
)
strokes.define("h(x) = Sum(theta[i]*k(c[i], x), (i, 1, N))", ref="(5)")
strokes.claim(
    "Sec. 5.2",
    "alpha(s/omega) == alpha((pi - s)/omega) and h(r(s/omega)) == h(r((pi - s)/omega))",
    about=r"Under those suppositions, a model with any kernel \(k\) of the norms predicts the "
    "same on both strokes.",
)

objective = paper.question(
    "Table 2",
    "Is the error on held-out data lower too?",
    explanation="Better generalization is inferred from the lower value of the objective (3). "
    "That is a value on the training data, and the two models measure its penalty in different "
    "norms. An error on data that were held out would settle the matter.",
).section(assuming="gamma > 0, c > 0, 0 < r <= 1, y != 0")
objective.define("h(c) = c*K[2](r, r)*y/(c*K[2](r, r) + gamma)", ref="(10)")
objective.define("J(c) = (y - h(c))^2 + gamma*h(c)^2/(c*K[2](r, r))", ref="(3)")
objective.claim(
    "Sec. 5.2",
    "J(c) < J(1) iff c > 1",
    about=r"With one sample \(y\), to multiply the kernel by \(c > 1\) always lowers the "
    r"objective \(J\), even if \(y\) is pure noise.",
)

paper.question(
    "Sec. 3.3",
    r"How much smaller than \(N\) was \(N'\)?",
    explanation="The estimate (10) has one parameter for each sample, in any dimension. So the "
    r"saving in parameters rests on needing fewer samples, \(N' < N\). That is plausible, but no "
    "sample sizes are given, and Section 5.2 compares the methods on the same amount of data.",
)

paper.question(
    "Sec. 5.2",
    r"Which \(h\) went into the iteration (20)?",
    explanation=r"The iteration starts from \(dh\), and \(h\) is the function that is being "
    r"identified. With the \(f\), \(g\) and \(h\) that were used, the reduced dimension 3 could "
    "be checked.",
)
