"""Read densities by their definitions, so that the rules of probability become algebra.

A conditional density is a ratio of joint ones, and a marginal one is the integral of a joint one.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from ...language.tree import ONE, Call, Node, call
from ..formulas.expressions import product
from ..formulas.letters import density_parts, is_density
from ..formulas.nodes import NOTHING, Blot, Glyph, calls, mapped, mentioned, symbols
from .wording import latex


def as_joint(left: Node, right: Node) -> tuple[Node, Node] | None:
    """A name that only ever stands after the bar, and does so on both sides, is a parameter."""
    ours, theirs = (
        {x: found for x in symbols(side) if (found := density_parts(x))} for side in (left, right)
    )
    variables = {x for subjects, _ in (ours | theirs).values() for x in subjects}
    first, second = ({x for _, known in side.values() for x in known} for side in (ours, theirs))
    variables |= first ^ second | set(filter(_may_be_random, first))
    # A density that is written both with it and without it may well depend on it.
    for (a, known), (b, others) in combinations((ours | theirs).values(), 2):
        differing = {*known} ^ {*others}
        variables |= differing if {*a} == {*b} and variables.isdisjoint(differing) else set()
    if not variables:
        return None

    def read(node: Node) -> Node:
        if isinstance(node, Glyph | Blot):
            if not (found := density_parts(node)) or isinstance(node, Blot):
                return node
            known = variables.intersection(found[1])
            above, below = _joint(node, {*found[0], *known}), _joint(node, known)
            return call("/", above, below) if known else above
        return _marginal(mapped(node, read))

    return read(left), read(right)


def _may_be_random(node: Node) -> bool:
    """Custom leaves out only parameters, data and inputs: Greek letters, capitals and `x`."""
    letter = getattr(node, "letter", "")
    return len(letter) == 1 and letter.islower() and letter != "x"


def _joint(density: Glyph, variables: set[Node]) -> Node:
    args = tuple(sorted(variables, key=repr))
    printed = f"{density.printed.partition('(')[0]}({', '.join(map(latex, args))})"
    return Glyph(density.stem, False, density.indices, args, printed=printed) if args else ONE


def _factors(node: Node, power: int = 1) -> Iterator[tuple[Node, int]]:
    match node:
        case Call("*", factors):
            yield from (x for factor in factors for x in _factors(factor, power))
        case Call("/", [above, below]):
            yield from (*_factors(above, power), *_factors(below, -power))
        case _:
            yield node, power


def _marginal(node: Node) -> Node:
    match node:
        case Call("integral" | "sum", [body, variable, low, high]) if low == high == NOTHING:
            factors = list(_factors(body))
            held = Counter[Node]()
            for factor, power in factors:
                held[factor] += power * (variable in mentioned(factor))
            match [(factor, power) for factor, power in held.items() if power]:
                case [(Glyph(args=args) as joint, 1)] if density_parts(joint) and variable in args:
                    if variable in mentioned(*(set(args) - {variable})):
                        return node
                    free = [(x, p) for x, p in factors if variable not in mentioned(x)]
                    kept = (x if power > 0 else call("/", ONE, x) for x, power in free)
                    return product([_joint(joint, set(args) - {variable}), *kept])
    return node


def normalisations(left: Node, right: Node) -> Iterator[tuple[Node, Node]]:
    """What each density integrates to, where it is the weight of an integral."""
    integrals = [x for side in (left, right) for x in calls(side, "integral")]
    bound = {x.args[1] for x in integrals}
    weights = (
        (factor, x.args[1])
        for x in integrals
        for factor, power in _factors(x.args[0])
        if power > 0 and x.args[2:] == (NOTHING, NOTHING) and is_density(factor)
        if isinstance(factor, Glyph) and bound.intersection(factor.args) == {x.args[1]}
    )
    for weight, variable in dict.fromkeys(weights):
        whole = call("integral", weight, variable, NOTHING, NOTHING)
        yield whole, _marginal(whole)
