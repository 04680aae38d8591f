"""The derivation of a statement about whole matrices, and the objection to one at a witness."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from ...language import tree
from ...language.builders import compare, conjuncts
from ...language.linear import operations
from ...language.linear.operations import is_call, noise_of
from ...language.tree import ZERO, Formula, Logic, Node, Predicate, Statement, Symbol, Witness
from ...symbolic import Refutation, Stuck, Undefined
from ...verdict.derivation import Derivation, Objection
from ...verdict.result import shown, step
from . import blocks, conditions, hypotheses, lowering, moments
from .algebra import Algebra, Finder
from .scalars import MayVanish
from .steps import steps_of
from .words import WordSum

Finders = Callable[[Algebra], Finder]
MAX_SPLITS = 3


def derivation(statement: Statement, finder: Finders, examples: Iterable[Witness]) -> Derivation:
    """Raises `Stuck`. One of the examples must show that the assumptions admit something."""
    found = _argued(statement, finder, MAX_SPLITS)
    for witness in examples:
        with suppress(Stuck):
            checks = _admitting(statement, witness, finder).obligations
            routine = (replace(each, is_routine=True) for each in checks)
            return replace(found, obligations=(*found.obligations, *routine))
    raise Stuck("no value that satisfies the assumptions could be certified")


def _argued(statement: Statement, finder: Finders, splits: int) -> Derivation:
    def case(claim: Node, *given: Node) -> Derivation:
        narrower = Statement(claim, (*statement.assumptions, *given), statement.integers)
        return _argued(narrower, finder, splits - 1)

    algebra, claim = hypotheses.algebra_of(statement, finder)
    try:
        if isinstance(claim, Logic) and claim.name in ("Implies", "Iff") and splits:
            premise, conclusion = operations.arguments(statement.claim)
            ways = [(premise, conclusion), (conclusion, premise)][: 1 + (claim.name == "Iff")]
            for condition in claim.args[: len(ways)]:
                _show_exists(algebra, condition)
            cases = tuple(case(b, *conjuncts(a)) for a, b in ways)
            return Derivation((), statement, tuple(algebra.obligations), cases)
        if not conditions.holds(algebra, claim):
            raise Stuck("the claim does not follow from the hypotheses by any rule that was tried")
    except MayVanish as split:
        if not splits or not tree.free_names(split.divisor) <= tree.free_names(
            statement.claim, *statement.assumptions
        ):
            raise Stuck("a step divides by a number that may be zero") from split
        cases = tuple(case(statement.claim, compare(split.divisor, x, ZERO)) for x in ("!=", "=="))
        return Derivation(
            (), statement, (), cases, (step("The cases are whether this is zero:", split.divisor),)
        )
    except Undefined as error:
        raise Stuck(error.why) from error
    return Derivation(
        tuple(algebra.theorems),
        statement,
        tuple(algebra.obligations),
        steps=steps_of(algebra, claim),
    )


def _show_exists(algebra: Algebra, condition: Node) -> None:
    if is_call(condition, "law", "independent"):
        raise Stuck("a law is used only as an assumption")
    for part in tree.children(condition):
        (_show_exists if isinstance(condition, Logic) else lowering.lowered)(algebra, part)


def _closed(node: Node, witness: Witness) -> Node:
    noise = noise_of(witness)
    return tree.instantiate(node, {name: x for name, x in witness.items() if name not in noise})


def _admitting(statement: Statement, witness: Witness, finder: Finders) -> Algebra:
    """The algebra of the witness's numbers, in which every assumption has been shown."""
    said: list[Node] = []
    for name, law in noise_of(witness).items():
        size = tree.number(len(operations.stacked(operations.arguments(law)[0])))
        said += [
            Predicate("shape", (Symbol(name), size, tree.ONE)),
            Predicate("law", (Symbol(name), law)),
        ]
    algebra = Algebra({}, [], set(), set())
    algebra.finder = finder(algebra)
    checks: list[Node] = [
        Predicate("positive_semidefinite", (operations.arguments(x)[1],))
        for x in noise_of(witness).values()
    ]
    for each in conjuncts(*statement.assumptions):
        checks += (
            []
            if is_call(each, "random", "rkhs", "member") or _is_of_function(each, witness)
            else [_closed(each, witness)]
        )
    values = [_closed(Symbol(name), witness) for name in statement.integers]
    if any(not isinstance(x, tree.Number) or x.value.denominator > 1 for x in values):
        raise Stuck("an integer has another value at the witness")
    try:
        is_valid = all(conditions.holds(algebra, each) for each in checks[: len(said) // 2])
        algebra = hypotheses.algebra_of(
            Statement(Logic("And", tuple(checks)), tuple(said)), finder
        )[0]
        free = operations.names_in(_closed(statement.claim, witness), *checks) - algebra.random
        if is_valid and not free and all(conditions.holds(algebra, each) for each in checks):
            return algebra
    except Undefined:
        pass
    raise Stuck("no value that satisfies the assumptions could be certified")


def _is_of_function(hypothesis: Node, witness: Witness) -> bool:
    """The shape of a function's values is checked wherever one of them is used."""
    subject = operations.arguments(hypothesis)[0] if is_call(hypothesis, "shape") else None
    return isinstance(subject, Symbol) and bool(witness.get(subject.name, Formula(ZERO)).parameters)


def objection(statement: Statement, witness: Witness, finder: Finders) -> Objection:
    """Raises `Stuck` unless the witness is admitted, and the claim fails there."""
    algebra, claim = _admitting(statement, witness, finder), _closed(statement.claim, witness)
    values: dict[str, str] = {}
    try:
        if not conditions.fails(algebra, claim):
            raise Stuck("the claim was not shown to fail")
        if isinstance(claim, tree.Relation):
            sides = zip(("left", "right"), (claim.left, claim.right), strict=True)
            values = {
                name: shown(_as_numbers(algebra, lowering.lowered(algebra, x))) for name, x in sides
            }
        elif is_call(claim, *operations.PROPERTIES):
            values = {
                "matrix": shown(
                    _as_numbers(algebra, lowering.lowered(algebra, *tree.children(claim)))
                )
            }
        refutation = Refutation(_simplified(algebra, witness), "false")
    except Undefined as error:
        parts = (x for x in tree.walk(statement.claim) if _closed(x, witness) == error.node)
        refutation = Refutation(
            _simplified(algebra, witness), "undefined", None, error.why, next(parts, error.node)
        )
    routine = tuple(replace(each, is_routine=True) for each in algebra.obligations)
    return Objection(
        (), statement, routine, counterexample=refutation, instance=statement, values=values
    )


def _as_numbers(algebra: Algebra, matrix: WordSum) -> Node:
    rows = blocks.entries(algebra, matrix)
    if matrix.is_number or not rows or moments.random_in(algebra, matrix):
        return algebra.written(matrix)
    return operations.blocks(map(algebra.written, row) for row in rows)


def _simplified(algebra: Algebra, witness: Witness) -> Witness:
    """With each value that is a formula in numbers worked out."""

    def simple(node: Node) -> Node:
        if tree.free_names(node) or (
            is_call(node, "Normal") and len(operations.arguments(node)) == 2
        ):
            return (
                tree.rebuild(node, simple)
                if isinstance(node, tree.Call) and node.name in ("+", "*", "Normal")
                else node
            )
        try:
            return _as_numbers(algebra, lowering.lowered(algebra, node))
        except (Stuck, Undefined):
            return node

    return {name: replace(value, body=simple(value.body)) for name, value in witness.items()}
