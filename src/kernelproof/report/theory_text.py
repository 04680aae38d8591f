"""A theory as text for the terminal, as LaTeX, and as a claim file."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import fields
from textwrap import fill, indent
from typing import Any

from ..kernels.derivation.theory import Assertion, Established, Theory
from ..language.names import GREEK
from ..verdict.result import Result

WIDTH = 100
_SIGNS = {"**": "^", "*": "·", "==": "=", "<=": "≤", ">=": "≥", "!=": "≠"}
_WORDS = {
    "oo": "∞",
    "sqrt": "√",
    "Min": "min",
    "Max": "max",
    "Abs": "abs",
    "Integral": "∫",
    "Sum": "Σ",
    "Product": "Π",
}


def _letter(name: str) -> str:
    if name in GREEK | {"pi"} and not name.startswith("var"):
        case = "SMALL" if name.islower() else "CAPITAL"
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    return _WORDS.get(name, name)


def pretty(formula: str) -> str:
    for sign, glyph in _SIGNS.items():
        formula = formula.replace(sign, glyph)
    return re.sub(r"[A-Za-z]+", lambda word: _letter(word[0]), formula)


def setting(theory: Theory) -> str:
    subject = theory.subject
    place = "on the integers in ({}, {})" if subject.discrete else "on ({}, {})"
    if subject.dimension > 1:
        place = f"in {subject.dimension} dimensions, with Abs(t - s) the distance"
    conditions = [
        *subject.scope.assuming,
        *(f"{name} an integer" for name in subject.scope.integers),
    ]
    return place.format(*subject.on) + (f", for {', '.join(conditions)}" if conditions else "")


def grounds(result: Result) -> Iterator[str]:
    """Why a property has its verdict, in a few lines."""
    if result.witness:
        yield "at " + ", ".join(f"{name} = {value}" for name, value in result.witness.items())
    if result.detail:
        yield result.detail
    inherited = {theorem for part in result.parts for theorem in part.theorems}
    yield from (theorem for theorem in result.theorems if theorem not in inherited)


def _paragraph(words: str) -> str:
    return fill(
        pretty(words), WIDTH, initial_indent="  ", subsequent_indent="    ", break_long_words=False
    )


def _doubt(finding: Established) -> list[str]:
    weakest = finding.weakest
    return [] if weakest.verdict == "proved" else [f"This is not proved: {weakest.detail}"]


def as_text(theory: Theory) -> str:
    blocks = [pretty(f"k(t, s) = {theory.subject.kernel}\n  {setting(theory)}")]
    for finding in theory.verdicts:
        heading = f"{finding.proposal.title}: {finding.weakest.verdict}"
        blocks.append("\n".join([heading, *map(_paragraph, grounds(finding.weakest))]))
    for finding in theory.findings:
        lines = [f"{finding.proposal.title}: {finding.weakest.verdict}"]
        for line in finding.proposal.lines:
            lines += [
                _paragraph(line.words),
                *([indent(pretty(line.formula), " " * 6)] if line.formula else []),
            ]
        blocks.append("\n".join([*lines, *map(_paragraph, _doubt(finding))]))
    return "\n\n".join([*blocks, *theory.remarks])


def _prose(words: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    return str(unicode_to_latex(pretty(words), unknown_char_warning=False))


def _displayed(formula: str) -> str:
    plain = re.sub(
        r"\\([lg])t\b", lambda sign: "<" if sign[1] == "l" else ">", formula
    )  # MathJax's own
    return f"\\[ {plain} \\]"


def as_latex(theory: Theory) -> str:
    subject = theory.subject
    conditions = [*subject.latex_conditions, *[r"t \in \mathbf{Z}"] * subject.discrete]
    definition = r", \quad ".join([f"k(t, s) = {subject.latex}", *conditions])
    blocks = [f"Let\n{_displayed(definition)}"]
    for finding in (*theory.verdicts, *theory.findings):
        lines = [f"\\paragraph{{{finding.proposal.title} ({finding.weakest.verdict}).}}"]
        for line in finding.proposal.lines:
            lines += [_prose(line.words), _displayed(line.latex)]
        if not finding.proposal.lines:
            lines.append(_prose(f"Grounds: {'; '.join(grounds(finding.weakest))}."))
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"


def _call(function: str, arguments: Iterable[str]) -> str:
    return function + "(\n" + indent("".join(f"{each},\n" for each in arguments), "    ") + ")"


def _source(claim: Any) -> str:
    """Python that builds the claim. All text is quoted, so none of it can run."""
    if isinstance(claim, str):
        return repr(claim)
    given = ((field, getattr(claim, field.name)) for field in fields(claim))
    kept = (f"{field.name}={value!r}" for field, value in given if value not in (field.default, {}))
    return _call(type(claim).__name__, kept)


def _entry(title: str, assertion: Assertion, result: Result) -> str:
    """A claim that expects the verdict that it had; or a note, if it was not settled."""
    if result.verdict not in ("proved", "refuted"):
        return _call("paper.note", map(repr, (title, f"{result.verdict}: {result.statement}")))
    options = {
        "assuming": list(assertion.assuming),
        "integers": list(assertion.integers),
        "define": list(assertion.definitions),
        "expect": "refuted" * (result.verdict == "refuted"),
    }
    named = (f"{key}={value!r}" for key, value in options.items() if value)
    return _call("paper.claim", (repr(title), _source(assertion.statement), *named))


def as_claim_file(theory: Theory) -> str:
    scope, findings = theory.subject.scope, (*theory.verdicts, *theory.findings)
    entries = [
        _entry(finding.proposal.title, *pair)
        for finding in findings
        for pair in zip(finding.proposal.assertions, finding.results, strict=True)
    ]
    kinds = {type(each.statement).__name__ for f in findings for each in f.proposal.assertions}
    settings = ("'derived'", f"assuming={list(scope.assuming)}", f"integers={list(scope.integers)}")
    head = (
        '"""The theory of a kernel. Run `kernelproof check` on this file."""',
        _call("from kernelproof import ", sorted({"Paper", *kinds} - {"str"})),
        _call("paper = Paper", settings),
    )
    return "\n\n".join([*head, *entries]) + "\n"
