"""Letters that manuscripts use without a definition: the step `H`, and the normal law."""

from collections.abc import Callable

from .printer import without_sign
from .syntax import Apply, plain_name
from .tree import ONE, Call, Constant, Node, call, number
from .vocabulary import Vocabulary

_TWO, _PI = number(2), Constant("pi")
_SIGNALS = frozenset("t s tau t_0 omega w f".split())


def _normal_distribution(x: Node) -> Node:
    return call("/", call("+", ONE, call("erf", call("/", x, call("sqrt", _TWO)))), _TWO)


def _normal_density(x: Node, mean: Node | None = None, variance: Node | None = None) -> Node:
    centred = call("+", x, call("-", mean)) if mean else x
    twice = call("*", _TWO, variance) if variance else _TWO
    bell = call("exp", call("/", call("-", call("^", centred, _TWO)), twice))
    return call("/", bell, call("sqrt", call("*", twice, _PI)))


CUSTOMS: dict[str, Callable[..., Node]] = {
    **dict.fromkeys(("H", "Theta", "theta"), lambda x: call("Heaviside", x)),
    "Phi": _normal_distribution,
    **dict.fromkeys(("phi", "varphi", "N_cal"), _normal_density),
}


def is_customary(name: str, node: Apply, words: Vocabulary) -> bool:
    """Whether a letter that is neither a number nor defined is used as its custom is."""
    if name == "N_cal" or len(node.args) != 1:
        return name == "N_cal" and len(node.args) == 3
    (argument,) = node.args
    terms = argument.args if isinstance(argument, Call) and argument.name == "+" else ()
    difference = any(getattr(term, "name", "") == "-" for term in terms)
    switches = node in words.weights and (difference or plain_name(argument) in ("t", "u", "x"))
    # Of a time or a frequency, Phi is a transition matrix or a spectrum.
    score = not all(plain_name(without_sign(x)[1]) in _SIGNALS for x in terms or [argument])
    match name:
        case "H" | "Theta":
            return difference or switches
        case "theta":
            return difference and switches
        case "Phi":
            return score
    return name in CUSTOMS and score and "Phi" in words.applied
