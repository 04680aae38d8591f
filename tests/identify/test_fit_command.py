import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import savemat

from kernelproof import fit_impulse_response
from kernelproof.cli import main

RANDOM = np.random.default_rng(0)
U = RANDOM.standard_normal(120).round(3)
Y = (np.convolve(U, 0.6 ** np.arange(30))[:120] + 0.05 * RANDOM.standard_normal(120)).round(3)
EXPECTED = fit_impulse_response(U, Y).g


def rows(pattern="{u},{y}", end="\n"):
    return "".join(
        pattern.format(t=t, u=u, y=y) + end for t, (u, y) in enumerate(zip(U, Y, strict=True))
    )


@pytest.fixture
def fit(tmp_path, capsys):
    def run(content, *options, name="record.csv"):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["fit", str(tmp_path / name), "--json", *map(str, options)])
        return status, json.loads(capsys.readouterr().out)

    return run


NAMED = "--input", "heater", "--output", "air temp"
SAVED = {
    "no header": (rows(),),
    "Excel in Europe": (("\ufeffu;y\r\n" + rows("{u};{y}", "\r\n").replace(".", ",")),),
    "UTF-16": (("u\ty\n" + rows("{u}\t{y}")).encode("utf-16"),),
    "Windows-1252": (("µ,°C\n" + rows()).encode("cp1252"), "--input", "µ", "--output", "°c"),
    "aligned": ("# u y\n" + rows("{u:9.3f} {y:12.4e}  "),),
    "tabs and spaces": (rows("  {u:.7e}\t  {y:.7e}\t"),),
    "quoted": ('"u","y"\n' + rows('"{u}","{y}"'),),
    "title": ("Run 3, heater test\nrate,100\n\nu,y\nV,K\n" + rows() + ",\n,\n",),
    "blank rows": ("u,y\n" + rows(end="\n\n"),),
    "output first": ("Output,Input\n" + rows("{y},{u}"),),
    "names": ("Air_Temp (K),note,HEATER \n" + rows("{y},,{u}"), *NAMED),
    "numbers": (rows("{t} {y} {u}"), "--input", 3, "--output", 2),
    "clock": ("at,u,y\n" + rows("2024-05-01 10:{t:02}:00,{u},{y}"),),
    "regular times": ("t,u,y\n" + rows("{t},{u},{y}"), "--time", "T"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_same_response(fit, form):
    status, answer = fit(*SAVED[form])
    assert (status, answer.get("samples")) == (0, 120), answer
    assert_allclose(answer["g"], EXPECTED, atol=1e-9)
    assert answer["hold_out_fit"] > 90


@pytest.mark.parametrize(
    "variables",
    [{"data": np.c_[U, Y]}, {"data": [U, Y]}, {"y": Y, "u": U, "Ts": 0.1}, {"s": {"a": U, "b": Y}}],
)
def test_a_mat_file_gives_the_same_response(fit, tmp_path, variables):
    savemat(tmp_path / "record.MAT", variables, appendmat=False)
    assert_allclose(fit(None, name="record.MAT")[1]["g"], EXPECTED, atol=1e-9)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (rows("{t},{u},{y}"), (), "3 columns could be meant"),
        ("time,y\n" + rows("{t},{y}"), (), "do not suit"),
        (rows("{u}"), (), "an input and an output column"),
        (rows() + "1,\n" + rows(), (), "line 121, column 2: missing value"),
        ("n/a,1\n" + rows(), (), "line 1, column 1"),
        ("u,y\n1\n" + rows(), (), "line 2, column 2 (y): missing"),
        (rows("{u} {y}") + "1\n", (), "line 121 has 1 fields"),
        (rows() + "1,5,2\n", (), "stray separator"),
        (rows() + "u,y\n" + rows(), (), "line 121 holds no number"),
        (rows("{u}\t1,{t:03}"), (), "decimals or thousands"),
        (rows(), ("--input", "x"), "no column 'x'"),
        (rows(), ("--input", 1, "--output", 1), "different columns"),
        (rows("1,{u},{y}"), ("--time", 1), "line 2: the times must increase"),
        (rows(), ("--order", 500), "too few samples"),
        (rows(), ("--plot", "g.xyz"), "must end in"),
        ("", (), "no rows of numbers"),
        (bytes(range(256)) * 4, (), "not a text table"),
        (None, (), "No such file"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_an_ambiguous_file_gets_a_message_that_names_the_cause(fit, content, options, message):
    status, answer = fit(content, *options)
    assert status == 2 and message in answer["error"]


def test_a_title_does_not_decide_the_separator_of_a_short_file(fit):
    short = "".join(rows("{u} {y}").splitlines(keepends=True)[:20])
    assert fit("Run 3, heater; test 2\n" + short)[1]["g"] == fit(short)[1]["g"]


def test_irregular_times_go_to_the_continuous_estimator(fit):
    t = np.cumsum(np.random.default_rng(0).uniform(0.1, 0.3, 120))
    y = (1 - np.exp(-np.maximum(t[:, None] - t, 0) * 2)) @ np.diff(U, prepend=0)
    _, answer = fit("\n".join(map("{},{},{}".format, t, U, y)), "--time", 1, "--order", 25)
    assert answer["estimator"] == "continuous"
    assert_allclose(answer["g"], 2 * np.exp(-2 * np.array(answer["t"])), atol=0.02)


def test_the_response_is_written_and_a_failed_run_leaves_it_whole(fit, tmp_path):
    outputs = "--csv", tmp_path / "g.csv", "--plot", tmp_path / "g.png"
    assert fit(rows(), *outputs)[0] == 0
    assert fit(rows("{u},"), *outputs)[0] == 2
    assert fit(rows(), "--csv", tmp_path / "record.csv")[0] == 2
    assert_allclose(np.loadtxt(tmp_path / "g.csv", delimiter=",", skiprows=1)[:, 1], EXPECTED)
    assert (tmp_path / "g.png").read_bytes().startswith(b"\x89PNG")


def test_the_terminal_says_when_the_response_has_not_decayed(tmp_path, capsys):
    np.savetxt(tmp_path / "tank.dat", np.c_[U, np.cumsum(U)])
    assert main(["fit", str(tmp_path / "tank.dat")]) == 0
    assert "has not decayed" in capsys.readouterr().out
