"""What passes between a host and a script. Imports no JavaScript engine."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Protocol, TypeAlias, TypeVar

T = TypeVar("T")


class JSObject(Protocol):
    """A reference to a JavaScript object or function. Only its realm may call it."""

    def json(self) -> str:
        """The object as JSON text. This runs JavaScript, so no script may be on the stack."""


@dataclass(frozen=True, slots=True)
class Thrown:
    """A throw completion."""

    box: JSObject
    """The JavaScript object `{value}`, since not every value survives the trip to Python."""


Steps: TypeAlias = Generator[tuple[object, ...], object, T]
"""An algorithm that calls scripts: it yields `(closure, *args)` and is sent the result or a
`Thrown`. Whoever drives it makes the call, so that Python never re-enters the engine. It yields
`(script,)` to have a `Script` evaluated."""
