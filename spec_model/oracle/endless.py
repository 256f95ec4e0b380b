"""Tells early that a program will not end, so that nobody waits for it to reach a limit.

A program that ends is heading for some condition that has always gone one way so far, or waits for
a timer. If after a first look it has done neither for a long while, it is taken to be endless. That
is a guess, and all that comes of it is an incomplete list of orders, or `undecided`.
"""

from dataclasses import replace
from functools import lru_cache

from spec_model.errors import Undecided
from spec_model.limits import Limits, flag_of
from spec_model.oracle.open_delays import timers_in
from spec_model.oracle.run import Policy, Run
from spec_model.oracle.search import Search

_LOOK = {"tasks": 2_000, "microtasks": 20_000, "fuel": 1_000_000, "log_length": 5_000}
_EARLY = 8
"""What happens in the first part in this many of the look is taken for a start, not a trend."""


@lru_cache(maxsize=256)
def first_look(limits: Limits, size: float = 1) -> Limits:
    """Limits for a run of about a tenth of a second, or `size` times that."""
    lower = {name: min(int(most * size), getattr(limits, name)) for name, most in _LOOK.items()}
    return replace(limits, **lower)


def look(
    search: Search, size: float = 1, keeps_origins: bool = False, policy: Policy | None = None
) -> tuple[Run, Undecided | None]:
    """The start of the usual schedule, and the reason if running it to its end is hopeless."""
    run = Run(search, 0, policy=policy)
    run.stop_at(first_look(search.budget.limits, size))
    run.keeps_origins = keeps_origins
    if not (cut := search.execute(run, is_counted=False).cut) or run.mismatch:
        return run, None
    if getattr(run.budget.limits, cut.limit) == getattr(search.budget.limits, cut.limit):
        return run, cut
    if run.steering and cut.limit == "tasks" and not run.comparison:
        return run, Undecided(f"The program runs long, and depends on {run.steering}")
    cause = (
        "The program seems never to end, and was stopped short of the limit. "
        f"To run it further, raise it with {flag_of(cut.limit)}"
    )
    return run, Undecided(cause, cut.limit) if seems_endless(search) else None


def seems_endless(search: Search) -> bool:
    """For a program that outlasts the first look. Whoever raises a limit wants it run that far."""
    limits, usual = search.budget.limits, Limits()
    if any(getattr(limits, name) > getattr(usual, name) for name in _LOOK):
        return False
    run = _WatchedRun(search, 0)
    run.stop_at(first_look(limits))
    search.execute(run)
    return run.cut is not None and not run.is_heading_for_an_end()


class _WatchedRun(Run):
    def __init__(self, search: Search, slack: float) -> None:
        super().__init__(search, slack)
        self.mode, self.comparison = "decisions", None
        self._last_seen: dict[tuple[int, bool], int] = {}
        self._early_timers: set[tuple[str, float]] = set()
        self._waits = False

    def decided(self, site: int, outcome: bool) -> None:
        self._last_seen[site, outcome] = self.fuel_spent()

    def count_task(self) -> None:
        if self.tasks == self.budget.limits.tasks // _EARLY:
            self._early_timers = set(timers_in(self.host.snapshot()))
        elif self.tasks == self.budget.limits.tasks:
            self._waits = bool(self._early_timers & set(timers_in(self.host.snapshot())))
        super().count_task()

    def is_heading_for_an_end(self) -> bool:
        assert self.cut is not None
        start = self.fuel_spent() // _EARLY
        recent = {decision for decision, fuel in self._last_seen.items() if fuel > start}
        # Within one task, conditions that go both ways are as likely those of a long recursion.
        is_between_callbacks = self.cut.limit in ("tasks", "microtasks")
        if any(not is_between_callbacks or (site, not way) not in recent for site, way in recent):
            return True
        # A built-in such as forEach goes through its array with no condition of the script's.
        return self._waits or (self.other_work() > start and not recent)
