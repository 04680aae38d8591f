"""Read a kernel and its domain. Bad input raises InputError."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError
from ..language import tree
from ..language.builders import is_infinite
from ..language.integers import needed_integers
from ..language.printer import text
from ..language.scope import Scope
from ..language.tree import MINUS_INFINITY, Node
from ..symbolic import Refutation, is_true, outcome
from ..verdict.evidence import witness_text
from .domain import Domain, S, T
from .forms import form
from .kernel_hypotheses import in_t_and_s, kernel_on_domain
from .properties import stationarity, symmetry
from .roles import Given, Roles, ends

MAX_DIMENSION = 1000


def read_kernel(
    kernel: object, on: object, discrete: bool, dimension: int, scope: Scope
) -> tuple[Node, Domain]:
    return read_with_kernel(kernel, on, discrete, dimension, scope, ())[:2]


def read_with_kernel(
    kernel: object, on: object, discrete: bool, dimension: int, scope: Scope, more: Sequence[Given]
) -> tuple[Node, Domain, list[Node]]:
    """The kernel, its domain, and other formulas in the same points and parameters."""
    if type(dimension) is not int or not 1 <= dimension <= MAX_DIMENSION:
        raise InputError(
            f"the dimension is a whole number from 1 to {MAX_DIMENSION}, not {dimension!r}"
        )
    scope = scope.extended(integers=("t", "s") if discrete else ())
    others = {f"Part{k}": given for k, given in enumerate(more)}
    roles = Roles(scope, {"t": "t", "s": "s"}, K=Given(kernel, "ts"), **ends(on), **others)
    uses = (f"{role}({', '.join(x.variables)})".removesuffix("()") for role, x in others.items())
    parts = [in_t_and_s(roles, roles.formula(use)) for use in uses]
    formula, domain = kernel_on_domain(roles)
    points = {roles.variables["t"]: T, roles.variables["s"]: S}
    if any(len(x.variables) > 1 for x in more) and roles.variables["t"][-1].isdigit():
        raise InputError("cannot tell which point is the later: write it as t, and the other as s")
    is_index = not needed_integers(roles.formula("K(t, s)")).isdisjoint(points)
    discrete = bool(discrete) or roles.has_whole_points or is_index
    domain, lower, upper = replace(domain, discrete=discrete), domain.lower, domain.upper
    check_interval(domain)
    for assumption in roles.unused:
        on_points = tree.free_names(assumption) <= points.keys() | domain.parameters - {"t", "s"}
        if not (on_points and is_true(domain.always(tree.substitute(assumption, points), T, S))):
            raise InputError(
                f"the assumption `{text(assumption)}` restricts {' or '.join(points)}: use the "
                "interval for that"
            )
    if dimension == 1:
        return formula, domain, parts
    if discrete or not (is_infinite(lower) or is_infinite(upper)):
        raise InputError(
            "in more than one dimension the points fill the space, and are not discrete"
        )
    domain = replace(domain.over(), dimension=dimension)
    if is_true(symmetry(formula, domain)) and not is_true(stationarity(formula, domain)):
        raise InputError(
            "in more than one dimension the kernel must be a function of Abs(t - s), or be written "
            "with t[i], dot(t, s) and norm(t - s)"
        )
    return formula, domain, parts


def check_interval(domain: Domain) -> None:
    lower, upper = domain.lower, domain.upper
    interval = f"the interval ({text(lower)}, {text(upper)})"
    if lower == tree.INFINITY or upper == MINUS_INFINITY:
        raise InputError(f"{interval} is empty")
    if any(tree.INFINITY in tree.walk(end) and not is_infinite(end) for end in (lower, upper)):
        raise InputError(f"{interval}: write an infinite end as oo or -oo")
    if not is_infinite(lower) and not is_infinite(upper):
        filled = form("floor(a) + 1 < b" if domain.discrete else "a < b", a=lower, b=upper)
        if isinstance(found := outcome(domain.always(filled)), Refutation):
            values = ", ".join(map(" = ".join, witness_text(found.witness).items()))
            lack = "holds no integer" if domain.discrete else "is empty"
            raise InputError(f"{interval} {lack}" + (f" at {values}" if values else ""))
