"""The prover's findings, put into words and formulas for a reader."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sympy import Expr

from ..language import tree
from ..language.printer import text
from ..language.tree import Formula, Node, Statement
from ..language.typeset import latex
from ..symbolic.algebra.enclosures import decimal
from ..symbolic.algebra.normal import normal
from ..symbolic.prover import Case, Proof
from ..symbolic.readable import neatest, relation, size, written
from ..symbolic.signs.facts import Fact
from ..symbolic.signs.sets import RELATION_OF
from ..symbolic.witnesses import Refutation
from ..symbolic.work.outcomes import Stuck
from .result import Result, Step, Verdict

MAX_SHOWN_CASES = 4
MAX_SHOWN_REASONS = 5
MAX_SHOWN_SIZE = 120
_METHODS = {
    "Integral": "integrate between the kinks",
    "Sum": "sum between the kinks",
    "Product": "turn the product into a sum of logarithms",
}


def as_read(statement: Statement, verdict: Verdict) -> Result:
    shown = statement.written or statement.claim
    return Result(
        verdict,
        text(statement.claim),
        text(shown),
        latex(shown),
        assuming=tuple(map(text, statement.assumptions)),
        integers=tuple(sorted(statement.integers)),
    )


def step(words: str, formula: Node | None = None) -> Step:
    return Step(words, text(formula), latex(formula)) if formula else Step(words)


def proof_steps(statement: Statement, proof: Proof) -> tuple[Step, ...]:
    nodes = list(tree.walk(statement.claim))
    steps = []
    if functions := sorted({node.name for node in nodes if isinstance(node, tree.Unknown)}):
        steps.append(
            step(f"Let {', '.join(functions)} be smooth, and arbitrary within the assumptions.")
        )
    methods = sorted({_METHODS[node.kind] for node in nodes if isinstance(node, tree.Ranged)})
    cover = (
        "throughout"
        if len(proof.cases) == 1
        else f"in each of {len(proof.cases)} cases, which cover the admitted values"
    )
    steps.append(
        step(f"Both sides exist {cover}" + (f"; {' and '.join(methods)}." if methods else "."))
    )
    cases = sorted(
        proof.cases,
        key=lambda case: sum(0 in f.signs and len(f.signs) == 1 for f in case.conditions),
    )
    for case in cases[:MAX_SHOWN_CASES]:
        with suppress(Stuck):  # a case that the language cannot write is left out
            steps += _case_steps(case)
    if others := len(cases) - len(cases[:MAX_SHOWN_CASES]):
        steps.append(
            step(
                f"The other {others} cases go alike." if others > 1 else "The last case goes alike."
            )
        )
    return tuple(steps)


def _shown(expr: Expr) -> Node | None:
    with suppress(Stuck):
        if (
            len(normal(expr).args) < MAX_SHOWN_SIZE / 4
            and size(node := neatest(expr)) <= MAX_SHOWN_SIZE
        ):
            return node
    return None


def _signed(fact: Fact | None) -> Node | None:
    if fact is None or (shown := _shown(fact.expr)) is None:
        return None
    return tree.Relation(RELATION_OF[fact.signs], shown, tree.number(0))


def _sentence(words: str, formula: Node | None) -> Step:
    return step(words[0].upper() + words[1:] + (":" if formula else "."), formula)


def _case_steps(case: Case) -> Iterator[Step]:
    where = " and ".join(text(relation(fact)) for fact in case.conditions)
    opening, finding = f"where {where}, " if where else "", case.finding
    if not finding.needs and finding.sides:
        formula = _shown(finding.sides[1])
        equal = "both sides equal" if formula else "both sides have the same normal form"
        yield _sentence(opening + equal, formula)
    elif finding.needs:
        formula = _signed(finding.needs[0])
        reduced = "the claim comes to" if finding.reasons else "the assumptions give"
        yield _sentence(
            opening + (reduced if formula else "the difference has the claimed sign"), formula
        )
    elif not finding.reasons:
        yield _sentence(opening + "the claim holds", None)
    for words, fact, places in finding.reasons[:MAX_SHOWN_REASONS]:
        said = words.format(*(text(written(place)) for place in places))
        yield _sentence(said if finding.needs else opening + said, _signed(fact))


def witness_text(name: str, formula: Formula) -> tuple[str, str]:
    """(what is given a value, the value)."""
    kind = tree.Term if formula.is_sequence else tree.Unknown
    given = kind(name.removesuffix("[]"), tuple(map(tree.Symbol, formula.parameters)))
    return text(given) if formula.parameters else name, text(formula.body)


def refutation_fields(refutation: Refutation) -> dict[str, Any]:
    witness = dict(witness_text(*pair) for pair in sorted(refutation.witness.items()))
    fields: dict[str, Any] = {"reason": refutation.reason, "witness": witness}
    if refutation.culprit is not None:
        fields["detail"] = f"{text(refutation.culprit)} does not exist: {refutation.why}"
    if refutation.sides:
        sides = dict(zip(("left", "right"), map(normal, refutation.sides), strict=True))
        decimals = _decimals(sides)
        exact = {side: text(node) for side, expr in sides.items() if (node := _shown(expr))}
        fields |= {"values": decimals | exact, "decimals": decimals}
    return fields


def _decimals(sides: dict[str, Expr]) -> dict[str, str]:
    """With as many digits as it takes to tell the sides apart, within reason."""
    for digits in (10, 25, 50, 100):
        found = {side: "0" if expr == 0 else decimal(expr, digits) for side, expr in sides.items()}
        if len(set(found.values())) == len(found) or sides["left"] == sides["right"]:
            break
    return {side: number for side, number in found.items() if number}
