"""The examples of the README and of docs/ run as they stand, each page from top to bottom."""

import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from kernelproof.cli import main

ROOT = Path(__file__).parents[2]


def examples(page):
    """Each Python block as text, and each command as its line."""
    for token in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if token.info == "python":
            yield "python", token.content
        elif token.info == "sh":
            for line in token.content.replace("\\\n", "").splitlines():
                if line.startswith("kernelproof ") and not line.startswith("kernelproof reproduce"):
                    yield "sh", line


PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if any(examples(page))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A block that opens with `# NAME.py` is also saved under that name. A command must exit
    with status 0, or with 1 if its comment says "refuted"."""
    monkeypatch.chdir(tmp_path)
    for folder in ("docs", "proofs"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    namespace = {"__name__": "__main__"}
    for language, code in examples(page):
        if language == "python":
            match code.partition("\n")[0].split():
                case ["#", name] if name.endswith(".py"):
                    Path(name).write_text(code, encoding="utf-8")
            exec(compile(code, page.name, "exec"), namespace)
        else:
            status = main(shlex.split(code, comments=True)[1:])
            assert status == int("refuted" in code.partition(" # ")[2]), code
