"""The log that is being judged, and how far a run agrees with it."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import TypeAlias

from spec_model.printed import Printed, split_lines

Line: TypeAlias = str | Printed
"""What a run prints next: a line that every console prints alike, or any other entry."""

_FIREFOX_EMPTY = "<empty string>"
_SPELLING = "how a console prints that value"


class GivenLog:
    def __init__(
        self, entries: Iterable[str], typed: bool, prefix: bool = False, captured: bool = False
    ) -> None:
        self.typed = typed
        """Spacing does not count, since an editor or a web page may have changed it."""
        self.prefix = prefix
        """It may stop before the program does."""
        self.may_lack = {"remark", *["err"] * (not captured), *["alert", "blank"] * typed}
        """The streams that it may have been taken without."""
        self.lines = [line for entry in entries for line in split_lines(entry)]
        self.keys = [self.key(line) for line in self.lines] if typed else self.lines
        self.may_have_reports = any(map(re.compile(_ANY_REPORT).match, self.keys))
        self._ends: dict[tuple[str, int], dict[int, bool]] = {}

    def key(self, line: str) -> str:
        """What counts of a line in a typed log."""
        return " ".join(line.replace(_FIREFOX_EMPTY, "").split())

    def past_blanks(self, index: int) -> int:
        """An editor may have added blank lines to a typed log."""
        while self.typed and index < len(self.keys) and not self.keys[index]:
            index += 1
        return index

    def ends_of(self, line: Line, index: int) -> dict[int, bool]:
        """If `line` can stand at `index`: the indexes after it, and whether the match is sure."""
        if isinstance(line, str):
            if self.typed and (line := self.key(line)):
                index = self.past_blanks(index)
            return {index + 1: True} if index < len(self.keys) and self.keys[index] == line else {}
        if (key := (repr(line.document), index)) not in self._ends:
            starts = {index, self.past_blanks(index)} - {len(self.keys)}
            self._ends[key] = self._match(line, starts)
        return self._ends[key]

    def _match(self, entry: Printed, indexes: set[int]) -> dict[int, bool]:
        from spec_model.oracle.logs.spellings import entry_pattern

        text, offsets = self._text
        ends = entry_pattern(entry, self.typed)(text, {offsets[index]: True for index in indexes})
        return {
            bisect_left(offsets, end + 1): is_sure
            for end, is_sure in ends.items()
            if text[end : end + 1] in ("\n", "")
        }

    @cached_property
    def _text(self) -> tuple[str, list[int]]:
        """The whole log, and the offset of each line."""
        return "\n".join(self.keys), [0, *accumulate(len(key) + 1 for key in self.keys)]

    def past_reports(self, index: int, has_errors: bool, in_node: bool) -> list[int]:
        """The indexes after what the host itself, and not the program, may have printed here."""
        from spec_model.oracle.logs.placeholders import STACK_LINE

        found: list[int] = []
        keys = self.keys
        while (index := self.past_blanks(index)) < len(keys):
            if re.match(_NODE_WARNING if in_node else _BROWSER_WARNING, keys[index]):
                index += 1
            elif has_errors and in_node and re.match(_NODE_CRASH, keys[index]):
                return [*found, *self._past_a_crash(index)]
            elif has_errors and keys[index].lstrip().startswith("Uncaught"):
                index += 1
                while index < len(keys) and re.fullmatch(STACK_LINE, keys[index]):
                    found.append(index)
                    index += 1
            else:
                break
            found.append(index)
        return found

    def _past_a_crash(self, index: int) -> list[int]:
        """Node's report ends with a frame, the error's fields or its own version."""
        is_marked = re.compile(_NODE_REPORT).match
        marked = [at for at in range(index, len(self.keys)) if is_marked(self.keys[at])]
        if not marked:
            return []
        ends = [marked[-1] + 1]
        if self.keys[marked[-1]].endswith("{"):
            ends += (at + 1 for at in range(ends[0], len(self.keys)) if self.keys[at] == "}")
        return ends


_NODE_WARNING = r"\(node:\d+\) |\(Use `\w+ --trace-|Timeout duration was set to 1\.$"
_BROWSER_WARNING = r"\[Violation\] "
_NODE_CRASH = r"\S.*:\d+$|\s*$|Uncaught|\[?\w*(?:Error|Rejection)\b"
_NODE_REPORT = r"Node\.js v\d|\s*at .*:\d+:\d+\)?(?: \{)?$|\s*\^+\s*$"
_ANY_REPORT = rf"\s*Uncaught|\[Violation|{_NODE_WARNING}|{_NODE_REPORT}"


@dataclass(frozen=True)
class Doubt:
    """Something that no standard fixes, and that may be why a log differs at `index`."""

    cause: str
    index: int


@dataclass(frozen=True)
class Mismatch:
    index: int
    """In the given log."""
    place: int
    """In the run's log."""
    line: str | None
    """What the run printed there. None if it ended."""
    doubt: Doubt | None = None


_Reading: TypeAlias = tuple[int, frozenset[tuple[str, bool]]]
"""How many lines have been matched, and for each stream so far whether the log has it."""


class LogMatch:
    """One run against the log. An entry may take any number of lines, so there can be several
    readings of the log at a time."""

    def __init__(self, given: GivenLog, in_node: bool) -> None:
        self.given = given
        self.in_node = in_node
        self.readings: dict[_Reading, Doubt | None] = {(0, frozenset()): None}
        self._furthest = Mismatch(-1, 0, None)

    def so_far(self) -> "LogMatch":
        """A copy, which later lines leave as it is."""
        return copy(self)

    def allows(self, line: Line) -> bool:
        if not isinstance(line, str) and line.stream in self.given.may_lack:
            return True
        return any(self.given.ends_of(line, index) for index, _ in self.readings)

    def add(self, line: Line, place: int, has_errors: bool) -> Mismatch | None:
        """The run prints this, at that place in its own log."""
        given = self.given
        if type(line) is str and len(self.readings) == 1 and not given.may_have_reports:
            (((index, streams), doubt),) = self.readings.items()
            if index < len(given.keys) and given.keys[index] == line:  # As most lines do.
                self.readings = {(index + 1, streams): doubt}
                return None
        stream = "out" if isinstance(line, str) else line.stream
        is_optional = stream in given.may_lack
        after: dict[_Reading, Doubt | None] = {}
        for (index, streams), doubt in self._past_reports(has_errors).items():
            if is_optional and (stream, True) not in streams:
                kept = streams if stream == "remark" else streams | {(stream, False)}
                _keep(after, (index, kept), doubt)
            if (stream, False) in streams:
                continue
            ends = given.ends_of(line, index)
            if is_optional and stream != "remark":
                streams |= {(stream, True)}
            for end, is_sure in ends.items():
                _keep(
                    after, (end, streams), doubt or (None if is_sure else Doubt(_SPELLING, index))
                )
            if not ends and stream != "remark":
                self._miss(index, place, line if isinstance(line, str) else line.text)
        self.readings = after
        return None if after else self._furthest

    def is_complete(self) -> bool:
        """Whether every line of the log has surely been printed."""
        return any(
            doubt is None and self.given.past_blanks(index) == len(self.given.keys)
            for (index, _), doubt in self.readings.items()
        )

    def finish(self, place: int, has_errors: bool) -> Mismatch | None:
        """The run has ended."""
        self.readings = self._past_reports(has_errors)
        if self.is_complete():
            return None
        for (index, _), doubt in self.readings.items():
            if doubt and self.given.past_blanks(index) == len(self.given.keys):
                return Mismatch(doubt.index, place, None, doubt)
            self._miss(index, place, None)
        return self._furthest

    def _miss(self, index: int, place: int, line: str | None) -> None:
        if line is None or line.strip():
            index = self.given.past_blanks(index)
        if index > self._furthest.index:
            self._furthest = Mismatch(index, place, line)

    def _past_reports(self, has_errors: bool) -> dict[_Reading, Doubt | None]:
        if not self.given.may_have_reports:
            return self.readings
        readings = dict(self.readings)
        for (index, streams), doubt in self.readings.items():
            for later in self.given.past_reports(index, has_errors, self.in_node):
                _keep(readings, (later, streams), doubt)
        return readings


def _keep(readings: dict[_Reading, Doubt | None], reading: _Reading, doubt: Doubt | None) -> None:
    if readings.setdefault(reading, doubt):
        readings[reading] = doubt and readings[reading]
