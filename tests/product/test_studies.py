"""Numerical checks, experiments, and how `reproduce` treats its output folder."""

import csv
import json
import math
import threading

import nbformat
import pytest
from matplotlib.figure import Figure
from nbclient import NotebookClient

from kernelproof import InputError, Measurement, Output, Paper, experiment, numerical_check
from kernelproof.cli import main
from kernelproof.papers import reproduction
from kernelproof.papers.findings import Findings, Measured


def contents(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def test_an_experiment_writes_the_same_bytes_twice(tmp_path):
    @experiment("mine")
    def line(out):
        figure = Figure()
        figure.subplots().plot([1, 4, 9], label=r"$\rho$")
        out.figure("line", figure, "A line.")
        out.table("line", [{"n": 1, "error": 0.123456}], "Its error.")

    line(tmp_path / "first")
    line(tmp_path / "second")
    written = contents(tmp_path / "first")
    assert {file.suffix for file in written} == {".png", ".pdf", ".csv", ".tex"}
    assert written == contents(tmp_path / "second")
    assert not any(b"CreationDate" in content for content in written.values())


def test_text_stays_text_in_tables(tmp_path):
    Output(tmp_path).table("t", [{"ρ": -0.5, "a,b": "=1+1", "c": r"\input{x} & 5%"}], "a_b")
    with (tmp_path / "t.csv").open(encoding="utf-8") as file:
        assert list(csv.reader(file)) == [["ρ", "a,b", "c"], ["-0.5", "'=1+1", r"\input{x} & 5%"]]
    latex = (tmp_path / "t.tex").read_text()
    assert r"{\textbackslash}input\{x\} \& 5\%" in latex
    assert r"\caption{a\_b}" in latex and latex.isascii()


@pytest.mark.parametrize(("name", "rows"), [("../t", [{"a": 1}]), ("t", [])])
def test_a_bad_table_is_refused(tmp_path, name, rows):
    with pytest.raises(InputError):
        Output(tmp_path).table(name, rows, "")


@pytest.mark.parametrize("error", [2.0, -2.0, math.nan, math.inf])
def test_a_measurement_can_fail(error):
    findings = Findings(numerics=[Measured("mine", "(1)", "", (Measurement("gap", error, 1),))])
    assert not findings.as_expected
    assert '"passed": false' in json.dumps(findings.to_dict(), allow_nan=False)


def test_a_check_must_measure_something():
    with pytest.raises(InputError, match="measures nothing"):
        numerical_check("mine", "(1)")(list)()


def test_a_check_must_name_a_claim():
    outcome = Paper("mine").claim("(1)", "x == x").check()
    checks = [Measured("mine", ref, "", ()) for ref in ("(1)", "(2)")]
    problems = reproduction.inconsistencies(Findings([outcome], numerics=checks))
    assert [problem.where for problem in problems] == ["mine (2)"]


def test_no_thread_is_started_before_the_claim_files_have_run(tmp_path, monkeypatch):
    """They change `sys.path` and `sys.modules`, under any import that another thread is making."""
    started = []

    def load(*_):
        raise InputError("far enough")

    monkeypatch.setenv("FORCE_COLOR", "1")  # on a terminal, the progress bar has a thread
    monkeypatch.setattr(threading.Thread, "start", lambda thread: started.append(thread))
    monkeypatch.setattr(reproduction, "load_all", load)
    assert main(["reproduce", "--out", str(tmp_path)]) == 2
    assert started == []


def test_reproduce_writes_its_outputs_and_spares_other_files(tmp_path, monkeypatch):
    (tmp_path / "mine.txt").write_text("mine")
    words = ["reproduce", "--source", "eq-bases", "--out", str(tmp_path)]
    assert main(words) == 0
    written = contents(tmp_path)
    assert {"mine.txt", "report.html", "report.ipynb", "errata.md"} <= set(map(str, written))
    assert any(file.suffix == ".pdf" for file in written)
    results = json.loads((tmp_path / "results.json").read_text())
    assert [(f["source"], f["refs"]) for f in results["findings"]] == [("eq-bases", ["D-dim"])]
    claims = results["claims"]
    assert {claim["source"] for claim in claims} == {"eq-bases"}
    assert all(claim["verdict"] == claim["expected"] for claim in claims)

    notebook = nbformat.read(tmp_path / "report.ipynb", as_version=4)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert len(cells) == len(claims)
    notebook.cells = cells[:3]
    NotebookClient(notebook).execute()
    verdicts = [cell.outputs[0].data["text/plain"][:6] for cell in notebook.cells]
    assert verdicts == ["refute", "proved", "proved"]

    def interrupted(entries, folder, only, progress):
        Output(folder / "eq-bases").table("half-done", [{"a": 1}], "")
        raise KeyboardInterrupt

    monkeypatch.setattr(reproduction, "reproduce", interrupted)
    assert main(words) == 130
    assert contents(tmp_path) == written
