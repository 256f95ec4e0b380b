"""What a console adds to a program's lines, and how to take it off again.

    Chromium   12:00:01.234 3VM12:1 text                 time, repeat count, position, text
    Firefox    12:00:01.234 text 3 debugger eval code:1:9
    Safari     [Log] text (app.js, line 1, x3)

A position can also stand on a line of its own. Around the messages are the echo of the input, the
stack of a warning, and the value of the input. Whatever the program is known to print stays text.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Literal

_FILE = (
    r"(?:VM\d+(?: [\w.-]+)?|debugger eval code|Script snippet #\d+|\(index\)|about:\w+"
    r"|[^\s(]*\.(?:[cm]?[jt]sx?|html?|php|vue|svelte)(?:\?\S*)?|[^\s(/?]*[/?]\S*?)"
)
_POSITION = rf"(?:{_FILE}:\d+(?::\d+)?|[a-z_][\w.-]*(?::\d+){{2,3}})"
_COUNT = r"(?P<count>[2-9]|[1-9]\d{1,4})"

_COLOUR = re.compile(r"\x1b\[[\d;:]*[A-Za-z]")
_TIME = re.compile(r"\s*\[?(?:\d{4}-\d\d-\d\d[ T])?\d\d?:\d\d:\d\d[.,]\d{3}Z?\]?(?: |$)")
_PROMPT = re.compile(r"(?:(?:>>|[>»\u203a|]|\.{3,})(?: |$))+")
_RESULT_ARROW = re.compile(r"(?:<[-·⋅]?|[←\u2039⋖]) ")
_TRIANGLE = re.compile(r"[▶►▸▼]\ufe0f? ?")
_NOTICE = re.compile(r"Navigated to \w+://\S+|Console was cleared\.?|```\w*")

_ANY_POSITION = re.compile(r":\d")
_ALONE = re.compile(_POSITION)
_BEFORE = re.compile(rf"(?:{_COUNT}(?: |(?=VM\d|\(index)))?(?P<place>{_POSITION})\s(?P<text>.*)")
_GLUED = re.compile(rf"{_COUNT}(?P<file>[A-Za-z_].*)")
_AFTER = re.compile(rf"(?:^|\s){_POSITION}\s*$")
_SAFARI = re.compile(
    r"\[(?:Log|Info|Debug|Warning|Error)\] (?P<text>.*?)"
    r"(?P<place> \((?:[^()]+, line \d+)?(?:(?:, )?x(?P<count>\d{1,5}))?\))?\s*"
)
_TRAILING_COUNT = re.compile(rf"(?P<text>.*\S)\s+{_COUNT}\s*")
_TYPED_COUNTS = [
    # Before a bracket, the number is the length of an array.
    re.compile(rf"\({_COUNT}\) (?P<text>[^\[].*)"),
    re.compile(rf"(?P<text>.+) (?:\([x\xd7]?|[x\xd7] ?){_COUNT}\)?"),
    re.compile(r"(?P<count>[②-⑨]) ?(?P<text>.+)"),
    re.compile(rf"{_COUNT}\s(?P<text>.+)"),
    _TRAILING_COUNT,
]

_ERROR_FRAME = re.compile(r"\s*at \S.*:\d+:\d+\)?")
_CONSOLE_FRAME = re.compile(rf"\S.*\s@\s{_POSITION}|\s{{4}}\S.* {_FILE}:\d+")
_ASYNC_LABEL = re.compile(
    r"\s*(?:.+ \(async\)|\(Async: .+\)|set(?:Timeout|Interval)|Promise\.\w+|await in .+"
    r"|request(?:AnimationFrame|IdleCallback)|postMessage|queueMicrotask)"
)
_OBJECT = re.compile(r"[A-Z]\w*(?:\(\d+\))? [\[{]")
_OPENS_A_RESULT = re.compile(r"(?:Promise|Timeout|Immediate|<ref \*\d+> \w+) \{")

_COUNT_OR_TEXT = "a line with a repeat count, or as it stands"
_CIRCLED = str.maketrans("②③④⑤⑥⑦⑧⑨", "23456789")
_LONGEST = 2000
"""A longer line is not searched for a position."""

Side = Literal["before", "after"]


class Kind(Enum):
    TEXT = auto()
    POSITION = auto()
    INPUT = auto()
    """The start of an input that the console echoes."""
    ASIDE = auto()
    """Anything else that is the console's own."""


@dataclass(frozen=True)
class CopiedLine:
    number: int
    """Its place in the copy, from 1."""
    text: str
    kind: Kind = Kind.TEXT
    placed: bool = False
    """It came with a position, so the program printed it."""
    count: int = 1
    doubt: str = ""
    """Another way to read it, if that is as likely."""


@dataclass(frozen=True)
class Style:
    """One guess at how the console marks its lines."""

    side: Side
    times: bool = True
    eager_counts: bool = False
    """Take a number next to a position for a count, even if it could belong to the text."""


def key(text: str) -> str:
    return " ".join(text.split())


class Marks:
    def __init__(self, printed: Iterable[str], source: str) -> None:
        """`printed` holds lines that the program can print, though perhaps not all of them."""
        self._printed = {key(line) for line in printed}
        self._coloured = {
            plain: line for line in self._printed if (plain := key(_COLOUR.sub("", line))) != line
        }
        self._source = {"".join(line.split()) for line in [source, *source.split("\n")]} - {""}

    def is_printed(self, text: str) -> bool:
        return key(text) in self._printed

    def readings(self, copy: list[str]) -> Iterator[tuple[Style, list[CopiedLine], int]]:
        """Each style that may be the copy's, the likeliest first, with what `_read` gives."""
        strange = [text[:_LONGEST] for text in copy if not self.is_printed(text)]
        styles = [Style("before")]
        if any(map(_ANY_POSITION.search, strange)):
            styles.append(Style("after"))
        found = [(style, *self._read(copy, style)) for style in styles]
        found.sort(key=lambda each: -sum(line.placed for line in each[1]))
        for place, (style, lines, inputs) in enumerate(found):
            placed = any(line.placed for line in lines)
            if place and not placed:
                break
            yield style, lines, inputs
            others = [replace(style, eager_counts=True)] if placed else []
            # The times may be the program's own, if taking them off has led nowhere.
            if any(map(_TIME.match, strange)) and not any(self.is_printed(x.text) for x in lines):
                others.append(replace(style, times=False))
            yield from ((other, *self._read(copy, other)) for other in others)

    def _read(self, copy: list[str], style: Style) -> tuple[list[CopiedLine], int]:
        """The lines that may be the program's, and how many inputs are echoed."""
        lines: list[CopiedLine] = []
        for number, text in enumerate(copy, 1):
            if text.strip() or self.is_printed(""):
                echoing = bool(lines) and self._is_echo(lines[-1])
                lines.append(self._peel(CopiedLine(number, text), style, echoing))
        inputs = sum(line.kind == Kind.INPUT for line in lines)
        lines = self._with_positions_attached(self._without_stacks(lines))
        lines = self._with_results_on_one_line([line for line in lines if line.kind == Kind.TEXT])
        if style.side == "after" and any(line.placed for line in lines):
            lines = self._with_arguments_joined(lines)
        return lines, inputs

    def _peel(self, line: CopiedLine, style: Style, echoing: bool) -> CopiedLine:
        """Take off one layer after another, until what is left is a line of the program's."""

        def is_bare(text: str) -> bool:
            """Whether nothing but a position is left to take off."""
            if self.is_printed(text) or len(text) > _LONGEST:
                return self.is_printed(text)
            inner = self._without_position(CopiedLine(0, text), style)
            return inner is not None and self.is_printed(inner.text)

        text = line.text
        if self.is_printed(text) and not echoing:
            return line
        if not is_bare(text):
            text = _COLOUR.sub("", text)
        if style.times and not is_bare(text) and (time := _TIME.match(text)):
            text = text[time.end() :]
        prompt = None if is_bare(text) else _PROMPT.match(text)
        text = text[prompt.end() :] if prompt else text
        line = replace(line, text=text)
        if self._is_source(text, echoing or bool(prompt)):
            starts = prompt[0][0] not in ".|" if prompt else not echoing
            return replace(line, kind=Kind.INPUT if starts else Kind.ASIDE)
        if self.is_printed(text) and (text.strip() or not prompt):
            return line
        bare = text.strip()
        if not bare or _NOTICE.fullmatch(bare) or (_RESULT_ARROW.match(text) and not is_bare(text)):
            return replace(line, text="", kind=Kind.ASIDE)
        if len(text) > _LONGEST or _ERROR_FRAME.fullmatch(text) or _CONSOLE_FRAME.fullmatch(text):
            return line
        if _ALONE.fullmatch(bare):
            return replace(line, kind=Kind.POSITION)
        line = self._without_position(line, style) or self._without_typed_count(line)
        if not self.is_printed(line.text) and (triangle := _TRIANGLE.match(line.text)):
            line = replace(line, text=line.text[triangle.end() :])
        if not self.is_printed(line.text):
            line = replace(line, text=self._coloured.get(key(line.text), line.text))
        return line

    def _is_echo(self, line: CopiedLine) -> bool:
        return line.kind in (Kind.INPUT, Kind.ASIDE) and bool(line.text)

    def _is_source(self, text: str, expected: bool) -> bool:
        code = "".join(text.split())
        if not expected and (self.is_printed(text) or not re.search(r"[(=;]|^/[/*]", code)):
            return False
        # Firefox cuts a long input short.
        return code in self._source or (expected and code.removesuffix("…") in self._source)

    def _without_position(self, line: CopiedLine, style: Style) -> CopiedLine | None:
        text, count = line.text, None
        if (match := _SAFARI.fullmatch(text)) and (match["place"] or not _AFTER.search(text)):
            text, count = match["text"], match["count"]
            if not self.is_printed(text):
                first, *others = text.split(" \u2013 ")
                text = " ".join([first, *(re.sub(r'^"(.*)"$', r"\1", each) for each in others)])
        elif style.side == "before" and (match := _BEFORE.fullmatch(text.lstrip())):
            text, count = match["text"], match["count"]
            if style.eager_counts and not count and (glued := _GLUED.fullmatch(match["place"])):
                count = glued["count"]
        elif style.side == "after" and (match := _AFTER.search(text)):
            text = text[: match.start()]
            if (counted := _TRAILING_COUNT.fullmatch(text)) and (
                style.eager_counts
                if self.is_printed(text) == self.is_printed(counted["text"])
                else not self.is_printed(text)
            ):
                if self.is_printed(text):
                    line = replace(line, doubt=_COUNT_OR_TEXT)
                text, count = counted["text"], counted["count"]
            text = "" if text == "<empty string>" else text
        else:
            return None
        return replace(line, text=text, placed=True, count=int(count or 1))

    def _without_typed_count(self, line: CopiedLine) -> CopiedLine:
        for form in _TYPED_COUNTS:
            if (match := form.fullmatch(line.text.strip())) and self.is_printed(match["text"]):
                count = int(match["count"].translate(_CIRCLED))
                doubt = _COUNT_OR_TEXT if line.text.replace(" ", "").isdecimal() else ""
                return replace(line, text=match["text"], count=count, doubt=doubt)
        return line

    def _without_stacks(self, lines: list[CopiedLine]) -> list[CopiedLine]:
        """A console shows where a warning came from. An uncaught error keeps its frames."""
        frames = [
            line.kind == Kind.TEXT
            and not (line.placed or self.is_printed(line.text))
            and bool(_CONSOLE_FRAME.fullmatch(line.text[:_LONGEST]))
            for line in lines
        ]
        kept: list[CopiedLine] = []
        uncaught = False
        for at, line in enumerate(lines):
            between = 0 < at < len(lines) - 1 and frames[at - 1] and frames[at + 1]
            if between and not (line.placed or frames[at]) and _ASYNC_LABEL.fullmatch(line.text):
                continue
            if frames[at] and not uncaught:
                continue
            if not (frames[at] or _ERROR_FRAME.fullmatch(line.text[:_LONGEST])):
                uncaught = line.text.lstrip().startswith("Uncaught")
            kept.append(line)
        return kept

    def _with_positions_attached(self, lines: list[CopiedLine]) -> list[CopiedLine]:
        """A position on a line of its own belongs to the line below, or else to the one above."""
        shown = [line for line in lines if line.kind in (Kind.TEXT, Kind.POSITION)]
        places = [at for at, line in enumerate(shown) if line.kind == Kind.POSITION]
        inline = any(line.placed for line in shown)
        step = 1 if places[:1] == [0] and not inline else -1
        for at in places:
            owner = at + step
            if 0 <= owner < len(shown) and shown[owner].kind == Kind.TEXT:
                is_empty_message = inline and self.is_printed("") and shown[at].text[-1].isspace()
                if not (is_empty_message or shown[owner].placed):
                    shown[owner] = replace(shown[owner], placed=True)
                    continue
            if self.is_printed(""):
                shown[at] = CopiedLine(shown[at].number, "", placed=True)
        return shown

    def _with_results_on_one_line(self, lines: list[CopiedLine]) -> list[CopiedLine]:
        """Node's REPL spreads a timer or a promise over several."""
        joined: list[CopiedLine] = []
        is_open = False
        for line in lines:
            if is_open:
                joined[-1] = replace(joined[-1], text=f"{joined[-1].text} {line.text.strip()}")
                is_open = line.text.rstrip() != "}"
            else:
                joined.append(line)
                is_open = bool(_OPENS_A_RESULT.fullmatch(line.text.rstrip()))
                is_open &= not self.is_printed(line.text)
        return lines if is_open else joined

    def _with_arguments_joined(self, lines: list[CopiedLine]) -> list[CopiedLine]:
        """In a copy from Firefox, an object among the arguments has a line to itself."""
        joined: list[CopiedLine] = []
        for line in lines:
            last = joined[-1] if joined and not joined[-1].placed else None
            if last and (
                (last.text.endswith(" ") and _OBJECT.match(line.text))
                or (line.text.startswith(" ") and last.text.endswith(("]", "}")))
            ):
                joined[-1] = replace(line, number=last.number, text=last.text + line.text)
            else:
                joined.append(line)
        return joined
