"""Export a notebook with nbconvert, as a page that needs no network."""

from base64 import b64encode
from typing import Any

from nbconvert import TemplateExporter
from nbconvert.filters import markdown_mistune as dialect
from nbformat import from_dict

from ..display import visible
from .fragments import ASSETS
from .maths import maths

_TONES = {
    "proved": "proved",
    "holds once corrected": "corrected",
    "proved in a special case": "partial",
    "refuted": "refuted",
    "refuted by a test case": "refuted",
    "not confirmed": "refuted",
    "supported": "supported",
    "undecided": "undecided",
}


class _Renderer(dialect.IPythonRenderer):
    """MathML in place of MathJax, and a badge for a verdict in bold."""

    def inline_math(self, body: str) -> str:
        return str(maths(body, inline=True))

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{maths(body)}</span>'

    def strong(self, text: str) -> str:
        badge = f' class="badge {_TONES[text]}"' if text in _TONES else ""
        return f"<strong{badge}>{text}</strong>"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return str(super().link(text, url.replace("#cell-id=", "#")))


def page(notebook: dict[str, Any], *, whole: bool = True) -> str:
    """Unless `whole`, only the cells and their style, to stand in another page."""
    renderer = _Renderer(escape=False, exclude_anchor_links=True)
    tables = dialect.import_plugin("table")  # type: ignore[attr-defined]
    reader = dialect.MarkdownWithMath(renderer, plugins=[tables])  # and no links from bare text

    def markdown(source: str, attachments: dict[str, Any] | None = None) -> str:
        renderer.attachments = attachments or {}
        return reader.render(source)

    exporter = TemplateExporter(
        template_name="base",
        template_file="page.html.j2",
        extra_template_paths=[str(ASSETS)],
        filters={"markdown": markdown},
        optimistic_validation=True,  # once, and not after each preprocessor
    )
    font = b64encode((ASSETS / "maths.woff2").read_bytes()).decode()
    return visible(
        exporter.from_notebook_node(from_dict(notebook), {"font": font, "whole": whole})[0]
    )
