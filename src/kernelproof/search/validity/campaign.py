"""The verdict on a kernel's validity: a judged derivation, or a certified counterexample."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ...language import tree
from ...language.tree import Node, Statement, Witness
from ...numeric.audit import cross_check_witness
from ...symbolic.witnesses import Refutation
from ...symbolic.work.outcomes import Exhausted, budget
from ...theorems.domain import ZERO, Domain, S, T, at, form
from ...theorems.kernel_reading import require_radial
from ...theorems.properties import Clock, failing, following, heading, judged, symmetry
from ...theorems.validity import closure, radial
from ...theorems.validity.closure import Derivation, Valid, Variogram
from ...theorems.validity.necessities import Necessity, necessities, pointwise
from ...verdict.discharge import STEPS_A_SECOND, cross_checked
from ...verdict.evidence import step, witness_text
from ...verdict.result import Result, Step
from . import increments, profiles, strategies, variograms
from .counterexamples import Found, can_be_searched, in_balls, in_doubles
from .kinks import below_diagonal, is_true, outcome
from .lemmas import DEAD_ENDS, Search
from .samples import doubles, looks_valid, parameter_values
from .shapes import Goal

SHORT_SEARCH = 12_000  # steps
STRATEGIES = (
    strategies.constant,
    strategies.separable,
    strategies.terms,
    strategies.outer_function,
    profiles.bessel,
    strategies.gibbs,
    strategies.bifractional,
    increments.demodulated,
    strategies.factors,
    strategies.finite_rank,
    increments.pinned,
    profiles.stationary,
    strategies.respelt,
    strategies.images,
    strategies.grouped_terms,
    strategies.changed_time,
    increments.conditioned,
    strategies.widened,
    strategies.markov_chain,
    strategies.normalised,
    strategies.multiplied_out,
)


def judge_validity(kernel: Node, domain: Domain, seconds: float) -> Result:
    clock, claim = Clock(seconds), heading("", kernel, "is positive semidefinite", domain)
    grounds = [judged(symmetry(kernel, domain), domain, Clock(seconds / 3))]
    if grounds[0].verdict == "refuted":
        return failing(claim, grounds[0], "it is not symmetric" * (grounds[0].reason == "false"))
    require_radial(kernel, domain, clock)
    found = _examined(kernel, domain, clock)
    if isinstance(found, Valid):
        return _proved(claim, found, grounds, clock)
    # A counterexample reads one triangle only, so it needs the symmetry too.
    if isinstance(found, tuple) and grounds[0].verdict == "proved":
        return _refuted(claim, found, kernel, domain)
    if isinstance(found, Necessity):
        *premises, broken = (
            judged(o, domain, clock) for o in (*found.premises, found.holds(domain))
        )
        if broken.reason == "false" and all(p.verdict == "proved" for p in (*grounds, *premises)):
            return failing(claim, broken, f"for a valid kernel {found.why}")
    obstacle = "no theorem was found that applies, and no counterexample"
    return replace(claim, verdict="supported" if found is True else "undecided", detail=obstacle)


def _examined(kernel: Node, domain: Domain, clock: Clock) -> Valid | Found | Necessity | bool:
    """Cheap attempts first. If all fail: whether the search for a counterexample ran its course."""

    def within(share: float) -> AbstractContextManager[None]:
        return budget(int(STEPS_A_SECOND * clock.seconds * share), clock.left * min(2 * share, 0.8))

    search, formula, broken, surveyed = (
        Search(STRATEGIES, variograms.STRATEGIES),
        kernel,
        None,
        False,
    )
    with suppress(Exhausted), within(0.2):
        formula = evaluable(kernel, domain)
        if found := in_doubles(kernel, formula, domain, parameter_values(domain, 5), (4, 12)):
            return found
    with suppress(Exhausted), within(0.2), budget(SHORT_SEARCH):
        if derivation := _derived(search, kernel, domain):
            return derivation
    with suppress(Exhausted), within(0.15):
        broken = _broken(necessities(kernel, domain, S), domain, search.hints)
    with suppress(Exhausted), within(0.1):
        broken = broken or _broken(pointwise(kernel), domain, search.hints)
    with suppress(Exhausted), within(0.35):
        if found := _harder_counterexample(kernel, formula, domain, search.hints):
            return found
        surveyed = can_be_searched(kernel, formula, domain) and looks_valid(formula, domain)
    with suppress(Exhausted), within(0.35):
        if not broken and (derivation := _derived(search, kernel, domain)):
            return derivation
    return broken or surveyed


def _broken(
    candidates: Iterable[Necessity], domain: Domain, hints: list[Witness]
) -> Necessity | None:
    """It may take more points to show it than can be listed."""
    for necessity in candidates:
        if all(map(is_true, necessity.premises)):
            found = outcome(necessity.holds(domain))
            if isinstance(found, Refutation) and found.reason == "false":
                hints.insert(0, found.witness)
                return necessity
    return None


def evaluable(kernel: Node, domain: Domain) -> Node:
    """The kernel for s <= t, without integrals and series where they have closed forms."""
    if not any(isinstance(part, tree.Binder) for part in tree.walk(kernel)):
        return kernel
    return below_diagonal(kernel, domain)


def _derived(search: Search, kernel: Node, domain: Domain) -> Valid | None:
    """The search sees only the formula off the diagonal; two theorems need the diagonal too."""
    spellings = dict.fromkeys((kernel, evaluable(kernel, domain)))
    routes: list[Callable[[], Valid]] = [
        *(partial(lambda k: search.valid(Goal.of(k, domain)), each) for each in spellings),
        lambda: closure.markov_chain(kernel, domain),
        lambda: closure.retimed(search.valid(Goal.of(kernel, domain.over())), T, domain),
        lambda: radial.herglotz(at(kernel, T, ZERO), domain),
    ]
    for route in routes:
        with suppress(*DEAD_ENDS):
            if search.accepts(whole := closure.matching(kernel, route())):
                return whole
    return None


def _harder_counterexample(
    kernel: Node, formula: Node, domain: Domain, hints: Sequence[Witness]
) -> Found | None:
    values = parameter_values(domain, 24)
    if isinstance(refutation := outcome(pointwise(kernel)[1].holds(domain)), Refutation):
        hints = [refutation.witness, *hints]
    suspects = [
        {name: hint.get(name, value) for name, value in first.items()}
        for hint in hints[:6]
        for first in values[:1]
    ]
    suspects = [each for k, each in enumerate(suspects) if each not in suspects[:k]]
    # A refuted spectrum names a frequency s, which points half a period apart pick out.
    waves = [abs(float(doubles(hint["s"].body, {}))) for hint in hints[:6] if "s" in hint]
    steps = list(
        dict.fromkeys(
            Fraction(3 / w / n).limit_denominator(int(10 + 10 * w))
            for w in waves
            if w > 0
            for n in (1, 2)
        )
    )
    return (
        in_doubles(kernel, formula, domain, [*suspects, *values], (16,))
        or in_balls(kernel, domain, [*suspects[:2], *values[:1]], 24)
        or in_doubles(kernel, formula, domain, [*suspects[:2], *values[:5]], (64,))
        or in_balls(kernel, domain, suspects[:2], 48, steps)
        or in_balls(kernel, domain, values[1:8], 12)
        or in_doubles(kernel, formula, domain, values[:1], (128,))
        or in_balls(kernel, domain, values[:1], 64, [Fraction(1, 8)])
    )


def _in_order(derivation: Derivation) -> Iterator[Derivation]:
    for premise in derivation.premises:
        yield from _in_order(premise)
    yield derivation


def _proved(claim: Result, whole: Valid, grounds: list[Result], clock: Clock) -> Result:
    lemmas = list(dict.fromkeys(_in_order(whole)))
    obligations = {o: lemma.domain for lemma in lemmas for o in lemma.obligations}
    parts = [*grounds, *(judged(o, domain, clock) for o, domain in obligations.items())]
    steps = [Step("The kernel is symmetric, so each formula below is given for s <= t.")]
    for lemma in lemmas[:-1]:
        kind = "a variogram" if isinstance(lemma, Variogram) else "valid"
        steps.append(
            step(
                f"{lemma.theorem[0].upper()}{lemma.theorem[1:]}. So this is {kind}:", lemma.formula
            )
        )
    return following(claim, parts, steps, (lemma.theorem for lemma in lemmas[:-1]))


def _refuted(claim: Result, found: Found, kernel: Node, domain: Domain) -> Result:
    example, value = found
    places = (str(x[0]) if len(x) == 1 else f"({', '.join(map(str, x))})" for x in example.points)
    witness = dict(witness_text(*pair) for pair in sorted(example.parameters.items()))
    witness |= {
        "points": f"[{', '.join(places)}]",
        "vector": f"[{', '.join(map(str, example.weights))}]",
    }
    refuted = replace(
        claim,
        verdict="refuted",
        reason="false",
        witness=witness,
        detail=f"with K the Gram matrix on the points and v the vector, v' K v = {value} < 0",
    )
    nonnegative = Statement(form("q >= 0", q=example.quadratic_form(kernel)), domain.assumptions)
    return cross_checked(refuted, cross_check_witness(nonnegative, example.parameters, "false"))
