"""A Markov kernel as Brownian motion on a clock, and so its eigenpairs and its norm."""

from collections.abc import Iterator

import sympy
from sympy import Expr, S, cos, pi, sin, sqrt

from ...language import tree
from ...language.bridge import to_sympy
from ...language.printer import text
from ...language.tree import call
from ...language.typeset import latex
from ...search.validity.shapes import multiplicands, swapped, t, varies
from ...symbolic import is_true
from ...theorems import domain as plain
from ...theorems.domain import T, at, limit, slope
from ...theorems.forms import form
from ...theorems.norms import RKHSNorm
from ...theorems.transport import RetimedExpansion
from .factorisation import Clock, Factorisation, neat
from .notation import Notation, defined, spelt, stated, written
from .theory import Assertion, Proposal


def proposals(notation: Notation) -> Iterator[Proposal]:
    factorisation = Factorisation.of(notation.kernel, notation.domain)
    if not factorisation.scale:  # white noise has no clock
        return
    clock = factorisation.clock()
    yield _brownian(notation, clock)
    if clock.low is not None and clock.high is not None:
        yield (
            _closed_eigenpairs(notation, clock)
            if clock.low == 0
            else _implicit_eigenpairs(notation, clock)
        )
        yield _norm(notation, clock)


def _brownian(notation: Notation, clock: Clock) -> Proposal:
    domain = notation.domain
    amplitude, time = (
        written(neat(sqrt(clock.scale) * clock.amplitude, domain)),
        written(clock.time),
    )
    brownian = form(
        "a*b*Min(c, d)", a=amplitude, b=at(amplitude, plain.S), c=time, d=at(time, plain.S)
    )
    # A correlation of 0 has no clock.
    bases = (
        written(base)
        for base, power in multiplicands(clock.time)
        if varies(power) and base.free_symbols
    )
    nonzero = [test for base in bases if not is_true(domain.always(test := form("x != 0", x=base)))]
    ranges = (*notation.inside(plain.S, T), "s <= t", *map(text, nonzero))
    proviso = "".join(f"If {text(test)}: " for test in nonzero)
    return Proposal(
        "clock",
        "Amplitude and clock",
        (
            Assertion(
                text(form("k == x", k=notation.kernel, x=brownian)),
                ranges,
                notation.whole("s", "t"),
            ),
        ),
        {"amplitude": text(amplitude), "clock": text(time)},
        (
            defined(
                f"{proviso}k(t, s) = A(t) A(s) min(C(t), C(s)), with the amplitude",
                "A(t)",
                "A(t)",
                amplitude,
            ),
            defined("and the clock", "C(t)", "C(t)", time),
        ),
    )


def _measure(
    notation: Notation, clock: Clock, position: Expr, amplitude: Expr
) -> tuple[Expr, Expr]:
    """The density under which the position is uniform, and the constant taken out of it."""
    density = neat(clock.direction * position.diff(t) / amplitude**2, notation.domain)
    return (density, S.One) if varies(density) else (S.One, density)


def _closed_eigenpairs(notation: Notation, clock: Clock) -> Proposal:
    """Those of Brownian motion on a bounded clock, and of the Brownian bridge on any other."""
    domain, i = notation.domain, to_sympy(notation.symbol("i"))
    if clock.high is S.Infinity:
        position, amplitude = (
            neat(clock.time / (1 + clock.time), domain),
            neat(clock.amplitude * (1 + clock.time), domain),
        )
        length, order, model = S.One, i, "the Brownian bridge's"
    else:
        position, amplitude = clock.time, clock.amplitude
        length, order, model = clock.high, i - S.Half, "Brownian motion's"
    density, weight = _measure(notation, clock, position, amplitude)
    eigenvalue = neat(clock.scale * length**2 / weight, domain) / (pi * order) ** 2
    position, amplitude = (
        neat(position / length, domain),
        neat(sqrt(weight / length) * amplitude, domain),
    )
    eigenfunction = sqrt(2) * amplitude * sin(sympy.Mul(pi, order, position), evaluate=False)
    formulas = {
        "eigenvalue": spelt(eigenvalue),
        "eigenfunction": spelt(eigenfunction),
        "measure": spelt(density),
    }
    claim = RetimedExpansion(
        notation.subject.kernel,
        formulas["eigenvalue"],
        formulas["eigenfunction"],
        on=notation.subject.on,
        measure=formulas["measure"],
        index=i.name,
        position=spelt(position),
        amplitude=spelt(amplitude),
        bridge=clock.high is S.Infinity,
    )
    index, value = latex(notation.symbol("i")), notation.symbol("lambda")
    lines = (
        defined(
            f"The clock carries over {model} expansion. Under the density", "m(t)", "m(t)", density
        ),
        defined(
            f"the eigenvalues are, for {i} = 1, 2, ...,",
            f"{value.name}[{i}]",
            f"{{{latex(value)}}}_{{{index}}}",
            eigenvalue,
        ),
        defined(
            "with the orthonormal eigenfunctions",
            f"phi[{i}](t)",
            rf"\varphi_{{{index}}}(t)",
            eigenfunction,
        ),
    )
    return Proposal("eigenpairs", "Eigenpairs", (Assertion(claim),), formulas, lines)


def _implicit_eigenpairs(notation: Notation, clock: Clock) -> Proposal:
    """A clock that starts above 0 leaves a transcendental equation for the frequency."""
    assert clock.low is not None and clock.high is not None
    domain, omega = notation.domain, to_sympy(notation.symbol("omega"))
    density, weight = _measure(notation, clock, clock.time, clock.amplitude)
    turn, factor = omega * (clock.high - clock.low), clock.scale / weight
    eigenfunction, eigenvalue = (
        clock.amplitude * cos(omega * (clock.high - clock.time)),
        factor / omega**2,
    )
    sides = clock.low * omega * sin(turn), cos(turn)
    body = call("*", notation.kernel, written(swapped(eigenfunction * density)))
    image = tree.Ranged(body, "s", "Integral", domain.lower, domain.upper)
    defect = eigenvalue * clock.amplitude * (sides[0] - sides[1])
    identity = form("a == b + c", a=image, b=written(eigenvalue * eigenfunction), c=written(defect))
    equation = stated(f"each root {omega} > 0 of", *sides)
    formulas = {
        "measure": spelt(density),
        "frequency_equation": equation.formula,
        "eigenvalue_at_root": spelt(eigenvalue),
        "eigenfunction_at_root": spelt(eigenfunction),
    }
    value = notation.symbol("lambda")
    lines = (
        defined("Under the density", "m(t)", "m(t)", density),
        equation,
        defined("gives the eigenvalue", value.name, latex(value), eigenvalue),
        defined("with the eigenfunction, not normalised,", "phi(t)", r"\varphi(t)", eigenfunction),
    )
    assertion = Assertion(text(identity), (*notation.inside(T), f"{omega} > 0"))
    return Proposal("eigenpairs", "Eigenpairs", (assertion,), formulas, lines)


def _norm(notation: Notation, clock: Clock) -> Proposal:
    """Divided by the amplitude, a member has Brownian motion's energy on the clock."""
    domain, name = notation.domain, notation.name("g")
    g = tree.Unknown(name, (T,))
    rate = neat(-clock.amplitude.diff(t) / clock.amplitude, domain)
    weight = neat(clock.direction / (clock.scale * clock.amplitude**2 * clock.time.diff(t)), domain)
    operator = slope(g) if rate == 0 else call("+", slope(g), written(rate * to_sympy(g)))
    size = clock.amplitude * (1 if clock.low == 0 else sqrt(clock.scale * clock.low))
    at_start = written(neat(1 / size, domain) * to_sympy(g))
    place = (1 - clock.direction) // 2
    start = limit(at_start, (domain.lower, domain.upper)[place], clock.direction)
    term: dict[object, object] = {notation.subject.on[place]: text(at_start)}
    claim = RKHSNorm(
        notation.subject.kernel,
        text(operator),
        on=notation.subject.on,
        weight=spelt(weight),
        boundary={} if clock.low == 0 else term,
        vanishing=term if clock.low == 0 else {},
        function=name,
    )
    energy = form("x^2" if weight == 1 else "w*x^2", w=written(weight), x=operator)
    norm: tree.Node = tree.Ranged(energy, "t", "Integral", domain.lower, domain.upper)
    norm = norm if clock.low == 0 else form("x^2 + y", x=start, y=norm)
    formulas = {"norm": text(norm)}
    lines = [
        defined(
            "The RKHS holds the functions for which this is finite:",
            f"|{name}|^2",
            rf"\|{name}\|^2",
            norm,
        )
    ]
    if clock.low == 0:
        lines.append(stated("and for which", start, S.Zero))
        formulas["norm_condition"] = lines[-1].formula
    return Proposal("norm", "RKHS norm", (Assertion(claim),), formulas, tuple(lines))
