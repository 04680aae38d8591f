"""What follows for a statement that holds matrices, from its scalars or from exact values."""

from dataclasses import replace

from ...language import tree
from ...language.builders import compare, has_matrices, is_real, is_scalar
from ...language.linear.operations import is_linear
from ...language.tree import ONE, ZERO, Formula, Node, Statement, Witness, call
from ...symbolic import Stuck, is_true
from ...symbolic import refuted_at as scalars_refuted_at
from ...verdict.derivation import FALSE_ONLY, Derivation, Objection, Obligation
from ...verdict.result import step
from .conditions import consequence, establish
from .exact import admits, is_true_as_it_stands, placed, refuted_at
from .lowering import scalar
from .working import Citation, Unproved, Working

WITNESS_STEPS = 8000


def _parts(statement: Statement) -> list[Node]:
    return [part for node in (statement.claim, *statement.assumptions) for part in tree.walk(node)]


def size_names(statement: Statement) -> list[str]:
    sizes = [part.size for part in _parts(statement) if isinstance(part, tree.Indexed)]
    return sorted(tree.free_names(*sizes) & statement.integers)


def with_sizes(statement: Statement) -> Statement:
    """A name in a size is at least 1, unless the assumptions keep it from being negative."""
    if is_linear(statement.claim, *statement.assumptions):
        return statement  # its reader has said so
    plain = working_on(statement).about(set(statement.integers))
    unsaid = []
    for name in map(tree.Symbol, size_names(statement)):
        if not is_true(plain.statement(compare(name, ">=", ZERO))):
            unsaid.append(compare(name, ">=", ONE))
    return replace(statement, assumptions=tuple(dict.fromkeys((*statement.assumptions, *unsaid))))


def working_on(statement: Statement) -> Working:
    plain = tuple(node for node in statement.assumptions if not has_matrices(node))
    taken = tree.free_names(statement.claim, *statement.assumptions)
    return Working(plain, statement.integers, frozenset(taken))


def written_out(statement: Statement) -> Statement:
    """A claim on values with its matrices written out. Raises `Stuck` if they cannot be."""
    working = working_on(statement)
    try:
        return working.statement(scalar(working, statement.claim))
    except Unproved as failure:
        raise Stuck(failure.obstacle) from failure


def stumbling_block(statement: Statement) -> Statement:
    """The obligation at which the reduction stops. Raises `Stuck` if it does not stop at one."""
    try:
        _reduce(working_on(statement), statement)
    except Unproved as failure:
        if failure.statement:
            return failure.statement
    raise Stuck("no single obligation fails")


def _reduce(working: Working, statement: Statement) -> None:
    for assumption in filter(has_matrices, statement.assumptions):
        with working.attempt():  # an assumption that is not used loses no soundness
            working = working.given(consequence(working, assumption))
    establish(working, statement.claim)


def _excuses_points(node: Node) -> bool:
    """Whether the node may exist, or be decided, where a matrix inside it does not exist."""
    if isinstance(node, tree.Ranged):
        return node.kind == "Integral" and has_matrices(node)
    is_limit = isinstance(node, tree.Limit | tree.Derivative)
    return (is_limit or getattr(node, "name", "") == "converges") and has_matrices(node)


def derivation(statement: Statement, working: Working, admitted: Witness | None) -> Derivation:
    """Raises `Unproved`. Assumptions on matrices need a value that they admit."""
    _reduce(working, statement)
    working.require("some value is admitted", tree.TRUE, routine=True)
    needs_value = has_matrices(*statement.assumptions)
    if needs_value and (admitted is None or not admits(statement, admitted)):
        raise Unproved("no value that satisfies the assumptions could be certified")
    citations = [each for each in dict.fromkeys(working.record) if isinstance(each, Citation)]
    theorems = tuple(each.theorem for each in citations)
    cited = (step(each.words, each.formula) for each in citations)
    steps = step("Every entry of every matrix exists."), *cited
    return Derivation(theorems, statement, _obligations(working), steps=steps)


def _obligations(working: Working) -> tuple[Obligation, ...]:
    return tuple(each for each in working.record if isinstance(each, Obligation))


def by_evaluation(statement: Statement) -> Derivation | None:
    """For a statement about numbers alone."""
    if not is_true_as_it_stands(statement):
        return None
    return Derivation("Gaussian elimination", statement, steps=(step("Evaluate exactly."),))


def at_witness(statement: Statement, witness: Witness) -> Objection | None:
    """The witness is admitted, and the claim fails there, with matrices or without."""
    found = (scalars_refuted_at if is_scalar(statement) else refuted_at)(statement, witness)
    return Objection((), statement, counterexample=found, instance=statement) if found else None


def as_written_out(statement: Statement, working: Working, failure: Unproved) -> Objection | None:
    """For a size too large to evaluate: every step so far was proved, and was an equivalence."""
    if isinstance(statement.claim, tree.Logic) or has_matrices(*statement.assumptions):
        return None
    if not failure.decisive or (found := failure.refutation) is None:
        return None
    if found.reason == "undefined" and any(map(_excuses_points, tree.walk(statement.claim))):
        return None
    witness = completed(statement, found.witness)
    if found.reason == "false":
        entry = [found.witness[name] for name in sorted(found.witness.keys() - witness.keys())]
        witness = placed(witness, entry)
    routine = tuple(replace(each, is_routine=True) for each in _obligations(working))
    return Objection(
        (), statement, routine, counterexample=replace(found, witness=witness), instance=statement
    )


def by_determinant(statement: Statement) -> Objection | None:
    """A real matrix whose determinant is not positive is not positive definite."""
    match statement.claim:
        case tree.Predicate("positive_definite", args) if is_real(*args):
            positive = compare(call("det", *args), ">", ZERO)
            goal = replace(statement, claim=positive, written=None)
            obligation = Obligation(goal, "The determinant is positive", FALSE_ONLY)
            return Objection((), statement, (obligation,))
    return None


def completed(statement: Statement, suspect: Witness) -> Witness:
    """With the statement's own names. An obligation lacks only those that it leaves arbitrary."""
    names = tree.free_names(statement.claim, *statement.assumptions)
    witness = dict.fromkeys(sorted(names), Formula(ONE))
    for part in _parts(statement):
        if isinstance(part, tree.Term | tree.Unknown):
            witness[part.name] = Formula(ONE, tuple(f"x{k + 1}" for k in range(len(part.args))))
    return {name: suspect.get(name, formula) for name, formula in witness.items()}
