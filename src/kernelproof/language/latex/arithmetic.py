"""Sums, and products written side by side."""

import re
from dataclasses import dataclass, replace

from ..syntax import Apply, Dotted, Group, Operand, Subscript, Word, is_constant, joined, ungrouped
from ..tree import Binder, Call, Node, Number, call, children, number
from . import atoms, calculus, derivatives, functions, integrals, symbols, tokens
from .cursor import Cursor
from .tokens import BRACKETS, END, RELATIONS, Token, closing, is_digit, top_level

_APART = ("", "+", "&", ",", END, *RELATIONS)
_FENCES = ("|", r"\|", r"\lfloor", r"\rfloor", r"\lceil", r"\rceil")
_SLASH = r"is this above or below the `/`? Add brackets, or use \frac"
_NUMBERING = r"this may be the number of an equation: remove it, or write \cdot"
_LATTICE = {r"\wedge": "Min", r"\vee": "Max"}


@dataclass(frozen=True)
class Lattice(Call):
    r"""`t \wedge s` with no bracket around it."""

    @property
    def has_number(self) -> bool:
        return any(isinstance(next(children(arg)), Number) for arg in self.args)


@dataclass(frozen=True)
class Multiplicand:
    node: Node
    joint: str  # what stands before it: "", "/" or "\cdot"
    first: Token


def mentions(node: Node, name: str) -> bool:
    if isinstance(node, Word):
        return name == node.name or (len(node.name) == 2 and name in node.name)
    if isinstance(node, Subscript) and node.label == name:
        return True
    hidden = node.body if isinstance(node, Binder) and node.variable == name else None
    return any(mentions(child, name) for child in children(node) if child is not hidden)


def total(cursor: Cursor) -> Node:
    """Terms between signs. A sum, a limit or d/dx reaches to the end of its own term."""
    outer, cursor.loose = cursor.loose, []
    terms: list[Node] = []
    # An integrand ends once its differential has been met.
    while not terms or (cursor.at("+", "-") and not any(x.variable for x in cursor.integrals[-1:])):
        earlier = list(cursor.loose)
        open_braces(cursor, first=True)
        cursor.skip("+")
        negative = cursor.skip("-")
        node = term(cursor)
        for name, place in earlier:
            if mentions(node, name):
                place.refuse(f"how far does this reach? A later term has `{name}`: add brackets")
        terms.append(call("-", node) if negative else node)
    cursor.loose = outer
    for part in terms if len(terms) > 1 else ():
        part = part.args[0] if isinstance(part, Call) and part.name == "-" else part
        if isinstance(part, Lattice) and part.has_number:
            cursor.refuse(r"how far does the \wedge or \vee before this reach? Add brackets")
    return joined("+", terms)


def term(cursor: Cursor) -> Node:
    found = factors(cursor)
    if cursor.ahead().startswith("|_") and cursor.bar != "|" and not cursor.peek().side:
        return derivatives.evaluated_term(found, cursor)
    if cursor.skip(r"\otimes"):  # as in AC \otimes BD, it binds more loosely than a product
        return call("kron", product(found), term(cursor))
    if not cursor.at(*_LATTICE):
        return product(found)
    symbol = cursor.peek()
    sides = [found]
    while cursor.skip(symbol.text):
        sides.append(factors(cursor))
    if any(len(side) > 1 for side in sides) or cursor.at(*_LATTICE):
        symbol.place.refuse(f"how far does `{symbol.text}` reach? Add brackets")
    return Lattice(_LATTICE[symbol.text], tuple(Operand(side[0].node) for side in sides))


def factors(cursor: Cursor) -> list[Multiplicand]:
    found: list[Multiplicand] = []
    while True:
        joint = cursor.take().text if found and cursor.at("/", r"\cdot") else ""
        open_braces(cursor, first=not found)
        if found and not joint and not starts_factor(cursor):
            break
        first = cursor.peek()
        if found and not joint and _denominator_runs_on(found, cursor):
            found[-1] = _longer_denominator(found[-1], cursor)
            continue
        if found and not joint:
            _check_neighbours(found, cursor)
        negative = bool(joint) and cursor.skip("-")
        node = calculus.enclosed_factor(cursor) if joint == "/" else factor(cursor)
        found.append(Multiplicand(call("-", node) if negative else node, joint, first))
    found = derivatives.with_operator_applied(found)
    for position, each in enumerate(found):
        integrals.check_after_integral(each.node, [later.node for later in found[position + 1 :]])
    return found


def product(found: list[Multiplicand]) -> Node:
    parts: list[Node] = []
    for each in found:
        if each.joint == "/":
            parts = [call("/", joined("*", parts or [number(1)]), Operand(each.node))]
        else:
            parts.append(each.node)
    if [each.joint for each in found if each.joint] == [r"\cdot"] and not found[0].joint:
        cut = next(k for k, each in enumerate(found) if each.joint)
        place = found[cut].first.place
        if not place.source[: place.offset].rstrip(" {").endswith((r"\times", "×")):
            return Dotted("*", tuple(parts), cut)
    return joined("*", parts)


def _at_plain_factor(cursor: Cursor) -> bool:
    return bool(symbols.letter(cursor.peek())) and not cursor.at("e") and starts_factor(cursor)


def _denominator_runs_on(found: list[Multiplicand], cursor: Cursor) -> bool:
    r"""`x^2/2\ell^2`: below a power, a bracket or a product, a number and letters set tight."""
    if found[-1].joint != "/" or not isinstance(found[-1].node, Number):
        return False
    above = found[-2]
    built = isinstance(above.node, Call) or (above.first.text == "(" and not cursor.at(r"\pi"))
    built |= len(found) > 2 and not above.joint
    named = not is_constant(above.node)
    return built and named and cursor.peek().glued and _at_plain_factor(cursor)


def _longer_denominator(start: Multiplicand, cursor: Cursor) -> Multiplicand:
    parts = [start.node]
    while _at_plain_factor(cursor) and not cursor.peek().spaced:
        parts.append(factor(cursor))
        if any(isinstance(part, Apply) for part in (parts[-1], *children(parts[-1]))):
            start.first.place.refuse(_SLASH)
    return replace(start, node=joined("*", parts))


def _denominator_ends(node: Node, cursor: Cursor) -> bool:
    r"""`1/n \sum`, `1/(2a)e^x`, `a/2\,\exp x`: what follows is above the line to every reader."""
    token = cursor.peek()
    if token.text in calculus.OPERATORS:
        return True
    # A bracket around a product has no other purpose than to end the denominator.
    fenced = isinstance(node, Group) and getattr(node.inner, "name", "") == "*"
    fenced &= token.text != "("
    called = functions.is_function(token) or token.text + cursor.peek(1).text == "e^"
    return fenced or (called and token.spaced and isinstance(node, Number | Group))


def _check_neighbours(found: list[Multiplicand], cursor: Cursor) -> None:
    """Refuse two factors side by side that may be something other than a product."""
    last, token, before = found[-1], cursor.peek(), cursor.peek(-1)
    ahead = cursor.ahead()
    check_numbering(cursor)
    if last.joint == "/" and not _denominator_ends(last.node, cursor):
        cursor.refuse(_SLASH)
    if atoms.starts_number(cursor):
        attached = token.glued and before.text.isalnum() and not re.match(r"\d+\^", ahead)
        if isinstance(last.node, Number) or attached or (token.glued and is_digit(before)):
            cursor.refuse(r"does this digit belong to what is before it? Add braces or \cdot")
    if last.first.text == "(" and isinstance(ungrouped(last.node), Number) and token.spaced:
        last.first.place.refuse(_NUMBERING)
    if isinstance(last.node, Number):
        if re.match(r"\\frac(\d|\{\d+\}){2}", ahead) and not token.spaced:
            cursor.refuse(r"this may be a mixed number: write `+` or \cdot")
        if re.match(r"[eE][-+]?\d", ahead) and all(cursor.peek(n).glued for n in range(3)):
            cursor.refuse(r"write a power of ten as \times 10^{-3}")
    if re.match(r"\((\w|\\[a-z]+)(,|\)(?![_^]))", ahead):
        cursor.refuse(r"is this an argument or a factor? Write f(t) + g(t), or \cdot")
    if isinstance(last.node, Subscript) and re.fullmatch("D_[stuxy]", last.node.label or ""):
        last.first.place.refuse(r"this may be a derivative: write \partial_t, or D_t \cdot")
    if _is_plain_bar(token) and not _is_plain_bar(last.first):
        bars = [n for n, each in enumerate(found) if _is_plain_bar(each.first)]
        if bars and getattr(found[bars[-1]].node, "name", "") == "Abs":
            cursor.refuse(r"these bars pair up in two ways: use \left| and \right|")


def check_numbering(cursor: Cursor) -> None:
    label = re.match(rf"[(\[]([A-Z]\.)?\d[\d.]*(-\d+|[a-d'])?[)\]](,|{END})", cursor.ahead())
    if label and not cursor.peek().glued:
        cursor.refuse(_NUMBERING)


def _is_plain_bar(token: Token) -> bool:
    return token.text in atoms.BARS and not token.side


def open_braces(cursor: Cursor, first: bool) -> None:
    """Braces print as nothing, so drop those that group nothing; refuse those that mislead."""
    while cursor.at("{"):
        start, end = cursor.position, closing(cursor.tokens, cursor.position)
        outer = top_level(cursor.tokens[start + 1 : end])
        if {r"\over", r"\choose"}.intersection(outer):
            return
        before, after = cursor.tokens[start - 1].text if start else "", cursor.tokens[end + 1].text
        alone = before in (*_APART, *BRACKETS) and after in (*_APART, *BRACKETS.values(), "-")
        alone |= first and before in _FENCES and after in _FENCES
        summed = {"+", "-"}.intersection(outer[1:] if first else outer)
        if summed and not alone and not integrals.is_integrand(cursor, start, end):
            cursor.refuse("braces do not print as brackets: write ( and )")
        if after in ("^", "_", "!", "'") or before == "/":
            return
        del cursor.tokens[end], cursor.tokens[start]


def starts_factor(cursor: Cursor) -> bool:
    token = cursor.peek()
    if token.text in atoms.BARS:
        closes = token.side == "right" or (token.text == cursor.bar and not token.side)
        return not closes and cursor.peek(1).text != "_"
    if integrals.at_differential(cursor):
        return False
    named = symbols.starts_symbol(token) or functions.is_function(token)
    return named or token.text in atoms.OPENERS | calculus.OPERATORS or atoms.starts_number(cursor)


def factor(cursor: Cursor) -> Node:
    """An atom with its scripts."""
    cursor.depth += 1
    if cursor.depth > tokens.MAX_NESTING:
        cursor.refuse(tokens.TOO_DEEP)
    node = atoms.scripted(atoms.atom(cursor), cursor)
    cursor.depth -= 1
    return node


def argument(cursor: Cursor) -> Node:
    return cursor.within(cursor.argument(), group)


def group(cursor: Cursor) -> Node:
    r"""The inside of braces, where `\over` and `\choose` may stand."""
    inner = total(cursor)
    if cursor.at(r"\over", r"\choose"):
        inner = call("/" if cursor.take().text == r"\over" else "binomial", inner, total(cursor))
    return Group(inner)
