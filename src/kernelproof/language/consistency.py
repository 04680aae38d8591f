"""A name must mean one thing across a claim and its assumptions."""

import re

from ..errors import InputError
from .names import VARIANTS
from .tree import Node, Symbol, Term, Unknown, free_names, substitute, walk


def _letter(name: str) -> tuple[str, ...]:
    """What `lam` shares with `lambda`, `l` with `ell`, and `y0` with `y_0`."""
    stem, *marks = re.findall(r"[^\W\d_]+|\d+", name)
    return {**VARIANTS, "lam": "lambda", "ell": "l"}.get(stem, stem), *marks


def agreeing_shapes(trees: list[Node]) -> list[Node]:
    r"""Let `epsilon > 0` speak of a claim's `\varepsilon`, where it can speak of nothing else."""
    claim, *assumptions = trees
    claimed, assumed = free_names(claim), free_names(*assumptions)
    unexplained = {_letter(name): Symbol(name) for name in sorted(claimed - assumed)}
    same = {a: unexplained[_letter(a)] for a in assumed - claimed if _letter(a) in unexplained}
    return [claim, *(substitute(part, same) for part in assumptions)] if same else trees


def check_meanings(claim: Node, assumptions: list[Node]) -> None:
    scalars = free_names(claim, *assumptions)
    counts: dict[tuple[type, str], int] = {}
    for node in (part for tree in (claim, *assumptions) for part in walk(tree)):
        if isinstance(node, Unknown) and node.name in scalars:
            raise InputError(f"`{node.name}` stands both as a number and as a function")
        if isinstance(node, Unknown | Term):
            count = counts.setdefault((type(node), node.name), len(node.args))
            if count != len(node.args):
                what = "indices" if isinstance(node, Term) else "arguments"
                raise InputError(f"`{node.name}` is used with {count} and {len(node.args)} {what}")
        match node:
            case Term(name, [Symbol(index)]) if f"{name}_{index}" in scalars:
                raise InputError(f"`{name}_{index}` is both a name and a term: rename one")
    _check_quantified(claim, assumptions)


def check_ranges(claim: Node, loose: set[str]) -> None:
    """In `for all i, i >= 1` the range may be meant for the hypothesis or for the claim's i."""
    for name in sorted(loose & free_names(claim)):
        raise InputError(
            f"does the condition after `for all {name},` restrict the hypothesis or the claim? "
            f"Write `for all {name} with ...`, or give it as an assumption of its own"
        )


def _indices(node: Node) -> set[tuple[str, str]]:
    """Each sequence with each name in its indices."""
    terms = (part for part in walk(node) if isinstance(part, Term))
    return {(term.name, name) for term in terms for name in free_names(*term.args)}


def _check_quantified(claim: Node, assumptions: list[Node]) -> None:
    """`t[i] > 0` says nothing of a sum over i, though its writer must have meant it to."""
    free = free_names(claim)
    summed = {pair for pair in _indices(claim) if pair[1] not in free}
    for assumption in assumptions if summed else ():
        for sequence, index in sorted(summed & _indices(assumption)):
            if index in free_names(assumption):
                raise InputError(
                    f"an assumption speaks of one `{sequence}[{index}]`, but the claim runs over "
                    f"`{index}`: add `for all {index}`"
                )
