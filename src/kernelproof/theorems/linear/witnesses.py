"""A statement at a witness, where every matrix is one of numbers and the arithmetic is exact."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ...language import tree
from ...language.builders import both, conjuncts
from ...language.linear import operations
from ...language.linear.operations import arguments, is_call, is_law, noise_of
from ...language.tree import Node, Predicate, Statement, Symbol, Witness
from ...symbolic import Refutation, Stuck, Undefined
from ...verdict.derivation import Objection
from ...verdict.result import shown
from . import blocks, conditions, hypotheses, lowering, moments
from .algebra import Algebra, Finders


def _closed(node: Node, witness: Witness) -> Node:
    noise = noise_of(witness)
    return tree.instantiate(node, {name: x for name, x in witness.items() if name not in noise})


def admitting(statement: Statement, witness: Witness, finder: Finders) -> Algebra:
    """The algebra of the witness's numbers, in which every assumption has been shown."""
    laws: list[Node] = []
    with suppress(Undefined):
        for name, law in noise_of(witness).items():
            bare = hypotheses.algebra_of(Statement(tree.TRUE), finder)[0]
            spread = lowering.lowered(bare, arguments(law)[1])
            if not conditions.holds(bare, Predicate("positive_semidefinite", (arguments(law)[1],))):
                raise Stuck("the covariance of the witness is not semidefinite")
            shape = Predicate(
                "shape", (Symbol(name), bare.written_number(bare.size(spread.rows)), tree.ONE)
            )
            laws += [shape, Predicate("law", (Symbol(name), law))]
        checks = [_closed(each, witness) for each in _to_check(statement, witness)]
        everything = both(tree.TRUE, _closed(statement.claim, witness), *checks)
        algebra = hypotheses.algebra_of(Statement(everything, tuple(laws)), finder)[0]
        counts = [_closed(Symbol(name), witness) for name in statement.integers]
        is_closed = operations.names_in(everything) <= algebra.random
        are_whole = is_closed and all(
            (lowering.number(algebra, x).value or 0) % 1 == 0 for x in counts
        )
        are_whole &= all(lowering.number(algebra, x).value is not None for x in counts)
        if are_whole and all(conditions.holds(algebra, each) for each in checks):
            return algebra
    raise Stuck("no value that satisfies the assumptions could be certified")


def _to_check(statement: Statement, witness: Witness) -> list[Node]:
    """A function's shape, or a member's, is checked wherever it is used."""

    def is_of_function(hypothesis: Node) -> bool:
        name = operations.name_of(arguments(hypothesis)[0]) if is_call(hypothesis, "shape") else ""
        return name in witness and bool(witness[name].parameters)

    said = conjuncts(*statement.assumptions)
    return [x for x in said if not is_call(x, "random", "rkhs", "member") and not is_of_function(x)]


def objection(statement: Statement, witness: Witness, finder: Finders) -> Objection:
    """Raises `Stuck` unless the witness is admitted, and the claim fails there."""
    algebra, claim = admitting(statement, witness, finder), _closed(statement.claim, witness)
    simple = {name: replace(x, body=_worked_out(algebra, x.body)) for name, x in witness.items()}
    values: dict[str, str] = {}
    try:
        if not conditions.fails(algebra, claim):
            raise Stuck("the claim was not shown to fail")
        names = ("left", "right") if isinstance(claim, tree.Relation) else ("matrix",)
        if isinstance(claim, tree.Relation) or is_call(claim, *operations.PROPERTIES):
            sides = zip(names, arguments(claim), strict=True)
            values = {name: shown(_worked_out(algebra, side)) for name, side in sides}
        found = Refutation(simple, "false")
    except Undefined as error:
        parts = (x for x in tree.walk(statement.claim) if _closed(x, witness) == error.node)
        found = Refutation(simple, "undefined", None, error.why, next(parts, error.node))
    routine = tuple(replace(each, is_routine=True) for each in algebra.obligations)
    return Objection(
        (), statement, routine, counterexample=found, instance=statement, values=values
    )


def _worked_out(algebra: Algebra, node: Node) -> Node:
    """For a reader: as a table of numbers, as far as it is one."""
    if not is_law(node) and operations.names_in(node) <= algebra.random:
        with suppress(Stuck, Undefined):
            matrix = lowering.lowered(algebra, node)
            if matrix.is_number or moments.random_in(algebra, matrix):
                return _in_noise(algebra, node, algebra.written(matrix))
            if rows := blocks.entries(algebra, matrix):
                return operations.blocks(map(algebra.written, row) for row in rows)
    return tree.rebuild(node, lambda part: _worked_out(algebra, part)) if is_law(node) else node


def _in_noise(algebra: Algebra, node: Node, written: Node) -> Node:
    """A formula in the noise is clearer as it was drawn, with its constant parts worked out."""
    if not algebra.names(written):
        return written
    is_plain = is_call(node, "+", "*", "-")
    return tree.rebuild(node, lambda part: _worked_out(algebra, part)) if is_plain else node
