"""From a search to the list of a program's orders."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from spec_model.errors import LimitReached, Undecided
from spec_model.oracle.endless import first_look, look
from spec_model.oracle.fidelity import UNFAITHFUL, is_faithful
from spec_model.oracle.run import LIMITS_OF_A_RUN, Run
from spec_model.oracle.search import Search
from spec_model.oracle.wording import sentence

_BEGINNING = 20
"""Lines that are shown of a program that does not end."""
_WORK_FOR_BEGINNINGS = 150_000
_WORK_IN_DOUBT = 700_000


@dataclass
class Listing:
    runs: list[Run] = field(default_factory=list)
    """One for each log."""
    reason: str = ""
    """Why there may be more."""
    endless: bool = False


def list_orders(
    search: Search,
    slack: float | None,
    limit: int,
    on_slow: Callable[[list[str]], None] | None = None,
) -> Listing:
    search.track_open_values()
    start, hopeless = look(search, keeps_origins=True)
    if hopeless:
        return _beginnings(search, start, slack, limit, hopeless)
    if not start.cut:
        if (start.steering and "anything" in search.open_kinds) or is_faithful(search, start):
            return _whole(search, slack, limit)
        search.mode, search.wants_tracking = "plain", False
        return replace(_whole(search, slack, limit), reason=UNFAITHFUL)
    del start.log[_BEGINNING:]
    if on_slow and start.log:
        on_slow(start.log)
    try:
        return _whole(search, slack, limit)
    except LimitReached as error:
        if error.limit not in (*LIMITS_OF_A_RUN, "seconds") or not start.log:
            raise
        return Listing([start], sentence(error), endless=True)


def _whole(search: Search, slack: float | None, limit: int) -> Listing:
    runs: dict[tuple[str, ...], Run] = {}
    reason, work_mattered, slack_mattered = "", False, False
    try:
        for run in search.all_runs(slack):
            if (log := tuple(run.log)) not in runs:
                if len(runs) >= limit:
                    return Listing([*runs.values()], f"There are more than {limit:,} orders.")
                runs[log] = run
            if run.steering and not reason:
                reason = f"The program depends on {run.steering}, which no standard fixes."
                # The list cannot be complete now, so a long search would add little.
                limits = search.budget.limits
                work = min(limits.work, search.work + _WORK_IN_DOUBT)
                search.budget.limits = replace(limits, work=work)
            work_mattered |= run.work_mattered
            slack_mattered |= run.slack_mattered
    except Undecided as error:
        if not runs:
            raise
        reason = reason or sentence(error)
    in_doubt = not reason and slack != math.inf and slack_mattered
    if in_doubt and (work_mattered or _work_in_built_ins_matters(search, slack)):
        reason = "Its work may take long enough for a timer to fall due."
    return Listing([*runs.values()], reason)


def _work_in_built_ins_matters(search: Search, slack: float | None) -> bool:
    """Only a tracked run counts that work."""
    if search.mode != "plain" or search.overrides or not search.wants_tracking:
        return False
    run = Run(search, slack)
    run.mode = "tracked"
    run.stop_at(first_look(search.budget.limits))
    run.execute()
    return run.work_mattered


def _beginnings(
    search: Search, start: Run, slack: float | None, limit: int, cause: Undecided
) -> Listing:
    if not start.log:
        raise cause
    limits = search.budget.limits
    search.run_limits = replace(start.budget.limits, log_length=min(_BEGINNING, limits.log_length))
    search.budget.limits = replace(
        limits, work=min(limits.work, search.work + _WORK_FOR_BEGINNINGS)
    )
    runs = _whole(search, slack, limit).runs
    search.budget.limits = limits

    def is_part_of_another(run: Run) -> bool:
        size = len(run.log)
        return bool(run.cut) and any(r is not run and r.log[:size] == run.log for r in runs)

    return Listing([run for run in runs if not is_part_of_another(run)], sentence(cause), True)
