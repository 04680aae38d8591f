"""Seeded random expressions, with the kinks, poles and degenerate cases that mislead provers."""

CONSTANTS = ["1", "2", "3", "1/2", "-1", "-2", "3/2"]


def parameter(random):
    return random.choice(
        ["a", "b", "a", "b", "(a - b)", "(a + b)", f"({random.choice(CONSTANTS)})"]
    )


def line(random, x):
    return random.choice(
        [
            x,
            f"({x} - {parameter(random)})",
            f"{parameter(random)}*{x}",
            f"(2*{x} + 1)",
            f"(1 - {x})",
        ]
    )


def smooth(random, x, depth=2):
    """Exists, and is smooth, for all values."""
    if depth == 0:
        return line(random, x)
    u, v = smooth(random, x, depth - 1), smooth(random, x, depth - 1)
    z = line(random, x)
    return random.choice(
        [
            f"({u} + {v})",
            f"{u}*{v}",
            f"{u}*exp({z})",
            f"sin({z})*{u}",
            f"cos({z})",
            f"exp(-({z})^2)",
            f"{u}/(1 + {x}^2)",
            f"atan({z})",
            f"log(1 + {x}^2)",
            f"erf({z})",
        ]
    )


def rough(random, x, depth=1):
    """May have kinks, jumps and poles, and may not exist."""
    y, z = line(random, x), line(random, x)
    if depth:
        return rough(random, x, depth - 1) + random.choice("**+-") + rough(random, x, 0)
    return random.choice(
        [
            *(y, f"({y})^2", f"exp({y})", f"exp(-Abs({y}))", f"cos({y})", f"sin(pi*{y})"),
            *(f"Abs({y})", f"Min({y}, {z})", f"Max({y}, 0)", f"sign({y})", f"Heaviside({y})"),
            *(f"(1/({y}))", f"(1/(1 + ({y})^2))", f"sqrt(Abs({y}))", f"log(Abs({y}))"),
            *(f"Abs({x})^a", f"2^({y})", f"Piecewise(({y}, {z} > 0), (1, True))"),
        ]
    )


def calculus(random):
    """An integral, sum, product, limit or derivative in a, b and the integer n."""
    low = random.choice(["0", "0", "1", "a", "-1", "-oo"])
    high = random.choice(["1", "2", "b", "oo", "oo", "pi"])
    first, last = random.choice(["0", "1", "-2"]), random.choice(["n", "n", "2*n", "oo", "oo"])
    term = random.choice(["1", "(-1)^k", "a^k", "(1/k^2)", "(1/factorial(k))", "(1/(k^2 + 1))"])
    point = random.choice(["0", "a", "1", "oo", "-oo", '0, "+"'])
    return random.choice(
        [
            f"Integral({rough(random, 'x')}, (x, {low}, {high}))",
            f"Integral({rough(random, 'x', 0)}*exp(-b*x), (x, {low}, {high}))",
            f"Integral({rough(random, 'x', 0)}*exp(-x^2), (x, {low}, {high}))",
            f"Sum({term}*{rough(random, 'k', 0)}, (k, {first}, {last}))",
            f"Product({rough(random, 'k', 0)}, (k, {first}, n))",
            f"Limit(({rough(random, 'x')})/({rough(random, 'x', 0)}), x, {point})",
            f"Subs(Derivative({rough(random, 'x')}, x), x, {random.choice('ab01')})",
        ]
    )


_TABULATED = """exp(-Y); exp(-Y); exp(Y); sin(Y); cos(Y); cos(Y + 1); besselj(N, Y); besselj(N, Y)
    ; besselk(N, Y); besseli(N, Y); (1 + Y)^(-N); (2 + Y)^(-N - 1); log(1 + Y); atan(Y); erf(Y)
    ; erfc(Y); uppergamma(N, Y); Si(Y); Ci(Y); hyp1f1(N, 3/2, -Y); hyp2f1(N, 1/3, 2, -Y); 1; log(x)
    ; besselj(N, Y)^2; exp(-Y)*besseli(N, Y); besselk(N, Y)*besseli(1, Y); besselk(N, Y)^2"""
_RANGES = {
    "0, oo": ["1"],
    "0, 2": ["1", "(4 - x^2)^(N - 1/2)", "(2 - x)^(N - 1)"],
    "1, oo": ["1", "(x^2 - 1)^(N - 1/2)", "(x - 1)^(N - 1)"],
}


def transform(random):
    """A power times two tabulated functions. It may hold the name a, and may diverge."""
    ends = random.choice(["0, oo", "0, oo", *_RANGES])
    second = _TABULATED.split(";") if ends == "0, oo" else _RANGES[ends]
    factors = ["x^(N - 1)", random.choice(_TABULATED.split(";")), random.choice(second)]
    numbers = ["0", "1", "2", "1/2", "1/3", "3/2", "(-1/2)", "(-1)", "a", "a"]
    arguments = ["x", "x", "(2*x)", "(x/3)", "(x^2)", "sqrt(x)", "(1/x)"]
    body = "*".join(
        f"({each.strip()})".replace("N", random.choice(numbers)).replace(
            "Y", random.choice(arguments)
        )
        for each in factors
    )
    return f"Integral({body}, (x, {ends}))"
