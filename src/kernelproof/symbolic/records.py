"""A proof or a refutation as a record for the audit. Nothing is simplified on the way."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from sympy import Add, Expr

from ..language import tree
from ..language.builders import compare, difference
from ..language.record import Leaf, Record, Sides
from ..language.tree import Node, Statement, call, number
from ..memory import remembered
from .algebra.atoms import Opaque, Zeta
from .algebra.normal import normal
from .algebra.values import infinite, replaced, symbols_of
from .analysis.ledger import Entry
from .evaluation import names_of
from .prover import Case, Proof
from .readable import applied, written
from .signs.sets import RELATION_OF, Signs
from .signs.solver import relevant
from .witnesses import Refutation
from .work.outcomes import Stuck


def record_of(statement: Statement, outcome: Proof | Refutation) -> Record:
    anchors = _identities(entry for entry in outcome.entries if entry.is_anchor)
    workings = _identities(entry for entry in outcome.entries if not entry.is_anchor)
    if isinstance(outcome, Proof):
        return Record(tuple(_leaf(statement, case) for case in outcome.cases), anchors, workings)
    return Record(workings=workings, sides=_sides(outcome.sides, _literal))


def _sides(sides: tuple[Expr, Expr] | None, write: Callable[[Expr], Node]) -> Sides | None:
    with suppress(Stuck):
        return sides and Sides(*(write(normal(x)) for x in (*sides, sides[0] - sides[1])))
    return None


def _leaf(statement: Statement, case: Case) -> Leaf:
    region = case.region

    def plain(expr: Expr) -> Node:
        """In the statement's own names: m stands for (n - r)/q where n was split into residues."""
        for m, quotient in reversed(region.quotients):
            expr = replaced(expr, {m: quotient})
        return _literal(expr)

    whole = (compare(x, "<=", call("floor", x)) for x in (plain(q) for _, q in region.quotients))
    cases = (_signed(plain(expr), signs) for expr, signs in region.trail)
    pins = {
        name: plain(region.values[x])
        for name, x in names_of(statement).items()
        if x in region.values
    }
    return Leaf((*whole, *cases), pins, _sides(case.finding.sides, plain))


def _identities(entries: Iterable[Entry]) -> Iterator[Statement]:
    for region, kind, body, x, places, result, _ in {e[1:]: e for e in entries}.values():
        exprs = [region.resolved(each) for each in (result, *places)]
        value, *ends = map(_literal, exprs)
        if isinstance(body, Node):
            f = tree.substitute(body, dict(zip(sorted(tree.free_names(body)), ends, strict=True)))
        else:
            exprs.append(region.resolved(body))
            f = _literal(exprs[-1])
        here, worked = tree.Symbol(x.name), f
        if kind == "Derivative":
            worked = tree.Derivative(f, x.name, here)
        elif kind == "Difference":
            worked = difference(tree.substitute(f, {x.name: call("+", here, tree.ONE)}), f)
        elif kind == "Limit":
            side: Any = "both" if infinite(places[0]) else "+" if places[1] > 0 else "-"
            worked = tree.Limit(f, x.name, ends[0], side, bool(x.is_integer))
        elif kind != "Value":
            worked = tree.Ranged(f, x.name, kind, *ends)
        facts = relevant(Add(*(s for e in exprs for s in symbols_of(e))), region.known(), ())
        names = set().union(*map(symbols_of, (*exprs, *(fact.expr for fact in facts))))
        yield Statement(
            compare(worked, "==", value),
            tuple(_signed(_literal(expr), signs) for expr, signs in facts if signs in RELATION_OF),
            frozenset(name.name for name in names if name.is_integer),
        )


def _signed(value: Node, signs: Signs) -> Node:
    return compare(value, RELATION_OF[signs], tree.ZERO) if signs in RELATION_OF else tree.TRUE


@remembered
def _literal(expr: Expr) -> Node:
    if expr.is_Rational:
        return number(Fraction(expr.p, expr.q))
    if expr.is_Symbol:
        return tree.Symbol(expr.name)
    if not expr.args:
        return written(expr)
    args = tuple(map(_literal, expr.args))
    if expr.is_Add or expr.is_Mul or expr.is_Pow:
        return call("+" if expr.is_Add else "*" if expr.is_Mul else "^", *args)
    if isinstance(expr, Opaque):
        return tree.Ranged(args[0], expr.args[1].name, expr.kind, *args[2:])
    return call("hurwitz", *args) if isinstance(expr, Zeta) else applied(expr, args)
