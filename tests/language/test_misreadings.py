"""Every piece of the input is used, or the input is refused with what to write."""

import re
from pathlib import Path

import pytest

from kernelproof import InputError
from kernelproof.language.printer import text
from kernelproof.language.reader import read, read_together
from kernelproof.language.scope import Scope
from kernelproof.language.tree import number
from kernelproof.language.typeset import latex


def samples():
    for row in Path(__file__).with_name("misreadings.txt").read_text("utf-8").splitlines():
        if row[:1] not in ("", "#"):
            first, expected, *more = row.split(" ¦ ")
            syntax, claim = first.split(" ", 1)
            scope = Scope(latex=syntax == "latex")
            for field, entry in (each.split(": ", 1) for each in more):
                scope = scope.extended(**{field: entry})
            yield pytest.param(claim, scope, expected, id=claim[:50])


def reading(statement):
    shown = " | ".join(map(text, (statement.claim, *statement.assumptions)))
    return " # ".join(filter(None, (shown, " ".join(sorted(statement.integers)))))


@pytest.mark.parametrize(("claim", "scope", "expected"), list(samples()))
def test_sample(claim, scope, expected):
    if expected.startswith("REFUSED "):
        with pytest.raises(InputError, match=re.escape(expected.removeprefix("REFUSED "))):
            print(reading(read(claim, scope)))
    else:
        assert reading(read(claim, scope)) == expected


@pytest.mark.parametrize(
    "command", "alpha beta frac nu neq rho right tau theta times to tan varphi text".split()
)
@pytest.mark.parametrize("is_latex", [True, False])
def test_a_lost_backslash_is_refused(command, is_latex):
    lost = ("\\" + command).encode().decode("unicode_escape")
    for claim, scope in [
        (f"x + {lost} > 0", {}),
        ("x > 0", {"assuming": f"{lost} > 0"}),
        ("x > 0", {"definitions": f"x = {lost}"}),
        ("x > 0", {"integers": lost}),
    ]:
        with pytest.raises(InputError, match="lost its backslash"):
            read(claim, Scope(**scope, latex=is_latex))


@pytest.mark.parametrize("space", ["\n", "\r\n", "\n\t", "\t"])
def test_line_breaks_and_tabs_are_space(space):
    claim = read(space.join([r"\alpha =", "e^{t} +", "x"]), Scope(latex=True)).claim
    assert text(claim) == "alpha == exp(t) + x"


def test_formulas_read_together_agree_on_each_name():
    readings = read_together(["t[n]", "n/2", "t_1"], Scope())
    assert [reading(each) for each in readings] == ["t[n] # n", "n/2 # n", "t[1]"]
    readings = read_together(["l", r"\ell"], Scope("l > 0", latex=True))
    assert [reading(each) for each in readings] == ["l | l > 0", "ell | l > 0"]
    with pytest.raises(InputError, match="1 and 2 arguments"):
        read_together(["g(t)", "g(t, s)"], Scope())


def test_a_number_of_any_length_prints():
    assert text(number(-(10**5000) - 1)) == "-1" + "0" * 4999 + "1"
    assert latex(number(10**5000 + 1)) == "1" + "0" * 4999 + "1"


def test_in_a_formula_an_index_is_doubted_only_where_a_unit_would_stand():
    (wave,) = read_together(["exp(t)*sin(pi*i*t)"], Scope())
    assert reading(wave) == "exp(t)*sin(pi*i*t)"
    for formula in ("exp(-i*t/2)", "1/(a + j*omega)"):
        with pytest.raises(InputError, match="imaginary unit"):
            read_together([formula], Scope())
