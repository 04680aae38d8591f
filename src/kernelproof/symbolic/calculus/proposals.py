"""SymPy's antiderivatives and antidifferences, as a last resort. Each is checked here."""

import sys
from collections.abc import Callable, Set
from inspect import CO_GENERATOR
from typing import Any

import sympy
from sympy import Expr, Symbol
from sympy.core.cache import clear_cache

from ...language.bridge import from_sympy, to_sympy
from ...language.tree import Node, Ranged
from ...memory import remembered
from ..algebra.values import depends, derivative, infinite
from ..analysis.germs import Body
from ..analysis.ledger import Entry, note
from ..analysis.limits import limit
from ..signs.region import Region
from ..signs.sets import NONNEGATIVE
from ..special.relations import is_identity
from ..special.smoothness import at
from ..work.budget import spend
from ..work.outcomes import Split, Stuck, Undefined

MAX_CALLS = 800_000  # of Python functions, which are counted because time varies with the load
STEPS = 15_000


class _TooLong(BaseException):
    """SymPy catches ordinary exceptions in many places."""


def _bounded(work: Callable[[], Node]) -> Node | None:
    calls, before = 0, sys.getprofile()

    def count(frame: Any, event: str, argument: Any) -> None:
        nonlocal calls
        calls += event == "call"
        # Raised while a generator is being closed, it would be lost, and the count with it.
        if calls > MAX_CALLS and event == "call" and not frame.f_code.co_flags & CO_GENERATOR:
            raise _TooLong

    spend(STEPS)
    clear_cache()
    sys.setprofile(count)
    try:
        return work()
    except (_TooLong, Exception):
        return None
    finally:
        sys.setprofile(before)


@remembered
def proposal(node: Ranged, positive: Set[str]) -> Node | None:
    """A formula in the variable, whose derivative, or whose step forwards, may be the body."""
    from sympy.integrals.manualintegrate import manualintegrate  # slow, and seldom needed

    def symbol(name: str) -> Symbol:
        return Symbol(name, positive=name in positive or None, real=True)

    def work() -> Node:
        body = to_sympy(node.body)
        signed, x = {y: symbol(y.name) for y in body.free_symbols}, symbol(node.variable)
        if node.kind == "Integral":
            # Its G functions build a table on first use, so their cost depends on what ran before.
            found = sympy.integrate(body.xreplace(signed), x, meijerg=False, conds="none")
            if found.has(sympy.Integral):
                found = manualintegrate(body.xreplace(signed), x)
        else:
            k, start = sympy.Dummy(integer=True), sympy.Dummy(integer=True)
            found = sympy.summation(body.xreplace(signed).xreplace({x: k}), (k, start, x - 1))
            found = sympy.Add.make_args(sympy.expand_mul(found))
            found = sympy.Add(*(term for term in found if not term.has(start)))
        if found.has(sympy.Integral, sympy.Sum):
            raise NotImplementedError
        return from_sympy(found.xreplace({y: Symbol(y.name) for y in found.free_symbols}))

    return _bounded(work)


def checked(
    region: Region, body: Body, proposed: Body, x: Symbol, lower: Expr, upper: Expr
) -> Expr | None:
    """The integral or the sum, if the proposal is smooth in the range and is right."""
    if not region.is_below(lower, upper) or (x.is_integer and infinite(lower)):
        return None
    near = region.binding(x)
    try:
        if x.is_integer:
            found = proposed(x, near.between(x, lower, upper + 1, NONNEGATIVE))
            inside = near.between(x, lower, upper, NONNEGATIVE)
            change = at(inside, found, x, x + 1) - found
        else:
            inside = near.between(x, lower, upper)
            change = derivative(found := proposed(x, inside), x)
        if not is_identity(inside, change - (f := body(x, inside))):
            return None
        note(Entry(inside, "Difference" if x.is_integer else "Derivative", found, x, (), f))
        if x.is_integer:
            end = (
                limit(region, found, x, upper, -1)
                if infinite(upper)
                else at(region, found, x, upper + 1)
            )
            return end - at(region, found, x, lower)
        return limit(region, found, x, upper, -1) - limit(region, found, x, lower, 1)
    except Split as split:
        if not depends(split.expr, x):
            raise
    except (Stuck, Undefined):
        pass
    return None
