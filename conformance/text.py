"""Users' text on its way to a terminal."""

import re
from collections.abc import Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, *, keep_lines: bool = False) -> str:
    """`text` with an escape in place of each character that a terminal would act on."""
    if keep_lines:
        return "\n".join(printable(line.expandtabs()) for line in text.split("\n"))
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def quoted(entry: str) -> str:
    """A log entry, in quotes unless it is one plain word."""
    if len(entry) > 100:
        entry = entry[:99] + "…"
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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
