"""The formulas that `gram` and the estimators run equal the printed ones, or their integrals."""

from kernelproof.kernels import catalogue

from . import RATES, TIMES, paper

code = paper.section("The formulas that the code runs", define=catalogue.DEFINITIONS, origin="code")

for ref, name, assuming in (
    ("(6a)", "SS", "alpha > 0"),
    ("(6b)", "TC", "beta > 0"),
    ("(6c)", "DC", "alpha > 0, beta >= 0"),
):
    printed, ours = f"k_{name}", name.lower()
    rates = {"SS": "alpha", "TC": "beta", "DC": "alpha, beta"}[name]
    kernel = code.section(assuming=[assuming, "t >= 0"])
    kernel.claim(
        ref,
        f"{ours}(t, s) == {printed}(t, s)",
        assuming="s >= 0",
        about=f"The code's {name} kernel is the printed one.",
    )
    kernel.claim(
        "(4)",
        f"{ours}Once(t, y, {rates}) == Integral({printed}(t, s), (s, 0, y))",
        assuming="y >= 0",
        about=rf"The code's \(a(t, y)\) for the {name} kernel and a step input.",
    )
    kernel.claim(
        "(4)",
        f"{ours}Twice(t, y, {rates}) == Integral({printed}(x, s), (s, 0, y), (x, 0, t))",
        assuming="y >= 0",
        about=rf"The code's \(A_{{t, y}}\) for the {name} kernel and a step input.",
    )

code.claim(
    "(4)",
    "decay(r, x) == Integral(exp(-r*v), (v, 0, x))",
    about="The integral from which those are built, at every rate.",
)

sampled = code.section(assuming=[RATES, TIMES], integers="t, s")
for ref, name, decay in (
    ("(6a)", "SS", ["lambda = exp(-alpha)"]),
    ("(6b)", "TC", ["lambda = exp(-2*beta)"]),
    ("(6c)", "DC", ["lambda = exp(-2*alpha)", "rho = exp(-beta)"]),
):
    sampled.claim(
        ref,
        f"discrete{name}(t, s) == k_{name}(t, s)",
        define=decay,
        about=f"The code's discrete {name} kernel is the printed one, on the integers.",
    )

for name, k, markov in (
    ("TC", "k_TC", catalogue.TC_MARKOV),
    ("DC", "k_DC", catalogue.DC_MARKOV),
    ("discrete DC", "discreteDC", catalogue.DISCRETE_DC_MARKOV),
):
    form = markov.markov
    code.claim(
        "App. E",
        f"{k}(t, t) == {form.variance} and {k}(s, t)/{k}(s, s) == {form.transition}"
        f" and {k}(t, t) - {k}(s, t)^2/{k}(s, s) == {form.innovation}",
        assuming=[*markov.scope.assuming, "0 <= s <= t"],
        integers=markov.scope.integers,
        about=f"The variance, transition and innovation by which the code runs the {name} kernel.",
    )
