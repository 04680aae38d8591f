"""A Markov kernel as a recursion, and all that follows from its innovations."""

from collections.abc import Iterator

from sympy import Expr

from ...language import tree
from ...language.bridge import to_sympy
from ...language.builders import is_infinite
from ...language.printer import text
from ...language.tree import Node, call
from ...language.typeset import latex
from ...search.validity.kinks import resolved
from ...symbolic import closed_form
from ...theorems.domain import S, T, at
from ...theorems.forms import form
from ...theorems.integrability import first_and_last
from ...verdict.result import Step, step
from .factorisation import Factorisation, neat
from .grids import Grid, Recursion
from .notation import Notation, defined, folded, stated, times, written
from .theory import Assertion, Proposal


def proposals(notation: Notation) -> Iterator[Proposal]:
    factorisation = Factorisation.of(notation.kernel, notation.domain)
    variance, transition, innovation = (
        factorisation.recursion() if factorisation.scale else _white(notation)
    )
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


def _white(notation: Notation) -> tuple[Expr, Expr, Expr]:
    """A diagonal kernel forgets its past at once."""
    variance = to_sympy(resolved(at(notation.kernel, T, T), notation.domain.always(tree.TRUE, T)))
    tied = to_sympy(form("KroneckerDelta(t, s)"))
    return variance, tied, variance * (1 - tied)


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
            stated("From s to t >= s it moves by", x, call("+", times(a, at(x, S)), w)),
            defined(
                "with noise that is uncorrelated with the past, and",
                f"Var {text(w)}",
                rf"\operatorname{{Var}} {latex(w)}",
                q,
            ),
        ),
    )


def _on_integers(notation: Notation, recursion: Recursion) -> Iterator[Proposal]:
    """The norm is the sum of the squared innovations, and its operator inverts the kernel."""
    domain, before, after = notation.domain, form("t - 1"), form("t + 1")
    first = closed_form(domain.always(first_and_last(domain)[0])) or first_and_last(domain)[0]
    second = closed_form(domain.always(form("x + 1", x=first))) or form("x + 1", x=first)

    def step_of(formula: Node, later: Node, earlier: Node) -> Node:
        return folded(at(formula, later, earlier))

    a, q = (step_of(formula, T, before) for formula in (recursion.transition, recursion.innovation))
    start = folded(at(recursion.variance, first))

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
    norm = call("+", folded(form("x^2/v", x=at(g, first), v=start)), folded(energy))
    line = defined(
        "The RKHS holds the sequences for which this is finite:",
        f"|{g.name}|^2",
        rf"\|{g.name}\|^2",
        norm,
    )
    yield Proposal("norm", "RKHS norm", inverts, {"norm": text(norm)}, (line,))
    mu = notation.symbol("mu")
    equations = [
        form("m*x == y", m=mu, x=folded(side), y=y)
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
