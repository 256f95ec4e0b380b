"""How much work one question may cost. Each limit has a `--max-…` flag of the same name."""

import time
from dataclasses import dataclass

from spec_model.errors import Undecided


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
    seconds: float = 8.5
    """Wall-clock time for one question."""


class Budget:
    """The limits of one question, and its running clock."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.deadline = time.monotonic() + limits.seconds

    def exceeded(self, limit: str, cause: str) -> Undecided:
        """The error for passing `limit`, a field of `Limits`."""
        flag = "--max-" + limit.replace("_", "-")
        return Undecided(
            f"{cause} (the limit is {getattr(self.limits, limit):,}; raise it with {flag})"
        )

    def is_out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def check_time(self) -> None:
        if self.is_out_of_time():
            raise self.exceeded("seconds", "Out of time: the program may never end")

    def cancel(self) -> None:
        """Make the work stop at its next look at the clock. Safe from any thread."""
        self.deadline = 0
