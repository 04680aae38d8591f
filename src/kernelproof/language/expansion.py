"""Definitions put in place of their names, without capture and within the size limit."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ..errors import InputError
from .definitions import Definition, Key
from .limits import check_shape
from .syntax import NamedTerm
from .tree import Formula, Named, Node, free_names, rebuild, walk


def key_of(use: Named) -> Key:
    return use.name, isinstance(use, NamedTerm)


@dataclass
class Expander:
    """Expands the definitions that have been passed to `learn`."""

    formulas: dict[Key, Formula] = field(default_factory=dict)
    started: set[Key] = field(default_factory=set)

    def learn(self, definition: Definition, resolve: Callable[[], Node]) -> None:
        if definition.key in self.formulas:
            return
        if definition.key in self.started:
            definition.place.refuse(f"`{definition.name}` is defined in terms of itself")
        self.started.add(definition.key)
        body = resolve()
        self.check_capture(body, definition.parameters)
        self.formulas[definition.key] = Formula(self.expand(body), definition.parameters)

    def is_learning(self, definition: Definition) -> bool:
        return definition.key in self.started and definition.key not in self.formulas

    def expand(self, node: Node) -> Node:
        if not self.formulas:
            return node
        node = rebuild(node, self.expand)
        if isinstance(node, Named):
            node = self.formulas[key_of(node)](*node.args)
            check_shape(node)
        return node

    def check_capture(self, body: Node, variables: Iterable[str]) -> None:
        """With `w = t^2`, the integral of `w` over `t` has two readings."""
        uses = {key_of(use) for use in walk(body) if isinstance(use, Named)}
        for key in sorted(uses):
            formula = self.formulas[key]
            hidden = free_names(formula.body) - set(formula.parameters)
            for variable in hidden.intersection(variables):
                raise InputError(
                    f"the definition of `{key[0]}` holds `{variable}`, which is also a bound "
                    f"variable here: make `{variable}` a parameter of `{key[0]}`, or rename one"
                )
