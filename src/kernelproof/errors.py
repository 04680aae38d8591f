"""The errors that bad input raises."""


class InputError(ValueError):
    """The input cannot be used. The message names the cause and, where it can, the cure."""


class Contradiction(InputError):
    """No value satisfies all the assumptions."""

    def __str__(self) -> str:
        return "the assumptions contradict each other: no value satisfies them all"
