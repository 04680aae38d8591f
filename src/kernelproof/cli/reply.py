"""What a command hands back: an exit status, and its answer as data and as text."""

from enum import IntEnum
from typing import Any, NamedTuple


class Status(IntEnum):
    DONE = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNSETTLED = 3
    INTERNAL_ERROR = 4
    INTERRUPTED = 130


class Reply(NamedTuple):
    status: Status
    data: dict[str, Any]  # printed with --json
    text: str  # printed without; verdicts in it are coloured on a terminal


def status_of(verdict: str, has_internal_error: bool) -> Status:
    decided = {"proved": Status.DONE, "refuted": Status.REFUTED}
    return Status.INTERNAL_ERROR if has_internal_error else decided.get(verdict, Status.UNSETTLED)
