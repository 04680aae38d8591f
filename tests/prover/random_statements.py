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
