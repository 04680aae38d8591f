"""Sums, integrals and expectations are linear: constants leave them, and the rest is a letter."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from math import prod

from ...language import tree
from ...language.builders import both, compare, difference, is_infinite, multiplied
from ...language.linear.operations import canonical, is_call
from ...language.linear.sizes import UNIT
from ...language.tree import Node, Ranged, Symbol, call
from ...symbolic import Stuck, Undefined
from . import (
    blocks,
    definiteness,
    derivatives,
    differentials,
    exponentials,
    ideal,
    lowering,
    ratios,
    scalars,
)
from .algebra import Algebra, Letter, Positivity, rotations
from .ratios import UNITY, Ratio
from .words import WordSum, identity, scalar, total

MAX_WRITTEN_OUT = 12  # terms of a sum
Image = Callable[[Ratio, str], WordSum]  # of a number times a word, both of which vary


@dataclass(frozen=True)
class Monomial:
    constant: Ratio
    varying: Ratio  # with no trace among its factors
    traces: tuple[str, ...]  # the words of those that vary
    word: str

    def number(self, algebra: Algebra) -> Ratio:
        traces = (algebra.trace(algebra.untidied(word)) for word in self.traces)
        return prod(traces, start=self.constant * self.varying)


def monomials(algebra: Algebra, matrix: WordSum, names: set[str]) -> Iterator[Monomial]:
    for word, count in matrix.terms.items():
        below = UNITY
        if algebra.depends(count.denominator, names):
            factors = count.denominator.factors()[1]
            below = prod((x**k for x, k in factors if algebra.depends(x, names)), start=UNITY)
        for number, powers in count.monomials:
            constant, varying = ratios.constant(number) * below / count.denominator, UNITY / below
            traces: list[str] = []
            for index, power in powers:
                if not algebra.depends(ratios.atom(index), names):
                    constant *= ratios.atom(index) ** power
                elif algebra.atoms[index].kind == "trace":
                    traces += [algebra.atoms[index].of] * power
                else:
                    varying *= ratios.atom(index) ** power
            yield Monomial(constant, varying, tuple(sorted(traces)), word)


def linear_image(algebra: Algebra, matrix: WordSum, names: set[str], image: Image) -> WordSum:
    """The matrix under an operator that is linear over whatever does not hold these names."""
    terms = monomials(algebra, matrix, names)
    return total((_of_term(algebra, matrix, x, names, image) for x in terms), *matrix.shape)


def _of_term(
    algebra: Algebra, whole: WordSum, term: Monomial, names: set[str], image: Image
) -> WordSum:
    word, rest = term.word, whole.with_terms([(term.word, term.constant)])

    def varying(word: str) -> list[int]:
        return [k for k, letter in enumerate(word) if algebra.depends(letter, names)]

    def spanned(word: str, weight: Ratio = term.varying) -> WordSum:
        first, *_, last = varying(word) * 2
        found = image(weight, word[first : last + 1])
        found = algebra.concatenated(algebra.untidied(word[:first]), found) if first else found
        return (
            algebra.concatenated(found, algebra.untidied(word[last + 1 :]))
            if word[last + 1 :]
            else found
        )

    if not varying(word) and not term.traces:
        return rest.scaled(algebra.tidied(image(term.varying, "")).number)
    if not varying(word) and len(term.traces) == 1:
        forms = [form for form in rotations(term.traces[0]) if varying(form)[0] == 0]
        form = min(forms, key=lambda x: (varying(x)[-1], algebra.letters[x[0]].rows == UNIT))
        return rest.scaled(algebra.trace(spanned(form)))
    # Numbers such as a'x and x'b join, where the size is 1, to a' (x x') b.
    ends = [k + 1 for k, x in enumerate(word) if algebra.letters[x].columns == UNIT]
    cut = 0 if whole.rows == UNIT or not varying(word) else min(ends, default=-1)
    if cut < 0 or any(algebra.letters[each[0]].rows != UNIT for each in term.traces):
        weight = replace(term, constant=UNITY).number(algebra)
        if not varying(word):
            return rest.scaled(algebra.tidied(image(weight, "")).number)
        return algebra.tidied(spanned(word, weight)).scaled(term.constant)
    joined = word[:cut] if varying(word) else ""
    for each in term.traces:
        choose = min if varying(joined) else max
        joined += choose((each, algebra.mirrored(each)), key=lambda x: sum(varying(x)))
    if not varying(word):
        return rest.scaled(algebra.tidied(spanned(joined)).number)
    return algebra.tidied(spanned(joined + word[cut:])).scaled(term.constant)


def letter_for(
    algebra: Algebra,
    weight: Ratio,
    word: str,
    wrap: Callable[[Node], Node],
    keeps_sign: bool = True,
) -> WordSum:
    """The operator's value at a number times a word."""
    forms = word, algebra.mirrored(word)
    nodes = [
        wrap(multiplied(algebra.written_number(weight), algebra.written_word(x))) for x in forms
    ]
    keys = [("image", canonical(node)) for node in nodes]
    if keys[0] not in algebra.made:
        rows, columns = algebra.untidied(word).shape if word else (UNIT, UNIT)
        is_symmetric = keys[0] == keys[1] or rows == columns == UNIT
        mirror = None if is_symmetric else Letter(nodes[1], columns, rows, "image")
        letter = algebra.add_letter(Letter(nodes[0], rows, columns, "image"), mirror)
        algebra.made[keys[0]], algebra.made[keys[1]] = letter, algebra.letters[letter].transposed
        if (
            keeps_sign
            and definiteness.of_word(algebra, word)
            and scalars.positivity(algebra, weight)
        ):
            algebra.letters[letter].positivity = Positivity.WEAK
    letter = algebra.made[keys[0]]
    return algebra.replaced.get(letter) or algebra.untidied(letter)


@contextmanager
def running(algebra: Algebra, kind: str, lower: Node, upper: Node) -> Iterator[Symbol]:
    """A variable for the range, which is not empty: so what holds for each value holds for one."""
    key = "variable", kind, lower, upper, algebra.binders
    if key not in algebra.made:
        if not algebra.is_plain(lower, upper):
            raise Stuck("the limits of a sum or an integral hold matrices")
        x = algebra.fresh("i" if kind == "Sum" else "u")
        rising, falling = (
            both(compare(a, "<=", x), compare(x, "<=", b))
            for a, b in ((lower, upper), (upper, lower))
        )
        if is_infinite(lower) or is_infinite(upper):
            ends = (compare(a, "<=", b) for a, b in ((lower, x), (x, upper)))
            algebra.ranges[x.name] = both(
                *(end for end in ends if not any(map(is_infinite, tree.children(end))))
            )
        elif scalars.holds(
            algebra, lowering.number(algebra, upper) - lowering.number(algebra, lower), ">="
        ):
            algebra.ranges[x.name] = rising
            algebra.made["rises", lower, upper] = True
        elif kind == "Sum":
            raise Stuck("a sum of matrices may be empty: assume that it is not")
        else:
            algebra.ranges[x.name] = tree.Logic("Or", (rising, falling))
        algebra.integers.update([x.name] if kind == "Sum" else [])
        algebra.made[key] = x
    algebra.binders += 1
    try:
        yield algebra.made[key]
    finally:
        algebra.binders -= 1


def inside(algebra: Algebra, node: tree.Binder, variable: Symbol) -> WordSum:
    """The body, for every value. That the whole exists says so much only of its constants."""

    def assume_constants(part: Node) -> None:
        if node.variable not in tree.free_names(part) and not isinstance(
            part, tree.Relation | tree.Logic
        ):
            if getattr(part, "name", "") not in ("row", "given") and not _is_law(part):
                lowering.lowered(algebra, part)
        elif getattr(part, "name", "") == "Normal" and node.variable not in tree.free_names(
            s := [*tree.children(part)][-1]
        ):
            definiteness.assume(algebra, lowering.lowered(algebra, s), Positivity.STRICT)
        if node.variable in tree.free_names(part) and isinstance(part, tree.Call):
            for child in part.args:
                assume_constants(child)

    is_sum = getattr(node, "kind", "") == "Sum"
    if algebra.is_assuming and not is_sum:
        assume_constants(node.body)
    with algebra.assuming(algebra.is_assuming and is_sum):
        return lowering.lowered(algebra, tree.substitute(node.body, {node.variable: variable}))


def _is_law(node: Node) -> bool:
    return isinstance(node, tree.Call) and node.name == "Normal" and len(node.args) == 2


def written_out(algebra: Algebra, node: Ranged) -> list[Node]:
    """The terms of a sum, if they are few."""
    if is_infinite(node.lower) or is_infinite(node.upper):
        return []
    lower, upper = (lowering.number(algebra, end) for end in (node.lower, node.upper))
    count = (upper - lower + UNITY).value or 0
    places = (lower + ratios.constant(k) for k in range(int(count) * (count <= MAX_WRITTEN_OUT)))
    return [tree.substitute(node.body, {node.variable: algebra.written_number(k)}) for k in places]


def ranged(algebra: Algebra, node: Ranged) -> WordSum:
    is_finite = not is_infinite(node.lower) and not is_infinite(node.upper)
    ends = [lowering.number(algebra, end) for end in (node.lower, node.upper)] if is_finite else []
    length = ends[1] - ends[0] + ratios.constant(node.kind == "Sum") if ends else None
    if length and node.kind == "Integral" and any(is_call(x, "expm") for x in tree.walk(node)):
        node = _from_zero(algebra, node, algebra.written_number(length))
    with running(algebra, node.kind, node.lower, node.upper) as x:
        body = exponentials.constants_outward(algebra, inside(algebra, node, x), {x.name})
        names = {x.name}
        is_moving = any(algebra.depends(word, names) for word in _words(algebra, body))
        is_worth = is_finite and node.kind == "Integral" and is_moving
        if is_worth and (found := _by_antiderivative(algebra, body, x, node)):
            return found

    spans: dict[Node, None] = {}

    def wrap(inner: Node) -> Node:
        return replace(node, body=inner, variable=x.name)

    def image(weight: Ratio, word: str) -> WordSum:
        written = algebra.written_number(weight)
        if not word and weight == UNITY and length is not None:
            return scalar(length)
        if not word and algebra.is_plain(written):
            with algebra.assuming(False):  # the whole may converge though its terms do not
                return scalar(lowering.for_the_prover(algebra, wrap(written)))
        if not is_finite or (node.kind == "Integral" and differentials.may_jump(written)):
            raise Stuck("a sum or an integral of matrices is not known to converge")
        if (
            weight == UNITY
            and len(word) == 2
            and word == algebra.mirrored(word)
            and node.kind == "Sum"
        ):
            first = algebra.letters[word[0]]
            if first.kind == "unit" and (first.of, ends) == (
                algebra.plain(x),
                [UNITY, algebra.size(first.rows)],
            ):
                return identity(first.rows)
        if weight == UNITY and any(algebra.letters[each].kind == "exponential" for each in word):
            spans[algebra.written_word(word)] = None
        return letter_for(
            algebra, weight, word, wrap, ("rises", node.lower, node.upper) in algebra.made
        )

    algebra.cite(f"Linearity of the {node.kind.lower()}")
    if blocks.is_explicit(algebra, body) and algebra.is_plain(
        algebra.written_number(sum(body.terms.values(), UNITY))
    ):
        rows = blocks.entries(algebra, body) or []
        return blocks.assembled(
            algebra, [[image(x.number, "") if x.terms else x for x in row] for row in rows]
        )
    found = linear_image(algebra, body, names, image)
    for span in list(spans) if node.kind == "Integral" else ():
        _relate_to_ends(algebra, span, x, node, image)
    return found


def _relate_to_ends(algebra: Algebra, span: Node, x: Symbol, node: Ranged, image: Image) -> None:
    """The integral of the span's derivative is the difference of its ends, as Lyapunov's is."""
    with suppress(Stuck, Undefined), algebra.assuming(False):
        slope = derivatives.derivative(algebra, tree.Derivative(span, x.name, x))
        slope = exponentials.constants_outward(algebra, slope, {x.name})
        lower, upper = (tree.substitute(span, {x.name: end}) for end in (node.lower, node.upper))
        change = lowering.lowered(algebra, difference(upper, lower))
        gap = linear_image(algebra, slope, {x.name}, image) - change
        algebra.assume(gap, "the fundamental theorem of calculus")


def _from_zero(algebra: Algebra, node: Ranged, length: Node) -> Ranged:
    """The same integral, from its lower end or back from its upper, whichever is shorter."""
    x = algebra.fresh(node.variable)
    places = call("+", node.lower, x), difference(node.upper, x)
    bodies = (tree.substitute(node.body, {node.variable: place}) for place in places)
    forms = [Ranged(body, x.name, "Integral", tree.ZERO, length) for body in bodies]
    with running(algebra, "Integral", tree.ZERO, length) as u:
        return min(forms, key=lambda form: len("".join(_words(algebra, inside(algebra, form, u)))))


def _words(algebra: Algebra, matrix: WordSum) -> Iterator[str]:
    atoms = (algebra.atoms[k] for count in matrix.terms.values() for k in count.atoms)
    return iter([*matrix.terms, *(each.of for each in atoms if each.kind == "trace")])


def _by_antiderivative(algebra: Algebra, body: WordSum, x: Symbol, node: Ranged) -> WordSum | None:
    if not (proposed := algebra.finder.antiderivative(body, x)):
        return None
    with algebra.assuming(False):
        slope = derivatives.derivative(algebra, tree.Derivative(proposed, x.name, x))
        if not ideal.vanishes(algebra, slope - body, effort=2):
            return None
        algebra.cite("The fundamental theorem of calculus")
        lower, upper = (
            tree.substitute(proposed, {x.name: end}) for end in (node.lower, node.upper)
        )
        return lowering.lowered(algebra, upper) - lowering.lowered(algebra, lower)
