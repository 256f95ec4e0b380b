"""Files that only the parser waits for are taken to arrive at once.

Such a file's task runs none of the program's code, and the parser may go on at any time after it.
So a later arrival gives no other order, unless something else can tell what has arrived. If that
turns up on any schedule, the question starts over, and files may be late.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from spec_model.oracle.html.entry import Entry
from spec_model.oracle.run import Run
from spec_model.overrides import Override
from spec_model.user_agent import LATE_FILES

if TYPE_CHECKING:
    from spec_model.html.script_element import HTMLScriptElement

_LOADING = "document fetching_modules fetching_scripts network page_load parser script_element"
_FILES = frozenset(f"html/{name}.py" for name in _LOADING.split())
_HARMLESS = (
    "the_end 6",
    "the_end 8",
    "the_end 9",
    "execute_the_script_element",
    "fetch_the_descendants_of_and_link 1",
    "host_load_imported_module 7",
)
"""Steps of those files that have no part in when a file counts as there."""


def _changes_the_loading(override: Override) -> bool:
    step = f"{override.algorithm} {override.step}"
    return override.file in _FILES and not step.startswith(_HARMLESS)


class PromptFiles:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.entries: deque[tuple[Entry, HTMLScriptElement]] = deque()
        """What runs before any other task, and for which script."""
        self.script: HTMLScriptElement | None = None
        """The one that the running steps fetch for, if only the parser waits for it."""
        self.usual_arrival = 0.0
        """When the last of them would have come in the usual schedule."""
        self._first_askers: dict[Hashable, HTMLScriptElement | None] = {}
        self._changed = {each.file for each in run.overrides if _changes_the_loading(each)}
        if self._changed - {"html/fetching_modules.py"}:
            run.observes(LATE_FILES)

    @contextmanager
    def fetching_for(self, script: HTMLScriptElement) -> Iterator[None]:
        if self._changed and script.type == "module":
            self._run.observes(LATE_FILES)
        is_the_parsers = script.parser_inserted and "async" not in script.attributes
        outer = self.script
        self.script = script if is_the_parsers and not self._run.may_use(LATE_FILES) else None
        try:
            yield
        finally:
            self.script = outer

    def takes(self, entry: Entry) -> bool:
        """For a file's wait, or a task that goes straight into the networking queue."""
        if self.script:
            self.entries.append((entry, self.script))
            self.usual_arrival = max(self.usual_arrival, entry.ready)
        elif entry.task and entry.parent:
            self._run.observes(LATE_FILES)  # A file may have to wait behind it.
        return bool(self.script)

    def asks_for(self, module: Hashable) -> None:
        """import() and an async module can tell whether it is there. Once a script has had its
        turn, all its modules are."""
        first = self._first_askers.setdefault(module, self.script)
        if bool(first) != bool(self.script) and not (first and first.has_had_its_turn):
            self._run.observes(LATE_FILES)
