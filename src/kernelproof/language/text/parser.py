"""The grammar of statements in text."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.visitors import Transformer_NonRecursive

from .. import syntax
from ..asymptotics import near
from ..limits import decimal
from ..names import INFINITIES, SPELLINGS, ascii_name
from ..syntax import Place, Subscript, Word
from ..tree import IMAGINARY, Call, Comparator, Limit, Logic, Node, Predicate, call
from .forms import FORMS, build

_GRAMMAR = r"""
?start: clauses
clauses: iff (("," | FOR_ALL | "," FOR_ALL | WITH) iff)*
?iff: implies | implies ("iff" | "<=>" | "⇔" | "⟺") implies
?implies: or | or ("implies" | "==>" | "⇒" | "⟹") implies
?or: and ("or" and)*
?and: negation (("and" | "&") negation)*
?negation: relation | "not" negation -> not | relation AS NAME _ARROW sum [SIDE] -> tending
?relation: given (RELATION sum)* | given IN sum -> member | given "~" sum -> law
?given: sum | sum "given" sum
?sum: product | sum "+" product -> plus | sum _MINUS product -> minus
?product: signed | product _TIMES signed -> times | product "@" signed -> at
    | product "/" signed -> over
?signed: power | _MINUS signed -> negative | "+" signed
?power: postfix | postfix _POWER signed | postfix RAISED -> raised
?postfix: atom
    | postfix BANG -> factorial
    | postfix PRIMES -> prime
    | postfix _TRANSPOSED -> transposed
    | postfix _PLUS_PART -> positive_part
    | postfix ROUND items CLOSE -> apply
    | postfix SQUARE items CLOSE -> index
    | postfix BRACE items "}" -> subscript
?atom: NUMBER -> literal | (NAME | INFINITY) -> word | STRING -> option
    | "1j" -> imaginary | SLOT -> slot
    | "|" sum "|" -> bars
    | (ROUND | SQUARE) clauses CLOSE -> brackets
items: iff (("," | ";") iff)*

FOR_ALL.2: /for\s+(all|every|each|any)\b|forall\b|∀/
WITH: "with"
AS.2: /(,\s*)?as\b(?=\s*\w+\s*(->|→))/
_ARROW.2: "->" | "→"
SIDE.2: /\^?[-+](?=\s*($|,|with\b|for\b))/
INFINITY: "∞"
IN: "in" | "∈"
RELATION: /<=(?!>)|>=|==(?!>)|!=(?!=)|[=<>≤≥≠⩽⩾]|:=/
BANG: /!(?!=(?!=))/
PRIMES: /['′’]+/
RAISED: /[⁰¹²³⁴-⁹]+/
SLOT: /[.·⋅](?=\s*[,)])/
ROUND: "("
SQUARE: "["
CLOSE: /[)\]]/
BRACE.2: "_{"
_PLUS_PART.3: /_\+|_\{\+\}|₊/
_TRANSPOSED: /\.T\b/
_MINUS: /[-−–]/
_TIMES: /\*(?!\*)|[·×⋅]/
_POWER: "**" | "^"
NUMBER: /(?!1j\b)([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
NAME: /[^\W\d_⁰¹²³⁴-⁹₀-₉](_?[^\W_⁰¹²³⁴-⁹])*/
STRING: /"[^"]*"|'[-+]{1,2}'/
%ignore /[\s\u200b\ufeff]+/
"""

_NUMBERING = re.compile(r"(?<=\s)(\(\d+-\d+\)|\[\d+\])\s*$")
OPERATORS: dict[str, Comparator] = {
    **dict.fromkeys(("=", "==", ":="), "=="),
    **dict.fromkeys(("!=", "≠"), "!="),
    **dict.fromkeys(("<=", "≤", "⩽"), "<="),
    **dict.fromkeys((">=", "≥", "⩾"), ">="),
    "<": "<",
    ">": ">",
}


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def parse_text(source: str) -> tuple[Node, ...]:
    """The clauses between commas, with a `Keyword` for each `for all` and `with`."""
    try:
        tree = _parser().parse(source)
    except UnexpectedCharacters as error:
        Place(source, error.pos_in_stream or 0).refuse(_cause(source, error.char))
    except UnexpectedToken as error:
        if error.token.type in ("$END", "SIDE"):
            cause = "a bracket is not closed" if "CLOSE" in error.accepts else "it ends too soon"
            Place(source, len(source.rstrip())).refuse(f"syntax error: {cause}")
        Place(source, error.token.start_pos or 0).refuse(_cause(source, error.token))
    clauses: tuple[Node, ...] = _Builder(source).transform(tree)
    return clauses


def _cause(source: str, found: str) -> str:
    if "\\" in source or "^{" in source or "$" in source:
        return "syntax error: this looks like LaTeX, which needs --latex (latex=True)"
    hint = "; a product needs `*`" if found[0].isalnum() else ""
    return f"syntax error: unexpected {str(found)[:20]!r}{hint}"


def name_node(name: str, place: Place) -> Node:
    """A name, in which what follows the last underscore may be an index."""
    stem, _, suffix = name.rpartition("_")
    if not stem or name in SPELLINGS or name in FORMS:
        return Word(place, name)
    index = decimal(suffix, place) if suffix.isdecimal() else Word(place, ascii_name(suffix))
    return Subscript(place, Word(place, stem), (index,), name)


def _extended(operator: str, left: Node, right: Node) -> Node:
    earlier = left.args if isinstance(left, Call) and left.name == operator else (left,)
    return Call(operator, (*earlier, right))


_RULES: dict[str, Callable[..., Node]] = {
    "iff": lambda *sides: Logic("Iff", sides),
    "implies": lambda *sides: Logic("Implies", sides),
    "or": lambda *parts: Logic("Or", parts),
    "and": lambda *parts: Logic("And", parts),
    "not": lambda condition: Logic("Not", (condition,)),
    "plus": lambda left, right: _extended("+", left, right),
    "minus": lambda left, right: _extended("+", left, call("-", right)),
    "times": lambda left, right: _extended("*", left, right),
    "at": lambda left, right: _extended("*", left, syntax.Tabular(right)),
    "over": lambda left, right: call("/", left, syntax.Operand(right)),
    "power": lambda base, exponent: call("^", base, syntax.Operand(exponent)),
    "negative": lambda value: call("-", value),
    "positive_part": lambda value: call("positive_power", value),
    "transposed": lambda value: call("transpose", value),
    "bars": lambda value: call("Abs", value),
    "given": lambda *pair: Call("given", pair),
    "law": lambda *pair: Predicate("law", pair),
    "imaginary": lambda: IMAGINARY,
}


class _Builder(Transformer_NonRecursive[Token, Any]):
    """One method for each rule of the grammar that needs to know its place."""

    def __init__(self, source: str) -> None:
        super().__init__(visit_tokens=False)
        self.source = source

    def _call_userfunc(self, tree: Tree[Token], new_children: Any = None) -> Any:
        if tree.data in _RULES:
            return _RULES[tree.data](*new_children)
        # Lark would wrap our InputError in an error of its own.
        return getattr(self, tree.data)(*new_children)

    def place(self, token: Token) -> Place:
        return Place(self.source, token.start_pos or 0)

    def clauses(self, *parts: Node | Token) -> tuple[Node, ...]:
        return tuple(
            syntax.Keyword(self.place(part), "with" if part == "with" else "for all")
            if isinstance(part, Token)
            else part
            for part in parts
        )

    items = clauses

    def relation(self, *parts: Any) -> Node:
        return syntax.chain(parts[::2], [OPERATORS[token] for token in parts[1::2]])

    def tending(self, claim: Node, word: Token, name: Token, point: Node, side: Any) -> Node:
        approach = Limit(claim, ascii_name(str(name)), point, side[-1] if side else "both")
        return near(claim, approach, self.place(word))

    def member(self, subject: Node, token: Token, domain: Node) -> Node:
        return syntax.Member(self.place(token), subject, domain)

    def raised(self, base: Node, digits: Token) -> Node:
        return call("^", base, decimal(unicodedata.normalize("NFKC", digits), self.place(digits)))

    def factorial(self, value: Node, token: Token) -> Node:
        if isinstance(value, Call) and value.name == "factorial":
            self.place(token).refuse("the double factorial is not supported")
        return call("factorial", value)

    def prime(self, base: Node, token: Token) -> Node:
        return syntax.Prime(self.place(token), base, len(token))

    def check_brackets(self, opening: Token, closing: Token, wanted: str) -> None:
        if closing != wanted:
            self.place(closing).refuse(f"syntax error: expected `{wanted}`")
        if _NUMBERING.match(self.source, opening.start_pos or 0):
            self.place(opening).refuse("remove the number of an equation, or the space before this")

    def apply(self, head: Node, opening: Token, args: tuple[Node, ...], closing: Token) -> Node:
        self.check_brackets(opening, closing, ")")
        if isinstance(head, Word) and head.name in FORMS:
            return syntax.Group(build(head, args))
        if not isinstance(head, Word | Subscript | syntax.Prime):
            self.place(opening).refuse("syntax error: a product needs `*`")
        return syntax.Apply(head.place, head, args)

    def index(self, base: Node, opening: Token, indices: tuple[Node, ...], closing: Token) -> Node:
        self.check_brackets(opening, closing, "]")
        place = base.place if isinstance(base, Word) else self.place(opening)
        return Subscript(place, base, indices)

    def subscript(self, base: Node, opening: Token, indices: tuple[Node, ...]) -> Node:
        single = re.compile(r"_\{\s*([^\W_]+)\s*\}").match(self.source, opening.start_pos or 0)
        if single and isinstance(base, Word) and ascii_name(single[1]).isascii():
            return name_node(f"{base.name}_{ascii_name(single[1])}", base.place)
        return Subscript(self.place(opening), base, indices)

    def slot(self, token: Token) -> Node:
        return syntax.Slot(self.place(token))

    def literal(self, token: Token) -> Node:
        return decimal(token, self.place(token))

    def word(self, token: Token) -> Node:
        name = "oo" if token.lower() in (*INFINITIES, "∞") else ascii_name(str(token))
        stem = token.partition("_")[0].rstrip("0123456789₀₁₂₃₄₅₆₇₈₉")
        if not name.isascii():
            self.place(token).refuse("write a name in plain Latin or Greek letters and digits")
        if not stem.isascii() and len(stem) > 1:
            self.place(token).refuse("syntax error: a product needs `*`")
        return name_node(name, self.place(token))

    def option(self, token: Token) -> Node:
        return syntax.Keyword(self.place(token), token[1:-1])

    def brackets(self, opening: Token, items: tuple[Node, ...], closing: Token) -> Node:
        if len(items) == 1 and opening + closing == "()":
            return syntax.Group(items[0])
        return syntax.Bracketed(self.place(opening), opening + closing, items)
