"""Sections 5 and 6: the wind-tunnel experiment, as far as it can be checked without its data."""

from kernelproof.kernels import catalogue

from . import paper

tests = paper.section("5.1. The experiment")
tests.note(
    "Table 1",
    "These are measurements of the model. They are consistent: the area over the span, 0.3595, is "
    "below the mean aerodynamic chord.",
    kind="not reproducible",
)
tests.note("Table 1", "The wing span has no unit.", kind="typo")
tests.note(
    "Sec. 5.1",
    "The speed, sampling period, angles and frequency are settings. The data are not public.",
    kind="not reproducible",
)
tests.note("(26)", "The state has seven components.", kind="definition")
tests.define("A(d) = Matrix([[1, d, d^2/2], [0, 1, d], [0, 0, 1]])", ref="(27)")
tests.define("S = Matrix([[0, 1, 0], [0, 0, 1], [0, 0, 0]])")
tests.claim(
    "(27)",
    "A(d) == eye(3) + d*S + d^2*S*S/2 and S*S*S == 0*S",
    about="The transition is the exponential of the shift matrix, whose series ends.",
)
tests.claim(
    "(27)",
    "Derivative(A(d)[i, j], d) == (S*A(d))[i, j]",
    assuming="1 <= i <= 3, 1 <= j <= 3",
    about="So in continuous time the first three components of f are linear, and those of g are 0.",
)

results = paper.section("5.2. The results")
results.note(
    "Figs. 1-3",
    "The diagram, the measurements and the fits are images without data. Our figures are "
    "simulated analogues.",
    kind="not reproducible",
)
results.note(
    "Sec. 5.2",
    "That lift is fitted alike and drag better, and that neural and step-response models fail, "
    "rests on data that are not public.",
    kind="not reproducible",
)
results.note(
    "Table 2", "Neither the data nor γ, p or N is given for these values.", kind="not reproducible"
)
results.claim(
    "Table 2",
    "0.210 < 1 - 1.2996/1.6458 < 0.211 and 0.686 < 1 - 0.0032/0.0102 < 0.687",
    about="The printed values of the proposed method are the lower ones, by 21.0% and 68.6%.",
)

scaled = results.section(assuming="gamma > 0, c > 0, 0 < r <= 1, y != 0")
scaled.define("fit(c) = c*K(r, r, 2)*y/(c*K(r, r, 2) + gamma)", ref="(10)")
scaled.define("objective(c) = (y - fit(c))^2 + gamma*fit(c)^2/(c*K(r, r, 2))", ref="(3)")
scaled.erratum(
    "Sec. 5.2",
    printed="objective(c) < objective(1) implies fit(c)^2 <= fit(1)^2",
    corrected="objective(c) < objective(1) iff c > 1",
    about="What a lower objective shows: a better fit to the truth (as printed), or only a larger "
    "kernel (corrected). The truth is 0, the one sample y is pure noise, and the rival model has "
    "c times the kernel.",
    explanation="The objective is a training value, and the two models measure it in different "
    "norms. Enlarging the kernel always lowers it, here while the fit moves away from the truth.",
    survives="Nothing of the inference. It would take an error on data that were held out.",
)

# A pitch oscillation passes each angle at the phases s and pi - s. The pitch rate is the rate of
# the angle, and the elevator and the Mach number are constant.
stroke = results.section(assuming="A > 0, omega > 0")
stroke.define("alpha(t) = alpha_0 + A*sin(omega*t)")
stroke.define(
    "full(t) = sqrt(alpha(t)^2 + 2*alpha'(t)^2 + 2*alpha''(t)^2 + delta^2 + M^2)", ref="(26)"
)
stroke.define("reduced(t) = sqrt(alpha(t)^2 + alpha'(t)^2 + alpha''(t)^2)", ref="(27)")
stroke.define(["up = s/omega", "down = (pi - s)/omega"])
stroke.define("h(x) = Sum(theta[i]*k(r[i], x), (i, 1, N))", ref="(5)")
stroke.claim(
    "Sec. 5.2",
    "alpha(up) == alpha(down) and h(full(up)) == h(full(down))"
    " and h(reduced(up)) == h(reduced(down))",
    functions="k",
    about="In a sinusoidal test every model with a kernel k of the two norms, such as (8), on "
    "seven states or three, predicts the same on the upstroke and on the downstroke.",
)
stroke.erratum(
    "Sec. 5.2",
    printed="K(full(up), full(up), 2) != K(full(up), full(down), 2)",
    corrected="fullSpline(alpha'(up), alpha'(up), 2) != fullSpline(alpha'(up), alpha'(down), 2)",
    assuming="cos(s) > 0",
    corrected_define=catalogue.DEFINITIONS,
    kind="unstated hypothesis",
    about="Whether the kernel tells the upstroke from the downstroke, as hysteresis needs: the "
    "radial one (as printed), or the tensor-product kernel's factor for the rate (corrected).",
    explanation="The two strokes have states of equal norm. The printed fits must rest on a shift "
    "of the states, or on coordinates, that the paper does not describe.",
    survives="The fits may well be right, but cannot come from the method as described.",
)
stroke.claim(
    "Sec. 5.2",
    "reduced(t) > 3.5",
    assuming="A == 40*pi/180, omega == 2*pi*0.8",
    about="In radians and at the paper's settings every state lies far outside the unit ball, "
    "where the kernel has rank at most p.",
)
results.note(
    "Sec. 5.2",
    "The reduced dimension 3 cannot be checked: f, g and h are not given, and (20) needs the very "
    "h that is being identified.",
    kind="not reproducible",
)
results.note(
    "Sec. 6",
    "'Spine' stands for 'spline'. Also, 'derivative' is missing after (4), 'usually' is doubled "
    "before (3), and the acceleration lacks its time index before (27).",
    kind="typo",
)
