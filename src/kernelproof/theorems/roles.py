"""Read a user's formulas, and fill a rule's templates with them.

In a template a capitalised name is a *role*, filled by a formula. Any other name is a variable of
the rule, renamed if the user has taken it; `g` is the function or sequence that operators act on.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..errors import InputError
from ..language import tree
from ..language.integers import check_integers, needed_integers
from ..language.printer import text
from ..language.reader import declared_integers, read, read_expression
from ..language.scope import Scope
from ..language.sorts import require
from ..language.tree import Formula, Node, Statement, Symbol
from . import forms as templates
from .forms import Kind, Operator, is_linear, unknowns

_INDICES = ("i", "j", "l")  # in a template these are integers


def _equated(formula: object) -> object:
    """A SymPy formula as an equation, from which its symbols' own assumptions are read too."""
    import sympy

    return sympy.Eq(0, formula, evaluate=False)


class Roles:
    """`variables` maps the templates' variables to the names that the user's formulas give them."""

    def __init__(self, scope: Scope, variables: dict[str, str]) -> None:
        names = {key: read_expression(name, Scope()) for key, name in variables.items()}
        self._variables = {key: n.name for key, n in names.items() if isinstance(n, Symbol)}
        self._own = set(self._variables.values())
        if len(self._own) < len(names):
            raise InputError("the variables of a claim must be plain names, each different")
        self._operands = {name for key, name in self._variables.items() if key == "g"}
        indices = [name for key, name in self._variables.items() if key in _INDICES]
        self._scope = scope.extended(integers=indices)
        self._roles: dict[str, Formula] = {}
        self._written: dict[str, Formula] = {}  # the same, with definitions by name
        self._assumptions: dict[Node, None] = {}
        self._integers: set[str] = set()

    def let(self, role: str, given: object, *variables: str, linear_in: Kind | None = None) -> None:
        """Fill a role with a user's formula: an operator, if it is `linear_in` g of that kind."""
        body, written = self._read(given, self._operands if linear_in is tree.Unknown else set())
        require("scalar", body)
        if tree.Constant("imaginary") in tree.walk(body):
            raise InputError(
                f"`{text(written)}` holds the imaginary unit: write it as a real formula"
            )
        allowed = {self._variables[key] for key in (*variables, *["g"] * bool(linear_in))}
        used = tree.free_names(body) | (unknowns(body) & self._operands)
        if stray := sorted(used & self._own - allowed):
            raise InputError(f"`{text(written)}` must not depend on `{stray[0]}` in this claim")
        names = tuple(self._variables[key] for key in variables if key != "g")
        if linear_in is None:
            self._roles[role], self._written[role] = Formula(body, names), Formula(written, names)
            return
        if not is_linear(body, operand := self._variables["g"], linear_in):
            values = f"{operand}[...]" if linear_in is tree.Term else f"{operand}(...)"
            raise InputError(f"`{text(written)}` must be a finite linear combination of {values}")
        # A definition may hide the operand, and then cannot be shown by name.
        shown = written if is_linear(written, operand, linear_in) else body
        self._roles[role] = Operator(body, names, operand=operand)
        self._written[role] = Operator(shown, names, operand=operand)

    def let_tree(self, role: str, constant: Node) -> None:
        """Fill a role with a part of a formula that has been read."""
        self._roles[role] = self._written[role] = Formula(constant)

    def let_whole(self, role: str, given: object) -> None:
        """Fill a role with a size or an index. Its names are integers, as in a limit of a sum."""
        self.let(role, given)
        index = tree.Term(role, (self._roles[role].body,))
        self._integers |= needed_integers(index)
        check_integers(index, self._integers)

    def let_ends(self, lower: str, upper: str, ends: object, *, whole: bool = False) -> None:
        if not isinstance(ends, tuple | list) or len(ends) != 2:
            raise InputError(f"give a range as its two ends, such as ('0', 'oo'), not {ends!r}")
        for role, end in zip((lower, upper), ends, strict=True):
            (self.let_whole if whole else self.let)(role, end)

    def define(self, role: str, template: str, *variables: str) -> None:
        """Fill a role from other roles."""
        node = self._template(template).claim
        names = tuple(self._renaming(set(variables))[name] for name in variables)
        self._roles[role] = Formula(self._filled(node, self._roles), names)
        self._written[role] = Formula(self._filled(node, self._written), names)

    def formula(self, role: str) -> Formula:
        return self._roles[role]

    def is_infinite(self, role: str) -> bool:
        return templates.is_infinite(self._roles[role].body)

    def statement(self, template: str, *ranges: str) -> Statement:
        """A template with its roles filled, under the user's assumptions and the given ranges."""
        shape = self._template(template, ranges)
        limits = [self._filled(node, self._roles) for node in shape.assumptions]
        assumptions = (*self.usable, *(n for n in limits if not templates.is_unbounded(n)))
        claim = self._filled(shape.claim, self._roles)
        integers = {*self._integers, *self._renaming(set(_INDICES)).values()}
        integers &= tree.free_names(claim, *assumptions)
        written = self._filled(shape.claim, self._written)
        return Statement(claim, assumptions, frozenset(integers), written)

    def as_declared(self, statement: Statement) -> Statement:
        """With all that the user said of the claim's own variables: ranges, and being integers."""
        assumptions = (*statement.assumptions, *self.unused)
        whole = declared_integers(self._scope) & tree.free_names(statement.claim, *assumptions)
        return replace(statement, assumptions=assumptions, integers=statement.integers | whole)

    def sentence(
        self, source: str, formula: Callable[[Node], str], words: str = "{}", *, named: bool = True
    ) -> str:
        """Words with templates between dollar signs; `named` keeps the definitions by name."""
        roles = self._written if named else self._roles
        return "".join(
            formula(self._filled(self._template(part).claim, roles))
            if k % 2
            else words.format(part)
            for k, part in enumerate(source.split("$"))
            if part
        )

    @property
    def unused(self) -> list[Node]:
        """Assumptions on the claim's own variables, which would leave obligations half proved."""
        return [
            node
            for node in self._assumptions
            if self._own & tree.free_names(node) or self._operands & unknowns(node)
        ]

    @property
    def usable(self) -> list[Node]:
        unused = self.unused
        return [node for node in self._assumptions if node not in unused]

    @property
    def integers(self) -> set[str]:
        """The parameters that are integers."""
        return self._integers & self._taken

    @property
    def _taken(self) -> set[str]:
        formulas, assumed = self._roles.values(), self.usable
        functions = unknowns(*assumed, *(formula.body for formula in formulas))
        return templates.parameters(*formulas) | tree.free_names(*assumed) | functions

    def _read(self, given: object, functions: set[str]) -> tuple[Node, Node]:
        """As one side of an equation, since only a statement brings its assumptions with it."""
        scope = self._scope.extended(functions=functions)
        source = repr(given) if isinstance(given, int | float) else given
        read_expression(source, scope)  # an error should show the formula as it was given
        equation = read(f"0 = {source}" if isinstance(source, str) else _equated(source), scope)
        assert isinstance(equation.claim, tree.Relation)
        assert isinstance(equation.written, tree.Relation)
        self._assumptions |= dict.fromkeys(equation.assumptions)
        self._integers |= equation.integers - self._own
        return equation.claim.right, equation.written.right

    def _template(self, template: str, ranges: Sequence[str] = ()) -> Statement:
        functions = tuple(role for role, formula in self._roles.items() if formula.parameters)
        scope = Scope(tuple(ranges), _INDICES, functions=functions)
        if re.search("[<>=]|converges", re.sub(r"Piecewise\(.*\)", "", template)):
            return read(template, scope)
        return Statement(read_expression(template, scope))

    def _renaming(self, names: set[str]) -> dict[str, str]:
        taken = self._taken | self._own
        return {name: self._variables.get(name) or tree.fresh_name(name, taken) for name in names}

    def _filled(self, node: Node, roles: dict[str, Formula]) -> Node:
        constants = {role: f.body for role, f in roles.items() if not f.parameters}
        functions = {role: f for role, f in roles.items() if f.parameters}
        renaming = self._renaming(tree.free_names(node) - constants.keys())
        # Marks stand in for the user's names until the roles are filled, lest one be a role's.
        renaming |= {name: f"#{name}" for name in constants}
        node = tree.substitute(node, {name: Symbol(new) for name, new in renaming.items()})
        node = templates.plugged(templates.renamed(node, "g", "#g"), functions)
        node = templates.renamed(node, "#g", self._variables.get("g", "g"))
        node = tree.substitute(node, {f"#{name}": body for name, body in constants.items()})
        return templates.without_unit_factors(node)
