"""A formula as a tree of calls, whose leaves are the author's symbols."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ...language.tree import Call, Node, children, rebuild, walk
from .tidying import OPERATOR_NAMES

# Each has its body first and its variable second.
BINDERS = ("sum", "product", "integral", "limit", "argmin", "argmax", "minimum", "maximum")
MOMENTS = ("E", "Var", "Cov")  # each has the law that it is under as its last argument
NOTHING = Call("nothing", ())


@dataclass(frozen=True)
class Glyph(Node):
    """A symbol with its accents and labels, as `x_hat_plus`, and what it is applied to."""

    stem: str
    is_bold: bool = False
    indices: tuple[Node, ...] = ()
    args: tuple[Node, ...] = ()
    is_word: bool = False
    printed: str = field(default="", compare=False, repr=False)

    @property
    def letter(self) -> str:
        return self.stem.partition("_")[0]

    @property
    def family(self) -> tuple[str, bool]:
        """What it shares with the other terms of its sequence, or values of its function."""
        return self.stem, self.is_bold


@dataclass(frozen=True)
class Blot(Node):
    """What we cannot read, with the symbols in it. The same tokens are the same unknown."""

    tokens: tuple[str, ...]

    @property
    def letters(self) -> set[Glyph]:
        return {glyph_of(text) for text in self.tokens if text[0] == "@"}


SLOT = Glyph("dot", is_word=True, printed=r"\cdot")  # as in k(., x)


def glyph_of(token: str) -> Glyph:
    letter, *marks = token[1:].split(".")
    stem = "_".join([letter, *(mark for mark in marks if mark not in ("bold", "rm"))])
    return Glyph(stem, "bold" in marks, is_word=token[0] == "!", printed=as_latex([token]))


def is_call(node: Node, *names: str) -> bool:
    return isinstance(node, Call) and node.name in names


def calls(node: Node, *names: str) -> Iterator[Call]:
    return (part for part in parts(node) if isinstance(part, Call) and part.name in names)


def parts(node: Node) -> Iterator[Node]:
    """The tree, but not the indices or the arguments of its symbols."""
    yield node
    if not isinstance(node, Glyph | Blot):
        for child in children(node):
            yield from parts(child)


def symbols(*nodes: Node) -> set[Glyph]:
    return {part for node in nodes for part in parts(node) if isinstance(part, Glyph)}


def outside(node: Node) -> set[Glyph]:
    """The symbols that stand under no expectation."""
    if isinstance(node, Glyph) or is_call(node, *MOMENTS):
        return {node} if isinstance(node, Glyph) else set()
    return set().union(*map(outside, children(node)))


def mentioned(*nodes: Node) -> set[Glyph]:
    """Every symbol, wherever it stands."""
    every = [part for node in nodes for part in walk(node)]
    blotted = (letter for part in every if isinstance(part, Blot) for letter in part.letters)
    return {*(part for part in every if isinstance(part, Glyph)), *blotted}


def replaced(node: Node, values: Mapping[Node, Node]) -> Node:
    if node in values:
        return values[node]
    if isinstance(node, Blot):
        is_touched = node.letters & {old for old, new in values.items() if old != new}
        return Call("unread", (node, *values.values())) if is_touched else node
    return rebuild(node, lambda child: replaced(child, values))


def size(node: Node) -> int:
    return sum(1 for _ in parts(node))


_FONTS = {"bold": "boldsymbol", **{x: f"math{x}" for x in ("cal", "bb", "frak", "sf", "rm")}}
_RELATIONS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}


def operator_name(name: str) -> str:
    return f"\\{name}" if name in OPERATOR_NAMES.split() else rf"\operatorname{{{name}}}"


def as_latex(tokens: list[str] | tuple[str, ...]) -> str:
    """Tidied tokens, as LaTeX again."""
    shown: list[str] = []
    for token in tokens:
        name, *marks = token[1:].split(".") if token[0] in "@!" and token[1:] != "=" else [""]
        if name:
            name = operator_name(name) if token[0] == "!" else "\\" * (len(name) > 1) + name
            for mark in marks:
                name = f"\\{_FONTS.get(mark, mark)}{{{name}}}"
        elif token[0] == '"':
            name = rf"\text{{ {token[1:]} }}"
        is_script = shown[-1:] in (["^"], ["_"]) and len(name) > 1
        shown.append(f"{{{name}}}" if is_script else name or _RELATIONS.get(token, token))
    spaced = re.sub(r"(\\[A-Za-z]+)\0(?=[A-Za-z])", r"\1 ", "\0".join(shown))
    return spaced.replace("\0", "")
