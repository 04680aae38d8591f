r"""Tags and reasons beside a formula. Only what surely states no condition is passed over."""

import re

from ..syntax import Place

_TAG = re.compile(r"\\tag\*? *\{((?:[^{}]|\{[^{}]*\})*)\}")
_RELATION = re.compile(r"[<>=]|\\([lgn]eq?|in|succ|succeq)\b")
_REFERENCE = re.compile(r"\\(eq|c|C|auto)?ref *(\{[^{}]*\}|\S+)|\([^()\s]*\)|\b\d\w*|['’]s\b")
_METHOD_WORDS = frozenset(
    """by and the of a an to using definition def lemma theorem thm proposition prop corollary eq
    eqs equation formula identity inequality rule law property step above parts symmetry linearity
    induction substitution integration differentiation expanding expansion simplifying rearranging
    algebra hand chain product quotient triangle binomial change variables completing square
    matrix inversion cyclic trace""".split()
)
_PREMISES = re.compile(r"(?i)assum|hypothes|condition|positiv|negativ|independen|\b(for|if|when)\b")


def is_inert(words: str) -> bool:
    """It holds only references, names such as Cauchy-Schwarz, and words for methods."""
    if _RELATION.search(words) or _PREMISES.search(words):
        return False
    return all(
        word.lower() in _METHOD_WORDS or (word[0].isupper() and len(word) > 1)
        for word in re.findall(r"[^\W\d_]+", _REFERENCE.sub(" ", words))
    )


def check_tags(source: str) -> None:
    for tag in _TAG.finditer(source):
        said = tag[1].strip()
        is_label = " " not in said and not _RELATION.search(said) and not _PREMISES.search(said)
        if not (is_label or is_inert(said)):
            place = Place(source, tag.start())
            place.refuse("this tag may be a condition: put it after a comma")
