"""LOG, as `check` and `explain` take it: text, a copy from a console, or a JSON array."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from unicodedata import normalize

from conformance.files.inputs import BadInput, bad_file, read_text
from reports.text import lines_of
from spec_model.answers import Judgement, Verdict
from spec_model.oracle.logs.copied import judge_copy, with_remark

Judge = Callable[[list[str], bool], Judgement]

_WORST_FIRST = [Verdict.FAIL, Verdict.LATE, Verdict.UNSUPPORTED, Verdict.UNDECIDED, Verdict.PASS]


@dataclass(frozen=True)
class Log:
    entries: list[str]
    typed: bool
    """Whether it came as plain text, where odd spacing is forgiven."""
    judgement: Judgement


def judge_file(path: Path, judge: Judge, source: str) -> Log:
    """The reading of a file that suits the program best. `judge` takes entries and `typed`."""
    log = _best_reading(path, judge, source)
    at, lines = log.judgement.line, lines_of(log.entries)
    if at and at <= len(lines):
        wrong, expected = lines[at - 1], log.judgement.expected
        remark = ""
        if normalize("NFC", wrong) in (normalize("NFC", each) for each in expected):
            remark = "The two differ only in how Unicode composes their letters (NFC or NFD)."
        elif wrong.split() in (each.split() for each in expected) and not log.typed:
            remark = "The two differ only in spacing, which counts in JSON but not in plain text."
        if remark and wrong not in expected:
            return replace(log, judgement=with_remark(log.judgement, remark))
    return log


def _best_reading(path: Path, judge: Judge, source: str) -> Log:
    text = read_text(path)
    if path.suffix.lower() == ".json":
        entries = _from_json(path, text)
        return Log(entries, False, judge(entries, False))
    lines = text.removesuffix("\n").split("\n") if text else []
    lines, judgement = judge_copy(lines, lambda each: judge(each, True), source)
    as_text = Log(lines, True, judgement)
    if judgement.verdict == Verdict.PASS or not text.lstrip().startswith("["):
        return as_text
    try:
        entries = _from_json(path, text)
    except BadInput as error:
        if judgement.line != 1 or not text.rstrip().endswith(("]", ",", '"', "];")):
            return as_text
        remark = f"The log was read as text, since it is no JSON array of lines ({error})."
        return replace(as_text, judgement=with_remark(judgement, remark))
    return max(
        [Log(entries, False, judge(entries, False)), as_text],
        key=lambda log: (_WORST_FIRST.index(log.judgement.verdict), log.judgement.line or 0),
    )


def _from_json(path: Path, text: str) -> list[str]:
    try:
        entries = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise bad_file(path, f"not valid JSON: {error.msg}", error.lineno, error.colno) from None
    except RecursionError:
        entries = None
    if not isinstance(entries, list):
        raise bad_file(path, 'a log is an array of lines, such as ["a", "b"]')
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, list | dict):
            raise bad_file(path, f"entry {number} is not a line of text; a log is a flat array")
    return [each if isinstance(each, str) else json.dumps(each) for each in entries]
