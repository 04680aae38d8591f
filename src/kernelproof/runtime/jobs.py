"""What a worker does with a statement. Only workers import this module, and with it SymPy."""

from __future__ import annotations

from ..language.reader import read
from ..language.scope import Scope
from ..verdict.discharge import judge
from ..verdict.evidence import as_read
from ..verdict.result import Repair, Result
from .requests import HigherClaim


def decide(statement: object, scope: Scope, seconds: float) -> Result:
    if isinstance(statement, HigherClaim):
        return statement.decide(scope, seconds)
    return judge(read(statement, scope), seconds)


def undecided(statement: object, scope: Scope) -> Result:
    return as_read(read(statement, scope), "undecided")


def repair(statement: object, scope: Scope, result: Result, seconds: float) -> Repair | None:
    from ..search.repairs import find_repair

    return find_repair(read(statement, scope), result, seconds)
