"""A proxy can pass for a primitive only so far. No answer may rest on one that was found out."""

import math
from contextlib import suppress
from dataclasses import replace

from spec_model.errors import Unsupported
from spec_model.oracle.logs.given import GivenLog, LogMatch
from spec_model.oracle.run import Diverged, Run
from spec_model.oracle.search import Search

UNFAITHFUL = "The model cannot follow this program's use of a value that no standard fixes."


def is_faithful(search: Search, tracked: Run) -> bool:
    """Whether the program as written prints what it did in a run that tracked its open values, up
    to that run's first wrong line. The run must have kept its origins."""
    if tracked.mode == "plain":
        return True
    wrong = tracked.mismatch
    last = wrong.place if wrong else len(tracked.log)
    # A plain run counts less work, and so would have less slack for the same schedule. But with
    # several loops, more slack makes more choices.
    needs_slack = tracked.fixed_slack is None and len(tracked.realms) == 1
    plain = Run(search, math.inf if needs_slack else tracked.fixed_slack, tracked.path)
    plain.mode, plain.comparison = "plain", None
    plain.stop_at(replace(tracked.budget.limits, log_length=2 * last + 100))
    with suppress(Unsupported, Diverged):
        plain.execute()
    comparison = LogMatch(GivenLog(plain.log, typed=False, captured=True), in_node=False)
    for place, line in tracked.entries:
        if place <= last and comparison.add(line, place, has_errors=False):
            return False
    return last < len(tracked.log) or not comparison.finish(last, has_errors=False)
