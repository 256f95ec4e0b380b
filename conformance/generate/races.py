"""An estimate of how many ways there are to interleave a program's tasks.

Each source of tasks multiplies the permitted orders. With hundreds, nearly any log passes, and a
wrong one takes seconds to reject. So a task that would make that many is not added by chance.
"""

import math
from collections import Counter
from functools import cache

from conformance.generate.grammar import Form

_MOST = 30
_MOST_FILES = 3
"""Each may arrive at any time, even if it runs in a fixed order."""
_REQUEST = "request"
_FILE = "file"
"""Each of these two is a source of its own."""
_SOURCES = {
    **dict.fromkeys(("timers", "setTimeout", "setInterval"), "timers"),
    **dict.fromkeys(("fetch", "xhr"), _REQUEST),
    **{name: name for name in ("animation-frames", "idle-callbacks", "scheduler", "task-sources")},
    **{name: name for name in ("message-channel", "window-messages", "broadcast-channel")},
    **{name: name for name in ("page-load", "rejection-events", "clicks")},
    **dict.fromkeys(("script-elements", "modules"), _FILE),
    **{name: name for name in ("pages", "workers")},
}
"""By the feature that a form needs."""
_TASKS = {_REQUEST: 2, _FILE: 1, "page-load": 2}
_TASKS_IF_IT_LOOPS = 3


@cache
def source_of(form: Form) -> str:
    """Where the form's tasks come from, if it has any."""
    return next((_SOURCES[each] for each in form.needs if each in _SOURCES), "")


class Races:
    def __init__(self) -> None:
        self.full: frozenset[str] = frozenset()
        """The sources on which one more task would be too many."""
        self._tasks: Counter[object] = Counter()
        self._interleavings = 1
        self._files = 0

    def add(self, form: Form) -> None:
        if source := source_of(form):
            tasks = _TASKS.get(source, _TASKS_IF_IT_LOOPS if "loops" in form.needs else 1)
            self._interleavings = self._with(source, tasks)
            self._tasks[object() if source in (_REQUEST, _FILE) else source] += tasks
            self.full = frozenset(
                each for each in _SOURCES.values() if self._with(each, _TASKS.get(each, 1)) > _MOST
            )
        self._files += bool(form.file)
        if self._files >= _MOST_FILES:
            self.full |= {_FILE, "pages", "workers"}

    def _with(self, source: str, tasks: int) -> int:
        ways = self._interleavings * math.perm(self._tasks.total() + tasks, tasks)
        in_its_queue = self._tasks[source] // (2 if source == "task-sources" else 1)
        return ways // math.perm(in_its_queue + tasks, tasks)
