"""A result as a card of HTML, for pages and for Jupyter. Whatever text goes in is escaped."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..display import visible
from ..verdict.result import Result
from . import wording
from .maths import maths

ASSETS = Path(__file__).with_name("assets")


def macros(template: str, finalize: Callable[[Any], str] | None = None, **names: object) -> Any:
    """`finalize` is applied to whatever the template prints, and then HTML is escaped."""
    environment = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).make_module({"wording": wording, **names})


def for_jupyter(result: Result, *, alone: bool = True) -> str:
    """A card that stands `alone` brings its style, and shows its evidence at once."""
    return visible(_macros().card(result, alone))


@cache
def _macros() -> Any:
    return macros("fragments.html.j2", maths=maths)
