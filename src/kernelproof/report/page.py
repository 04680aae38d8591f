"""Assemble blocks into a notebook, and export it with nbconvert as one self-contained page."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup
from nbconvert import TemplateExporter
from nbformat import v4

from .fragments import ASSETS


class Heading(NamedTuple):
    """A heading of level 2 or 3, listed in the page's contents."""

    title: str
    level: int = 2


def page(title: str, blocks: Iterable[Heading | Markup]) -> str:
    """A page that needs no network. Its blocks are headings and the pieces of `fragments`."""
    contents: list[Heading] = []
    cells: list[list[Markup]] = [[]]  # a cell for each heading, since nbconvert validates each
    for block in blocks:
        if isinstance(block, Heading):
            contents.append(block)
            heading = Markup('<h{1} id="part-{2}">{0}</h{1}>').format(*block, len(contents))
            cells.append([heading])
        else:
            cells[-1].append(block)
    notebook = v4.new_notebook(cells=[v4.new_raw_cell(str(Markup("\n").join(c))) for c in cells])
    exporter = TemplateExporter(
        template_file="page.html.j2", extra_template_paths=[str(ASSETS)], template_name="base"
    )
    font = b64encode((ASSETS / "maths.woff2").read_bytes()).decode()
    html, _ = exporter.from_notebook_node(
        notebook, {"title": title, "contents": contents, "font": font}
    )
    return html
