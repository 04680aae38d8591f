"""Open a manuscript's files, as LaTeX. Markdown and notebooks are turned into it, line for line."""

import json
import os
import re
from pathlib import Path

from charset_normalizer import from_bytes

from ...errors import InputError
from ...language.pasted import as_typed
from .lexemes import Lexeme, lexemes

MAX_BYTES = 3_000_000  # of text, in all files together
MAX_NOTEBOOK_BYTES = 100_000_000  # with its outputs
TEX = (".tex", ".ltx", ".sty", ".cls", ".def", ".tikz", ".pgf")
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
_TOO_LONG = f"the manuscript is too long: the limit is {MAX_BYTES // 10**6} MB of text"
_MARKDOWN_MATHS = re.compile(
    r"(\$\$.*?\$\$|\\begin\{(\w+\*?)\}.*?\\end\{\2\}|\$(?=\S)[^$]*?\S?\$(?!\d)|\$ [^$]* \$)"
    r"|<!--\s*(kernelproof\s*:[^\n]*?)-->|<!--.*?-->|\{math\}`([^`]*)`|`[^`]*`|(?<!\\)[%${}]",
    re.DOTALL,
)


class Shelf:
    """The files of one manuscript, named relative to the folder of its main file."""

    def __init__(self, main: Path) -> None:
        if main.suffix.lower() not in (*TEX, *MARKDOWN, ".ipynb"):
            raise InputError(f"{main}: a manuscript is a .tex, .md or .ipynb file")
        if not main.is_file():
            raise InputError(f"{main}: there is no such file")
        self.main, self.size = main, 0

    def find(self, name: str, suffix: str, beside: str) -> Path | None:
        """A TeX source, sought as TeX would, and then beside the file that asks for it."""
        folders = self.main.parent, (self.main.parent / beside).parent
        paths = (folder / (name + end) for folder in folders for end in (suffix, ""))
        return next((p for p in paths if p.suffix.lower() in TEX and os.path.isfile(p)), None)

    def name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.main.parent)).as_posix()

    def tokens(self, path: Path) -> list[Lexeme]:
        if path.suffix.lower() == ".ipynb":
            return self._notebook(path)
        self._count(path.stat().st_size)
        decoded = from_bytes(
            path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
        ).best()
        if decoded is None or "\0" in str(decoded):
            raise InputError(f"{path} is not text: save it as UTF-8")
        text = as_typed(re.sub(r"\r\n?", "\n", str(decoded)), is_latex=True)
        return lexemes(
            _as_latex(text) if path.suffix.lower() in MARKDOWN else text, self.name(path)
        )

    def _count(self, size: int) -> None:
        self.size += size
        if self.size > MAX_BYTES:
            raise InputError(_TOO_LONG)

    def _notebook(self, path: Path) -> list[Lexeme]:
        """Its Markdown cells, at the lines that they have in the saved file."""
        import nbformat

        if path.stat().st_size > MAX_NOTEBOOK_BYTES:
            raise InputError(f"{path} is too large: the limit is {MAX_NOTEBOOK_BYTES // 10**6} MB")
        try:
            saved = path.read_text(encoding="utf-8-sig")
            cells = [c.source for c in nbformat.reads(saved, 4).cells if c.cell_type == "markdown"]
        except (nbformat.ValidationError, AttributeError, TypeError, ValueError):
            raise InputError(f"{path} is not a Jupyter notebook") from None
        self._count(sum(map(len, cells)))
        found: list[Lexeme] = []
        lines, position = [line.strip() for line in saved.split("\n")], 0
        for cell in cells:
            position = _opening(cell, lines, position)
            tokens = lexemes(_as_latex(as_typed(cell, is_latex=True)) + "\n\n", self.name(path))
            found += (token._replace(line=token.line + position) for token in tokens)
            position += cell.count("\n")
        return found


def _opening(cell: str, lines: list[str], start: int) -> int:
    """Jupyter saves each line of a cell on a line of the file. Find the first of them."""
    first = json.dumps("".join(cell.splitlines(keepends=True)[:1]), ensure_ascii=False)
    spellings = first, json.dumps(json.loads(first))
    at = (n for n in range(start + 1, len(lines)) if lines[n].rstrip(",") in spellings)
    return next((n for n in at if lines[n - 1].startswith('"source"')), start + 2 * bool(start))


def _as_latex(markdown: str) -> str:
    from markdown_it import MarkdownIt

    lines = markdown.split("\n")
    # In a display, a line such as `=` or `# n` is mathematics, and none is empty.
    masked = re.sub(r"\$\$.*?\$\$", lambda m: "x\n" * m[0].count("\n") + "x", markdown, flags=re.S)
    marks: dict[int, str] = {}
    for block in MarkdownIt().disable(["code", "html_block", "inline"]).parse(masked):
        first, last = block.map or (0, 0)
        if block.type == "fence" and re.match(r"\{?math\b", block.info):
            lines[first] = lines[last - 1] = "$$"
            lines[first:last] = [re.sub(r"^\s*:\w+:.*", "", line) for line in lines[first:last]]
        elif block.type == "fence" and not re.match(r"\{(?!code|r\b|python)", block.info):
            lines[first:last] = [""] * (last - first)
        elif block.type == "fence":  # a directive, such as a note, holds text
            lines[first] = lines[last - 1] = ""
        elif block.type == "heading_open":
            marks[first] = r"\section{}" if block.tag < "h3" else r"\subsection{}"
    text = re.sub(r"(?m)^( {0,3}> ?)+", "", "\n".join(lines))
    lines = _MARKDOWN_MATHS.sub(_translated, text).split("\n")
    return "\n".join(marks.get(n, "") + line for n, line in enumerate(lines))


def _translated(match: re.Match[str]) -> str:
    maths, _, comment, role = match.groups()
    before = match.string[: match.start()].rpartition("\n")[2]
    if maths and maths[:2] == "$$" and re.search(r"\w", before) and not re.search("[=\n]", maths):
        return maths[1:-1]  # some dialects double the dollars in running text too
    if maths:
        return re.sub(r"\n(?=[ \t]*\n)", "\n%", maths.replace("$`", "$").replace("`$", "$"))
    return f"% {comment}" if comment else f"${role}$" if role else "\n" * match[0].count("\n")
