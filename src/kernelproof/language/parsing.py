"""Choose the syntax of a piece of input, and parse it once."""

import re
from functools import lru_cache

from .definitions import RESERVED
from .limits import check_length, check_shape
from .names import GREEK
from .scope import Scope
from .syntax import Place, Word
from .text.parser import parse_text
from .tree import Node, walk

CACHED = 4096
Preamble = tuple[str, ...] | None  # the sources that define macros; None if LaTeX is not read

_MACRO = re.compile(r"\\((re)?newcommand|providecommand|def\b|DeclareMathOperator)")
_LATEX_MARK = re.compile(r"[\\$]|\^\{")
_TEXT_MARK = re.compile(r"[=<>]=|(?<![\w)])!=|(?<!\^)\*|\w\[|\^[(-]|\de-\d|^ *[a-z]\d+ *[<>]")
_TEXT_WORDS = GREEK | RESERVED | {*"lam ell for in and or not iff implies".split()}


def preamble_of(scope: Scope) -> Preamble:
    return tuple(filter(_MACRO.search, scope.definitions)) if scope.latex else None


def _is_latex(source: str) -> bool:
    """Under `latex=True`, input is LaTeX unless it has a mark that only our text syntax has."""
    words = set(re.findall(r"(?<![_{A-Za-z])[A-Za-z]{2,}", source))
    as_text = _TEXT_MARK.search(source) or words & _TEXT_WORDS
    if not _LATEX_MARK.search(source) and (bang := re.search(r"(?<=[\w)])!=(?!=)", source)):
        cause = "`!=` may be a factorial or \\neq: write `n! = m`, or `n != m`"
        Place(source, bang.start()).refuse(cause)
    return bool(_LATEX_MARK.search(source)) or not as_text


@lru_cache(CACHED)
def parsed(source: str, preamble: Preamble) -> tuple[Node, ...]:
    """The clauses between commas; none if the source holds no formula."""
    check_length(source)
    if not source.strip():
        return ()
    if preamble is not None and _is_latex(source):
        from .latex import parse_latex

        clauses = parse_latex(source, preamble)
    else:
        clauses = parse_text(source)
    for clause in clauses:
        check_shape(clause)
    if preamble is not None and not _is_latex(source):
        _check_no_products(clauses)
    return clauses


def _check_no_products(clauses: tuple[Node, ...]) -> None:
    """Text beside LaTeX: `ts` would be one name here, and two factors there."""
    for clause in clauses:
        for word in (part for part in walk(clause) if isinstance(part, Word)):
            bare = word.place.source.startswith(word.name, word.place.offset)
            if bare and re.fullmatch("[a-z]{2}", word.name) and word.name not in _TEXT_WORDS:
                word.place.refuse(f"is `{word.name}` one name, or a product? Write `*`, or rename")
