"""Users' text, and the oracle's answers about it, on their way to a terminal."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from reports.text import clip, lines_of, visible

if TYPE_CHECKING:
    from conformance.departures import Departure
    from reports.results import NamedDeparture, Result

_STDERR_LINES = 12

# What CI systems obey in a job's log: `::name::` where a line starts, as it may after any space
# that is wrapped, and `##[name]`, `##vso[name]` or `##teamcity[name]` anywhere.
_CI_COMMAND = re.compile(r"(?<!\S):(?=:)|#(?=#\w*\[)")


def printable(text: str, *, keep_lines: bool = False) -> str:
    """`text` with an escape in place of each character that a terminal or a CI log would act on."""
    text = visible(text) if keep_lines else visible(text).replace("\n", r"\n")
    return _CI_COMMAND.sub(lambda match: rf"\x{ord(match[0]):x}", text)


def quoted(entry: str, limit: int = 100) -> str:
    """A log entry, in quotes unless it is one plain word."""
    entry = clip(entry, limit)
    if re.fullmatch(r'[^\s"\\]+', entry):
        return printable(entry)
    return '"' + printable(entry.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def one_line(log: Sequence[str], around: int | None = None, width: int = 24) -> str:
    """A log on one line. Of a long one, `width` entries around line `around` (from 1) are shown."""
    if not log:
        return "(nothing)"
    start = max(0, min((around or 0) - width // 2, len(log) - width))
    rest = len(log) - start - width
    before = [f"({start:,} more)"] if start else []
    after = [f"({rest:,} more)"] if rest > 0 else []
    return " ".join([*before, *map(quoted, log[start : start + width]), *after])


def in_full(log: Sequence[str]) -> str:
    return " ".join(quoted(entry, 10_000) for entry in log) or "(nothing)"


def diagnosis_row(departure: "Departure | NamedDeparture") -> tuple[str, str]:
    shared = f" Seen in {', '.join(departure.browsers)}." if departure.browsers else ""
    return "diagnosis", f"{departure.name}: {departure.text}{shared}"


def cause_rows(result: "Result") -> list[tuple[str, str]]:
    """Why a result is no pass."""
    pairs = [("because", result.reason), *map(diagnosis_row, result.diagnosis)]
    if result.rule:
        pairs += [("rule", result.rule.text), ("spec", result.rule.url)]
    return pairs + stderr_rows(result)


def log_rows(result: "Result") -> list[tuple[str, str]]:
    """What was printed, and what may be."""
    shown = result.log or result.line or result.nearest
    printed = one_line(lines_of(result.log), result.line) if shown else ""
    nearest = one_line(lines_of(result.nearest), result.line) if result.nearest else ""
    return [("printed", printed), ("nearest" if result.line else "permitted", nearest)]


def stderr_rows(result: "Result") -> list[tuple[str, str]]:
    stderr = result.stderr.strip().splitlines()[-_STDERR_LINES:]
    return [("" if at else "stderr", line[:200]) for at, line in enumerate(stderr)]


def rows(pairs: Sequence[tuple[str, str]]) -> list[str]:
    """Indented lines of a label and a value, without those that have no value."""
    return [f"  {label:<10} {printable(value)}" for label, value in pairs if value]
