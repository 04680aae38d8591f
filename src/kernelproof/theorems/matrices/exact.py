"""The check of a matrix statement at a witness, in exact arithmetic and afresh from its tree."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

from sympy import Add, Expr, Mul, S

from ... import symbolic
from ...language import tree
from ...language.builders import compare, has_matrices, unknowns
from ...language.tree import Call, Formula, Node, Statement, Witness, number
from ...symbolic import UNSURE, Refutation, Region, Stuck, Undefined, holds, normal, spend
from .lowering import factors, is_matrix, relates_matrices

MAX_SIZE = 40
Rows = list[list[Expr]]


@dataclass(frozen=True)
class _Failure:
    """Why a condition is false: two values, and the entry that they belong to."""

    sides: tuple[Expr, Expr] | None = None
    place: tuple[int, ...] = ()


def refuted_at(statement: Statement, witness: Witness) -> Refutation | None:
    """The witness is admitted, and the claim is false or undefined at it."""
    claim = tree.instantiate(statement.claim, witness)
    if tree.free_names(claim) or unknowns(claim) or not admits(statement, witness):
        return None
    try:
        failure = _failure(claim)
    except Undefined as error:
        return Refutation(witness, "undefined", why=error.why, culprit=error.node)
    except UNSURE:
        return None
    if failure is None:
        return None
    indices = [Formula(number(k)) for k in failure.place]
    return Refutation(placed(witness, indices), "false", failure.sides)


def is_true_as_it_stands(statement: Statement) -> bool:
    """For a statement about numbers alone."""
    if tree.free_names(statement.claim) or unknowns(statement.claim):
        return False
    try:
        return admits(statement, {}) and _failure(statement.claim) is None
    except (Undefined, *UNSURE):
        return False


def placed(witness: Witness, indices: list[Formula]) -> Witness:
    """With the row and the column of the entry that fails, if it is an entry."""
    names = (tree.fresh_name(stem, set(witness)) for stem in ("row", "column"))
    return {**witness, **dict(zip(names, indices, strict=False))}


def admits(statement: Statement, witness: Witness) -> bool:
    closed = [tree.instantiate(node, witness) for node in statement.assumptions]
    if tree.free_names(*closed) or unknowns(*closed):
        return False
    plain = tuple(node for node in statement.assumptions if not has_matrices(node))
    try:
        are_met = symbolic.admits(replace(statement, assumptions=plain), witness)
        return are_met and not any(map(_failure, filter(has_matrices, closed)))
    except (Undefined, *UNSURE):
        return False


def _holds(left: Expr, operator: str, right: Expr) -> bool:
    relation = compare(tree.Symbol("left"), operator, tree.Symbol("right"))
    return holds(relation, Region(), {"left": left, "right": right})


def _first(failures: Iterator[_Failure | None]) -> _Failure | None:
    return next(filter(None, failures), None)


def _failure(node: Node) -> _Failure | None:
    """None if the condition holds."""
    match node:
        case tree.Logic("And" | "Chain", args):
            return _first(map(_failure, args))
        case tree.Relation("==", left, right) if relates_matrices(node):
            a, b = _alike(_table(left), _table(right))
            return _first(
                _Failure((x, b[i][j]), (i + 1, j + 1))
                for i, j, x in _entries(a)
                if not _holds(x, "==", b[i][j])
            )
        case tree.Relation() if has_matrices(node) and not relates_matrices(node):
            sides = _number(node.left), _number(node.right)
            return None if _holds(sides[0], node.operator, sides[1]) else _Failure(sides)
        case tree.Predicate("banded", (inner, width)):
            a, bound = _table(inner), _integer(width)
            return _first(
                _Failure((x, S.Zero), (i + 1, j + 1))
                for i, j, x in _entries(a)
                if abs(i - j) > bound and not _holds(x, "==", S.Zero)
            )
    return None if _is_true(node) else _Failure()


def _is_true(node: Node) -> bool:
    if not has_matrices(node):
        return holds(node, Region(), {})
    match node:
        case tree.Relation("!=", left, right):
            return bool(_failure(compare(left, "==", right)))
        case tree.Logic("Not", (inner,)):
            return bool(_failure(inner))
        case tree.Logic("Or", args):
            return not all(map(_failure, args))
        case tree.Logic("Implies", (premise, conclusion)):
            return bool(_failure(premise)) or not _failure(conclusion)
        case tree.Logic("Iff", (first, second)):
            return bool(_failure(first)) == bool(_failure(second))
        case tree.Predicate("positive_definite", (inner,)):
            return _is_positive_definite(_square(inner))
    raise Stuck("this condition on matrices cannot be evaluated")


def _is_positive_definite(a: Rows) -> bool:
    """Conventions differ on a matrix that is not symmetric, unless its form is not positive."""
    if any(symbolic.is_complex(x) for _, _, x in _entries(a)):
        raise Stuck("definiteness is only decided for real matrices")
    doubled = [[x + a[j][i] for j, x in enumerate(row)] for i, row in enumerate(a)]
    blocks = ([row[:size] for row in doubled[:size]] for size in range(1, len(a) + 1))
    if not all(_holds(_eliminated(block), ">", S.Zero) for block in blocks):
        return False
    if not all(_holds(x, "==", a[j][i]) for i, j, x in _entries(a)):
        raise Stuck("the matrix is not symmetric")
    return True


def _integer(node: Node) -> int:
    if not (found := normal(_number(node))).is_Integer:
        raise Stuck("a size or an index is not a plain integer")
    return int(found)


def _instances(node: tree.Binder, first: int, last: int) -> list[Node]:
    if last - first >= MAX_SIZE:
        raise Stuck("the matrix is too large to write out")
    return [tree.substitute(node.body, {node.variable: number(k)}) for k in range(first, last + 1)]


def _number(node: Node) -> Expr:
    spend()
    if not has_matrices(node):
        return symbolic.value(node, Region(), {})
    if is_matrix(node):
        return _alike(_table(node), [[S.One]])[0][0][0]
    match node:
        case Call("det", (inner,)):
            return _eliminated(_square(inner))
        case Call("trace", (inner,)):
            return Add(*(x for i, j, x in _entries(_square(inner)) if i == j))
        case Call("entry", (inner, row, column)):
            a, i, j = _table(inner), _integer(row), _integer(column)
            if not (1 <= i <= len(a) and 1 <= j <= len(a[0])):
                raise Undefined(f"the matrix is {len(a)} by {len(a[0])}", node)
            return a[i - 1][j - 1]
        case Call(name, args) if name in symbolic.OPERATIONS:
            try:
                return symbolic.OPERATIONS[name](Region(), *map(_number, args))
            except Undefined as error:
                raise Undefined(error.why, error.node or node) from error
        case tree.Ranged(kind="Sum" | "Product"):
            terms = map(_number, _instances(node, _integer(node.lower), _integer(node.upper)))
            return Add(*terms) if node.kind == "Sum" else Mul(*terms)
        case tree.Piecewise(values, conditions):
            for branch, condition in zip(values, conditions, strict=True):
                if not _failure(condition):
                    return _number(branch)
            raise Undefined("no branch applies", node)
    raise Stuck("a matrix stands under a limit")


def _table(node: Node) -> Rows:
    match node:
        case tree.Indexed():
            rows = _instances(node, 1, _integer(node.size))
            table = [_row(row) for row in rows if isinstance(row, tree.Indexed)]
            if not table or not table[0]:
                raise Stuck("the matrix is empty")
            return table
        case Call("transpose", (inner,)):
            return _transposed(_table(inner))
        case Call("inv", (inner,)):
            a = _square(inner)
            both = [[*row, *(S(int(i == j)) for j in range(len(a)))] for i, row in enumerate(a)]
            if _eliminated(both) == 0:
                raise Undefined("the matrix is singular", node)
            return [row[len(a) :] for row in both]
        case Call("+", args):
            terms = zip(*_alike(*map(_table, args)), strict=True)
            return [[Add(*xs) for xs in zip(*rows, strict=True)] for rows in terms]
    scalars, parts = factors(node)
    scale = Mul(*map(_number, scalars))
    return [[scale * x for x in row] for row in reduce(_times, map(_table, parts))]


def _row(node: tree.Indexed) -> list[Expr]:
    return list(map(_number, _instances(node, 1, _integer(node.size))))


def _entries(a: Rows) -> Iterator[tuple[int, int, Expr]]:
    return ((i, j, x) for i, row in enumerate(a) for j, x in enumerate(row))


def _transposed(a: Rows) -> Rows:
    return [list(column) for column in zip(*a, strict=True)]


def _alike(*tables: Rows) -> tuple[Rows, ...]:
    if len({(len(a), len(a[0])) for a in tables}) > 1:
        raise Stuck("the shapes differ")
    return tables


def _square(node: Node) -> Rows:
    return _alike(a := _table(node), _transposed(a))[0]


def _times(a: Rows, b: Rows) -> Rows:
    if len(a[0]) != len(b):
        raise Stuck("the inner sizes differ")
    spend(len(a) * len(b))
    return [[normal(Add(*map(Mul, row, column))) for column in _transposed(b)] for row in a]


def _eliminated(rows: Rows) -> Expr:
    """Gauss-Jordan elimination in place. Returns the determinant of the leading square."""
    determinant = S.One
    for k in range(len(rows)):
        found = next((i for i in range(k, len(rows)) if not _holds(rows[i][k], "==", S.Zero)), None)
        if found is None:
            return S.Zero
        rows[k], rows[found] = rows[found], rows[k]
        determinant = normal(determinant * rows[k][k] * (1 if found == k else -1))
        rows[k] = [normal(x / rows[k][k]) for x in rows[k]]
        for i in (i for i, row in enumerate(rows) if i != k and row[k] != 0):
            spend(len(rows))
            rows[i] = [normal(x - rows[i][k] * y) for x, y in zip(rows[i], rows[k], strict=True)]
    return determinant
