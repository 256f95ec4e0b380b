"""The words that departures are written in. Their files are read, and never imported."""

from collections.abc import Callable

Function = Callable[..., object]


def step(algorithm: Function, number: str = "") -> Callable[[Function], Function]:
    """The body of the decorated function takes the place of the step, or of the whole algorithm.

    Its parameters are the algorithm's variables that it reads or assigns.
    """
    return lambda function: function


def omit(algorithm: Function, number: str) -> None:
    """The step does nothing."""


def as_written() -> object:
    """On a line of its own, stands for the step, with what other departures make of it."""


def substeps() -> None:
    """On a line of its own, stands for the block under the step's `if` or loop."""
