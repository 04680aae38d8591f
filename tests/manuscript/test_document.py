"""Files, inputs and macros as papers have them, and the limits on them."""

import json

import pytest

from kernelproof import InputError
from kernelproof.manuscript.document import sources
from kernelproof.manuscript.document.lexemes import spelt
from kernelproof.manuscript.document.paragraphs import read_document


@pytest.fixture
def read(tmp_path):
    def document(text, name="main.tex", **others):
        for file, content in {name: text, **others}.items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / file).write_bytes(data)
        return read_document(tmp_path / name)

    return document


def displays(document):
    shown = (each for each in document.formulas if each.is_display)
    return [(*each.opening[1:], spelt(each.tokens).replace(" ", "")) for each in shown]


@pytest.mark.parametrize(
    ("preamble", "use", "meaning"),
    [
        (r"\newcommand{\f}[2][x]{#1+#2}", r"\f{a}\f[b]c", "x+ab+c"),
        (r"\def\pair(#1,#2){#2-#1}", r"\pair(a,{b,c})", "{b,c}-a"),
        (r"\let\old\vec\renewcommand\vec[1]{\old{#1}_0}", r"\vec a", r"\vec{a}_0"),
        (r"\def\a{1}\let\b=\a\def\a{2}", r"\a\b", "21"),
        (r"\def\a{1}\providecommand\a{2}", r"\a", "1"),
        (r"\DeclareMathOperator*{\spec}{sp}", r"\spec A", r"\operatorname{sp}A"),
        (r"\DeclarePairedDelimiter\p()", r"\p*{a}\p[\big]{b}", r"\left(a\right)\left(b\right)"),
        (r"\DeclarePairedDelimiterX\p[2](){#1;#2}", r"\p ab", r"\left(a;b\right)"),
        (
            r"\NewDocumentCommand\f{som}{\IfBooleanTF{#1}{s}{n}\IfValueT{#2}{#2}#3}",
            r"\f*[a]b\f c",
            "sabnc",
        ),
        (r"\newif\iflong\longtrue\def\f{\iflong a\else b\fi}", r"\f", "a"),
        (r"\def\f#1{\ifx\relax#1\relax e\else#1\fi}", r"\f{}\f{a}", "ea"),
        (r"\def\f#1{\ifthenelse{\equal{#1}{}}{e}{#1}}", r"\f{}\f{a}", "ea"),
        (r"\def\f{\@ifnextchar[{a}{b}}", r"\f[]\f", "a[]b"),
        (r"\newcommand\make[1]{\newcommand#1[1]{##1##1}}\make\twice", r"\twice a", "aa"),
        (
            r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}"
            r"\def\one#1{\expandafter\def\csname b#1\endcsname{\mathbf{#1}}}\each AB\each",
            r"\bA\bB",
            r"\mathbf{A}\mathbf{B}",
        ),
    ],
)
def test_macros_are_expanded(read, preamble, use, meaning):
    assert displays(read(f"{preamble}\n\\[{use}\\]")) == [("main.tex", 2, meaning)]


def test_every_kind_of_display_is_found_at_its_line(read):
    text = r"""\def\be{\begin{equation}}\def\ee{\end{equation}}\def\changed#1{{\bf #1}}
    \newenvironment{eqn}{\begin{align}}{\end{align}} \[ preamble \]
    \begin{document} $a$ and \$5, $b$$c$
    \be 1 \ee % \[ comment \]
    $$ 2 \text{ if $x$} $$ \changed{words
    \begin{align*} 3 \end{align*}}
    \iffalse \[ off \] \ifnum1=1 \fi \else \[ 4 \] \fi \verb|\[| \begin{verbatim}
    \[ code \] \end{verbatim} \begin{eqn} 5 \end{eqn}
    \end{document} \[ after \]"""
    found = displays(read(text))
    assert [line for _, line, _ in found] == [4, 5, 6, 7, 8]
    assert all(str(n) in source for n, (*_, source) in enumerate(found, 1))


def test_inputs_and_local_styles_are_followed(read):
    files = {"my part/one.tex": "\n\\[\\a\\]\\input two ", "two.tex": r"\[2\]\endinput\[3\]"}
    files["own.sty"] = r"\newcommand\a{1}"
    document = read(r"\usepackage{amsmath,own}\def\dir{my part}\include{\dir/one}", **files)
    assert displays(document) == [("my part/one.tex", 2, "1"), ("two.tex", 1, "2")]


def test_what_cannot_be_read_costs_only_itself(read):
    text = '\\input{gone}\\input{|"touch x"}\\input{notes.txt}\nA stray $ and {\n\n\\[a\\]'
    document = read(text, **{"notes.txt": r"\[b\]"})
    assert displays(document) == [("main.tex", 4, "a")]
    assert ["shell" in note for note in document.notes] == [False, True, False]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
)
def test_a_file_is_read_however_it_is_saved(read, saved):
    assert displays(read(saved("The Matérn kernel % é\n\n\\[a\n+b\\]\n"))) == [
        ("main.tex", 3, "a+b")
    ]


def test_markdown_is_read_line_for_line(read):
    text = (
        "# A {title\n\nIt costs $5, or 3% of `$x`.\n\n$$\na\n=\n\nb\n$$\n```python\n$$ c $$\n```\n"
    )
    text += "> $$ d $$\n\n```math\ne\n```\n"
    assert [each[1:] for each in displays(read(text, "notes.md"))] == [
        (5, "a=b"),
        (14, "d"),
        (16, "e"),
    ]


def test_a_notebook_has_the_lines_of_its_file(read):
    cells = [
        {"cell_type": kind, "metadata": {}, "source": source.splitlines(True), **more}
        for kind, source, more in [
            ("markdown", "Words\n$$a$$", {}),
            ("code", "'$$b$$'", {"outputs": [], "execution_count": None}),
            ("markdown", "Words\n\n$$c$$", {}),
        ]
    ]
    saved = json.dumps(
        {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1
    )
    found = displays(read(saved, "notes.ipynb"))
    assert [source for *_, source in found] == ["a", "c"]
    assert all(f"$${source}$$" in saved.split("\n")[line - 1] for _, line, source in found)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\input{other}", "cycle: main.tex -> other.tex -> main.tex"),
        (r"\def\a{\a\a}\[\a\]", r"main.tex:1: the macro \\a expands without end"),
        (r"\def\a#1{\a{#1#1}}\[\a x\]", "expands without end"),
        ("x" * (sources.MAX_BYTES + 1), "the limit is 3 MB"),
        (b"\x00\x01\xff" * 9, "is not text"),
    ],
    ids=["cycle", "loop", "doubling", "size", "binary"],
)
def test_input_past_a_limit_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **{"other.tex": r"\input{main}"})
