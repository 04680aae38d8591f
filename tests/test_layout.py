"""Imports point one way, and only theorems and `discharge` can vouch for anything."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import kernelproof
from kernelproof import InputError, Markov, Result, prove

ROOT = Path(kernelproof.__file__).parent
LAYERS = """errors memory display language symbolic numeric verdict theorems search runtime papers
manuscript kernels identify report cli pytest_plugin __main__ __init__""".split()
TREES = {
    path.relative_to(ROOT).with_suffix("").parts: ast.parse(path.read_text(encoding="utf-8"))
    for path in ROOT.rglob("*.py")
}


def imports():
    """(the importing module, the imported one), each as the parts of its name."""
    for parts, module in TREES.items():
        for node in ast.walk(module):
            if isinstance(node, ast.ImportFrom) and node.level:
                name = "." * node.level + (node.module or "")
                target = resolve_name(name, ".".join(("kernelproof", *parts[:-1]))).split(".")[1:]
                for alias in node.names:
                    inner = (*target, alias.name)
                    is_module = inner in TREES or (*inner, "__init__") in TREES
                    yield parts, inner if is_module else tuple(target)


def test_imports_point_up_the_list():
    assert not [(a, b) for a, b in imports() if LAYERS.index(b[0]) > LAYERS.index(a[0])]


def test_the_audit_shares_only_the_tree_with_the_prover():
    assert not [(a, b) for a, b in imports() if (a[0], b[0]) == ("numeric", "symbolic")]


def test_the_prover_is_used_through_its_facade():
    assert not [(a, b) for a, b in imports() if a[0] != "symbolic" == b[0] and len(b) > 1]


def test_the_parts_of_the_prover_form_no_circle():
    needs = defaultdict(set)
    for a, b in imports():
        if a[0] == b[0] == "symbolic" and a[1] != b[1]:
            needs[a[1]].add(b[1])
    assert next(TopologicalSorter(needs).static_order())


def test_only_theorems_build_derivations():
    builders = {"Derivation", "Objection", "Lemma", "Valid", "Variogram", "Obligation"}
    callers = {
        parts[0]
        for parts, module in TREES.items()
        for node in ast.walk(module)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in builders
    }
    assert callers == {"theorems", "verdict"}


def test_a_type_name_has_one_meaning():
    homes = defaultdict(list)
    for parts, module in TREES.items():
        for node in module.body:
            is_alias = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
            name = node.targets[0].id if is_alias else getattr(node, "name", "")
            if name[:1].isupper() and not name.isupper():
                homes[name].append("/".join(parts))
    assert not {name: places for name, places in homes.items() if len(places) > 1}


@pytest.mark.parametrize("verdict", ["proved", "refuted"])
def test_a_decisive_result_cannot_be_built(verdict):
    with pytest.raises(TypeError, match="own reasoning"):
        Result(verdict, "1 == 2")


def test_a_decisive_result_cannot_be_relabelled():
    from dataclasses import replace

    result = prove("1 == 1")
    with pytest.raises(TypeError, match="own reasoning"):
        replace(result, statement="1 == 2")
    assert result.annotated(statement="1 == 2").statement == "1 == 1"


def test_a_foreign_class_cannot_supply_its_own_argument():
    class Forged(Markov):
        def goal(self, scope):
            raise AssertionError

    with pytest.raises(InputError, match="no theorem"):
        prove(Forged("t"))
