"""Small faults planted in a claim, and an independent evaluation of what the mutant then says."""

from contextlib import suppress
from dataclasses import fields, replace

from kernelproof import (
    ConstrainedMaximum,
    InputError,
    IntegralOfFeatures,
    MaximumEntropy,
    MercerExpansion,
    PoissonSummation,
    PositiveSemidefinite,
    RKHSNorm,
)
from kernelproof.language import tree
from kernelproof.language.linear.operations import declared_shapes, is_linear
from kernelproof.language.linear.shapes import shaper_for
from kernelproof.language.printer import text
from kernelproof.language.reader import read, read_expression
from kernelproof.language.scope import Scope
from kernelproof.language.sorts import sort_of
from kernelproof.numeric.linear.arrays import Evaluation
from kernelproof.numeric.linear.judgements import Judgement, judged
from kernelproof.numeric.linear.sampling import Points
from kernelproof.numeric.survey import survey
from kernelproof.numeric.witnesses import audit_witness
from kernelproof.runtime.jobs import decide
from kernelproof.search.solve import judge

SWAPS = {"Min": "Max", "Max": "Min"}
# The fields of higher claims that hold ranges and names. All the others hold formulas.
NOT_FORMULAS = set(
    "on over size dimension variables variable indices index function noise point".split()
)
ALSO_NAMES = {(MaximumEntropy, "process"), (ConstrainedMaximum, "value")}


def faults(node):
    """A wrong constant, sign or exponent at this node, or min for max."""
    match node:
        case tree.Number(value):
            yield tree.number(value + 1)
        case tree.Call("-", (inner,)):
            yield inner
        case tree.Call("+", (*others, last)):
            yield tree.call("+", *others, tree.call("-", last))
        case tree.Call("^", (base, power)) if not is_matrix(base):
            yield tree.call("^", base, tree.call("+", power, tree.number(1)))
        case tree.Call(name, args) if name in SWAPS:
            yield tree.Call(SWAPS[name], args)
        case tree.Relation(operator, left, right):
            yield tree.Relation(operator, left, tree.call("-", right))


def mutated(node):
    """The tree with one fault, for each fault and place."""
    yield from faults(node)
    for name, value in ((f.name, getattr(node, f.name)) for f in fields(node)):
        if isinstance(value, tree.Node):
            yield from (replace(node, **{name: new}) for new in mutated(value))
        elif isinstance(value, tuple):
            for k, part in enumerate(value):
                for new in mutated(part):
                    yield replace(node, **{name: (*value[:k], new, *value[k + 1 :])})


def mutated_field(value, scope):
    """A field is a formula, a mapping to formulas, or constraints whose third item is a range."""
    if isinstance(value, str):
        formula = read_expression(value, scope)
        yield from map(text, (tree.call("*", tree.number(2), formula), *mutated(formula)))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from (value | {key: new} for new in mutated_field(item, scope))
    elif isinstance(value, list | tuple):
        for k, item in enumerate(value[:2] if isinstance(value, tuple) else value):
            for new in mutated_field(item, scope):
                yield type(value)([*value[:k], new, *value[k + 1 :]])


def is_matrix(node):
    with suppress(InputError):  # as for whole matrices, which have no sort
        return sort_of(node) == "matrix"
    return False


def fitting(statement):
    """The faults that leave the shapes of whole matrices fitting."""
    shaper = shaper_for(statement.claim, declared_shapes(statement.assumptions))
    for new in mutated(statement.claim):
        with suppress(InputError):
            yield shaper.condition(new)


def mutants(claim):
    """Statements, or higher claims with a fault in one formula."""
    given = claim.statement
    if isinstance(given, str):
        statement = read(given, claim.scope)
        faulty = (
            fitting(statement) if is_linear(*statement.assumptions) else mutated(statement.claim)
        )
        return [replace(statement, claim=new, written=None) for new in faulty]
    scope = claim.scope.extended(integers="i, j")
    return [
        replace(given, **{field.name: new})
        for field in fields(given)
        if field.name not in NOT_FORMULAS and (type(given), field.name) not in ALSO_NAMES
        for new in mutated_field(getattr(given, field.name), scope)
    ]


def decided(mutant, scope, seconds):
    """None if the fault has made nonsense of the claim, such as matrices that do not fit."""
    try:
        if isinstance(mutant, tree.Statement):
            return judge(mutant, seconds)
        return decide(mutant, scope, seconds)
    except InputError:
        return None


def consequence(claim, scope):
    """What a higher claim says, as one plain statement that owes nothing to its rule."""
    t, s = getattr(claim, "variables", ("t", "s"))
    match claim:
        case MercerExpansion():
            terms = f"({claim.eigenvalue})*({claim.eigenfunction})^2"
            said = f"Subs({claim.kernel}, {s}, {t}) == Sum({terms}, (i, 1, oo))"
        case RKHSNorm() if not claim.boundary:
            scope = scope.extended(definitions=f"{claim.function}({t}) = {claim.kernel}")
            image = claim.operator
            energy = f"Integral(({claim.weight})*({image})^2, ({t}, {claim.on[0]}, {claim.on[1]}))"
            said = f"{energy} == Subs({claim.kernel}, {t}, {s})"
        case PositiveSemidefinite() | IntegralOfFeatures():
            diagonal = f"Subs({claim.kernel}, s, t)"
            said = (
                f"({claim.kernel})^2 <= {diagonal}*Subs({claim.kernel}, t, s) and {diagonal} >= 0"
            )
        case PoissonSummation():
            step = claim.spacing
            lattice = f"Sum(Subs({claim.summand}, {claim.variable}, j*{step}), (j, -oo, oo))"
            return read(f"{step}*{lattice} == Sum({claim.harmonic}, (m, -oo, oo))", scope)
        case _:
            return None
    inside = [f"{claim.on[0]} < {name} < {claim.on[1]}" for name in (t, s)]
    return read(said, scope.extended(assuming=inside))


def evaluable(mutant, result, scope):
    """The plain statements that are true if the proved mutant is."""
    if isinstance(mutant, tree.Statement):
        return [mutant]
    parts = [part for part in result.parts if not part.theorems]
    said = [
        read(part.statement, Scope(part.assuming, part.integers, functions=scope.functions))
        for part in parts
    ]
    return [*said, *filter(None, [consequence(mutant, scope)])]


def counterexample(statement):
    """A point at which mpmath finds the statement false, on a second and closer look too."""
    if is_linear(statement.claim, *statement.assumptions):
        drawn = filter(None, map(Points(statement, 99).draw, [(2, 3), (3, 2), (3,)]))
        return next(
            (x for x in drawn if judged(statement.claim, Evaluation(x)) == Judgement.FAILS), None
        )
    for witness in survey(statement, 0.25).suspects:
        if audit_witness(statement, witness, "false").outcome == "agrees":
            return {name: text(formula.body) for name, formula in witness.items()}
    return None
