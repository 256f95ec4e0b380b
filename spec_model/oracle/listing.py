"""From a search to the list of a program's orders."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from spec_model.errors import LimitReached, Undecided
from spec_model.limits import Limits, flag_of
from spec_model.oracle.choices import Option
from spec_model.oracle.endless import first_look, look
from spec_model.oracle.fidelity import UNFAITHFUL, is_faithful
from spec_model.oracle.run import LIMITS_OF_A_RUN, Run
from spec_model.oracle.search import Search
from spec_model.oracle.wording import sentence

_BEGINNING = 20
"""Lines that are shown of a program that does not end."""
_WORK_FOR_BEGINNINGS = 150_000
_WORK_IN_DOUBT = 700_000
_MANY_MORE_TURNS = 40
"""A loop that gives this many new orders by going on for longer is taken to have no last turn."""

_PLENTY = "The search stopped early, since there are so many"
_NO_END = (
    "A loop may turn any number of times, and each number gives another order. "
    f"To list more, raise {flag_of('work')}"
)


@dataclass
class Listing:
    runs: list[Run] = field(default_factory=list)
    """One for each log."""
    reason: str = ""
    """Why there may be more."""
    endless: bool = False
    slack_mattered: bool = False
    """Whether more slack would have let some run go another way."""


class _Wanted(NamedTuple):
    slack: float | None
    limit: float
    plenty: int | None
    is_enough: Callable[[Run], bool] | None


def list_orders(
    search: Search,
    slack: float | None,
    limit: float = math.inf,
    plenty: int | None = None,
    *,
    on_slow: Callable[[list[str]], None] | None = None,
    is_enough: Callable[[Run], bool] | None = None,
) -> Listing:
    """`is_enough` gets each new outcome, and can end the search."""
    wanted = _Wanted(slack, limit, plenty, is_enough)
    search.track_open_values()
    is_alone = slack == 0

    def note_others(run: Run, usual: Option, options: Callable[[], Sequence[Option]]) -> Option:
        nonlocal is_alone
        is_alone = is_alone and len(options()) == 1
        return usual

    start, hopeless = look(search, keeps_origins=True, policy=note_others)
    if hopeless:
        return _beginnings(search, start, wanted, hopeless)
    if not start.cut:
        if (start.steering and "anything" in search.open_kinds) or is_faithful(search, start):
            search.schedules += is_alone
            return _whole(search, wanted, start if is_alone else None)
        search.mode, search.wants_tracking = "plain", False
        return replace(_whole(search, wanted), reason=UNFAITHFUL)
    del start.log[_BEGINNING:]
    if on_slow and start.log:
        on_slow(start.log)
    try:
        return _whole(search, wanted)
    except LimitReached as error:
        if error.limit not in (*LIMITS_OF_A_RUN, "seconds") or not start.log:
            raise
        return Listing([start], sentence(error), endless=True)


def _whole(search: Search, wanted: _Wanted, only_run: Run | None = None) -> Listing:
    runs: dict[tuple[str, ...], Run] = {}
    slack, reason, work_mattered, slack_mattered = wanted.slack, "", False, False
    stop_at, why_stop, usual_tasks = math.inf, "", 0
    try:
        for run in [only_run] if only_run else search.all_runs(slack):
            if (outcome := search.outcome_of(run)) not in runs:
                if len(runs) >= wanted.limit:
                    return Listing([*runs.values()], f"There are more than {len(runs):,} orders.")
                runs[outcome] = run
                if wanted.is_enough and wanted.is_enough(run):
                    return Listing([*runs.values()], "The search was not finished.")
            if run.steering and not reason:
                reason = f"The program depends on {run.steering}, which no standard fixes."
                # The list cannot be complete now, so a long search would add little.
                stop_at = min(stop_at, search.work + _WORK_IN_DOUBT)
            if len(runs) > (wanted.plenty or math.inf) and not why_stop:
                stop_at, why_stop = min(stop_at, search.work + _WORK_IN_DOUBT), _PLENTY
            usual_tasks = usual_tasks or run.tasks
            if min(run.tasks - usual_tasks, len(runs)) > _MANY_MORE_TURNS and _may_hurry(search):
                stop_at, why_stop = min(stop_at, search.work + _WORK_FOR_BEGINNINGS), _NO_END
            if search.work > stop_at:
                raise Undecided(why_stop)
            work_mattered |= run.work_mattered
            slack_mattered |= run.slack_mattered
    except Undecided as error:
        if not runs:
            raise
        reason = reason or sentence(error)
    in_doubt = not reason and slack != math.inf and slack_mattered
    if in_doubt and (work_mattered or _work_in_built_ins_matters(search, slack)):
        reason = "Its work may take long enough for a timer to fall due."
    return Listing([*runs.values()], reason, slack_mattered=slack_mattered)


def _may_hurry(search: Search) -> bool:
    """Whoever raises the limit on work wants it used."""
    return search.budget.limits.work <= Limits().work


def _work_in_built_ins_matters(search: Search, slack: float | None) -> bool:
    """Only a tracked run counts that work."""
    if search.mode != "plain" or search.overrides:
        return False
    run = Run(search, slack)
    run.mode = "tracked"
    run.stop_at(first_look(search.budget.limits))
    run.execute()
    return run.work_mattered


def _beginnings(search: Search, start: Run, wanted: _Wanted, cause: Undecided) -> Listing:
    if not start.log:
        raise cause
    limits = search.budget.limits
    search.run_limits = replace(start.budget.limits, log_length=min(_BEGINNING, limits.log_length))
    with search.briefly(_WORK_FOR_BEGINNINGS):
        runs = _whole(search, wanted).runs

    def is_part_of_another(run: Run) -> bool:
        size = len(run.log)
        return bool(run.cut) and any(r is not run and r.log[:size] == run.log for r in runs)

    return Listing([run for run in runs if not is_part_of_another(run)], sentence(cause), True)
