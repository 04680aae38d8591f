"""SymPy and Maxima as a competent user would run them on a statement of the corpus.

Each is told the assumptions and asked to evaluate both sides. The values are compared at a few
admitted points, to refute; then their difference is simplified, to prove.
"""

import ast
import operator
import random
import re
import resource
import signal
import subprocess
import time
from contextlib import contextmanager
from unittest.mock import patch

import sympy
from sympy.printing.str import StrPrinter

from kernelproof.language.reader import read
from kernelproof.language.scope import Scope

POINTS = 4
MISMATCH = 1e-6
_OPERATORS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
RELATIONS = {
    "!=": sympy.Ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}


class _Equations(ast.NodeTransformer):
    """In Python, `==` and `!=` would compare the expressions at once."""

    def visit_Compare(self, node):
        name = {ast.Eq: "Eq", ast.NotEq: "Ne"}.get(type(node.ops[0]))
        self.generic_visit(node)
        return ast.Call(ast.Name(name), [node.left, *node.comparators], []) if name else node


def _limit(body, x, point, side="+"):
    return sympy.Limit(body, x, point, side if side in ("+", "-") else "+")


def _least_minor(matrix):
    return sympy.Min(*(matrix[:k, :k].det() for k in range(1, matrix.rows + 1)))


def parse(case, symbols=None):
    """The relation, the two sides and the assumptions. The cases are written in SymPy's syntax."""
    claim, *assumed = (
        ast.parse(x, mode="eval").body for x in (case["statement"], *case["assuming"])
    )
    if not isinstance(claim, ast.Compare):
        claim = ast.Compare(claim, [ast.Gt()], [ast.Constant(0)])
    text = " ".join([case["statement"], *case["assuming"]])
    names = set(re.findall(r'(?<!")\b[A-Za-z]\w*\b(?!\()', text))
    names -= {"pi", "oo", "True", case.get("imaginary")}
    symbols = symbols or {name: sympy.Symbol(name, real=True) for name in names}
    known = {
        **symbols,
        "Limit": _limit,
        "positive_definite": _least_minor,
        case.get("imaginary") or "I_": sympy.I,
    }
    left, right, *assumptions = (
        sympy.parse_expr(ast.unparse(_Equations().visit(part)), dict(known))
        for part in (claim.left, *claim.comparators, *assumed)
    )
    return _OPERATORS[type(claim.ops[0])], left, right, assumptions, symbols


@contextmanager
def cpu_limit(seconds):
    """Unlike a limit on wall time, it does not depend on what else the machine is doing."""

    def stop(*_):
        raise OutOfTime

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


class OutOfTime(BaseException):
    """SymPy catches ordinary exceptions in many places."""


def admitted_points(case):
    """Seeded rational points, by name. Finding them is not charged to a peer."""
    _, left, right, assumptions, _ = parse(case)
    free = sorted(sympy.Tuple(left, right, *assumptions).free_symbols, key=str)
    rng, points = random.Random(0), []
    for _ in range(3000):
        scale, sign = rng.choice([1, 1, 4, 100]), rng.choice([0, 0, -1])
        point = {
            x: sympy.Integer(rng.randint(3 * sign, 6))
            if x.name in case["integers"]
            else sympy.Rational(rng.randint(96 * sign, 96) * scale, 97) / rng.choice([1, scale])
            for x in free
        }
        if all(condition.xreplace(point) == sympy.true for condition in assumptions):
            points.append({x.name: value for x, value in point.items()})
        if len(points) == POINTS:
            break
    return points


def is_violated(relation, left, right):
    margin = MISMATCH * max(abs(left), abs(right), MISMATCH)
    if relation in ("==", "!="):
        return relation == "==" and abs(left - right) > margin
    return abs(left - right) > margin and not RELATIONS[relation](left.real, right.real)


def sympy_verdict(case, points, seconds):
    """The verdict, and the CPU time."""
    symbols = {name: _signed(name, case) for name in parse(case)[-1]}
    start = time.process_time()
    try:
        parsed = parse(case, symbols)
        start = time.process_time()
        with cpu_limit(seconds):
            verdict = _sympy_verdict(*parsed, points)
    except (OutOfTime, Exception):
        verdict = "undecided"
    return verdict, min(time.process_time() - start, seconds)


def _sympy_verdict(relation, left, right, assumptions, symbols, points):
    left, right = left.doit(), right.doit()
    for point in points:
        at = {symbols[name]: value for name, value in point.items()}
        values = [side.subs(at).evalf() for side in (left, right)]
        if any(value.is_Matrix for value in values) or (left == right and right.is_infinite):
            break
        if any(value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo) for value in values):
            return "refuted"
        is_numeric = all(part.is_Number for value in values for part in value.as_real_imag())
        if is_numeric and is_violated(relation, *map(complex, values)):
            return "refuted"
    if relation == "==" and left == right:
        return "proved"
    facts = sympy.And(*assumptions)
    difference = sympy.simplify(sympy.refine(sympy.piecewise_fold(left - right), facts))
    if relation == "==":
        is_zero = difference.is_zero_matrix if difference.is_Matrix else difference == 0
        holds = is_zero or sympy.simplify(difference.rewrite(sympy.Piecewise)) == 0
    else:
        holds = sympy.ask(RELATIONS[relation](difference, 0), facts)
    return "proved" if holds else "undecided"


def _signed(name, case):
    """SymPy reasons best from the assumptions that a symbol carries."""
    facts = {"integer" if name in case["integers"] else "real": True}
    for assumption in case["assuming"]:
        if bound := re.fullmatch(rf"{name} (>=?) ([\d/]+)", assumption):
            facts["nonnegative" if bound.groups() == (">=", "0") else "positive"] = True
    return sympy.Symbol(name, **facts)


class _MaximaPrinter(StrPrinter):
    def _call(self, name, *args):
        return f"{name}({', '.join(map(self._print, args))})"

    def _ranged(self, name, expr):
        text = self._print(expr.function)
        for limits in expr.limits:
            text = f"{name}({text}, {', '.join(map(self._print, limits))})"
        return text

    def _print(self, expr, **settings):
        match expr:
            case sympy.Symbol():
                return f"v_{expr.name}"  # beta and gamma are functions in Maxima
            case sympy.Integral() | sympy.Sum() | sympy.Product():
                name = {"Integral": "integrate"}.get(type(expr).__name__, type(expr).__name__)
                return self._ranged(name.lower(), expr)
            case sympy.Derivative():
                return self._call("diff", expr.expr, *sympy.flatten(expr.variable_count))
            case sympy.Limit():
                return self._call("limit", *expr.args[:3])
            case sympy.MatrixBase():
                return f"matrix({', '.join(map(self._print, expr.tolist()))})"
            case sympy.Piecewise():
                branches = (f"if {self._print(c)} then {self._print(v)}" for v, c in expr.args)
                return f"({' else '.join(branches)})"
            case sympy.Heaviside():
                return f"((1 + {self._call('signum', expr.args[0])})/2)"
            case sympy.And() | sympy.Or():
                word = f" {type(expr).__name__.lower()} "
                return f"({word.join(map(self._print, expr.args))})"
            case sympy.Basic() if (name := _MAXIMA_NAMES.get(type(expr).__name__)) is not None:
                return self._call(name, *expr.args) if expr.args else name
        return super()._print(expr, **settings)


_MAXIMA_NAMES = {
    **{"Min": "min", "Max": "max", "Abs": "abs", "sign": "signum", "ImaginaryUnit": "%i"},
    **{f"bessel{kind}": f"bessel_{kind}" for kind in "jik"},
    **{"re": "realpart", "im": "imagpart"},
    **{"Equality": "equal", "Unequality": "notequal", "BooleanTrue": "true"},
    **{"Pi": "%pi", "Exp1": "%e", "Infinity": "inf", "NegativeInfinity": "minf"},
}
_MAXIMA_TESTS = {"==": "vanishes(gap)", "!=": "is(notequal(gap, 0))"}
_MAXIMA_SESSION = """
display2d: false$ linel: 100000$ load(abs_integrate)$ load(simplify_sum)$
:lisp (progn (defun retrieve (&rest question) (merror "a question")) nil)
{declarations}
start: elapsed_run_time()$
evaluated(e) := if freeof(nounify(sum), e) then e else simplify_sum(e)$
sides: errcatch(map(evaluated, [{left}, {right}]))$
for point in {points} do print("VALUES", errcatch(float(map(evaluated,
  ev(subst(point, if sides = [] then '([{left}, {right}]) else sides[1]), nouns, eval)))))$
vanishes(e) := some(lambda([f], is(errcatch(f(e)) = [0*e])), [ratsimp, radcan, trigsimp,
  lambda([x], radcan(exponentialize(x))), lambda([x], radcan(convert_to_signum(x)))])$
print("HOLDS", errcatch(block([
  gap: if sides[1][1] = sides[1][2] then 0 else sides[1][1] - sides[1][2]], {test})))$
print("SECONDS", elapsed_run_time() - start)$
"""


def maxima_verdict(case, points, seconds):
    """The verdict, and the seconds by Maxima's own CPU clock, which leaves out its start-up."""
    relation, left, right, assumptions, _ = parse(case)
    show = _MaximaPrinter().doprint
    declarations = [f"declare(v_{name}, integer)$" for name in case["integers"]]
    declarations += [f"errcatch(assume({show(condition)}))$" for condition in assumptions]
    listed = (", ".join(f"v_{name} = {value}" for name, value in p.items()) for p in points)
    session = _MAXIMA_SESSION.format(
        declarations=" ".join(declarations),
        left=show(left),
        right=show(right),
        points=f"[{', '.join(f'[{point}]' for point in listed)}]",
        test=_MAXIMA_TESTS.get(relation, f"is(ratsimp(gap) {relation} 0)"),
    )
    most = int(seconds) + 2  # its start-up is not charged
    output = subprocess.run(
        ["maxima", "--very-quiet"],
        input=session,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (most, most)),
    ).stdout
    clock = re.search(r"^SECONDS (\S+)", output, re.MULTILINE)
    if not clock or (taken := float(clock[1])) > seconds:
        return "undecided", seconds
    for values in re.findall(r"^VALUES \[\[\[?([-+\d.eE]+), ?([-+\d.eE]+)\]", output, re.MULTILINE):
        if is_violated(relation, *map(float, values)):
            return "refuted", taken
    return "proved" if "HOLDS [true]" in output else "undecided", taken


def question(case):
    """A row of a corpus, as the arguments of `prove`."""
    options = {
        key: case.get(key) for key in ("assuming", "integers", "define", "functions", "imaginary")
    }
    options |= {"latex": "latex" in case, "where_defined": case.get("where_defined", False)}
    return case.get("latex") or case["statement"], options


def our_verdict(case, seconds):
    """(the verdict, the CPU time of reading, proving and auditing, whether the audit agrees)."""
    from kernelproof.search.solve import judge  # the peers' runs do without it

    start = time.process_time()
    claim, options = question(case)
    options["definitions"] = options.pop("define")
    with patch("time.monotonic", time.process_time):  # the limit is on CPU time, as the peers' is
        result = judge(read(claim, Scope(**options)), seconds)
    agrees = result.cross_check is not None and result.cross_check.outcome == "agrees"
    return result.verdict, time.process_time() - start, agrees
