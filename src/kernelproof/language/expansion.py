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


def _uses(node: Node) -> list[Key]:
    return sorted({key_of(use) for use in walk(node) if isinstance(use, Named)})


@dataclass
class Expander:
    """Expands the definitions that have been passed to `learn`."""

    formulas: dict[Key, Formula] = field(default_factory=dict)
    started: set[Key] = field(default_factory=set)
    hidden: dict[Key, set[str]] = field(default_factory=dict)  # its free names, defined ones too

    def learn(self, definition: Definition, resolve: Callable[[], Node]) -> None:
        if definition.key in self.formulas:
            return
        if definition.key in self.started:
            definition.place.refuse(f"`{definition.name}` is defined in terms of itself")
        self.started.add(definition.key)
        body = resolve()
        self.check_capture(body, definition.parameters)
        self.formulas[definition.key] = Formula(self.expand(body), definition.parameters)
        names = free_names(body) - set(definition.parameters)
        names |= {key[0] for key in _uses(body) if not self.formulas[key].parameters}
        self.hidden[definition.key] = names.union(*(self.hidden[key] for key in _uses(body)))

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

    def holders(self, body: Node, names: Iterable[str]) -> list[tuple[str, str]]:
        """Each definition in `body` with each of the names that it holds out of sight."""
        uses = _uses(body) if self.formulas else []
        return [(key[0], name) for key in uses for name in sorted(self.hidden[key] & set(names))]

    def check_capture(self, body: Node, variables: Iterable[str]) -> None:
        """With `w = t^2`, the integral of `w` over `t` has two readings."""
        for name, variable in self.holders(body, variables):
            raise InputError(
                f"the definition of `{name}` holds `{variable}`, which is also a bound "
                f"variable here: make `{variable}` a parameter of `{name}`, or rename one"
            )
