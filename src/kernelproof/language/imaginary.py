"""Refuse an `i` or a `j` that looks like an imaginary unit, but was not declared as one."""

from collections.abc import Iterator, Set

from ..errors import InputError
from .syntax import Word
from .tree import Call, Node, Symbol, free_names, walk

_UNITS = frozenset("ij")


def _factors(node: Node) -> Iterator[str]:
    match node:
        case Symbol(name):
            yield name
        case Call("*" | "-" | "/" as name, args):
            for arg in args[:1] if name == "/" else args:
                yield from _factors(arg)


def _refuse_any(names: Set[str], written: Node) -> None:
    for name in names & _UNITS:
        cause = (
            f"is `{name}` the imaginary unit? Declare it (imaginary='{name}'), or say that it is "
            f"real: declare it an integer, or assume `{name} in R`"
        )
        for part in walk(written):
            if isinstance(part, Word) and part.name == name:
                part.place.refuse(cause)
        raise InputError(cause)


def check_exponent(exponent: Node, written: Node, real: Set[str], scalars: Set[str]) -> None:
    """`exp(j*w)`. Where both `i` and `j` are in use, they are a pair of indices."""
    products = (part for part in walk(exponent) if isinstance(part, Call) and part.name == "*")
    terms = [exponent, *products]
    if not scalars - real >= _UNITS:
        names = {name for term in terms for name in _factors(term)}
        _refuse_any((names & free_names(exponent)) - real, written)


def check_product(product: Node, written: Node, real: Set[str]) -> None:
    """`a + j*omega`."""
    names = set(_factors(product))
    if names & {"omega", "w"}:
        _refuse_any(names - real, written)
