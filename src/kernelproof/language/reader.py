"""Read a statement, an expression or the assumptions of a scope. Bad input raises InputError."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..errors import InputError
from .builders import conjuncts
from .clauses import check_naturals, hypotheses, with_conditions
from .consistency import agreeing_shapes, check_meanings, check_ranges
from .definitions import RESERVED, Definition, Key, definition
from .integers import check_integers, needed_integers
from .limits import check_shape, rational
from .names import GREEK, SPELLINGS, UNSUPPORTED
from .parsing import CACHED, Preamble, parsed, preamble_of
from .resolver import Resolver
from .scope import Scope
from .sorts import require, sort_of
from .syntax import Member, Place, Whole, conjunction, plain_name
from .tree import TRUE, Node, Statement, Symbol, free_names
from .vocabulary import Usage, usage, vocabulary


def read(statement: Any, scope: Scope) -> Statement:
    """A claim, given as text, as LaTeX or as a SymPy relation."""
    if isinstance(statement, str):
        head, ranges = with_conditions(_formula(statement, scope), Place(statement, 0))
    else:
        from .bridge import claim_from_sympy

        head, stated = claim_from_sympy(statement)
        ranges, scope = [], scope.extended(assuming=stated)
    reading = _reading(scope, head, ranges)
    require("condition", reading.claim)
    return reading


def read_expression(text: Any, scope: Scope) -> Node:
    """A scalar or a matrix, with its definitions expanded."""
    expression = _reading(scope, _one_formula(text, scope)[0], []).claim
    if sort_of(expression) == "condition":
        require("scalar", expression)
    return expression


def read_together(formulas: Sequence[Any], scope: Scope) -> list[Statement]:
    """Expressions or conditions, so that a name means in each what it means in the others."""
    heads = []
    for formula in formulas:
        head, stated = _one_formula(formula, scope)
        heads.append(head)
        scope = scope.extended(assuming=stated)
    return [_reading(scope, head, [], heads) for head in heads]


def _one_formula(formula: Any, scope: Scope) -> tuple[Node, list[str]]:
    """With what its symbols assume, if it is SymPy's."""
    if not isinstance(formula, str):
        from .bridge import formula_from_sympy

        return formula_from_sympy(formula)
    head, *more = _formula(formula, scope)
    if more:
        Place(formula, 0).refuse("expected one expression")
    return head, []


def read_assumptions(scope: Scope) -> tuple[Node, ...]:
    return _reading(scope, TRUE, []).assumptions


def declared_integers(scope: Scope) -> frozenset[str]:
    """The names that a scope declares to be integers, whether or not a formula holds them."""
    listed = (_assumption(source, preamble_of(scope))[0] for source in scope.assuming)
    whole = (plain_name(p.subject) for parts in listed for p in parts if isinstance(p, Whole))
    return _declared(scope.integers).union(filter(None, whole))


def _formula(source: str, scope: Scope) -> tuple[Node, ...]:
    if not (clauses := parsed(source, preamble_of(scope))):
        raise InputError("the input is empty")
    return clauses


@lru_cache(CACHED)
def _assumption(source: str, preamble: Preamble) -> tuple[list[Node], list[Usage], set[str]]:
    clauses = parsed(source, preamble)
    stated, loose = hypotheses(clauses, Place(source, 0))
    real = [clause.subject for clause in clauses if isinstance(clause, Member)]
    return stated, [usage(part) for part in stated + real], loose


@lru_cache(CACHED)
def _definition(source: str, preamble: Preamble) -> tuple[Definition, Usage] | None:
    if not (clauses := parsed(source, preamble)):
        return None  # macros only
    defined = definition(clauses, Place(source, 0))
    return defined, usage(defined.body, defined.parameters)


def _declared(entries: Sequence[str]) -> frozenset[str]:
    """Names, given one by one or as `"i, j"`, in either syntax."""
    names = set()
    for entry in re.findall(r"(?:\\(?:hat|bar|tilde|rm) +|[^,\s])+", ",".join(entries)):
        name = plain_name(conjunction(parsed(entry, () if "\\" in entry else None)))
        if name is None or name in RESERVED | UNSUPPORTED:
            raise InputError(f"`{entry[:40]}` cannot be declared: it is not a free name")
        names.add(name)
    return frozenset(names)


def _definitions(scope: Scope) -> dict[Key, tuple[Definition, Usage]]:
    every: dict[Key, tuple[Definition, Usage]] = {}
    preamble = preamble_of(scope)
    for defined, used in filter(None, (_definition(each, preamble) for each in scope.definitions)):
        earlier = every.setdefault(defined.key, (defined, used))[0]
        if (earlier.parameters, earlier.body) != (defined.parameters, defined.body):
            defined.place.refuse(f"`{defined.name}` is defined twice")
    for defined, used in list(every.values()):
        if defined.matrix:
            whole = replace(defined, indices=(), body=defined.matrix, matrix=None)
            every.setdefault(whole.key, (whole, used))
    return every


def _used_definitions(scope: Scope, usages: list[Usage]) -> dict[Key, tuple[Definition, Usage]]:
    every = _definitions(scope)
    reached: dict[Key, tuple[Definition, Usage]] = {}
    while usages:
        names = set().union(*(each.spelt for each in usages))
        new = {key: pair for key, pair in every.items() if key[0] in names and key not in reached}
        reached |= new
        usages = [used for _, used in new.values()]
    return reached


def _reading(
    scope: Scope, head: Node, ranges: list[Node], company: Sequence[Node] = ()
) -> Statement:
    preamble = preamble_of(scope)
    listed = [_assumption(source, preamble) for source in scope.assuming]
    stated = [part for parts, _, _ in listed for part in parts] + ranges
    assumed = [used for _, usages, _ in listed for used in usages] + list(map(usage, ranges))
    check_naturals(stated)
    own = [usage(each) for each in company or [head]]
    reached = _used_definitions(scope, [*own, *assumed])
    trailing = [part for defined, _ in reached.values() for part in defined.assumptions]
    units = _declared([scope.imaginary or ""])
    functions = _declared(scope.functions)
    words = vocabulary(
        {key: defined for key, (defined, _) in reached.items()},
        [*own, *(used for _, used in reached.values())],
        assumed + list(map(usage, trailing)),
        _declared(scope.integers),
        functions - (SPELLINGS.keys() - GREEK),
        min(units, default=None),
    )
    if len(units) > 1 or units & words.declared:
        raise InputError("the imaginary unit is one name, and is not also an integer")
    for defined in (defined for defined, _ in _definitions(scope).values()):
        stem, _, index = defined.name.rpartition("_")
        if index.isdigit() and stem in words.sequences and not defined.parameters:
            defined.place.refuse(f"`{stem}` is a sequence: state its term as an assumption")
    resolve = Resolver(words)
    try:
        written = [resolve(head), *_resolved(stated + trailing, resolve)]
        trees = [resolve.expander.expand(part) for part in written]
    except RecursionError:
        raise InputError("the definitions are nested too deeply") from None
    trees = agreeing_shapes(trees) if scope.latex else trees
    integers = (words.declared | needed_integers(*written, *trees)) & free_names(*trees)
    for tree in trees:
        check_shape(tree)
        rational(tree)
        check_integers(tree, integers)
    check_meanings(trees[0], trees[1:])
    check_ranges(trees[0], {name for _, _, loose in listed for name in loose})
    require("condition", *trees[1:])
    assumptions = dict.fromkeys(conjuncts(*trees[1:]))
    return Statement(trees[0], tuple(assumptions), integers, written[0])


def _resolved(stated: list[Node], resolve: Resolver) -> Iterator[Node]:
    for part in stated:
        if not isinstance(part, Whole):
            yield resolve(part)
        elif not isinstance(resolve(part.subject), Symbol):
            part.place.refuse("only a plain name can be declared an integer")
