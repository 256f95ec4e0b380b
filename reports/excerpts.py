"""What is kept of a target's output, so that a flood costs neither the disk nor a browser."""

from collections.abc import Iterable

from reports.results import Result, TargetRun

LONGEST = 2_000
"""Characters that are kept of a log entry or a reason."""
_STDERR = 20_000


def excerpt(text: str, whole_up_to: int = LONGEST) -> str:
    """The start and the end of a long text, and how much lies between them."""
    if len(text) <= max(whole_up_to, LONGEST):
        return text
    start, end = text[: LONGEST * 3 // 4], text[-LONGEST // 10 :]
    return f"{start}… ({len(text) - len(start) - len(end):,} more characters) …{end}"


def excerpted(run: TargetRun) -> TargetRun:
    """A copy of the run in which no line of a log is long."""
    return run.model_copy(
        update={
            "results": [_excerpted(result) for result in run.results],
            "problems": _each(run.problems),
        }
    )


def _excerpted(result: Result) -> Result:
    return result.model_copy(
        update={
            "log": _each(result.log),
            "nearest": _each(result.nearest),
            "expected": _each(result.expected),
            "seen": [seen.model_copy(update={"log": _each(seen.log)}) for seen in result.seen],
            "reason": excerpt(result.reason),
            "stderr": result.stderr[-_STDERR:],
        }
    )


def _each(texts: Iterable[str]) -> list[str]:
    return [excerpt(text) for text in texts]
