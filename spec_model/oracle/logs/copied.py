"""Judging a log that may have been copied from a console, with all that a console adds."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import tree_sitter_javascript
from tree_sitter import Language, Parser

from spec_model.answers import Judgement, Verdict
from spec_model.oracle.logs.console_marks import CopiedLine, Marks, Style, key

Judge = Callable[[list[str]], Judgement]

_WORST_FIRST = Verdict.FAIL, Verdict.LATE, Verdict.UNSUPPORTED, Verdict.UNDECIDED, Verdict.PASS
_MOST_READINGS = 8
_TOO_MANY_READINGS = "The log can be read in too many ways: remove what the console has added."
_MOST_REPEATS = 1_000_000

_NUMBER = re.compile(r"[1-9]\d*")
_USUAL_RESULT = re.compile(r"undefined|(?:<ref \*\d+> )?(?:Promise|Timeout|Immediate) ?\{.*")
_ANY_VALUE = re.compile(
    r"""-?\d[\d.]*|null|true|false|NaN|'.*'|".*"|ƒ .*|function .*|<.+>"""
    r"|(?:[A-Z]\w* ?)?(?:\(\d+\) )?[\[{].*[\]}]"
)

_GIVE_AN_ID = {"setTimeout", "setInterval", "requestAnimationFrame", "requestIdleCallback"}
_GIVE_NO_NUMBER = set(
    "log info debug warn error then catch finally queueMicrotask nextTick postMessage "
    "addEventListener forEach click clearTimeout clearInterval".split()
)


def judge_copy(lines: list[str], judge: Judge, source: str = "") -> tuple[list[str], Judgement]:
    """The way to read `lines` that suits the program best, and the verdict on it.

    The literal reading comes first. A log that has none of a console's marks costs one call of
    `judge`. With the program's `source`, its echo in the console is recognised too.
    """
    literal = judge(lines)
    if literal.verdict in (Verdict.PASS, Verdict.UNSUPPORTED):
        return lines, literal
    reader = _Reader(lines, literal, judge, source)
    readings = [reader.literal]
    for reading in reader.readings():
        if reading.judgement.verdict == Verdict.PASS and not reading.doubt:
            return reading.texts, reader.explained(reading)
        # A guess that leaves the log wrong is no better than the reading without it.
        if not reading.doubt or reading.judgement.verdict != Verdict.FAIL:
            readings.append(reading)
        if len(reader.verdicts) > _MOST_READINGS:
            return lines, Judgement(Verdict.UNDECIDED, _TOO_MANY_READINGS)
    best = max(readings, key=reader.merit)
    return (lines, literal) if best is reader.literal else (best.texts, reader.explained(best))


def with_remark(judgement: Judgement, remark: str) -> Judgement:
    """The judgement with one more sentence, before the rule that ends a rejection's reason."""
    rule = judgement.rule
    ending = f" Rule: {rule.text} {rule.url}" if rule else ""
    reason = judgement.reason.removesuffix(ending)
    return replace(judgement, reason=f"{reason} {remark}{judgement.reason[len(reason) :]}")


@dataclass(frozen=True)
class _Reading:
    lines: list[CopiedLine]
    """With each repeat written out."""
    judgement: Judgement
    results: tuple[CopiedLine, ...] = ()
    """Lines that were taken for the value of an input."""
    doubt: str = ""
    """Why a pass would rest on a guess."""

    @property
    def texts(self) -> list[str]:
        return [line.text for line in self.lines]


class _Reader:
    def __init__(self, copy: list[str], literal: Judgement, judge: Judge, source: str) -> None:
        self.copy = copy
        self.judge = judge
        self.source = source
        self.marks = Marks([*literal.nearest, *literal.expected], source)
        lines = [CopiedLine(number, text) for number, text in enumerate(copy, 1)]
        lines = [line for line in lines if line.text.strip() or self.marks.is_printed("")]
        self.literal = _Reading(lines, literal)
        self.verdicts = {tuple(map(key, self.literal.texts)): literal}

    def readings(self) -> Iterator[_Reading]:
        for style, lines, inputs in self.marks.readings(self.copy):
            if sum(line.count - 1 for line in lines) > _MOST_REPEATS:
                continue
            if any(line.placed for line in lines):
                yield from self._with_positions(lines, max(1, inputs), style)
            else:
                yield from self._without_positions(lines, max(1, inputs))

    def merit(self, reading: _Reading) -> tuple[int, int, int]:
        """No reading is rejected while another may be right. Of two wrong ones, the less wrong."""
        known = {line.number for line in reading.lines if self.marks.is_printed(line.text)}
        unknown = len({line.number for line in reading.lines}) - len(known)
        return (
            _WORST_FIRST.index(reading.judgement.verdict),
            reading.judgement.line or 0,
            (2 * len(known) - unknown),
        )

    def explained(self, reading: _Reading) -> Judgement:
        """Its judgement, saying how the copy was read."""
        if reading.doubt and reading.judgement.verdict == Verdict.PASS:
            return Judgement(Verdict.UNDECIDED, reading.doubt)
        remark = "The log was read as a copy from a console, without what the console adds"
        if reading.results:
            remark += f", such as the input's value on line {reading.results[0].number}"
        at = reading.judgement.line
        if at and at <= len(reading.lines) and reading.lines[at - 1].number != at:
            remark += f". In the copy, the wrong line is line {reading.lines[at - 1].number}"
        return with_remark(reading.judgement, f"{remark}.")

    def _try(self, lines: list[CopiedLine], results: list[CopiedLine], doubt: str = "") -> _Reading:
        dropped = {line.number for line in results}
        kept = [line for line in lines if line.number not in dropped for _ in range(line.count)]
        texts = [line.text for line in kept]
        if (name := tuple(map(key, texts))) not in self.verdicts:
            self.verdicts[name] = self.judge(texts)
        if not doubt and (unsure := next((line for line in kept if line.doubt), None)):
            doubt = (
                f"Line {unsure.number} can be read as {unsure.doubt}. Only the first makes the "
                "log right: if that is meant, write each repeat on a line of its own."
            )
        return _Reading(kept, self.verdicts[name], tuple(results), doubt)

    def _with_positions(
        self, lines: list[CopiedLine], inputs: int, style: Style
    ) -> Iterator[_Reading]:
        """A value with no position is the console's, but a selection can miss the outermost."""
        values = [line for line in lines if not line.placed and _is_a_value(line.text)]
        edge = lines[0 if style.side == "before" else -1]
        values.sort(
            key=lambda line: (
                line is edge and self.marks.is_printed(line.text),
                not _USUAL_RESULT.fullmatch(line.text.strip()),
                self.marks.is_printed(line.text),
            )
        )
        results, others = values[:inputs], values[inputs:]
        yield self._try(lines, results)
        if not values:
            return
        if counts := _as_counts(lines, others):
            yield self._try(counts, results)
        for other in others[:1]:
            yield self._try(lines, [*results[:-1], other])
        last = results[-1]
        either = f"Line {last.number} has no position, so it can be the input's value"
        if counts := _as_counts(lines, [last, *others]):
            yield self._try(
                counts,
                results[:-1],
                f"{either} or a repeat count. Only a count makes the log right: if it is one, "
                "write each repeat on a line of its own.",
            )
        doubt = (
            f"{either} or a line of the program's. Only the second makes the log right: if that is "
            "meant, remove the positions from the other lines."
        )
        yield self._try(lines, results[:-1], "" if last is edge else doubt)

    def _without_positions(self, lines: list[CopiedLine], inputs: int) -> Iterator[_Reading]:
        """Only a line that is left over can be the console's."""
        usual = [line for line in lines if _USUAL_RESULT.fullmatch(line.text.strip())]
        results = [line for line in usual if not self.marks.is_printed(line.text)]
        if 1 < len(results) <= inputs:  # A REPL answers each statement.
            yield (reading := self._try(lines, results))
            yield from self._dropping_more(lines, reading, inputs)
        yield (reading := self._try(lines, []))
        yield from self._dropping_more(lines, reading, inputs)

    def _dropping_more(
        self, lines: list[CopiedLine], reading: _Reading, most: int
    ) -> Iterator[_Reading]:
        while len(reading.results) < most and (found := self._left_over(reading)):
            line, doubt = found
            yield (reading := self._try(lines, [*reading.results, line], reading.doubt or doubt))

    def _left_over(self, reading: _Reading) -> tuple[CopiedLine, str] | None:
        """A line that the program does not account for and that can be an input's value."""
        nearest = Counter(map(_gist, reading.judgement.nearest))
        texts = Counter(map(_gist, reading.texts))
        at = (reading.judgement.line or 1) - 1
        surplus = texts - nearest
        spare = [x for x in reading.lines[at:] if x.count == 1 and _gist(x.text) in surplus]
        if usual := next((x for x in spare if _USUAL_RESULT.fullmatch(key(x.text))), None):
            return usual, ""
        if not (spare and spare[0] is reading.lines[at] and _NUMBER.fullmatch(key(spare[0].text))):
            return None
        line = spare[0]
        is_an_id, is_new = _ends_with_an_id(self.source), key(line.text) not in nearest
        if is_an_id and is_new:
            return line, ""
        if is_an_id or (is_an_id is None and is_new):
            return line, (
                f"Line {line.number} can be a line too many, or the value that a console shows for "
                "its input, such as a timer's id. Without it the log is right: if it is the "
                "console's, remove it."
            )
        return None


def _gist(text: str) -> str:
    """A promise that the program prints is the same line in any console's spelling."""
    return "Promise {}" if re.match(r"\s*Promise ?\{", text) else key(text)


def _is_a_value(text: str) -> bool:
    return any(form.fullmatch(text.strip()) for form in (_USUAL_RESULT, _ANY_VALUE))


def _as_counts(lines: list[CopiedLine], values: list[CopiedLine]) -> list[CopiedLine] | None:
    """The lines, if some of `values` can be the repeat count of the message below."""
    numbers = {line.number for line in values if re.fullmatch(r"[2-9]|[1-9]\d\d?", key(line.text))}
    counted: list[CopiedLine] = []
    for line in lines:
        if counted and counted[-1].number in numbers and line.placed and line.count == 1:
            line = replace(line, count=int(counted.pop().text))
        counted.append(line)
    return counted if len(counted) < len(lines) else None


def _ends_with_an_id(source: str) -> bool | None:
    """Whether the script's value is a timer's id. None if it may be that or another number."""
    if not source:
        return None
    parser = Parser(Language(tree_sitter_javascript.language()))
    pending = [parser.parse(source.encode(errors="replace")).root_node]
    while pending:
        node = pending.pop()
        if node.type == "expression_statement":
            value = node.named_children[0]
            while value.type == "assignment_expression":
                value = value.named_children[-1]
            if value.type in ("new_expression", "arrow_function", "function_expression"):
                return False
            if value.type != "call_expression":
                return None
            callee = value.named_children[0]
            name = ((callee.child_by_field_name("property") or callee).text or b"").decode()
            return name in _GIVE_AN_ID if name in _GIVE_AN_ID | _GIVE_NO_NUMBER else None
        if node.type.endswith(("program", "_statement", "statement_block", "_clause")):
            pending += node.named_children
    return False
