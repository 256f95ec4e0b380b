"""The verdict on whole runs. The terminal, the page, the summary and the badge all give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from reports.results import Standing, TargetRun
from reports.tally import Tally
from reports.text import count

Word = Literal["OK", "FAILED", "UNDECIDED", "NOTHING JUDGED", "INTERRUPTED"]

_NAMED = 3


@dataclass(frozen=True)
class Outcome:
    tally: Tally
    problems: int
    interrupted: bool

    @classmethod
    def of(cls, *runs: TargetRun) -> "Outcome":
        problems = sum(len(run.problems) for run in runs)
        return cls(Tally.of_runs(*runs), problems, any(run.interrupted for run in runs))

    @property
    def tone(self) -> Standing:
        """Its colour. Only a whole run with no failure, known or not, is `passed`."""
        if self.problems or self.tally.worst == "failed":
            return "failed"
        return "unjudged" if self.interrupted else self.tally.worst

    @property
    def word(self) -> Word:
        if self.interrupted:
            return "INTERRUPTED"
        if self.tone == "failed":
            return "FAILED"
        if self.tone == "undecided":
            return "UNDECIDED"
        return "OK" if self.tally.judged else "NOTHING JUDGED"

    @property
    def counts(self) -> str:
        others = [count(self.problems, "other problem")] if self.problems else []
        judged = f"{self.tally.judged:,}/{self.tally.total:,} judged"
        return ", ".join([*self.tally.phrases, *others, judged])

    def __str__(self) -> str:
        return f"{self.word}: {self.counts}"


def subject(runs: Sequence[TargetRun]) -> str:
    """What was tested."""
    names = [f"{run.target} {run.version}".strip() for run in runs]
    if len(names) > _NAMED:
        names[_NAMED - 1 :] = [f"{len(names) - _NAMED + 1:,} more targets"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "no target"


def ended(runs: Sequence[TargetRun]) -> str:
    """When the last of them ended, if that is known."""
    last = max((run.ended for run in runs), default=0)
    return f"{datetime.fromtimestamp(last, UTC):%Y-%m-%d %H:%M} UTC" if last else ""
