"""A Markov kernel on a grid: its recursion, inverse, determinant and maximum-entropy property."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ...language import tree
from ...language.bridge import to_sympy
from ...language.printer import text
from ...language.tree import Node, Term, call
from ...language.typeset import latex
from ...referee.evidence import step
from ...referee.result import Step
from ...referee.rules.processes import MaximumEntropy
from ...referee.rules.templates import is_infinite
from ...referee.validity.algebra import closed
from ...referee.validity.domain import ONE, ZERO, S, T, at, form
from .convergence import first_and_last
from .factorisation import Factorisation, neat
from .notation import Notation, defined, stated, written
from .theory import Assertion, Proposal


@dataclass(frozen=True)
class Recursion:
    """Each formula leads from the time s to the time t."""

    variance: Node
    transition: Node
    innovation: Node
    coupling: Node  # minus the transition, over the innovation
    precision: Node  # one over the innovation
    feedback: Node  # the squared transition, over the innovation


def proposals(notation: Notation) -> Iterator[Proposal]:
    variance, transition, innovation = Factorisation.of(
        notation.kernel, notation.domain
    ).recursion()
    ratios = (neat(top / innovation, notation.domain) for top in (-transition, 1, transition**2))
    recursion = Recursion(*map(written, (variance, transition, innovation, *ratios)))
    yield _forward(notation, recursion)
    grid = Grid(notation, recursion)
    yield from (grid.inverse(), grid.determinant(), grid.maximum_entropy())
    if (
        notation.domain.discrete
        and not is_infinite(notation.domain.lower)
        and is_infinite(notation.domain.upper)
    ):
        yield from _on_integers(notation, recursion)


def _product(factor: Node, value: Node) -> Node:
    return value if factor == ONE else call("*", factor, value)


def _forward(notation: Notation, recursion: Recursion) -> Proposal:
    k, r, (a, q) = (
        notation.kernel,
        notation.symbol("r"),
        (recursion.transition, recursion.innovation),
    )
    claims = (
        form("k == v", k=at(k, T, T), v=recursion.variance),
        form("k == a*b", k=at(k, T, r), a=a, b=at(k, S, r)),
        form("k - a^2*v == q", k=at(k, T, T), a=a, v=at(k, S, S), q=q),
    )
    ranges = (*notation.inside(r, S, T), f"{r.name} <= s <= t")
    x, w = (tree.Unknown(notation.name(stem), (T,)) for stem in "xw")
    return Proposal(
        "recursion",
        "Forward recursion",
        (Assertion(text(tree.Logic("And", claims)), ranges, notation.whole(r.name, "s", "t")),),
        {"variance": text(recursion.variance), "transition": text(a), "innovation": text(q)},
        (
            defined(
                "The process has the variance",
                f"Var {text(x)}",
                rf"\operatorname{{Var}} {latex(x)}",
                recursion.variance,
            ),
            stated("From s to t >= s it moves by", x, call("+", _product(a, at(x, S)), w)),
            defined(
                "with noise that is uncorrelated with the past, and",
                f"Var {text(w)}",
                rf"\operatorname{{Var}} {latex(w)}",
                q,
            ),
        ),
    )


@dataclass(frozen=True)
class Grid:
    """Any times t[1] < ... < t[n]; or, on the integers, n in a row."""

    notation: Notation
    recursion: Recursion

    def _form(self, source: str, **parts: Node) -> Node:
        return form(source, **{stem: self.notation.symbol(stem) for stem in "ijn"}, **parts)

    def _text(self, source: str) -> str:
        return text(self._form(source))

    def _time(self, index: str) -> Node:
        domain = self.notation.domain
        if not domain.discrete:
            return Term("t", (self._form(index),))
        offset = ZERO if is_infinite(domain.lower) else form("floor(a)", a=domain.lower)
        return written(to_sympy(call("+", self._form(index), offset), domain.integers))

    def _at(self, formula: Node, later: str, earlier: str = "1") -> Node:
        placed = at(formula, self._time(later), self._time(earlier))
        return written(to_sympy(placed)) if self.notation.domain.discrete else placed

    def _covariance(self) -> str:
        return text(at(self.notation.kernel, self._time("i"), self._time("j")))

    def _assertion(self, statement: object, *ranges: str, matrix: bool = True) -> Assertion:
        notation, (i, j, n) = self.notation, map(self.notation.name, "ijn")
        if notation.domain.discrete:
            grid = list(notation.inside(self._time("n"))[not is_infinite(notation.domain.lower) :])
        else:
            facts = (f"t[{i}] < t[{i} + 1]", *notation.inside(self._time("i")))
            grid = [f"{fact} for all {i} >= 1" for fact in facts]
        gram = f"{notation.name('K')} = Matrix({self._covariance()}, ({i}, 1, {n}), ({j}, 1, {n}))"
        return Assertion(
            statement, (*grid, f"{n} >= 1", *map(self._text, ranges)), (n,), (gram,) * matrix
        )

    def inverse(self) -> Proposal:
        recursion, matrix, i = self.recursion, self.notation.name("K"), self.notation.name("i")
        own = (
            self._at(written(1 / to_sympy(recursion.variance)), "1"),
            self._at(recursion.precision, "i", "i - 1"),
        )
        onward = (self._at(recursion.feedback, "i + 1", "i"), tree.number(0))
        diagonal = call(
            "+",
            tree.Piecewise(own, (self._form("i == 1"), tree.TRUE)),
            tree.Piecewise(onward, (self._form("i < n"), tree.TRUE)),
        )
        beside = self._at(recursion.coupling, "i + 1", "i")
        index = latex(self._form("i"))
        return Proposal(
            "inverse",
            "Tridiagonal inverse",
            (
                self._assertion(f"banded(inv({matrix}), 1)"),
                self._assertion(f"inv({matrix})[{i}, {i} + 1] == {text(beside)}", "1 <= i < n"),
                self._assertion(f"inv({matrix})[{i}, {i}] == {text(diagonal)}", "1 <= i <= n"),
            ),
            {"inverse_diagonal": text(diagonal), "inverse_offdiagonal": text(beside)},
            (
                defined(
                    self._introduction(),
                    f"inv({matrix})[{i}, {i} + 1]",
                    f"({matrix}^{{-1}})_{{{index},{index}+1}}",
                    beside,
                ),
                defined(
                    "and on the diagonal",
                    f"inv({matrix})[{i}, {i}]",
                    f"({matrix}^{{-1}})_{{{index},{index}}}",
                    diagonal,
                ),
            ),
        )

    def _introduction(self) -> str:
        return f"With {self.notation.name('K')} the Gram matrix on {text(self._time('1'))} < ... < {text(self._time('n'))},"

    def determinant(self) -> Proposal:
        notation, matrix = self.notation, self.notation.name("K")
        innovations = self._at(self.recursion.innovation, "i", "i - 1")
        product = tree.Ranged(
            innovations, notation.name("i"), "Product", tree.number(2), notation.symbol("n")
        )
        value = _product(self._at(self.recursion.variance, "1"), product)
        line = defined(self._introduction(), f"det({matrix})", rf"\det {matrix}", value)
        assertion = self._assertion(f"det({matrix}) == {text(value)}")
        return Proposal(
            "determinant", "Determinant", (assertion,), {"determinant": text(value)}, (line,)
        )

    def maximum_entropy(self) -> Proposal:
        h, i, j, n = map(self.notation.name, "hijn")
        first, now, before = (Term(h, (self._form(index),)) for index in ("1", "i", "i - 1"))
        surprise = form(
            "a - b", a=now, b=_product(self._at(self.recursion.transition, "i", "i - 1"), before)
        )
        start, variance = (
            self._at(self.recursion.variance, "1"),
            self._at(self.recursion.innovation, "i", "i - 1"),
        )
        constraints = [
            (text(first), text(start), ("1", "1")),
            (text(surprise), text(variance), ("2", n)),
        ]
        claim = MaximumEntropy(
            self._covariance(), constraints, over=("1", n), indices=(i, j), process=h
        )
        words = (
            "Of all zero-mean laws on the grid, the Gaussian one has the most entropy under",
            f"and, for {i} >= 2,",
        )
        return Proposal(
            "maximum_entropy",
            "Maximum entropy",
            (self._assertion(claim, matrix=False),),
            {
                "constraint": text(surprise),
                "constraint_variance": text(variance),
                "initial_variance": text(start),
            },
            tuple(
                defined(
                    opening, f"Var({text(x)})", rf"\operatorname{{Var}}\left({latex(x)}\right)", v
                )
                for opening, x, v in zip(words, (first, surprise), (start, variance), strict=True)
            ),
        )


def _on_integers(notation: Notation, recursion: Recursion) -> Iterator[Proposal]:
    """The norm is the sum of the squared innovations, and its operator inverts the kernel."""
    domain, before, after = notation.domain, form("t - 1"), form("t + 1")
    first = closed(domain.always(first_and_last(domain)[0])) or first_and_last(domain)[0]
    second = closed(domain.always(form("x + 1", x=first))) or form("x + 1", x=first)

    def step_of(formula: Node, later: Node, earlier: Node) -> Node:
        return written(neat(to_sympy(at(formula, later, earlier)), domain))

    a, q = (step_of(formula, T, before) for formula in (recursion.transition, recursion.innovation))
    start = at(recursion.variance, first)

    def operator(x: Node) -> tuple[Node, Node]:
        onward = form(
            "b*y + c*x",
            b=step_of(recursion.coupling, after, T),
            y=at(x, after),
            c=step_of(recursion.feedback, after, T),
            x=x,
        )
        backward = form("(x - a*y)/q", x=x, a=a, y=at(x, before), q=q)
        return at(form("x/v + z", x=x, v=start, z=onward), first), call("+", backward, onward)

    edge, inner = operator(notation.kernel)
    inverts = (
        Assertion(
            text(form("x == KroneckerDelta(s, c)", x=edge, c=first)), notation.inside(S), ("s",)
        ),
        Assertion(
            text(form("x == KroneckerDelta(s, t)", x=inner)), notation.inside(S, before), ("s", "t")
        ),
    )
    g, phi = (tree.Unknown(notation.name(stem), (T,)) for stem in ("g", "phi"))
    energy = tree.Ranged(
        form("(x - a*y)^2/q", x=g, a=a, y=at(g, before), q=q), "t", "Sum", second, tree.INFINITY
    )
    norm = form("x^2/v + z", x=at(g, first), v=start, z=energy)
    line = defined(
        "The RKHS holds the sequences for which this is finite:",
        f"|{g.name}|^2",
        rf"\|{g.name}\|^2",
        norm,
    )
    yield Proposal("norm", "RKHS norm", inverts, {"norm": text(norm)}, (line,))
    mu = notation.symbol("mu")
    equations = [
        form("m*x == y", m=mu, x=side, y=y)
        for side, y in zip(operator(phi), (at(phi, first), phi), strict=True)
    ]
    lines: tuple[Step, ...] = (
        step(
            f"Under the counting measure, an eigenfunction of eigenvalue {mu.name} solves",
            equations[0],
        ),
        step(f"and, for t > {text(first)},", equations[1]),
    )
    formulas = {"eigen_boundary": text(equations[0]), "eigen_equation": text(equations[1])}
    yield Proposal("eigenpairs", "Eigenpairs", inverts, formulas, lines)
