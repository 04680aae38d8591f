"""Sets of possible signs, and their arithmetic."""

from collections.abc import Iterable

from ...language.tree import Comparator

Signs = frozenset[int]

NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONNEGATIVE, NONPOSITIVE, NONZERO = ZERO | POSITIVE, ZERO | NEGATIVE, NEGATIVE | POSITIVE
ANY = NONZERO | ZERO

OF_RELATION: dict[Comparator, Signs] = {
    "==": ZERO,
    "!=": NONZERO,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
}
RELATION_OF = {signs: operator for operator, signs in OF_RELATION.items()}


def negated(signs: Signs) -> Signs:
    return frozenset(-sign for sign in signs)


def raised(signs: Signs, power: int) -> Signs:
    """A negative power exists only where its base is not zero."""
    return frozenset(sign ** abs(power) for sign in signs if sign or power > 0)


def of_product(factors: Iterable[Signs]) -> Signs:
    product = POSITIVE
    for signs in factors:
        product = frozenset(a * b for a in product for b in signs)
    return product


def of_sum(terms: Iterable[Signs]) -> Signs:
    seen: set[int] = set()
    can_vanish = True
    for signs in terms:
        seen |= signs - ZERO
        can_vanish &= 0 in signs
        if len(seen) == 2:
            return ANY
    return frozenset(seen) | ZERO if can_vanish else frozenset(seen)
