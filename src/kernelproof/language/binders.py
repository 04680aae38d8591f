"""Bound variables: their sort, and their clashes with the names inside definitions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import InputError
from . import tree
from .definitions import RESERVED
from .integers import binds_real, needed_integers
from .roles import ARBITRARY
from .syntax import Placed, Substitution, plain_name
from .tree import Derivative, Node, Symbol

if TYPE_CHECKING:
    from .resolver import Resolver


def resolve_binder(node: tree.Binder, resolve: Resolver) -> Node:
    name, expand = node.variable, resolve.expander.expand
    if name in RESERVED:
        raise InputError(f"`{name}` has a standard meaning, and cannot be a bound variable")
    body = replace(resolve, bound={**resolve.bound, name: not binds_real(node)})(node.body)
    shell = tree.rebuild(replace(node, body=tree.TRUE), resolve)
    assert isinstance(shell, tree.Binder)
    if isinstance(node, Derivative) and isinstance(shell, Derivative):
        _check_derivative(node, shell.at, expand(body))
    # A derivative or a limit in a parameter of a definition can only mean to vary it.
    if not isinstance(body if isinstance(node, Substitution) else node, Derivative | tree.Limit):
        resolve.expander.check_capture(body, [name])
    if isinstance(shell, Substitution):
        return tree.substitute(body, {name: shell.at})
    if isinstance(shell, tree.Limit | tree.ForAll):
        counted = resolve.words.declared | needed_integers(body, expand(body))
        infinite = isinstance(shell, tree.ForAll) or shell.point in (
            tree.INFINITY,
            tree.call("-", tree.INFINITY),
        )
        shell = replace(shell, integer=infinite and (shell.integer or name in counted))
    if name.startswith("#"):
        readable = tree.fresh_name(name[1:], tree.free_names(expand(body)))
        body, name = tree.substitute(body, {name: Symbol(readable)}), readable
    return replace(shell, body=body, variable=name)


def _check_derivative(node: Derivative, at: Node, body: Node) -> None:
    name = node.variable
    if plain_name(node.at) == name and at != Symbol(name):
        raise InputError(f"cannot differentiate by `{name}`: it is not a variable")
    names = tree.free_names(body)
    # On paper, the y of dy/dx is a function of x.
    bare = isinstance(body, Symbol) and body.name in ARBITRARY
    if (bare or getattr(node.at, "latex", False)) and names and name not in names:
        cause = f"what varies with `{name}` in this derivative? Write it as f({name})"
        if isinstance(node.at, Placed):
            node.at.place.refuse(cause)
        raise InputError(cause)
