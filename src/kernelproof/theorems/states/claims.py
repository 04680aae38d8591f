"""Claims that a kernel has a given state-space model, or a given semiseparable form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...errors import InputError
from ...language import tree
from ...language.scope import Scope
from ...verdict.derivation import Derivation
from ..kernel_claims import KernelClaim

if TYPE_CHECKING:
    from ..domain import Domain
    from .tables import Tableau

Spelt = Sequence[Sequence[object]]


def _list(name: str, given: Any, length: int | None = None) -> list[Any]:
    if not isinstance(given, list | tuple) or not given or length not in (None, len(given)):
        many = "" if length is None else f" of length {length}"
        raise InputError(
            f"`{name}` must be a list{many}, and a matrix a list of rows: got {given!r}"
        )
    return list(given)


def _read(
    claim: KernelClaim, scope: Scope, tables: Mapping[str, tuple[Spelt, str]]
) -> tuple[tree.Node, Domain, dict[str, Tableau]]:
    """Each table comes with the variables that its entries may hold."""
    from ..kernel_reading import read_with_kernel  # only workers load the prover
    from ..roles import Given

    given = [Given(x, names) for rows, names in tables.values() for row in rows for x in row]
    kernel, domain, found = read_with_kernel(
        claim.kernel, claim.on, claim.discrete, 1, scope, given
    )
    read = iter(found)
    return (
        kernel,
        domain,
        {
            name: tuple(tuple(next(read) for _ in row) for row in rows)
            for name, (rows, _) in tables.items()
        },
    )


@dataclass(frozen=True, kw_only=True)
class StateSpace(KernelClaim):
    """The kernel is the covariance of `readout` times a state x(t) of the given `covariance`.

    For s <= t, x(t) is `transition` times x(s), plus noise of covariance `innovation` that is
    uncorrelated with the past. With a `drift` F and a `diffusion` D, the state also solves
    dx = F x dt + dW, where Cov dW = D dt. Each matrix is a list of rows.
    """

    transition: Spelt
    covariance: Spelt
    readout: Sequence[object]
    innovation: Spelt | None = None
    drift: Spelt | None = None
    diffusion: Spelt | None = None

    def goal(self, scope: Scope) -> Derivation:
        from .models import HasModel, Model, by_model

        if (self.drift is None) != (self.diffusion is None):
            raise InputError("a differential equation needs both `drift` and `diffusion`")
        order = len(_list("readout", self.readout))
        tables: dict[str, tuple[Spelt, str]] = {"readout": ([self.readout], "t")}
        for name in ("transition", "covariance", "innovation", "drift", "diffusion"):
            if (rows := getattr(self, name)) is not None or name in ("transition", "covariance"):
                square = [_list(name, row, order) for row in _list(name, rows, order)]
                tables[name] = square, "ts" if name in ("transition", "innovation") else "t"
        kernel, domain, read = _read(self, scope, tables)
        return by_model(HasModel(kernel, domain, Model(**read)))


@dataclass(frozen=True, kw_only=True)
class Semiseparable(KernelClaim):
    """For s <= t, the kernel is the sum of later[i] at t times earlier[i] at s. All are in t.

    With `times`, it also claims that no state-space model of lower order serves all admitted
    parameters. The grounds: at the parameters' values `at`, the earlier factors are independent on
    the first half of these rising times, and the later factors on the second half.
    """

    later: Sequence[object]
    earlier: Sequence[object]
    times: Sequence[object] | None = None
    at: Mapping[str, object] = field(default_factory=dict)

    def goal(self, scope: Scope) -> Derivation:
        from .ranks import Separation, by_factors

        order = len(_list("later", self.later))
        times = [] if self.times is None else _list("times", self.times, 2 * order)
        tables: dict[str, tuple[Spelt, str]] = {
            "factors": ([self.later, _list("earlier", self.earlier, order)], "t"),
            "numbers": ([times, list(self.at.values())], ""),
        }
        kernel, domain, read = _read(self, scope, tables)
        (later, earlier), (places, values) = read.values()
        if tree.free_names(*places, *values) or set(self.at) != (
            domain.parameters if times else set()
        ):
            names = ", ".join(sorted(domain.parameters)) or "none"
            raise InputError(
                f"`times` are numbers, and go with a number in `at` for each parameter: {names}"
            )
        pairs = tuple(zip(self.at, values, strict=True))
        return by_factors(Separation(kernel, domain, later, earlier, places, pairs))
