"""Matrices of any size, beside SymPy's matrix expressions, on the model-labelled corpus."""

import json
import re
import time
from random import Random

import sympy

from kernelproof.runtime.worker import Stopped
from kernelproof.runtime.workers import run

from .prover import CORPUS, PATIENCE, Trial, ours, report

LIMIT = 10
OPERATIONS = {
    "inv": lambda x: x**-1,
    "eye": sympy.Identity,
    "kron": sympy.KroneckerProduct,
    "Matrix": sympy.BlockMatrix,
    "Gradient": sympy.diff,
    "Derivative": sympy.diff,
}


def sympy_verdict(case):
    """Proved if the difference simplifies to zero; refuted if it is not zero at a point.

    SymPy is given the shapes, symmetry, and each hypothesis of the form `K == ...`.
    """
    names, symmetric = dict(OPERATIONS), []
    for said in case["assuming"]:
        if shape := re.fullmatch(r"(\w+) in R\^\(?(\w+)(?:, (\w+)\))?", said):
            sizes = [
                sympy.Symbol(x, integer=True, positive=True) if x else 1 for x in shape.groups()[1:]
            ]
            names |= {str(x): x for x in sizes if x != 1} | {
                shape[1]: sympy.MatrixSymbol(shape[1], *sizes)
            }
        elif even := re.fullmatch(r"(symmetric|positive_\w+)\((\w+)\)", said):
            symmetric.append(even[2])
        elif number := re.fullmatch(r"(\w+) > 0", said):
            names[number[1]] = sympy.Symbol(number[1], positive=True)

    def parsed(source):
        return sympy.parse_expr(source.replace("'", ".T").replace("^", "**"), names)

    for said in case["assuming"]:
        if given := re.fullmatch(r"(\w+) == (.*)", said):
            names[given[1]] = parsed(given[2])
    left, right = map(parsed, case["statement"].split(" == "))
    gap = sympy.block_collapse(left - right).subs({names[x].T: names[x] for x in symmetric})
    if (short := sympy.simplify(gap.doit().expand())) == 0 or short.is_ZeroMatrix:
        return "proved"
    is_told_all = all(re.match(r"\w+ == ", x) for x in case["assuming"] if " == " in x)
    return "refuted" if is_told_all and _differs(left - right, symmetric) else "undecided"


def _differs(gap, symmetric):
    chance, gap = Random(0), gap.doit()
    matrices = sorted(gap.atoms(sympy.MatrixSymbol), key=str)
    sizes = {size for each in matrices for size in each.shape if size != 1}
    values = {x: 2 + k for k, x in enumerate(sorted(sizes, key=str))}
    values |= dict.fromkeys(gap.free_symbols - sizes - set(matrices), 2)
    for each in matrices:
        rows, columns = (sympy.sympify(size).subs(values) for size in each.shape)
        entries = sympy.Matrix(rows, columns, lambda *_: chance.randint(-3, 3))
        entries = entries * entries.T + sympy.eye(rows) if str(each) in symmetric else entries
        values[each] = sympy.ImmutableMatrix(entries)
    found = gap.xreplace(values).doit()
    entries = found.as_explicit() if found.is_Matrix else [found]
    return any(abs(complex(entry)) > 1e-9 for entry in entries)


def _timed(case):
    start = time.process_time()
    try:
        verdict = sympy_verdict(case)
    except Exception:  # it has no such notation, or cannot work with it
        verdict = "undecided"
    return verdict, time.process_time() - start


def peer(case):
    run(_timed, {}, timeout=PATIENCE * LIMIT)
    try:
        return Trial(case, *run(_timed, case, timeout=PATIENCE * LIMIT))
    except Stopped:
        return Trial(case, "undecided", LIMIT)


def main():
    cases, fresh = (
        list(map(json.loads, (CORPUS / f"{name}.jsonl").read_text("utf-8").splitlines()))
        for name in ("algebra", "algebra-fresh")
    )
    report(
        "algebra.jsonl",
        {"kernelproof": [ours(case, LIMIT) for case in cases], "sympy": list(map(peer, cases))},
    )
    report("algebra-fresh.jsonl", {"kernelproof": [ours(case, LIMIT) for case in fresh]})
