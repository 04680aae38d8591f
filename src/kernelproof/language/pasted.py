"""Unicode as a PDF gives it: `x⁻¹`, `x₁`, `√(a + b)`, `sin²(x)`."""

import re
import unicodedata

_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = re.compile(f"[{_DIGITS}⁺⁻ⁿ]+")
_LOWERED = re.compile("[₀-₉₊₋ᵢⱼₖₙ]+")
_BRACKET = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
# How far a root or a function reaches is certain only if no factor stands tight against it.
_OPERAND = rf"({_BRACKET}|\{{[^{{}}]*\}}|(?:\d+|\\?[^\W\d_{_DIGITS}])(?![\w(^.]))"
_ROOT = re.compile(f"√ ?{_OPERAND}")
_POWERED = re.compile(rf"\b((?:sin|cos|tan|sec|csc|cot)h?|log|ln)([{_DIGITS}]+) ?{_OPERAND}")


def as_typed(source: str, is_latex: bool) -> str:
    if source.isascii():
        return source
    opening, closing = "{}" if is_latex else "()"

    def inside(operand: str) -> str:
        return operand[1:-1] if operand[0] in "({" else operand

    def script(mark: str, run: str) -> str:
        plain = unicodedata.normalize("NFKC", run).replace("−", "-")
        return run if plain.isdigit() and not is_latex else f"{mark}{opening}{plain}{closing}"

    root = r"\sqrt" if is_latex else "sqrt"
    source = _ROOT.sub(lambda found: f"{root}{opening}{inside(found[1])}{closing}", source)
    if is_latex:
        source = _LOWERED.sub(lambda found: script("_", found[0]), source)
    else:
        source = _POWERED.sub(lambda found: f"{found[1]}({inside(found[3])}){found[2]}", source)
    source = _RAISED.sub(lambda found: script("^", found[0]), source)
    return source.replace("ᵀ", r"^{\top}" if is_latex else "'")
