"""The HTML report in a real browser, and the errata in a real Markdown reader."""

import shutil
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

from kernelproof import Measurement, Output, Paper
from kernelproof.papers.findings import Findings, Measured
from kernelproof.report.errata import errata_page
from kernelproof.report.findings_page import findings_page
from kernelproof.verdict.result import Step

MARKUP = '"><b id=own>{{ 7*7 }} *x* [y](z) `w` $v$</b>'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("report")


@pytest.fixture(scope="module")
def findings(folder):
    paper = Paper("mine", title=MARKUP, summary=MARKUP, assuming="a > 0")
    paper.define("k(t) = exp(-a*t)", ref="(1)")
    paper.claim("(2)", "Integral(k(t), (t, 0, oo)) == 1/a", about="The area.")
    paper.section(MARKUP).claim(MARKUP, MARKUP, about=MARKUP)
    paper.erratum("(3)", printed="k(t) <= 1", corrected_assuming="t >= 0", explanation=MARKUP)
    paper.note(MARKUP, MARKUP, kind=MARKUP)
    found = paper.check()
    proof = found.outcomes[0]
    step = Step(MARKUP, MARKUP, r"\text{<b id=own>x</b>}")
    found.outcomes[0] = replace(proof, result=proof.result.annotated(steps=(step,)))
    out = Output(folder / "mine", "mine")
    out.figure("empty", Figure(), MARKUP)
    out.table("cells", [{MARKUP: MARKUP}], MARKUP)
    check = Measured("mine", "(2)", MARKUP, (Measurement(MARKUP, 0, 1),))
    return found + Findings(numerics=[check], exhibits=out.exhibits)


def test_the_report_in_a_browser(findings, folder):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    report = folder / "report.html"
    report.write_text(findings_page(findings, folder), encoding="utf-8")
    requests, errors = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(report.as_uri())

        assert page.locator("h2").first.inner_text() == "What holds and what does not"
        assert "Not as expected: 1 claim" in page.locator(".banner").inner_text()
        assert page.locator("#own").count() == 0
        assert page.locator("h2").nth(1).inner_text() == MARKUP
        assert page.evaluate("document.images[0].naturalWidth") > 0
        assert page.evaluate("[...document.links].every(a => document.querySelector(a.hash))")

        page.locator("#claim-1").scroll_into_view_if_needed()
        assert page.evaluate("[...document.fonts][0].load().then(font => font.status)") == "loaded"
        above, below = (part.bounding_box() for part in page.locator("mfrac > *").all()[:2])
        assert above["y"] + above["height"] <= below["y"]

        page.get_by_label("Show").select_option("refuted")
        assert page.locator(".card:visible").count() == 1
        page.get_by_label("Show").select_option("")
        page.get_by_label("Find a claim").fill("AREA")
        assert [card.get_attribute("id") for card in page.locator(".card:visible").all()] == [
            "claim-1"
        ]
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    assert errors == []


def test_the_errata_keep_text_as_text(findings):
    html = MarkdownIt().render(errata_page(findings))
    assert not any(tag in html for tag in ("<b ", "<em>x", "<a ", "<code>w"))
    assert "<code>k(t) &lt;= 1</code>" in html
    assert "Witness" in html and "<code>t &gt;= 0</code>" in html
