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


class Unsupported(Exception):
    """The program uses something that the model lacks. The message is a sentence that names it."""


class Undecided(Exception):
    """A limit was reached. The message is a sentence that names it, and the flag that raises it."""
