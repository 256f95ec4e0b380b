"""The footprint of the scripts that the load event waits for, with the parser as one more.

As with `Promise.all`, only the one that finishes last does anything. So the others commute.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from spec_model.oracle.html import watching
from spec_model.oracle.html.entry import Entry
from spec_model.oracle.ordering import Footprint

if TYPE_CHECKING:
    from spec_model.html.document import Document

_PLACE = "scripts before load"


class _AsyncScripts(set[Any]):
    were_any: bool | None = None
    """What the parser found, if it has come to its end in this task."""

    def __bool__(self) -> bool:
        if watching.current.watcher:
            self.were_any = len(self) > 0
        return len(self) > 0


class BeforeLoad:
    def __init__(self, document: Document) -> None:
        self._async = _AsyncScripts()
        document.set_of_scripts_that_will_execute_as_soon_as_possible = self._async
        self._in_order = document.list_of_scripts_that_will_execute_in_order_as_soon_as_possible
        self._scripts: set[object] = set()
        self._is_last = False

    def was_scheduled(self, entry: Entry) -> None:
        self._is_last |= bool(entry.wait and entry.wait.kind == "parser")

    def settle(self, entry: Entry, footprint: Footprint) -> None:
        """After the task of `entry`. What the parser adds comes before its own end in any case."""
        before, self._scripts = self._scripts, {*self._async, *self._in_order}
        is_the_parser = entry.task and entry.task.kind == "parse the page"
        starts = self._scripts - before and not is_the_parser
        finishes = before - self._scripts or self._async.were_any
        if self._is_last or self._async.were_any is False or (starts and finishes):
            footprint.writes.add(_PLACE)
        elif starts or finishes:
            footprint.commuting[_PLACE] = "start" if starts else "finish"
        footprint.changes_something |= self._scripts != before
        self._is_last, self._async.were_any = False, None
