import numpy as np
import pytest
import sympy

from kernelproof import InputError, bracket_rank, observable_reduction


def texts(expressions):
    return [str(expression) for expression in expressions]


@pytest.mark.parametrize("seed", range(12))
def test_a_linear_system_has_the_kalman_rank(seed):
    random = np.random.default_rng(seed)
    n, seen = 4, seed % 4 + 1
    a, c = random.integers(-2, 3, (n, n)), random.integers(1, 3, n)
    a[:seen, seen:], c[seen:] = 0, 0
    mixing = sympy.Matrix(np.tril(random.integers(-1, 2, (n, n)), -1) + np.eye(n, dtype=int)).T
    a, c = mixing.inv() * sympy.Matrix(a) * mixing, sympy.Matrix([c]) * mixing
    x = sympy.Matrix(sympy.symbols("x1:5"))
    reduction = observable_reduction(a * x, [1, 0, 0, 2], c * x)
    assert reduction.rank == sympy.Matrix([c * a**k for k in range(n)]).rank()
    assert reduction.singular == ()
    values = sympy.Matrix(reduction.model.f).jacobian(reduction.model.states).charpoly()
    assert a.charpoly().rem(values).is_zero


@pytest.mark.parametrize(
    ("f", "g", "h", "coordinates", "model", "singular"),
    [
        (["-x1"], [0], "x1^2", ["x1"], ["-z1"], ["x1"]),
        (["x1", "2*x2"], [0, 0], "exp(x1*x2)", ["x1*x2"], ["3*z1"], ["x1", "x2"]),
        (["-x2", "x1"], ["x1", "x2"], "x1^2 + x2^2", ["x1**2 + x2**2"], ["0"], ["x1", "x2"]),
        (["x2", "-a*sin(x1)", "x1"], [0, 1, 0], "x1", ["x1", "x2"], ["z2", "-a*sin(z1)"], []),
        ([0, 0, "x1"], ["x2", 0, 0], "x1", ["x1", "x2"], ["0", "0"], []),
        (["cos(x3)", "sin(x3)", 0], [0, 0, 1], ["x3", "x1"], ["x1", "x3"], ["cos(z2)", "0"], []),
    ],
)
def test_nonlinear_systems_with_a_known_answer(f, g, h, coordinates, model, singular):
    reduction = observable_reduction(f, g, h)
    assert texts(reduction.coordinates.values()) == coordinates
    assert texts(reduction.model.f) == model
    assert texts(reduction.singular) == singular


def test_a_system_that_only_a_nonlinear_change_reduces():
    reduction = observable_reduction(["-p + q^2", "-q"], [1, 0], "p + q^2", states=["p", "q"])
    assert str(reduction).splitlines() == ["rank 1 of 2", "z1 = p + q**2", "z1' = u - z1", "y = z1"]


@pytest.mark.parametrize(("h", "printed", "true"), [("x1", 1, 2), ("x2", 2, 1)])
def test_the_printed_iteration_gets_the_double_integrator_wrong(h, printed, true):
    assert bracket_rank(["x2", 0], [0, 1], h) == printed
    assert observable_reduction(["x2", 0], [0, 1], h).rank == true


def test_other_coordinates_are_tried_where_the_simplest_do_not_invert():
    """A unicycle that measures its distance from a beacon cannot see a rotation about it."""
    reduction = observable_reduction(["cos(x3)", "sin(x3)", 0], [0, 0, 1], "x1^2 + x2^2")
    z1, z2 = reduction.coordinates
    assert sympy.expand(4 * reduction.model.h[0]) == z1**2 + z2**2


def test_a_tiny_coupling_is_still_seen():
    assert observable_reduction(["1e-40*x2", 0], [0, 0], "x1").rank == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["x2"], [0, 1], "x1"), "wrong size"),
        ((["x2"], [0], "x1"), "wrong size"),
        ((["b", "a", 0], [0, 1], "a", ["a", "b"]), "f has the wrong size"),
        ((["x2", "u"], [0, 0], "x1"), "input u"),
        ((["Abs(x1)"], [0], "x1"), "analytic"),
        ((["x1"], [0], "3"), "does not depend"),
        ((["x1"], [None], "x1"), "g must hold"),
        ((["__import__('os')"], [0], "x1"), None),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        observable_reduction(*arguments)


def test_a_system_that_takes_too_long_is_stopped():
    f = [f"sin(x{i % 9 + 1}*x{i}) + exp(x{(i + 3) % 9 + 1})" for i in range(1, 10)]
    with pytest.raises(InputError, match="Raise `timeout`"):
        observable_reduction(f, [0] * 9, "x1", timeout=0.3)
