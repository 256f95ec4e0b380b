"""Tries a risky regular expression match where it can be interrupted.

The engine's time limit forbids calls into Python, so a realm cannot have one.
"""

import re
import time

import _quickjs

from spec_model.limits import Budget

RISKY = re.compile(rb"\)[*+{]|(?:[*+}?][^*+}?]*){3}")
"""A repeated group, or several repeats in a row: the patterns that can backtrack for ever."""

_MATCH = """(() => {
  let subject;
  return (pattern, flags, packed, index) => {
    if (packed !== null) subject = JSON.parse(packed);
    const regexp = new RegExp(JSON.parse(pattern), flags);
    regexp.lastIndex = index;
    regexp.exec(subject);
  };
})()"""


class Matcher:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._context = _quickjs.Context()
        self._context.set_memory_limit(budget.limits.memory << 20)
        self._match = self._context.eval(_MATCH)

    def try_match(self, pattern: str, flags: str, subject: str | None, index: float) -> None:
        """Raise if the match does not end in time. Text is JSON; None repeats the last subject."""
        # The realm then makes the same match, so the trial gets a third of the time that is left.
        left = min(self._budget.deadline - time.monotonic(), 3600)
        self._context.set_time_limit(max(left / 3, 0.001))
        try:
            self._match(pattern, flags, subject, index)
        except _quickjs.JSException:
            raise self._budget.exceeded(
                "seconds", "Out of time in a regular expression, which may never finish matching"
            ) from None
