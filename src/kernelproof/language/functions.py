"""The standard functions. What is true of each, whoever evaluates it, is stated here and once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from .builders import cases, compare, difference
from .tree import ONE, ZERO, Call, Constant, Node, Number, Piecewise, call

Switches = Callable[..., Iterable[Node]]


def _nowhere(*args: Node) -> list[Node]:
    return []


def _at_zero(x: Node, *others: Node) -> list[Node]:
    return [x]


def _at_last_zero(*args: Node) -> list[Node]:
    return [args[-1]]


def _at_ties(*args: Node) -> list[Node]:
    return [difference(a, b) for a, b in combinations(args, 2)]


def _at_integers(x: Node) -> list[Node]:
    return [call("sin", call("*", Constant("pi"), x))]


def _at_units(x: Node) -> list[Node]:
    return [difference(call("*", x, x), ONE)]


@dataclass(frozen=True)
class StandardFunction:
    name: str
    course: Literal["smooth", "kinked", "jumping"]  # inside its domain
    switches: Switches = _nowhere  # at their zeros it kinks, jumps, ends, or turns sharply
    arity: int | None = 1  # None for two or more
    spellings: str = ""  # its other names, between spaces
    latex: str = ""  # its operator, if that is not its name set upright
    is_total: bool = False  # it exists for all real arguments
    pieces: tuple[tuple[str, str], ...] = ()  # (condition, value), in its arguments x and y
    is_reserved: bool = True  # else a user may give its name another meaning


# By the number of their arguments, each with its other spelling. The conventions are SymPy's.
_SPECIAL = {
    1: "digamma trigamma loggamma=lgamma harmonic E1 Ei Si Ci",
    2: """beta=Beta rf=RisingFactorial ff=FallingFactorial polygamma uppergamma lowergamma expint
    hermite legendre chebyshevt chebyshevu laguerre bernoulli""",
    3: "gegenbauer assoc_laguerre hyp1f1",
    4: "hyp2f1",
}
_TABLE = (
    StandardFunction("exp", "smooth", latex=r"\exp", is_total=True),
    StandardFunction("log", "smooth", _at_zero, spellings="ln", latex=r"\log"),
    StandardFunction("sqrt", "smooth", _at_zero),
    StandardFunction("sin", "smooth", latex=r"\sin", is_total=True),
    StandardFunction("cos", "smooth", latex=r"\cos", is_total=True),
    StandardFunction("tan", "smooth", lambda x: [call("cos", x)], latex=r"\tan"),
    StandardFunction("cot", "smooth", lambda x: [call("sin", x)], latex=r"\cot"),
    StandardFunction("sec", "smooth", lambda x: [call("cos", x)], latex=r"\sec"),
    StandardFunction("csc", "smooth", lambda x: [call("sin", x)], spellings="cosec", latex=r"\csc"),
    StandardFunction("sinh", "smooth", latex=r"\sinh", is_total=True),
    StandardFunction("cosh", "smooth", _at_zero, latex=r"\cosh", is_total=True),
    StandardFunction("tanh", "smooth", _at_zero, latex=r"\tanh", is_total=True),
    *(
        StandardFunction(name, "smooth", _at_zero)
        for name in ("coth", "sech", "csch", "erf", "erfc")
    ),
    StandardFunction("asin", "smooth", _at_units, spellings="arcsin", latex=r"\arcsin"),
    StandardFunction("acos", "smooth", _at_units, spellings="arccos", latex=r"\arccos"),
    StandardFunction(
        "atan", "smooth", _at_zero, spellings="arctan", latex=r"\arctan", is_total=True
    ),
    StandardFunction("asinh", "smooth", spellings="arsinh arcsinh", latex=r"\operatorname{arsinh}"),
    StandardFunction("acosh", "smooth", _at_units, 1, "arcosh arccosh", r"\operatorname{arcosh}"),
    StandardFunction("atanh", "smooth", _at_units, 1, "artanh arctanh", r"\operatorname{artanh}"),
    StandardFunction("factorial", "smooth"),
    StandardFunction("gamma", "smooth", spellings="Gamma", latex=r"\Gamma"),
    StandardFunction("binomial", "smooth", arity=2),
    StandardFunction("zeta", "smooth", latex=r"\zeta"),
    *(StandardFunction(f"bessel{kind}", "smooth", lambda _, x: [x], arity=2) for kind in "jik"),
    *(
        StandardFunction(name, "smooth", _at_last_zero, arity, spellings, is_reserved=False)
        for arity, names in _SPECIAL.items()
        for name, _, spellings in (entry.partition("=") for entry in names.split())
    ),
    StandardFunction("re", "smooth", spellings="Re", latex=r"\operatorname{Re}"),
    StandardFunction("im", "smooth", spellings="Im", latex=r"\operatorname{Im}"),
    StandardFunction("conjugate", "smooth", spellings="conj"),
    StandardFunction("Min", "kinked", _at_ties, arity=None, spellings="min", is_total=True),
    StandardFunction("Max", "kinked", _at_ties, arity=None, spellings="max", is_total=True),
    StandardFunction("floor", "jumping", _at_integers, is_total=True),
    StandardFunction("ceiling", "jumping", _at_integers, spellings="ceil", is_total=True),
    StandardFunction(
        "Abs",
        "kinked",
        _at_zero,
        spellings="abs",
        is_total=True,
        pieces=(("x >= 0", "x"), ("x <= 0", "-x")),
    ),
    StandardFunction(
        "sign",
        "jumping",
        _at_zero,
        spellings="sgn",
        latex=r"\operatorname{sgn}",
        pieces=(("x > 0", "1"), ("x < 0", "-1")),
    ),
    StandardFunction(
        "Heaviside",
        "jumping",
        _at_zero,
        spellings="heaviside",
        pieces=(("x > 0", "1"), ("x < 0", "0")),
    ),
    StandardFunction(
        "KroneckerDelta",
        "jumping",
        _at_ties,
        arity=2,
        is_total=True,
        pieces=(("x == y", "1"), ("x != y", "0")),
    ),
    # The reader sifts it out. What is left is DiracDelta(0), where conventions differ.
    StandardFunction("DiracDelta", "jumping", _at_zero, latex=r"\delta"),
    # (x)_+^y, of which y = 0 is the step
    StandardFunction(
        "positive_power", "jumping", _at_zero, 2, pieces=(("x > 0", "x^y"), ("x <= 0", "0"))
    ),
)
FUNCTIONS = {function.name: function for function in _TABLE}
UNRESERVED = {"sinc": "sinc"} | {
    word: f.name for f in _TABLE if not f.is_reserved for word in (f.name, *f.spellings.split())
}


def sinc(x: Node) -> Node:
    """Written out, so that a reader sees that it is not NumPy's sin(pi x)/(pi x)."""
    return cases((ONE, compare(x, "==", ZERO)), otherwise=call("/", call("sin", x), x))


def is_rough(node: Node) -> bool:
    """Whether the node itself, whatever its arguments, has a kink or a jump."""
    function = FUNCTIONS.get(node.name) if isinstance(node, Call) else None
    return isinstance(node, Piecewise) or (function is not None and function.course != "smooth")


def gamma_divisors(node: Call) -> tuple[list[Node], list[Node]]:
    """(the x of each gamma(x) in a quotient's divisor, its other factors). 1/gamma is entire."""
    factors = _factors(node.args[1]) if node.name == "/" else []
    gammas = [factor for factor in factors if isinstance(factor, Call) and factor.name == "gamma"]
    return [each.args[0] for each in gammas], [each for each in factors if each not in gammas]


def _factors(node: Node) -> list[Node]:
    match node:
        case Call("*", args):
            return [factor for arg in args for factor in _factors(arg)]
        case Call("^", (base, Number(n))) if n > 0 and n.denominator == 1:
            return _factors(base)
    return [node]
