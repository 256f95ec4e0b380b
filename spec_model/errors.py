"""The ways in which the oracle declines to answer."""


class BadProgram(ValueError):
    """The program is at fault: a syntax error, or a click on an element that is not there."""

    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause, line, column)
        self.cause = cause
        self.line = line
        self.column = column

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}" if self.line else self.cause


class NeedsModule(BadProgram):
    """The script has syntax that only an ES module may have."""


class Unsupported(Exception):
    """The program uses something that the model lacks. The message is a sentence that names it."""


class WrongHost(Unsupported):
    """The program fails for want of a global that the other host has."""


class Untrackable(Exception):
    """Footprints cannot follow what the message names. The plain search then goes on alone."""


class Undecided(Exception):
    """The oracle cannot know. The message is a sentence that says why."""

    def __init__(self, message: str, limit: str = "") -> None:
        super().__init__(message)
        self.limit = limit
        """The field of `Limits` that would let it go further, if there is one."""


class LimitReached(Undecided):
    """The message names the limit, and the flag that raises it."""
