"""Keeps a long trace short, by leaving out steps that only repeat earlier ones."""

from collections import Counter, deque
from typing import Any

Step = dict[str, Any]

WHOLE = 1500
"""So many steps are kept, whatever they are."""
_MOST_KEPT = 4000
"""From here on only milestones count as news."""
_TIMES_NEW = 3
_LEAD_IN = 80
"""The steps that are kept at the end of a fold."""


class Folding:
    """A run of steps with no news becomes a `fold` step. Its last printed line is kept."""

    def __init__(self) -> None:
        self._steps: list[Step] = []
        self._seen: Counter[object] = Counter()
        self._recent: deque[Step] = deque()
        self._folded: list[tuple[Step, int]] = []
        """What stands for the run so far: each a step, and how many it ends, or 0 if it is kept."""

    def add(self, step: Step, is_milestone: bool) -> None:
        likeness = step["id"] or step["kind"], step["file"], step["line"]
        self._seen[likeness] += 1
        is_new = self._seen[likeness] <= _TIMES_NEW and len(self._steps) < _MOST_KEPT
        self._recent.append(step)
        if is_milestone or is_new or len(self._steps) < WHOLE:
            self.steps()
        elif len(self._recent) > _LEAD_IN:
            self._fold(self._recent.popleft())

    def steps(self) -> list[Step]:
        """Ends the present run."""
        self._steps += (_fold(step, count) if count else step for step, count in self._folded)
        self._steps += self._recent
        self._folded.clear()
        self._recent.clear()
        return self._steps

    def _fold(self, step: Step) -> None:
        folded = self._folded
        if step["kind"] == "log":
            count = sum(count or 1 for _, count in folded)
            folded[:] = [(folded[-1][0], count), (step, 0)] if folded else [(step, 0)]
        else:
            count = folded.pop()[1] if folded and folded[-1][1] else 0
            folded.append((step, count + 1))


def _fold(last: Step, count: int) -> Step:
    """It has the state that the last of its steps leaves."""
    text = "One step is left out." if count == 1 else f"{count:,} steps are left out."
    return last | action("fold", f"The loop goes on in the same way. {text}")


def action(kind: str, text: str) -> Step:
    """The part of a step that says what happens, for one that is not the standard's."""
    blank = dict.fromkeys(("id", "algorithm", "url", "number", "remark"), "")
    return blank | {"kind": kind, "text": text, "error": None}
