"""Follow inputs, expand macros and settle conditionals. TeX itself is never run."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...errors import InputError
from .lexemes import COMMENT, COMMENT_END, Lexeme, Stream, lexemes
from .macros import DEFINERS, PACKAGES, Meanings, TexMacro
from .sources import Shelf

MAX_GROWTH = 200_000  # tokens that one use of a macro may make
MAX_MADE = 4_000_000  # and all uses together
UNREAD = r"\unreadable"

# A redefinition of these changes their looks, and we need their meaning.
_FIXED = re.compile(
    r"\\([][()\\|{},;!]|begin|end|(sub)*section|chapter|paragraph|footnote|caption|label|item|par"
    r"|(eq|c|C|auto)?ref|cite\w*|left|right|frac|sqrt|sum|prod|int|input|include|intertext|text"
    r"|overline|widehat|widetilde|underbrace|top|(begin|end)\{(proof|equation|align|eqnarray"
    r"|gather|[pbv]?matrix|cases|document)\*?\})"
)
_NO_CONDITIONAL = re.compile(r"\\if(f|thenelse|toggle|bool.*|def|undef|str.*|blank|num.+|cs.+)")


class Typesetter:
    """Reads a manuscript as TeX's mouth does, and keeps the tokens that would be set."""

    def __init__(self, main: Path, closing: list[Lexeme]) -> None:
        self.shelf = Shelf(main)
        self.stream = Stream()
        self.meanings: Meanings = {}
        self.output: list[Lexeme] = []
        self.notes: list[str] = []  # what could not be read
        self.theorems: dict[str, str] = {}  # each environment's heading
        self._open: list[Path] = []
        self._loaded: set[str] = set()
        self._made = 0
        self._has_guessed = False
        self._actions: dict[str, Callable[[Lexeme], object]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys((r"\let", r"\LetLtxMacro", r"\NewCommandCopy"), self._let),
            **dict.fromkeys((r"\input", r"\include", r"\subfile"), self._input),
            **dict.fromkeys((r"\import", r"\subimport"), partial(self._input, parts=2)),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage"), self._package),
            **dict.fromkeys((r"\begin", r"\end"), self._environment),
            **dict.fromkeys((r"\else", r"\or"), lambda _: self._skip_to(r"\fi")),
            **dict.fromkeys((r"\fi", r"\global", r"\long", r"\noexpand"), lambda _: None),
            r"\documentclass": partial(self._package, suffix=".cls"),
            r"\endinput": self._end_file,
            r"\expandafter": self._expand_after,
            r"\csname": self._named,
            r"\detokenize": lambda _: self.stream.push(self.stream.argument()),
            r"\@ifnextchar": self._if_next,
            r"\ifthenelse": self._if_then_else,
            r"\newtheorem": self._theorem,
        }
        self._enter(main)
        self.stream.pending[:0] = reversed(closing)  # read last, when the macros are known
        self.stream.push(lexemes(PACKAGES[""]))
        self._run()

    def _run(self) -> None:
        pending = self.stream.pending
        while pending:
            use = pending.pop()
            if use.text[:1] != "\\" and use.text:
                self.output.append(use)
                continue
            rest, start, made = len(pending), len(self.output), self._made
            self._has_guessed, files = False, len(self._open)
            self._read(use)
            while len(pending) > rest and len(self._open) <= files:
                self._read(pending.pop())
                rest = min(rest, len(pending))
                if self._made > made + MAX_GROWTH:
                    self._give_up(use, rest, start)
            if self._made > MAX_MADE:
                raise InputError(f"{_at(use)}the macros expand past {MAX_MADE:,} tokens")

    def _give_up(self, use: Lexeme, rest: int, start: int) -> None:
        if not self._has_guessed:
            raise InputError(
                f"{_at(use)}the macro {use.text} expands without end, or past {MAX_GROWTH:,} tokens"
            )
        self.notes.append(f"{_at(use)}the macro {use.text} could not be expanded")
        del self.stream.pending[rest:], self.output[start:]
        self.output.append(use.respelt(UNREAD))
        self.meanings[use.text] = UNREAD

    def _read(self, token: Lexeme) -> None:
        if not token.text:  # the end of a file
            del self._open[-1:]
        elif not self._expand(token):
            meaning = self.meanings.get(token.text)
            self.output.append(token.respelt(meaning) if isinstance(meaning, str) else token)

    def _expand(self, token: Lexeme) -> bool:
        meaning = self.meanings.get(token.text, token.text)
        if isinstance(meaning, TexMacro):
            self._made += len(meaning.body) + 1
            made = meaning.used(token, self.stream)
            # An argument that is only handed on is no growth, however long it is.
            self._made += len(made) // (1 if len(made) > MAX_GROWTH else 20)
            self.stream.push(made)
        elif meaning in self._actions:
            self._actions[meaning](token.respelt(meaning))
        elif self._is_conditional(meaning):
            if not self._holds(meaning):
                self._skip_to(r"\else", r"\fi")
        else:
            return False
        return True

    def _define(self, definer: Lexeme) -> None:
        self.stream.skip("*")
        self._has_guessed = True
        for name, meaning in DEFINERS[definer.text](self.stream).items():
            is_kept = "provide" in definer.text.lower() and name in self.meanings
            extends = definer.text in (r"\edef", r"\xdef") and name in getattr(meaning, "body", ())
            if name[:1] == "\\" and not (is_kept or extends or self._is_fixed(name)):
                self.meanings[name] = meaning

    def _is_fixed(self, name: str) -> bool:
        return bool(_FIXED.fullmatch(name)) or name in self._actions

    def _let(self, _: Lexeme) -> None:
        name = self.stream.name()
        self.stream.skip("=")
        other = self.stream.name()
        if other in (r"\relax", r"\undefined", r"\@undefined"):
            self.meanings.pop(name, None)
        elif name[:1] == "\\" and other and not self._is_fixed(name):
            self.meanings[name] = self.meanings.get(other, other)

    def _expand_after(self, _: Lexeme) -> None:
        first, second = self.stream.take(), self.stream.take()
        if not self._expand(second):
            self.stream.push([second])
        self.stream.push([first])

    def _plain(self, tokens: list[Lexeme]) -> str:
        """A name that may be written with macros."""
        stream, done = Stream(tokens), []
        for _ in range(1000):
            token = stream.take()
            if isinstance(macro := self.meanings.get(token.text), TexMacro):
                stream.push(macro.used(token, stream)[:1000])
            else:
                done.append(token.text)
            if not stream.pending:
                break
        return "".join(done).strip()

    def _named(self, token: Lexeme) -> None:
        self.stream.push([token.respelt("\\" + self._plain(self.stream.until(r"\endcsname")))])

    def _enter(self, path: Path) -> None:
        if path.resolve() in self._open:
            names = [each.name for each in self._open[self._open.index(path.resolve()) :]]
            raise InputError(f"the inputs form a cycle: {' -> '.join([*names, path.name])}")
        self._open.append(path.resolve())
        self.stream.push([*self.shelf.tokens(path), Lexeme(" "), Lexeme("")])

    def _input(self, token: Lexeme, parts: int = 1) -> None:
        is_braced = self.stream.ahead() == "{"
        given = [self.stream.argument() if is_braced else self._bare_name() for _ in range(parts)]
        name = "/".join(map(self._plain, given)).strip('"')
        if name.endswith((".tikz", ".pgf")):
            return
        if path := self.shelf.find(name, ".tex", token.file):
            self._enter(path)
        else:
            cause = "is a shell command, and is not run" if "|" in name else "is no TeX file here"
            self.notes.append(f"{_at(token)}the input {name[:80]} {cause}")

    def _bare_name(self) -> list[Lexeme]:
        name = [self.stream.solid()]
        while self.stream.pending and re.fullmatch(r"[^\s\\}]", self.stream.pending[-1].text):
            name.append(self.stream.take())
        return name

    def _package(self, token: Lexeme, suffix: str = ".sty") -> None:
        self.stream.optional()
        first, *others = self._plain(self.stream.argument()).split(",")
        if others:
            again = [token.text, "{", *",".join(others), "}"]
            self.stream.push(list(map(token.respelt, again)))
        if (name := first.strip()) and name not in self._loaded:
            self._loaded.add(name)
            if path := self.shelf.find(name, suffix, token.file):
                self._enter(path)
            else:
                self.stream.push(lexemes(PACKAGES.get(name, "")))

    def _end_file(self, _: Lexeme) -> None:
        while self.stream.pending and self.stream.pending[-1].text:
            self.stream.take()

    def _environment(self, token: Lexeme) -> None:
        """`\\begin{name}` becomes one token."""
        whole = token.respelt(f"{token.text}{{{self._plain(self.stream.argument())}}}")
        if whole.text == r"\end{document}":
            self._end_file(token)
        elif whole.text == r"\begin{document}" and len(self._open) == 1:
            preamble, self.output = Stream(self.output), []
            while preamble.pending:
                if (each := preamble.take()).text == COMMENT:
                    self.output += [each, *preamble.until(COMMENT_END), each.respelt(COMMENT_END)]
        elif isinstance(macro := self.meanings.get(whole.text), TexMacro):
            marked = [whole.respelt(whole.text.replace("{", "{own ", 1))]
            if token.text == r"\end":
                self.stream.push(marked)
            else:
                self.output += marked
            self._made += len(macro.body) + 1
            self.stream.push(macro.used(whole, self.stream))
        else:
            self.output.append(whole)

    def _theorem(self, _: Lexeme) -> None:
        self.stream.skip("*")
        name = self.stream.name()
        self.stream.optional()
        self.theorems[name] = self.stream.name()

    def _is_conditional(self, meaning: TexMacro | str) -> bool:
        is_named_so = isinstance(meaning, str) and meaning.startswith(r"\if")
        return is_named_so and not _NO_CONDITIONAL.fullmatch(str(meaning))

    def _skip_to(self, *ends: str) -> None:
        """If no end comes, it was no conditional, and nothing is skipped."""
        depth, pending = 0, self.stream.pending
        for position in range(len(pending) - 1, -1, -1):
            text = pending[position].text
            meaning = self.meanings.get(text, text)
            if not depth and meaning in ends:
                del pending[position:]
            if not text or len(pending) == position:
                return
            depth += self._is_conditional(meaning) - (meaning == r"\fi")

    def _expanded_token(self) -> str:
        for _ in range(100):
            if not self._expand(token := self.stream.solid()):
                break
        return token.text

    def _holds(self, test: str) -> bool:
        """A test that depends on the typesetting is taken to hold."""
        self._has_guessed = True
        if test == r"\ifx":
            first, second = self.stream.solid().text, self.stream.take().text
            return self._meaning(first) == self._meaning(second)
        if test == r"\if":
            return self._expanded_token() == self._expanded_token()
        if test == r"\ifdefined":
            return self.stream.solid().text in self.meanings
        if test == r"\ifnum":
            left, sign, right = self._number(), self.stream.solid().text, self._number()
            with suppress(ValueError):
                return sign == "<=>"[(int(left) >= int(right)) + (int(left) > int(right))]
        return test != r"\iffalse"

    def _meaning(self, name: str) -> TexMacro | str:
        unknown = r"\undefined" if len(name) > 1 else name
        return self.meanings.get(name, TexMacro(()) if "empty" in name else unknown)

    def _number(self) -> str:
        text = self._expanded_token()
        while self.stream.pending and self.stream.pending[-1].text.isdigit():
            text += self.stream.take().text
        return text

    def _if_next(self, _: Lexeme) -> None:
        self._has_guessed = True
        sought = self.stream.solid().text.replace(r"\bgroup", "{")
        yes, no = self.stream.argument(), self.stream.argument()
        self.stream.push(yes if self.stream.ahead() == sought else no)

    def _if_then_else(self, _: Lexeme) -> None:
        self._has_guessed = True
        test, yes, no = Stream(self.stream.argument()), *(self.stream.argument() for _ in "yn")
        kind = test.solid().text
        same = self._plain(test.argument()) == self._plain(test.argument())
        self.stream.push(no if kind in (r"\equal", r"\isempty") and not same else yes)


def _at(token: Lexeme) -> str:
    return f"{token.file}:{token.line}: "
