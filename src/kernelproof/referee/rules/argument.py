"""One use of a rule: its formulas, its obligations, and the verdict that follows from theirs.

A rule writes its statements as fixed templates. In them a capitalised name is a *role*, filled by
a user's formula; any other name is a variable of the rule, renamed if the user has taken it.
"""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ...errors import InputError
from ...language import tree
from ...language.printer import text
from ...language.reader import read, read_expression
from ...language.scope import Scope
from ...language.sorts import require
from ...language.tree import Formula, Node, Statement, Symbol
from ...language.typeset import latex
from ..result import CrossCheck, Reason, Result, Step, Verdict
from .templates import (
    Kind,
    Operator,
    is_infinite,
    is_linear,
    is_unbounded,
    parameters,
    plugged,
    renamed,
    unknowns,
)

Interval = tuple[object, object]
Judge = Callable[[Statement, float], Result]

EITHER: tuple[Reason, ...] = ("false", "undefined")
_INDICES = ("i", "j", "l")  # in a template these are integers


@dataclass(frozen=True)
class _Obligation:
    words: str
    result: Result
    is_hypothesis: bool
    refutes: bool


@dataclass
class Argument:
    """`variables` maps the templates' variables to the names that the user's formulas give them."""

    scope: Scope
    seconds: float
    variables: dict[str, str]
    _roles: dict[str, Formula] = field(default_factory=dict)
    _written: dict[str, Formula] = field(default_factory=dict)  # with definitions by name
    _assumptions: dict[Node, None] = field(default_factory=dict)
    _integers: set[str] = field(default_factory=set)
    _obligations: list[_Obligation] = field(default_factory=list)
    _started: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        names = {key: read_expression(name, Scope()) for key, name in self.variables.items()}
        self.variables = {key: n.name for key, n in names.items() if isinstance(n, Symbol)}
        if len(set(self.variables.values())) < len(names):
            raise InputError("the variables of a claim must be plain names, each different")
        indices = [name for key, name in self.variables.items() if key in _INDICES]
        self.scope = self.scope.extended(integers=indices)

    def let(self, role: str, given: object, *variables: str, linear_in: Kind | None = None) -> None:
        """Fill a role with a user's formula; an operator is linear in the function or sequence g."""
        names = tuple(self.variables[key] for key in variables if key != "g")
        body, written = self._read(given, self._operands if linear_in is tree.Unknown else set())
        require("scalar", body)
        allowed = {
            *(self.variables[key] for key in variables),
            *(self._operands if linear_in else ()),
        }
        used = tree.free_names(body) | (unknowns(body) & self._operands)
        if stray := sorted(used.intersection(self.variables.values()) - allowed):
            raise InputError(f"`{text(written)}` must not depend on `{stray[0]}` in this claim")
        if linear_in is None:
            self._roles[role], self._written[role] = Formula(body, names), Formula(written, names)
        elif is_linear(body, name := self.variables["g"], linear_in):
            self._roles[role] = Operator(body, names, name)
            shown = (
                written if is_linear(written, name, linear_in) else body
            )  # a definition may hide it
            self._written[role] = Operator(shown, names, name)
        else:
            values = f"{name}[...]" if linear_in is tree.Term else f"{name}(...)"
            raise InputError(f"`{text(written)}` must be a finite linear combination of {values}")

    def let_ends(self, lower: str, upper: str, ends: object) -> None:
        if not isinstance(ends, tuple | list) or len(ends) != 2:
            raise InputError(f"give a range as its two ends, such as ('0', 'oo'), not {ends!r}")
        self.let(lower, ends[0])
        self.let(upper, ends[1])

    def let_interval(self, on: Interval, *, strict: bool = True) -> None:
        """Fill the roles Lower and Upper. An empty range would make every obligation vacuous."""
        self.let_ends("Lower", "Upper", on)
        self.require("The range is not empty", "Lower < Upper" if strict else "Lower <= Upper")

    def define(self, role: str, template: str, *variables: str) -> None:
        """Fill a role from other roles."""
        node = self._template(template).claim
        names = tuple(self._renaming(set(variables))[name] for name in variables)
        self._roles[role] = Formula(self._filled(node, self._roles), names)
        self._written[role] = Formula(self._filled(node, self._written), names)

    def formula(self, role: str) -> Formula:
        return self._roles[role]

    def is_infinite(self, role: str) -> bool:
        return is_infinite(self._roles[role].body)

    def statement(self, template: str, *ranges: str) -> Statement:
        """A template with its roles filled, under the user's assumptions and the given ranges."""
        shape = self._template(template, ranges)
        limits = [self._filled(node, self._roles) for node in shape.assumptions]
        limits = [node for node in limits if not is_unbounded(node)]
        claim, assumptions = self._filled(shape.claim, self._roles), (*self._usable, *limits)
        integers = {*self._integers, *self._renaming(set(_INDICES)).values()}
        integers &= tree.free_names(claim, *assumptions)
        written = self._filled(shape.claim, self._written)
        return Statement(claim, assumptions, frozenset(integers), written)

    def require(self, words: str, template: str, *ranges: str, by: Judge | None = None) -> None:
        """A hypothesis, which `by` may decide. If it fails, nothing is known of the claim."""
        if not self._is_settled:
            result = self._judged(self.statement(template, *ranges), by)
            self._obligations.append(_Obligation(words, result, True, False))

    def check(
        self, words: str, template: str, *ranges: str, reasons: Sequence[Reason] = ("false",)
    ) -> None:
        """What the claim implies, given the hypotheses so far. To fail for `reasons` refutes it."""
        if self._is_settled:
            return
        statement = self.statement(template, *ranges)
        result = self._judged(statement)
        grounded = all(o.result.verdict == "proved" for o in self._obligations if o.is_hypothesis)
        refutes = grounded and result.reason in reasons
        if refutes and (unused := self._unused):
            # The user may have meant to leave out the very point at which it fails.
            narrower = replace(statement, assumptions=(*statement.assumptions, *unused))
            refutes = self._judged(narrower).reason in reasons
        self._obligations.append(_Obligation(words, result, False, refutes))

    def holds(self, template: str, *ranges: str) -> bool:
        """Choose between the forms of a theorem. The answer is no part of the proof."""
        if self._is_settled:
            return False
        return self._judged(self.statement(template, *ranges)).verdict == "proved"

    def conclude(self, conclusion: str, *theorems: str) -> Result:
        """The verdict on `conclusion`, which is words with templates between dollar signs."""
        parts = tuple(each.result for each in self._obligations)
        steps = [Step(f"{o.words}: part {k}.") for k, o in enumerate(self._obligations, 1)]
        steps += [
            Step("This assumption is not used, for the claim sets the range:", text(n), latex(n))
            for n in self._unused
        ]
        result = Result(
            self._verdict,
            self._worded(conclusion, self._roles, text, str),
            self._worded(conclusion, self._written, text, str),
            self._worded(conclusion, self._written, latex, r"\text{{{}}}".format),
            assuming=tuple(map(text, self._usable)),
            integers=tuple(sorted(self._integers & self._taken)),
            steps=tuple(steps),
            theorems=tuple(dict.fromkeys([*theorems, *(t for p in parts for t in p.theorems)])),
            parts=parts,
            cross_check=_pooled(parts),
            internal_error=any(part.internal_error for part in parts),
        )
        if result.verdict == "proved":
            return result
        last = self._obligations[-1]
        weak = last if self._is_settled else self._weakest
        detail = f"{weak.words}: this is {weak.result.verdict}"
        if not weak.refutes:
            outside = ", so the theorem does not apply" if weak.result.reason else ""
            return replace(result, detail=detail + outside)
        return replace(
            result,
            reason=weak.result.reason,
            witness=weak.result.witness,
            values=weak.result.values,
            decimals=weak.result.decimals,
            detail="; ".join(filter(None, (detail, weak.result.detail))),
            cross_check=weak.result.cross_check,
        )

    @property
    def _verdict(self) -> Verdict:
        """The one place where a higher claim becomes `proved`: every obligation is."""
        if any(each.refutes for each in self._obligations):
            return "refuted"
        weakest = self._weakest.result.verdict
        return "undecided" if weakest == "refuted" else weakest

    @property
    def _weakest(self) -> _Obligation:
        order = ["refuted", "undecided", "supported", "proved"]
        return min(self._obligations, key=lambda each: order.index(each.result.verdict))

    @property
    def _is_settled(self) -> bool:
        return any(each.result.verdict == "refuted" for each in self._obligations)

    @property
    def _operands(self) -> set[str]:
        return {name for key, name in self.variables.items() if key == "g"}

    @property
    def _unused(self) -> list[Node]:
        """Assumptions on the claim's own variables, which would leave obligations half proved."""
        own = set(self.variables.values())
        return [
            node
            for node in self._assumptions
            if own & tree.free_names(node) or self._operands & unknowns(node)
        ]

    @property
    def _usable(self) -> list[Node]:
        unused = self._unused
        return [node for node in self._assumptions if node not in unused]

    @property
    def _taken(self) -> set[str]:
        formulas, assumed = self._roles.values(), self._usable
        functions = unknowns(*assumed, *(formula.body for formula in formulas))
        return parameters(*formulas) | tree.free_names(*assumed) | functions

    def _read(self, given: object, functions: set[str]) -> tuple[Node, Node]:
        """As one side of an equation, since only a statement brings its assumptions with it."""
        scope = self.scope.extended(functions=functions)
        if not isinstance(given, str):
            given = repr(given) if isinstance(given, int | float) else given
            given = text(read_expression(given, scope))
        read_expression(given, scope)
        equation = read(f"0 = {given}", scope)
        assert isinstance(equation.claim, tree.Relation)
        assert isinstance(equation.written, tree.Relation)
        self._assumptions |= dict.fromkeys(equation.assumptions)
        self._integers |= equation.integers - set(self.variables.values())
        return equation.claim.right, equation.written.right

    def _template(self, template: str, ranges: Sequence[str] = ()) -> Statement:
        functions = tuple(role for role, formula in self._roles.items() if formula.parameters)
        scope = Scope(tuple(ranges), _INDICES, functions=functions)
        if re.search("[<>=]|converges", re.sub(r"Piecewise\(.*\)", "", template)):
            return read(template, scope)
        return Statement(read_expression(template, scope))

    def _renaming(self, names: set[str]) -> dict[str, str]:
        taken = self._taken | set(self.variables.values())
        fresh = {name: tree.fresh_name(name, taken) for name in names}
        return {name: self.variables.get(name, fresh[name]) for name in names}

    def _filled(self, node: Node, roles: dict[str, Formula]) -> Node:
        constants = {role: f.body for role, f in roles.items() if not f.parameters}
        renaming = self._renaming(tree.free_names(node) - constants.keys())
        values = {name: Symbol(new) for name, new in renaming.items()}
        functions = {role: f for role, f in roles.items() if f.parameters}
        # Marks stand in for the user's names until the roles are filled, lest one be a role's.
        marks = {name: Symbol(f"#{name}") for name in constants}
        node = plugged(renamed(tree.substitute(node, values | marks), "g", "#g"), functions)
        node = renamed(node, "#g", self.variables.get("g", "g"))
        return tree.substitute(node, {f"#{name}": body for name, body in constants.items()})

    def _judged(self, statement: Statement, by: Judge | None = None) -> Result:
        from ..verdicts import judge  # only workers load the prover

        seconds = max(self.seconds - (time.monotonic() - self._started), 0) * 0.8
        try:
            return (by or judge)(statement, seconds)
        except InputError:
            # An empty range, as 1 <= i < n at n = 1; or contradictory assumptions, raised again.
            count = len(self._usable)
            ranges = tree.Logic("And", statement.assumptions[count:])
            claim = tree.Logic("Implies", (ranges, statement.claim))
            return judge(
                Statement(claim, statement.assumptions[:count], statement.integers), seconds
            )

    def _worded(
        self,
        conclusion: str,
        roles: dict[str, Formula],
        formula: Callable[[Node], str],
        words: Callable[[str], str],
    ) -> str:
        return "".join(
            formula(self._filled(self._template(piece).claim, roles)) if k % 2 else words(piece)
            for k, piece in enumerate(conclusion.split("$"))
            if piece
        )


def _pooled(parts: Sequence[Result]) -> CrossCheck:
    checks = [part.cross_check or CrossCheck("inconclusive") for part in parts]
    agreeing = [check for check in checks if check.outcome == "agrees"]
    detail = f"on {len(agreeing)} of the {len(parts)} parts"
    if any(check.outcome == "disagrees" for check in checks):
        return CrossCheck("disagrees", detail="on one of the parts")
    if len(agreeing) < len(checks):
        return CrossCheck("inconclusive", detail=f"it agrees {detail}")
    points, digits = sum(c.points for c in agreeing), min(c.digits for c in agreeing)
    return CrossCheck("agrees", points, digits, detail)
