"""Review a few lines of LaTeX."""

import pytest

from kernelproof.manuscript.review import review


@pytest.fixture
def reviewed(tmp_path):
    def run(text, **options):
        (tmp_path / "paper.tex").write_text(text, encoding="utf-8")
        found = review(tmp_path / "paper.tex", **options)
        assert not [x for each in found.displays for x in each.rulings if "internal" in x.reason]
        return found.displays

    return run
