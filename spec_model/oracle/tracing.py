"""Traces: the state of the loop after each step of the standard, as a plain document."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from spec_model import transcription
from spec_model.errors import Undecided, Unsupported
from spec_model.limits import Limits
from spec_model.oracle.endless import first_look
from spec_model.oracle.judging import find
from spec_model.oracle.listing import Listing, list_orders
from spec_model.oracle.logs.given import GivenLog
from spec_model.oracle.questions import DEFAULT_LIMITS, ask, new_search
from spec_model.oracle.run import Run
from spec_model.oracle.search import Search
from spec_model.oracle.traced_run import TracedRun
from spec_model.oracle.wording import sentence
from spec_model.overrides import Override
from spec_model.program import HostName, Program

MOST_STEPS, MOST_STEPS_IF_ENDLESS = 300_000, 4000
"""A trace ends after so many, whether they are kept or folded."""
_WORK_FOR_LATE_ORDERS = 700_000
_SCHEDULES_FOR_COVERAGE = 12


class _Schedule(NamedTuple):
    slack: float | None
    path: list[int]
    late: bool = False
    """Whether it needs a timer to be as late as one may be on a real clock."""


class _Found(NamedTuple):
    schedules: list[_Schedule]
    """One for each order."""
    complete: bool
    more_if_held_back: bool = False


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

    Without `slack`, the orders of a perfect clock come first, and then those that a real one adds.
    Raises `Unsupported` or `Undecided` if the model cannot run the program.
    """
    search = new_search(source, host, limits, overrides, slack)

    def work() -> dict[str, Any]:
        if log is None:
            found = _schedules(search, slack, limit)
        else:
            search.given = GivenLog(lines, typed, prefix)
            search.limits_after_a_mismatch = first_look(limits, 1 + len(lines) / 500)
            found = _Found([_schedule_for(search, slack)], complete=False)
        orders = [_order(search, schedule, found.schedules) for schedule in found.schedules]
        return {
            "format": 2,
            "source": search.program.script,
            "page": search.program.page,
            "files": [
                {"url": file.url, "name": file.name, "text": file.text}
                for file in search.sources.all
                if file.is_a_file
            ],
            "host": search.program.host,
            "slack": slack if slack != math.inf else "inf",
            "complete": found.complete,
            "more_if_held_back": found.more_if_held_back,
            "orders": orders,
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


def _schedules(search: Search, slack: float | None, limit: int) -> _Found:
    found = list_orders(search, slack or 0, limit)
    schedules = [_Schedule(run.fixed_slack, run.path) for run in found.runs]
    if found.endless:
        search.run_limits = found.runs[0].budget.limits
    if slack is not None or found.reason:
        return _Found(schedules, not found.reason)
    real = _list_briefly(search, None, limit)
    on_time = {search.outcome_of(run) for run in found.runs}
    late = [run for run in real.runs if search.outcome_of(run) not in on_time]
    schedules += (_Schedule(run.fixed_slack, run.path, late=True) for run in late)
    if real.reason or len(schedules) > limit:
        return _Found(schedules[:limit], complete=False)
    if not real.slack_mattered:
        return _Found(schedules, complete=True)
    padded = _list_briefly(search, math.inf, len(schedules) + 1)
    return _Found(schedules, True, more_if_held_back=len(padded.runs) > len(schedules))


def _list_briefly(search: Search, slack: float | None, limit: int) -> Listing:
    try:
        with search.briefly(_WORK_FOR_LATE_ORDERS):
            return list_orders(search, slack, limit)
    except (Undecided, Unsupported) as error:
        return Listing(reason=sentence(error))


def _schedule_for(search: Search, slack: float | None) -> _Schedule:
    search.usual()
    attempt = find(search, slack)
    if not attempt.match and attempt.slack_mattered and (late := find(search, math.inf)).match:
        return _Schedule(math.inf, late.match.path)
    if attempt.match:
        return _Schedule(slack, attempt.match.path)
    return _Schedule(attempt.slack, attempt.path)


def _order(search: Search, schedule: _Schedule, schedules: Sequence[_Schedule]) -> dict[str, Any]:
    depths = [_parting(schedule.path, other.path) for other in schedules]
    most_steps = MOST_STEPS_IF_ENDLESS if search.run_limits else MOST_STEPS
    partings = {depth for depth in depths if depth is not None}
    order = TracedRun(search, schedule.slack, schedule.path, partings, most_steps).document()
    made_at = [choice.pop("depth") for choice in order["choices"]]

    def choice_at(depth: int | None) -> int | None:
        later = (number for number, at in enumerate(made_at) if depth is not None and at >= depth)
        return next(later, None)

    return order | {"late": schedule.late, "partings": [choice_at(depth) for depth in depths]}


def _parting(path: list[int], other: list[int]) -> int | None:
    pairs = enumerate(zip(path, other, strict=False))
    return next((depth for depth, (one, another) in pairs if one != another), None)
