"""Formulas in the statement syntax, and the catalogue's definitions, as programs on arrays."""

from functools import cache

from ..kernels import catalogue
from ..language import reader
from ..language.scope import Scope
from ..numeric.programs import Program, compile_node


@cache
def compile_text(text: str, scope: Scope) -> Program:
    return compile_node(reader.read_expression(text, scope))


@cache
def compile_definition(definition: str) -> Program:
    """A definition of the catalogue, as a function of its arguments and parameters by name."""
    head, _, _ = definition.partition(" = ")
    needed = catalogue.DEFINITIONS[: catalogue.DEFINITIONS.index(definition) + 1]
    return compile_text(head, Scope(definitions=needed))
