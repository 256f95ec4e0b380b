"""An entry of the log that consoles may print in different ways. js/printed.js makes them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from spec_model.ecma262.script import HIDDEN

Tree: TypeAlias = dict[str, Any]
"""A printed value, or a piece of text. Its `type` says which other keys it has."""


class Placeholder(NamedTuple):
    """Stands for an open value in a text. For a number, the bounds may be given."""

    label: str
    shape: str
    least: str
    most: str

    def __str__(self) -> str:
        return f"<{self.label}>"


def pieces_of(text: str) -> list[str | Placeholder]:
    pieces = text.split(HIDDEN)
    if len(pieces) % 2 == 0 or any(piece.count(";") != 3 for piece in pieces[1::2]):
        return [Placeholder("source", "lines", "", "")]  # The rewritten text of a function.
    return [Placeholder(*piece.split(";")) if i % 2 else piece for i, piece in enumerate(pieces)]


def split_lines(entry: str) -> list[str]:
    """An entry of a log counts as the lines that a terminal shows for it."""
    return entry.replace("\r\n", "\n").split("\n") if "\n" in entry else [entry]


def first_line_of(entry: str | Printed) -> str | Printed:
    return split_lines(entry)[0] if isinstance(entry, str) else entry


@dataclass(frozen=True, eq=False)
class Printed:
    document: Tree

    @classmethod
    def of(cls, text: str) -> Printed:
        keys = {"indent": "", "stream": "out", "style": "", "end": "\n"}
        return cls(keys | {"text": text, "parts": [{"type": "text", "text": text}]})

    @property
    def stream(self) -> str:
        """`out`, `err`, `alert`, `blank` (no arguments), or `remark` (what some consoles add)."""
        return str(self.document["stream"])

    @property
    def ends_its_line(self) -> bool:
        return bool(self.document["end"])

    @cached_property
    def text(self) -> str | None:
        """As Node prints it on one line, with a word in angle brackets for each open value."""
        if self.stream == "remark":
            return None
        indent: str = self.document["indent"]
        text = "".join(map(str, pieces_of(self.document["text"])))
        return indent + text.replace("\n", "\n" + indent)

    def followed_by(self, other: Printed) -> Printed:
        joined = {key: self.document[key] + other.document[key] for key in ("text", "parts")}
        return Printed(other.document | joined | {"stream": "out"})
