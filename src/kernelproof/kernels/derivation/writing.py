"""A theory as text for the terminal, as LaTeX, and as a claim file."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import MISSING, fields
from textwrap import fill, indent
from typing import Any

from ...language.names import GREEK
from ...referee.result import Result, Step
from .theory import Finding, Theory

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


def _doubt(finding: Finding) -> list[str]:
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


def _display(line: Step) -> str:
    return _prose(line.words) + (f"\n\\[ {line.latex} \\]" if line.latex else "")


def as_latex(theory: Theory) -> str:
    blocks = [
        f"The kernel\n\\[ k(t, s) = {theory.subject.latex} \\]\nis taken {_prose(setting(theory))}."
    ]
    for finding in (*theory.verdicts, *theory.findings):
        heading = f"\\paragraph{{{finding.proposal.title} ({finding.weakest.verdict}).}}"
        body = (
            map(_display, finding.proposal.lines)
            if finding.proposal.lines
            else [_prose("; ".join(grounds(finding.weakest))) + "."]
        )
        blocks.append("\n".join([heading, *body]))
    return "\n\n".join(blocks) + "\n"


def _source(claim: Any) -> str:
    """Python that builds the claim. All text is quoted, so none of it can run."""
    if isinstance(claim, str):
        return repr(claim)
    given = [(field, getattr(claim, field.name)) for field in fields(claim)]
    arguments = (
        f"    {'' if field.default is MISSING and field.default_factory is MISSING and not field.kw_only else f'{field.name}='}{value!r},\n"
        for field, value in given
        if value != field.default and value != {}
    )
    return f"{type(claim).__name__}(\n{''.join(arguments)})"


def as_claim_file(theory: Theory) -> str:
    """Each claim expects the verdict that it had. What was not settled becomes a note."""
    scope, entries, names = theory.subject.scope, [], {"Paper"}
    for finding in (*theory.verdicts, *theory.findings):
        title = finding.proposal.title
        for assertion, result in zip(finding.proposal.assertions, finding.results, strict=True):
            if result.verdict not in ("proved", "refuted"):
                entries.append(
                    f"paper.note({title!r}, {f'{result.verdict}: {result.statement}'!r})"
                )
                continue
            names |= {type(assertion.statement).__name__} - {"str"}
            options = {
                "assuming": assertion.assuming,
                "integers": assertion.integers,
                "define": assertion.definitions,
            }
            arguments = [repr(title), _source(assertion.statement)]
            arguments += [f"{key}={list(value)!r}" for key, value in options.items() if value]
            arguments += ["expect='refuted'"] * (result.verdict == "refuted")
            body = indent("".join(f"{argument},\n" for argument in arguments), "    ")
            entries.append(f"paper.claim(\n{body})")
    paper = f"paper = Paper('derived', assuming={list(scope.assuming)!r}, integers={list(scope.integers)!r})"
    head = f'"""The theory of a kernel. Run `kernelproof check` on this file."""\n\nfrom kernelproof import {", ".join(sorted(names))}'
    return "\n\n".join([head, paper, *entries]) + "\n"
