"""Typeset formulas as MathML, which browsers draw without a script or a network."""

import re
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

_BREAKS = set("=≠<>≤≥+−⟺⟹⇔⇒")
_LONGEST = 4000  # characters of LaTeX; nobody reads a longer formula


@lru_cache(maxsize=20_000)
def maths(latex: str, text: str = "", *, inline: bool = False) -> Markup:
    """The formula typeset; or `text`, if there is no LaTeX that can be shown."""
    try:
        if 0 < len(latex) <= _LONGEST:
            stops_first = re.sub(r"\\text\{([,;.]) ", r"\1\\text{ ", latex)  # none may open a line
            row = convert_to_element(stops_first, display="block")[0]
            _space_as_tex_does(row)
            return Markup("<wbr>").join(_markup(piece, inline) for piece in _pieces(row))
    except Exception:  # latex2mathml's errors have no common base, and the text says as much
        pass
    return Markup("<code>{}</code>").format(text or latex)


def _space_as_tex_does(formula: Element) -> None:
    """Otherwise `a \\cos x` reads as acos x, and the sign of (-1) as a subtraction."""
    for row in list(formula.iter("mrow")):
        for place in range(len(row) - 1, 0, -1):
            before, element = row[place - 1], row[place]
            name = element[0] if element.tag in ("msup", "msub") else element
            follows_value = before.tag != "mo" or unescape(before.text or "") in ")]}|!∞"
            text = unescape(name.text or "")
            if name.tag == "mi" and re.fullmatch("[a-z]{2,}", text) and follows_value:
                row.insert(place, Element("mspace", width="0.17em"))
            elif text in ("/", "∞") or (text == "−" and not follows_value):
                name.attrib.update(lspace="0", rspace="0")


def _pieces(row: Element) -> list[list[Element]]:
    """Browsers never break a formula, so it is cut at its outermost relations, signs and words."""
    pieces: list[list[Element]] = [[]]
    for element in row:
        is_binary = bool(pieces[-1]) and element.tag == "mo" and "lspace" not in element.attrib
        pieces[-1].append(element)
        if is_binary and unescape(element.text or "") in _BREAKS:
            element.set("form", "infix")
            pieces.append([])
        elif element.tag == "mtext":
            pieces[-1:] = [pieces[-1][:-1], [element], []]
    return [piece for piece in pieces if piece]


def _markup(elements: list[Element], inline: bool) -> Markup:
    formula = Element("math", {} if inline else {"displaystyle": "true"})
    formula.extend(elements)
    for element in formula.iter():
        # latex2mathml's own serialiser would let markup inside \text{} through.
        element.text = unescape(element.text or "")
        element.attrib = {
            name: unescape(value)
            for name, value in element.attrib.items()
            if name not in ("href", "style")
        }
        if element.tag == "mover":
            element.set("accent", "true")
        if element.tag == "mo" and element.text in "()[]{}|" and "fence" not in element.attrib:
            element.attrib.setdefault(
                "stretchy", "true" if "minsize" in element.attrib else "false"
            )
    return Markup(tostring(formula, encoding="unicode"))
