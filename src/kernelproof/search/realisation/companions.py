"""Models of least order, whose state is the forecast of the process and of its derivatives.

On the integers, the next values stand in the place of the derivatives. The later factors settle
the transition. All that is left to find is the covariance of the state.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import sympy
from sympy import Matrix

from ...language import tree
from ...language.bridge import from_sympy
from ...symbolic import is_true
from ...theorems.domain import Domain
from ..validity.shapes import s, swapped, t, varies
from .states import State, by_gap, shortened


@dataclass(frozen=True)
class Companion:
    later: Matrix
    earlier: Matrix
    domain: Domain

    def short(self, matrix: Matrix) -> Matrix:
        return matrix.applyfunc(lambda x: shortened(x, self.domain))

    def inverse(self, matrix: Matrix) -> Matrix:
        determinant = shortened(matrix.det(method="berkowitz"), self.domain)
        return self.short(matrix.adjugate() / determinant)

    def _next(self, row: Matrix) -> Matrix:
        return row.xreplace({t: t + 1}) if self.domain.discrete else row.diff(t)

    def _wronskian(self, functions: Matrix) -> Matrix:
        rows = [functions.T]
        while len(rows) < len(functions):
            rows.append(self._next(rows[-1]))
        return Matrix.vstack(*rows)

    @cached_property
    def wronskian(self) -> Matrix:
        return self._wronskian(self.later)

    @cached_property
    def unwound(self) -> Matrix:
        return self.inverse(self.wronskian)

    @cached_property
    def moments(self) -> Matrix:
        """The derivatives of the kernel on the diagonal, from below."""
        return self.short(self.wronskian * self._wronskian(self.earlier).T)

    @cached_property
    def drift(self) -> Matrix | None:
        return None if self.domain.discrete else self.short(self.wronskian.diff(t) * self.unwound)

    def _across(self, matrix: Matrix) -> Matrix:
        return matrix.applyfunc(lambda x: by_gap(x, self.domain).xreplace({t: t - s}))

    @cached_property
    def transition(self) -> Matrix:
        return self._across(self.wronskian * swapped(self.unwound))

    def state(self, covariance: Matrix) -> State:
        first = sympy.eye(len(self.later)).row(0)
        return State(self.domain, self.transition, covariance, first, self.drift)

    def smooth(self) -> Iterator[State]:
        """If the process has all those derivatives, they are the state."""
        if self.short(self.moments - self.moments.T).is_zero_matrix:
            yield self.state(self.moments)

    def centred(self) -> Iterator[State]:
        """If it lacks the last alone, that variance is free. Take the middle of its valid range."""
        order, share = len(self.later), sympy.Dummy(real=True)
        if self.drift is None or order < 2:
            return
        covariance = Matrix(order, order, lambda i, j: self.moments[max(i, j), min(i, j)])
        covariance[-1, -1] = share * covariance[-2, -2]
        pull = self.drift * covariance
        corner = (covariance.diff(t) - pull - pull.T)[-2:, -2:]
        slope = corner.det(method="berkowitz").diff(share)
        if (curvature := slope.diff(share)) != 0:
            middle = shortened(-slope.xreplace({share: 0}) / curvature, self.domain)
            if not varies(middle):
                yield self.state(self.short(covariance.xreplace({share: middle})))

    def reduced(self, larger: State) -> Iterator[State]:
        """Keep of a larger state what the future sees; or else what the past has told."""
        if self.drift is None or larger.drift is None:
            return
        seen, told = [larger.readout], [larger.covariance * larger.readout.T]
        while len(seen) < len(self.later):
            seen.append(self.short(seen[-1].diff(t) + seen[-1] * larger.drift))
            told.append(self.short(told[-1].diff(t) - larger.drift * told[-1]))
        future, past = Matrix.vstack(*seen), Matrix.hstack(*told)
        if self.short(future.diff(t) + future * larger.drift - self.drift * future).is_zero_matrix:
            yield self.state(self.short(future * larger.covariance * future.T))
        else:
            known = self.short(past.T * self.inverse(larger.covariance) * past)
            yield self.state(self.short(self.moments * self.inverse(known) * self.moments.T))

    def regular(self, state: State) -> State:
        """In the coordinates of the later factors, if the derivatives are somewhere dependent."""
        parts = (*state.transition, *(() if state.drift is None else state.drift))
        defined = (tree.Predicate("converges", (from_sympy(x),)) for x in dict.fromkeys(parts))
        if is_true(self.domain.pairs(tree.Logic("And", tuple(defined)))):
            return state
        frame = self.unwound
        if not any(map(varies, self.drift if self.drift is not None else [t])):
            frame = self.unwound.xreplace({t: 0})  # a stationary model stays so
        basis = self.short(frame * self.wronskian)  # from the weights of the factors to the state
        back = self.inverse(basis)
        return replace(
            state,
            transition=self._across(basis * swapped(back)),
            covariance=self.short(frame * state.covariance * frame.T),
            readout=self.short(self.later.T * back),
            drift=None if state.drift is None else self.short(basis.diff(t) * back),
        )
