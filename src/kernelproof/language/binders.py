"""Bound variables: their sort, and their clashes with the names inside definitions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import InputError
from .definitions import RESERVED
from .integers import binds_real, needed_integers
from .roles import ARBITRARY
from .syntax import Placed, Substitution, plain_name
from .tree import (
    INFINITY,
    TRUE,
    Binder,
    Derivative,
    ForAll,
    Limit,
    Node,
    Symbol,
    call,
    free_names,
    fresh_name,
    rebuild,
    substitute,
)

if TYPE_CHECKING:
    from .resolver import Resolver


def resolve_binder(node: Binder, resolve: Resolver) -> Node:
    name, expand = node.variable, resolve.expander.expand
    if name in RESERVED:
        raise InputError(f"`{name}` has a standard meaning, and cannot be a bound variable")
    body = replace(resolve, bound={**resolve.bound, name: not binds_real(node)})(node.body)
    shell = rebuild(replace(node, body=TRUE), resolve)
    assert isinstance(shell, Binder)
    if isinstance(node, Derivative) and isinstance(shell, Derivative):
        _check_derivative(node, shell.at, expand(body))
    # A derivative or a limit in a parameter of a definition can only mean to vary it.
    if not isinstance(body if isinstance(node, Substitution) else node, Derivative | Limit):
        resolve.expander.check_capture(body, [name])
    if isinstance(shell, Substitution):
        return substitute(body, {name: shell.at})
    if isinstance(shell, Limit | ForAll):
        counted = resolve.words.declared | needed_integers(body, expand(body))
        infinite = isinstance(shell, ForAll) or shell.point in (INFINITY, call("-", INFINITY))
        shell = replace(shell, integer=infinite and (shell.integer or name in counted))
    if name.startswith("#"):
        readable = fresh_name(name[1:], free_names(expand(body)))
        body, name = substitute(body, {name: Symbol(readable)}), readable
    return replace(shell, body=body, variable=name)


def _check_derivative(node: Derivative, at: Node, body: Node) -> None:
    name = node.variable
    if plain_name(node.at) == name and at != Symbol(name):
        raise InputError(f"cannot differentiate by `{name}`: it is not a variable")
    names = free_names(body)
    # On paper, the y of dy/dx is a function of x.
    bare = isinstance(body, Symbol) and body.name in ARBITRARY
    if (bare or getattr(node.at, "latex", False)) and names and name not in names:
        cause = f"what varies with `{name}` in this derivative? Write it as f({name})"
        if isinstance(node.at, Placed):
            node.at.place.refuse(cause)
        raise InputError(cause)
