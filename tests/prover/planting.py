"""Plant one-line faults in the trusted code, and see whether a wrong verdict gets out.

A fault is a sign, a lost term, an off-by-one, a swapped branch or the like. It is tried on labelled
statements that reach its line. Everything here runs in a worker, which a time limit can kill.
"""

import ast
import gc
import json
import sys
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from types import CodeType, FunctionType

import kernelproof
from kernelproof.language.reader import read
from kernelproof.language.scope import Scope
from kernelproof.memory import forget
from kernelproof.search.solve import judge
from kernelproof.symbolic.algebra import values
from kernelproof.symbolic.prover import Proof, decide
from kernelproof.symbolic.witnesses import Refutation
from kernelproof.symbolic.work.budget import Exhausted, budget

PROVER = Path(kernelproof.__file__).parent / "symbolic"
# What only words the evidence, proposes a formula or counts steps cannot make a verdict wrong.
UNTRUSTED = {"readable", "questions", "records", "ledger", "budget", "specimens", "__init__"}
CORPUS = Path(__file__).parents[1] / "corpus"
STEPS = 6000  # a statement that takes more is left out; with a fault in, it gets twice as many
_FLIPPED = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
_OTHER_SIGNS = {
    "POSITIVE": "NONNEGATIVE",
    "NONNEGATIVE": "POSITIVE",
    "NEGATIVE": "POSITIVE",
    "NONPOSITIVE": "NONNEGATIVE",
}


@dataclass(frozen=True)
class Fault:
    file: str  # below symbolic/
    line: int
    start: int
    end: int
    kind: str
    text: str  # what stands between the two columns

    def source(self):
        lines = (PROVER / self.file).read_bytes().split(b"\n")
        line = lines[self.line - 1]
        lines[self.line - 1] = line[: self.start] + self.text.encode() + line[self.end :]
        return b"\n".join(lines)

    def __str__(self):
        changed = self.source().split(b"\n")[self.line - 1].decode().strip()
        return f"{self.file}:{self.line} ({self.kind}) {changed}"


def _changes(node):
    """(the kind of fault, the node as it becomes)."""
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as operator, right):
            yield "sign", ast.BinOp(left, _FLIPPED[type(operator)](), right)
            yield "lost term", left
        case ast.BinOp(left, ast.Mult() | ast.Div()):
            yield "lost factor", left
        case ast.UnaryOp(ast.USub(), operand):
            yield "sign", operand
        case ast.UnaryOp(ast.Not(), operand):
            yield "swapped branch", operand
        case ast.Constant(int(value)) if not isinstance(value, bool):
            yield "off by one", ast.Constant(value + 1)
        case ast.IfExp(test, body, other):
            yield "swapped branch", ast.IfExp(test, other, body)
        case ast.Compare(left, [operator], right) if type(operator) in _FLIPPED:
            yield "comparison", ast.Compare(left, [_FLIPPED[type(operator)]()], right)
        case ast.BoolOp(operator, values):
            yield "lost condition", values[0]
            yield "swapped branch", ast.BoolOp(_FLIPPED[type(operator)](), values)
        case ast.Name(name) if name in _OTHER_SIGNS:
            yield "sign", ast.Name(_OTHER_SIGNS[name])


def faults():
    """Every fault that there is room for in a function."""
    found = {}
    for path in sorted(p for p in PROVER.rglob("*.py") if p.stem not in UNTRUSTED):
        module = ast.parse(path.read_bytes())
        functions = (n for n in ast.walk(module) if isinstance(n, ast.FunctionDef | ast.Lambda))
        bodies = (f.body if isinstance(f.body, list) else [f.body] for f in functions)
        for node in (node for body in bodies for part in body for node in ast.walk(part)):
            for kind, changed in _changes(node):
                if node.lineno == node.end_lineno:
                    place = str(path.relative_to(PROVER)), node.lineno, node.col_offset
                    found[Fault(*place, node.end_col_offset, kind, f"({ast.unparse(changed)})")] = 1
    return list(found)


def _codes(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _clear_caches():
    forget()
    for function in vars(values).values():
        if hasattr(function, "cache_clear"):
            function.cache_clear()


@contextmanager
def planted(file, source):
    """The functions of one file run the code of another source, wherever they were imported."""
    path = PROVER / file
    sound, faulty = (
        {(c.co_qualname, c.co_firstlineno): c for c in _codes(compile(text, str(path), "exec"))}
        for text in (path.read_bytes(), source)
    )
    swapped = []
    for function in gc.get_objects():
        if isinstance(function, FunctionType) and function.__code__.co_filename == str(path):
            code = function.__code__
            key = code.co_qualname, code.co_firstlineno
            if key in faulty and faulty[key].co_freevars == code.co_freevars and key in sound:
                swapped.append((function, code))
                function.__code__ = faulty[key]
    _clear_caches()
    try:
        yield
    finally:
        for function, code in swapped:
            function.__code__ = code
        _clear_caches()


@cache
def cases():
    names = "statements", "traps", "fresh", "harder", "special", "pitfalls", "faults"
    lines = (line for name in names for line in (CORPUS / f"{name}.jsonl").read_text().splitlines())
    return {case["id"]: case for case in map(json.loads, lines) if not case.get("open")}


@cache
def statement(name):
    case = cases()[name]
    scope = Scope(
        case["assuming"], case["integers"], case.get("define"), imaginary=case.get("imaginary")
    )
    return read(case["statement"], scope)


def lines_reached(name):
    """Those of the prover, by file, while it decides one labelled statement."""
    reached = defaultdict(set)

    def on_line(frame, event, argument):
        reached[frame.f_code.co_filename].add(frame.f_lineno)
        return on_line

    def on_call(frame, event, argument):
        return on_line if frame.f_code.co_filename.startswith(str(PROVER)) else None

    claim = statement(name)
    _clear_caches()
    sys.settrace(on_call)
    try:
        with budget(STEPS):
            decide(claim)
    except Exhausted:
        return {}
    finally:
        sys.settrace(None)
    return {str(Path(file).relative_to(PROVER)): lines for file, lines in reached.items()}


def wrong_answers(file, source, names):
    """For each statement that the faulty prover answers wrongly, whether the verdict got out."""
    found = {}
    with planted(file, source):
        for name in names:
            wrong = "refuted" if cases()[name]["truth"] == "true" else "proved"
            with suppress(Exception):  # a crash is no verdict
                forget()
                with budget(2 * STEPS):
                    answer = decide(statement(name))
                if isinstance(answer, Refutation if wrong == "refuted" else Proof):
                    found[name] = judge(statement(name), 20).verdict == wrong
    return found


def sample(reached, count, seed, tries):
    """Seeded faults on lines that are reached, each with some of the statements that reach it."""
    reaching = defaultdict(list)
    for name, files in reached.items():
        for place in ((file, line) for file, lines in files.items() for line in lines):
            reaching[place].append(name)
    random = Random(seed)
    for fault in random.sample([f for f in faults() if (f.file, f.line) in reaching], count):
        names = reaching[fault.file, fault.line]
        yield fault, random.sample(names, min(tries, len(names)))
