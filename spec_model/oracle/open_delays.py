"""Time that a script takes, when its length is open.

A busy-wait for the next whole second, or long work, may or may not outlast a timer that is pending.
That matters only if something else then competes with the timer, so doubt starts there.
"""

import math
from typing import Any


class OpenDelay:
    def __init__(self) -> None:
        self._left: dict[str, dict[str, float]] = {}
        """By loop and label, for each timer that was pending: the time that may be left on it."""

    def __bool__(self) -> bool:
        return bool(self._left) and any(self._left.values())

    def passes(self, snapshot: dict[str, Any], milliseconds: float) -> None:
        """Up to this much time may pass now, and the model's clock does not show it."""
        left, now = self._left.setdefault(snapshot["loop"], {}), snapshot["clock"]
        for label, due in timers_in(snapshot):
            left.setdefault(label, due - now if due > now else math.inf)
            if left[label] != math.inf:  # It is due whatever the length.
                left[label] -= milliseconds

    def matters(self, snapshot: dict[str, Any]) -> bool:
        """Whether its length can decide what runs next."""
        timers, before = timers_in(snapshot), self._left.get(snapshot["loop"], {})
        left = {label: before[label] for label, _ in timers if label in before}
        self._left[snapshot["loop"]] = left
        overdue = [(label, due) for label, due in timers if left.get(label, 1) <= 0]
        if not overdue:
            return False
        if len(timers) < len(snapshot["parallel"]) or any(snapshot["queues"].values()):
            return True
        # A wait of any length may also be shorter than the model's.
        last = max(math.inf if left[label] == -math.inf else due for label, due in overdue)
        return any(label not in left and due < last for label, due in timers)


def timers_in(snapshot: dict[str, Any]) -> list[tuple[str, float]]:
    return [
        (wait["label"], wait["due"]) for wait in snapshot["parallel"] if wait["kind"] == "timer"
    ]
