"""How much work one question may cost. Each limit has a `--max-…` flag of the same name."""

import math
import time
from dataclasses import dataclass

from spec_model.errors import LimitReached


@dataclass(frozen=True)
class Limits:
    """Past any of these, the verdict is `undecided`."""

    source_size: int = 1_000_000
    """Characters in the script."""
    nesting: int = 2_000
    """Depth of the script's syntax tree."""
    fuel: int = 250_000_000
    """Loop turns and function calls in one run."""
    memory: int = 768
    """Megabytes of JavaScript heap."""
    log_length: int = 2_000_000
    """Lines that one run prints."""
    tasks: int = 250_000
    """Tasks in one run."""
    microtasks: int = 2_500_000
    """Microtasks in one run."""
    schedules: int = 20_000
    """Runs that one search tries."""
    work: int = 4_500_000
    """Steps in all the runs of one search. A step is about a microsecond on a slow machine."""
    seconds: float = 9
    """Processor time for one question: a last guard, for work that the others do not count."""


def flag_of(limit: str) -> str:
    return "--max-" + limit.replace("_", "-")


_MOST_WAITING = 15
"""However busy the machine, the clock on the wall ends a question at this many times `seconds`."""


class _Guard:
    """When time is up, by each clock."""

    def __init__(self, seconds: float, counts_waiting: bool) -> None:
        self.soonest = time.monotonic() + seconds
        self.latest = self.soonest + (0 if counts_waiting else (_MOST_WAITING - 1) * seconds)
        self.on_the_processor = time.process_time() + seconds


class Budget:
    """The limits of one question, and its running clock. A copy has only `limits` to itself."""

    def __init__(self, limits: Limits, *, counts_waiting: bool = False) -> None:
        """Time that a busy machine gives to other processes counts only with `counts_waiting`."""
        self.limits = limits
        self.passed: set[str] = set()
        """The limits that any run has passed."""
        self._guard = _Guard(limits.seconds, counts_waiting)

    def __copy__(self) -> "Budget":
        """Each run makes one, and the general way takes ten times as long."""
        twin = object.__new__(Budget)
        vars(twin).update(vars(self))
        return twin

    @property
    def deadline(self) -> float:
        """By `time.monotonic`, when time is up if this process has the processor from now on."""
        guard = self._guard
        left = guard.on_the_processor - time.process_time()
        return min(guard.latest, max(guard.soonest, time.monotonic() + left))

    def exceeded(self, limit: str, cause: str) -> LimitReached:
        """The error for passing `limit`, a field of `Limits`."""
        self.passed.add(limit)
        value, flag = getattr(self.limits, limit), flag_of(limit)
        return LimitReached(f"{cause} (the limit is {value:,}; raise it with {flag})", limit)

    def out_of_fuel(self) -> LimitReached:
        cause = "Too many loop turns and function calls: the script may never end"
        return self.exceeded("fuel", cause)

    def is_out_of_time(self) -> bool:
        return time.monotonic() > self._guard.soonest and self.deadline <= time.monotonic()

    def check_time(self) -> None:
        if self.is_out_of_time():
            raise self.exceeded("seconds", "Out of time: the program may never end")

    def cancel(self) -> None:
        """Make the work stop at its next look at the clock. Safe from any thread."""
        self._guard.soonest = self._guard.latest = -math.inf
