"""Choose the syntax of a piece of input, and parse it once."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..errors import InputError
from .definitions import RESERVED
from .limits import MAX_LENGTH, check_shape
from .linear.marks import BINDERS, PREDICATES
from .linear.operations import OPERATIONS
from .names import GREEK, ascii_name
from .pasted import as_typed
from .scope import Scope
from .syntax import Place, Word, plain_name
from .text.parser import parse_text
from .tree import ZERO, Logic, Node, Relation, walk

CACHED = 4096
Preamble = tuple[str, ...] | None  # the sources that define macros; None if LaTeX is not read

_MACRO = re.compile(r"\\((re)?newcommand|providecommand|def\b|let\b|Declare(Math|Paired))")
_LATEX_MARK = re.compile(r"[\\$]|\^\{")
_TEXT_MARK = re.compile(r"[=<>]=|(?<![\w)])!=|(?<!\^)\*|\w\[|\^[(-]|\de-\d|^ *[a-z]\d+ *[<>]")
_TEXT_WORDS = GREEK | RESERVED | {*"lam ell for in and or not iff implies given defined".split()}
_TEXT_WORDS |= {*PREDICATES, *BINDERS, *OPERATIONS} - {"KL", "GP"}
# What Python makes of `\frac`, `\theta` or `\nu` in a string that is not raw.
_LOST_BACKSLASH = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?=[A-Za-z])"
    r"|\t(?=(heta|au|imes|op?|anh?|ext[a-z]*|frac|binom|ilde|ag|riangleq)(?![A-Za-z]))"
    r"|(?<!\r)\n(?=(u|e(?!\^)|eq|eg|ot|otin|otag|abla|onumber|icefrac|ewcommand)(?![A-Za-z]))"
)
_TIGHT_BANG = re.compile(r"(?<=[\w)\]])!=(?!=)")
_BANG = "`!=` may be a factorial or an inequality: write `n! = m`, or `n != m`"


def preamble_of(scope: Scope) -> Preamble:
    return tuple(filter(_MACRO.search, scope.definitions)) if scope.latex else None


def _is_latex(source: str) -> bool:
    """Under `latex=True`, input is LaTeX unless it has a mark that only our text syntax has."""
    words = set(re.findall(r"(?<![_{A-Za-z])[A-Za-z]{2,}", source))
    as_text = _TEXT_MARK.search(source) or words & _TEXT_WORDS
    if not _LATEX_MARK.search(source) and (bang := _TIGHT_BANG.search(source)):
        Place(source, bang.start()).refuse(_BANG)
    return bool(_LATEX_MARK.search(source)) or not as_text


@lru_cache(CACHED)
def parsed(source: str, preamble: Preamble) -> tuple[Node, ...]:
    """The clauses between commas; none if the source holds no formula."""
    if len(source) > MAX_LENGTH:
        raise InputError(f"the input is too long: the limit is {MAX_LENGTH:,} characters")
    check_backslashes(source)
    if not source.strip():
        return ()
    if is_latex := preamble is not None and _is_latex(source):
        from .latex import parse_latex

        clauses = parse_latex(as_typed(source, is_latex), preamble or ())
    else:
        clauses = parse_text(as_typed(source, is_latex))
    for clause in clauses:
        check_shape(clause)
        if preamble is not None and not is_latex:
            _check_no_products(clause)
    return clauses


def _check_no_products(clause: Node) -> None:
    """Text beside LaTeX: `ts` would be one name here, and two factors there."""
    for word in (part for part in walk(clause) if isinstance(part, Word)):
        bare = word.place.source.startswith(word.name, word.place.offset)
        if bare and re.fullmatch("[a-z]{2}", word.name) and word.name not in _TEXT_WORDS:
            word.place.refuse(f"is `{word.name}` one name, or a product? Write `*`, or rename")


def check_backslashes(source: str) -> None:
    if lost := _LOST_BACKSLASH.search(source):
        Place(source, lost.start()).refuse(
            f"{lost[0]!r} may be a command that lost its backslash: in Python write r'...'. "
            "If it is meant as space, put a space after it"
        )


def check_factorial(claim: Node, source: str) -> None:
    """`n!=n*(n-1)!` is hardly meant to claim that two things differ; `x!=0` and `a!=b` are."""
    for part in claim.args if isinstance(claim, Logic) else ():
        check_factorial(part, source)
    if isinstance(claim, Relation) and claim.operator == "!=":
        plain = claim.right == ZERO or (plain_name(claim.left) and plain_name(claim.right))
        if (bang := _TIGHT_BANG.search(source)) and (not plain or re.search("!(?!=)", source)):
            Place(source, bang.start()).refuse(_BANG)


def check_letters(sources: Iterable[object]) -> None:
    """`ϕ` and `φ` are both read as `phi`, so they cannot be two names."""
    seen: dict[str, str] = {}
    for source in (each for each in sources if isinstance(each, str) and not each.isascii()):
        for offset, letter in enumerate(source):
            if (name := ascii_name(letter)) in GREEK and seen.setdefault(name, letter) != letter:
                Place(source, offset).refuse(
                    f"this and `{seen[name]}` are both `{name}`: rename one"
                )
