"""Traces: the state of the loop after each step of the standard, as a plain document."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import cache
from itertools import islice
from typing import Any

from spec_model import transcription
from spec_model.limits import Limits
from spec_model.oracle.choices import AnyOf, Option, OptionT, members
from spec_model.oracle.endless import first_look
from spec_model.oracle.judging import find
from spec_model.oracle.listing import list_orders
from spec_model.oracle.logs.given import GivenLog
from spec_model.oracle.questions import DEFAULT_LIMITS, ask, new_search
from spec_model.oracle.run import Run
from spec_model.oracle.search import Search
from spec_model.overrides import Override
from spec_model.printed import Printed
from spec_model.program import HostName, Program

MAX_STEPS = 4000
_SCHEDULES_FOR_COVERAGE = 12


def trace(
    source: str | Program,
    log: Iterable[str] | None = None,
    slack: float | None = None,
    *,
    host: HostName | None = None,
    limit: int = 12,
    typed: bool = True,
    prefix: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    overrides: Iterable[Override] = (),
) -> dict[str, Any]:
    """Trace up to `limit` orders; or, given `log`, the schedule that prints it or comes nearest.

    Raises `Unsupported` or `Undecided` if the model cannot run the program.
    """
    search = new_search(source, host, limits, overrides, slack)

    def work() -> dict[str, Any]:
        if log is None:
            found = list_orders(search, slack or 0, limit)
            schedules = [(run.fixed_slack, run.path) for run in found.runs]
            complete = not found.reason
            if found.endless:
                search.run_limits = found.runs[0].budget.limits
        else:
            search.given = GivenLog(lines, typed, prefix)
            search.limits_after_a_mismatch = first_look(limits, 1 + len(lines) / 500)
            schedules, complete = [_schedule_for(search, slack)], False
        traced = [TracedRun(search, *schedule).document() for schedule in schedules]
        return {
            "format": 1,
            "source": search.program.script,
            "host": search.program.host,
            "complete": complete,
            "orders": traced,
        }

    lines = list(log or ())
    search.used.add("rejection-events")
    return ask(search, work)


def steps_reached(source: str | Program) -> set[str]:
    """The ids of the steps that the program's first few schedules reach."""
    search = new_search(source, None, DEFAULT_LIMITS)
    search.used.add("rejection-events")

    def work() -> set[str]:
        reached: set[str] = set()
        transcription.listener.note = reached.add
        for run in islice(search.plain_runs(0), _SCHEDULES_FOR_COVERAGE):
            again = Run(search, 0, run.path)
            again.tracing = True
            again.execute()
        return reached

    return ask(search, work)


def _schedule_for(search: Search, slack: float | None) -> tuple[float | None, list[int]]:
    search.usual()
    attempt = find(search, slack)
    if not attempt.match and attempt.slack_mattered and (late := find(search, math.inf)).match:
        return math.inf, late.match.path
    return (slack, attempt.match.path) if attempt.match else (attempt.slack, attempt.path)


@cache
def _spec_steps() -> dict[str, dict[str, str]]:
    return {
        step.id: {
            "id": step.id,
            "algorithm": algorithm.name,
            "url": algorithm.url,
            "number": step.number,
            "text": step.text,
        }
        for algorithm in transcription.algorithms()
        for step in algorithm.steps
    }


class TracedRun(Run):
    tracing = True

    def __init__(self, search: Search, slack: float | None, path: Sequence[int]) -> None:
        super().__init__(search, slack, path)
        self._steps: list[dict[str, Any]] = []
        self._choices: list[dict[str, Any]] = []
        self._passed_over: list[Option] = []
        self._frames: list[tuple[str, int]] = []
        self._labels: dict[object, str] = {}
        self._open: dict[str, Any] | None = None
        self._truncated = False

    def document(self) -> dict[str, Any]:
        transcription.listener.note = self._note
        self.execute()
        self._finish_step()
        return {
            "log": self.log,
            "choices": self._choices,
            "steps": self._steps,
            "truncated": self._truncated or self.cut is not None,
            "errors": [asdict(error) for error in self.uncaught],
        }

    def at(self, frames: list[tuple[str, int]]) -> None:
        if frames and frames != self._frames:
            self._begin_step("script", f"Line {frames[-1][1]} runs.")
        self._frames = frames

    def record(self, text: str | None, entry: str | Printed) -> None:
        if text is None:
            return super().record(text, entry)
        if self._open and self._open["kind"] == "script":
            self._open = None
        self._begin_step("log", f"The console prints: {text}")
        try:
            super().record(text, entry)
        finally:
            self._finish_step()

    def choose(self, usual: OptionT, options: Callable[[], Sequence[OptionT]]) -> OptionT:
        self._finish_step()
        if self._truncated:
            return super().choose(usual, options)
        offered = options()
        taken = super().choose(usual, lambda: offered)
        self._passed_over += (each for o in offered if o.name != taken.name for each in members(o))
        if isinstance(taken, AnyOf):  # It shows as one choice with the next.
            return taken
        others = [self.describe(each, each.label) for each in self._passed_over if each.label]
        self._passed_over = []
        if others:
            label = self.describe(taken, taken.label)
            self._choices.append({"step": len(self._steps), "taken": label, "others": others})
            self._begin_step(
                "choice", f"Several things may happen next. This order takes: {label}."
            )
            self._finish_step()
        return taken

    def describe(self, thing: object, label: str) -> str:
        if thing not in self._labels:
            self._labels[thing] = (
                f"{label}, from line {self._frames[-1][1]}" if self._frames else label
            )
        return self._labels[thing]

    def _note(self, step_id: str) -> None:
        self._begin_step("spec", "", _spec_steps()[step_id])
        if self._frames and not self.realm.running:
            self._frames = []

    def _begin_step(self, kind: str, text: str, spec: dict[str, str] | None = None) -> None:
        self._finish_step()
        if len(self._steps) >= MAX_STEPS:
            self._truncated = True
            return
        self._open = dict.fromkeys(("id", "algorithm", "url", "number"), "")
        self._open |= {"text": text, "kind": kind}
        self._open |= spec or {}

    def _finish_step(self) -> None:
        """A step is shown with the state that it leaves behind."""
        if self._open is None:
            return
        state = self.host.snapshot()
        if not state.pop("contexts"):
            self._frames = []
        self._open |= state | {
            "line": self._frames[-1][1] if self._frames else None,
            "stack": [name for name, _ in self._frames],
            "printed": len(self.log),
        }
        self._steps.append(self._open)
        self._open = None
