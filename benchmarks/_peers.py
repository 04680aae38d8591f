"""SymPy and Maxima as a competent user would run them on a statement of the corpus.

Each is told the assumptions and asked to evaluate both sides. The values are compared at a few
admitted points, to refute; then their difference is simplified, to prove.
"""

import operator
import random
import re
import subprocess
import time

import sympy
from sympy.printing.str import StrPrinter

POINTS = 4
MISMATCH = 1e-6
RELATIONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


def parse(case, symbols=None):
    """The relation, the two sides and the assumptions. The corpus is written in SymPy's syntax."""
    text = " ".join([case["statement"], *case["assuming"]])
    names = set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", text)) - {"pi", "oo", "True"}
    symbols = symbols or {name: sympy.Symbol(name, real=True) for name in names}
    outermost = next(
        match
        for match in re.finditer("==|<=|>=|<|>", case["statement"])
        if text[: match.start()].count("(") == text[: match.start()].count(")")
    )
    texts = text[: outermost.start()], case["statement"][outermost.end() :], *case["assuming"]
    left, right, *assumptions = (sympy.parse_expr(each.strip(), dict(symbols)) for each in texts)
    return outermost[0], left, right, assumptions, symbols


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
    if relation == "==":
        return abs(left - right) > margin
    return abs(left - right) > margin and not RELATIONS[relation](left.real, right.real)


def sympy_verdict(case, points):
    symbols = {name: _signed(name, case) for name in parse(case)[-1]}
    relation, left, right, assumptions, _ = parse(case, symbols)
    left, right = left.doit(), right.doit()
    for point in points:
        at = {symbols[name]: value for name, value in point.items()}
        values = [side.subs(at).evalf() for side in (left, right)]
        if any(value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo) for value in values):
            return "refuted"
        is_numeric = all(part.is_Number for value in values for part in value.as_real_imag())
        if is_numeric and is_violated(relation, *map(complex, values)):
            return "refuted"
    facts = sympy.And(*assumptions)
    difference = sympy.simplify(sympy.refine(sympy.piecewise_fold(left - right), facts))
    if relation == "==":
        holds = difference == 0 or sympy.simplify(difference.rewrite(sympy.Piecewise)) == 0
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
    **{"Min": "min", "Max": "max", "Abs": "abs", "sign": "signum", "besselk": "bessel_k"},
    **{"Equality": "equal", "Unequality": "notequal", "BooleanTrue": "true"},
    **{"Pi": "%pi", "Exp1": "%e", "Infinity": "inf", "NegativeInfinity": "minf"},
}
_MAXIMA_SESSION = """
display2d: false$ linel: 100000$ load(abs_integrate)$ load(simplify_sum)$
:lisp (progn (defun retrieve (&rest question) (merror "a question")) nil)
{declarations}
start: elapsed_real_time()$
evaluated(e) := if freeof(nounify(sum), e) then e else simplify_sum(e)$
sides: errcatch(map(evaluated, [{left}, {right}]))$
for point in {points} do print("VALUES", errcatch(float(map(evaluated,
  ev(subst(point, if sides = [] then '([{left}, {right}]) else sides[1]), nouns, eval)))))$
vanishes(e) := some(lambda([f], is(errcatch(f(e)) = [0])), [ratsimp, radcan, trigsimp,
  lambda([x], radcan(exponentialize(x))), lambda([x], radcan(convert_to_signum(x)))])$
print("HOLDS", errcatch(block([gap: sides[1][1] - sides[1][2]], {test})))$
print("SECONDS", elapsed_real_time() - start)$
"""


def maxima_verdict(case, points, seconds):
    """The verdict, and the seconds by Maxima's own clock, which leaves out its start-up."""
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
        test="vanishes(gap)" if relation == "==" else f"is(ratsimp(gap) {relation} 0)",
    )
    start = time.perf_counter()
    try:
        output = subprocess.run(
            ["maxima", "--very-quiet"],
            input=session,
            capture_output=True,
            text=True,
            timeout=seconds + 2,  # its start-up is not charged
        ).stdout
    except subprocess.TimeoutExpired:
        return "undecided", seconds
    clock = re.search(r"^SECONDS (\S+)", output, re.MULTILINE)
    taken = float(clock[1]) if clock else time.perf_counter() - start
    if taken > seconds:
        return "undecided", seconds
    for values in re.findall(r"^VALUES \[\[\[?([-+\d.eE]+), ?([-+\d.eE]+)\]", output, re.MULTILINE):
        if is_violated(relation, *map(float, values)):
            return "refuted", taken
    return "proved" if "HOLDS [true]" in output else "undecided", taken
