"""The review of a manuscript as one page that needs no network, queries first."""

from base64 import b64encode

from ..display import visible
from ..manuscript.review import MARKS, Review
from . import review_text
from .fragments import ASSETS, macros
from .maths import maths


def review_page(review: Review) -> str:
    font = b64encode((ASSETS / "maths.woff2").read_bytes()).decode()
    shared = macros("fragments.html.j2", maths=maths)
    template = macros("review.html.j2", maths=maths, words=review_text, shared=shared)
    return visible(template.page(review, MARKS, font))
