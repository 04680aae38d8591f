"""A name must mean one thing across the claims and their assumptions."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import product

from ..errors import InputError
from . import tree
from .builders import is_equation, unknowns
from .names import SHORT, VARIANTS
from .tree import Node, Symbol, Term, Unknown, free_names, walk


def _letter(name: str) -> str:
    """What `lam` shares with `lambda`, `l` with `ell`, and `y0` with `y_0`."""
    stem, *marks = re.findall(r"[^\W\d_]+|\d+", name)
    return {**VARIANTS, **SHORT}.get(stem, stem) + "".join(marks)


def other_shapes(claimed: Set[str], assumed: Set[str], latex: bool) -> dict[str, str]:
    r"""`epsilon > 0` speaks of a claim's `\varepsilon`, where it can speak of nothing else."""
    unexplained = {_letter(name): name for name in sorted(claimed - assumed)}
    same = {a: unexplained[_letter(a)] for a in assumed - claimed if _letter(a) in unexplained}
    if same and not latex:
        raise InputError(f"is `{min(same)}` the claim's `{same[min(same)]}`? Spell them alike")
    return same


def check_meanings(trees: Sequence[Node], scalars: Set[str], integers: Set[str]) -> None:
    for name in sorted(x for x in scalars if "_" in x and x.replace("_", "") in scalars):
        raise InputError(f"is `{name.replace('_', '')}` the same as `{name}`? Spell them alike")
    counts: dict[tuple[type, str], int] = {}
    for node in (x for each in trees for x in walk(each) if isinstance(x, Unknown | Term)):
        if isinstance(node, Unknown) and node.name in scalars:
            raise InputError(f"`{node.name}` stands both as a number and as a function")
        if node.name in integers - scalars:
            raise InputError(f"`{node.name}` is declared an integer, but only a plain name can be")
        count = counts.setdefault((type(node), node.name), len(node.args))
        if count != len(node.args):
            what = "indices" if isinstance(node, Term) else "arguments"
            raise InputError(f"`{node.name}` is used with {count} and {len(node.args)} {what}")
        match node:
            case Term(name, [_]) if ends := scalars & {f"{name}0", f"{name}1"}:
                raise InputError(f"`{min(ends)}` may be both a name and a term: rename or index it")
            case Term(name, [Symbol(index) | tree.Number(index)]):
                if (label := f"{name}_{index}") in scalars | integers:
                    raise InputError(f"`{label}` is both a name and a term: rename one")


def dependents(hypotheses: Sequence[Node]) -> dict[str, set[str]]:
    """The y of `y == exp(x)`, with the marks that would differentiate it."""
    return {
        each.left.name: {"prime", *names}
        for each in hypotheses
        if is_equation(each) and isinstance(each.left, Symbol)
        if (names := free_names(each.right))
    }


def check_partials(trees: Sequence[Node], defined: Mapping[str, Iterable[str]]) -> None:
    """Beside `u(x, t)`, a name `u_t` or `u_xx` is hardly unrelated. `defined` gives arguments."""
    used = (x for each in trees for x in walk(each) if isinstance(x, Unknown))
    arguments = {**{x.name: free_names(*x.args) for x in used}, **defined}
    names = free_names(*trees) | unknowns(*trees)
    for name, (stem, variables) in product(sorted(names), arguments.items()):
        if not name.startswith(f"{stem}_"):
            continue
        marks = f"(_|{'|'.join(map(re.escape, variables))})+"
        if re.fullmatch(f"{re.escape(stem)}_{marks}", name):
            raise InputError(f"is `{name}` a derivative of `{stem}`? Write it as one, or rename it")
