"""What a worker does for `check_implementation`. Only workers import this module."""

from dataclasses import replace

from ...language.builders import compare
from ...language.tree import Node, Statement
from ...memory import forget
from ...search.solve import judge
from ...symbolic import form_by_cases


def worked_out(formula: Statement, seconds: float) -> Node:
    """A closed form that is proved equal to the formula; else the formula."""
    forget()
    if (short := form_by_cases(formula)) is not None:
        same = replace(formula, claim=compare(formula.claim, "==", short), written=None)
        if judge(same, seconds).verdict == "proved":
            return short
    return formula.claim
