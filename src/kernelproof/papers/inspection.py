"""Tell what a file says of claims without running it, since it may be an unrelated script."""

import ast
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

SUFFIXES = (".py", ".ipynb")
MAKES_CLAIMS = re.compile(rb"\bPaper\(|\.(claim|erratum)\(")
_LIKE_A_CLAIM = re.compile(r"paper|printed=|[<>]|==|, [A-Z]\w+\(")
_UNREAD = "__unread__"  # stands for code with claims in it that cannot be parsed
_HINT = re.compile(rb"(?i)paper|claim|erratum|\.(note|section|finding|question|remark)\b")


def pieces(path: Path) -> dict[str, bytes]:
    """A file's code, or each cell's, under what a message adds to the file's name."""
    if path.suffix.lower() != ".ipynb":
        return {"": path.read_bytes()}
    from .notebooks import code_cells

    return {f", cell {n}": code.encode(errors="replace") for n, code in code_cells(path).items()}


def is_claim_file(path: Path) -> bool:
    """Whether the file itself uses `Paper`, or a paper that it imports."""
    if not _HINT.search(_text(path)):
        return False
    words = set().union(*map(_words, _trees(path).values()))
    return _UNREAD in words or bool(words & paper_names(path, {}))


def seems_to_claim(path: Path) -> bool:
    """Whether the file has what looks like a claim, though on a paper of unknown origin."""
    if not MAKES_CLAIMS.search(text := _text(path)):
        return False
    calls = [ast.unparse(call) for tree in _trees(path).values() for call in _claim_calls(tree)]
    has_own_method = re.search(rb"def (claim|erratum)\(self", text)
    return not has_own_method and any(map(_LIKE_A_CLAIM.search, calls))


def unmade(path: Path, name: str, reached: set[tuple[str, int]]) -> Iterator[tuple[str, str]]:
    """The place of each claim that is written in the file but was not reached, and a message."""
    for cell, tree in _trees(path).items():
        for call in _claim_calls(tree):
            lines = range(call.lineno, (call.func.end_lineno or 0) + 1)
            if reached.isdisjoint((f"{path.resolve()}{cell}", line) for line in lines):
                yield f"{name}{cell}:{call.lineno}", "this claim is never made: it is not reached"


def _claim_calls(node: ast.AST) -> Iterator[ast.Call]:
    match node:
        case ast.FunctionDef() | ast.With() if _words(node) & {"raises", ".raises"}:
            return  # a test that bad input is refused
        case ast.Call(ast.Attribute(attr=name) | ast.Name(name), args, keywords):
            is_full = keywords or len(args) > 1 or any(isinstance(a, ast.Starred) for a in args)
            if name in ("claim", "erratum") and is_full:
                yield node
    for child in ast.iter_child_nodes(node):
        yield from _claim_calls(child)


def paper_names(path: Path, known: dict[Path, set[str]]) -> set[str]:
    """The names by which a file reaches `Paper`: imported ones, and those defined from them."""
    if (path := path.resolve()) in known:
        return known[path]
    names = known[path] = set()
    statements = [statement for tree in _trees(path).values() for statement in tree.body]
    for node in (node for statement in statements for node in ast.walk(statement)):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            module = getattr(node, "module", None) or ""
            folders = path.parents[max(getattr(node, "level", 0) - 1, 0) :]
            offered = _offered(module, folders, known)
            # A module on some other path cannot be read, and its `paper` is taken at its word.
            is_from_afar = alias.name == "paper" and module and not _find(module, folders)
            if alias.name == "*":
                names |= offered
            elif alias.name in offered or is_from_afar:
                names.add(alias.asname or alias.name)
            else:  # perhaps a module, whose papers are attributes
                inner = _offered(f"{module}.{alias.name}".lstrip("."), folders, known)
                names |= {f".{name.lstrip('.')}" for name in inner}
    for statement in statements * 2:  # a function may use a name that is bound below it
        if _words(statement) & names:
            names |= _words(statement, ast.Store)
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                names.add(statement.name)
    return names


def _offered(module: str, folders: Sequence[Path], known: dict[Path, set[str]]) -> set[str]:
    if module in ("kernelproof", "kernelproof.papers.paper"):
        return {"Paper"}
    return paper_names(file, known) if (file := _find(module, folders)) else set()


def _find(module: str, folders: Sequence[Path]) -> Path | None:
    stem = module.replace(".", "/") or "."
    files = (folder / f"{stem}{end}" for folder in folders for end in ("/__init__.py", ".py"))
    return next(filter(os.path.isfile, files), None)


def _text(path: Path) -> bytes:
    """Without the zeros of UTF-16, which cannot be run but must be noticed."""
    return path.read_bytes().replace(b"\0", b"") if path.suffix.lower() in SUFFIXES else b""


def _trees(path: Path) -> dict[str, ast.Module]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes, which running it will give
            return {cell: _parsed(code) for cell, code in pieces(path).items()}
    except ValueError:
        return {"": _unread(_text(path))}


def _parsed(code: bytes) -> ast.Module:
    try:
        return ast.parse(code)
    except SyntaxError:
        return _unread(code.replace(b"\0", b""))


def _unread(code: bytes) -> ast.Module:
    return ast.parse(_UNREAD if MAKES_CLAIMS.search(code) else "")


def _words(tree: ast.AST, use: type = ast.Load) -> set[str]:
    """Each name as it stands, and each attribute with its dot."""
    nodes = [node for node in ast.walk(tree) if isinstance(getattr(node, "ctx", None), use)]
    attributes = {f".{node.attr}" for node in nodes if isinstance(node, ast.Attribute)}
    return attributes | {node.id for node in nodes if isinstance(node, ast.Name)}
