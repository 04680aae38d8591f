"""The parser's position among the tokens, and what is open around it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn, TypeVar

from ..syntax import Place
from ..tree import Node
from .tokens import END, Token, argument

T = TypeVar("T")


@dataclass
class OpenIntegral:
    """An integral sign. It has a `variable` once its differential has been met."""

    lower: Node
    upper: Node
    named: str | None
    variable: str | None = None


@dataclass
class Cursor:
    tokens: list[Token]  # the last is END
    position: int = 0
    depth: int = 0
    bar: str = ""  # the bar that would close the innermost bracket
    integrals: list[OpenIntegral] = field(default_factory=list)  # those at this bracket level
    integrated: set[str] = field(default_factory=set)  # the variables of integrals so far
    sign_end: int = -1  # the position after the limits of the last integral sign
    loose: list[tuple[str, Place]] = field(default_factory=list)  # bound to the end of a term

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def at(self, *texts: str) -> bool:
        return self.peek().text in texts

    def take(self) -> Token:
        token = self.peek()
        self.position += token.text != END
        return token

    def skip(self, *texts: str) -> bool:
        """Take the next token if it is one of these."""
        return self.at(*texts) and bool(self.take())

    def expect(self, *texts: str) -> Token:
        if not self.at(*texts):
            self.refuse(f"expected `{texts[0]}`, but found {_shown(self.peek())}")
        return self.take()

    def refuse(self, cause: str) -> NoReturn:
        self.peek().place.refuse(cause)

    def unexpected(self) -> NoReturn:
        ended = self.at(END)
        self.refuse(
            "the formula ends too soon" if ended else f"cannot read {_shown(self.peek())} here"
        )

    def argument(self) -> list[Token]:
        """The next token, or the next group in braces."""
        inside, self.position = argument(self.tokens, self.position)
        return inside

    def within(self, tokens: list[Token], rule: Callable[[Cursor], T]) -> T:
        """Read all of these tokens, the last ones taken, by one rule."""
        last = self.tokens[self.position - 1]
        inner = Cursor(
            [*tokens, Token(END, last.place)], depth=self.depth, integrated=self.integrated
        )
        result = rule(inner)
        if not inner.at(END):
            inner.unexpected()
        return result

    def enclosed(self, rule: Callable[[Cursor], T], bar: str = "") -> T:
        """Read inside a bracket, where the bars and integrals outside it are out of sight."""
        outer = self.bar, self.integrals
        self.bar, self.integrals = bar, []
        result = rule(self)
        self.bar, self.integrals = outer
        return result


def _shown(token: Token) -> str:
    return END if token.text == END else f"`{token.text[:30]}`"
