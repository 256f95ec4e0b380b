"""One question about one program, and what its runs have learnt of the program so far."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from spec_model.answers import Cost
from spec_model.ecma262.lowering.dropped_ids import drops_ids
from spec_model.ecma262.script import Mode
from spec_model.errors import NeedsModule
from spec_model.limits import Budget, Limits
from spec_model.oracle.choices import Host
from spec_model.oracle.logs.given import GivenLog, Line
from spec_model.overrides import Override
from spec_model.program import Program
from spec_model.sources import Sources

T = TypeVar("T")
Inbox = tuple[int, str, str]
"""A way by which an event loop hears from another: the loop, a task source and a label."""


class Restart(Exception):
    """The program turns out to observe something that the runs so far have left out."""


class Question:
    def __init__(
        self,
        program: Program,
        budget: Budget,
        overrides: tuple[Override, ...],
        open_host: Callable[[Any], Host],
    ) -> None:
        self.program = program
        self.budget = budget
        self.overrides = overrides
        self.open_host = open_host
        """Makes the host for a run."""
        self.sources = Sources(program)
        self.given: GivenLog | None = None
        self.first_lines: dict[int, Line | None] = {}
        """What each option printed first when it was last taken. A guide, not a proof."""
        self.observed: frozenset[str] | None = None
        """The lines whose order is in question, if not all."""
        self.mode: Mode = "plain"
        self.was_taken_for_a_module = False
        self.wants_tracking = False
        self.open_kinds: set[str] = set()
        self.run_limits: Limits | None = None
        """Where every run just ends, for the beginnings of an endless program."""
        self.limits_after_a_mismatch: Limits | None = None
        self.work = self.schedules = 0
        self.used: set[str] = set()
        self.left_out: set[str] = set()
        self._inboxes: set[Inbox] = set()
        self._scripts: set[str] = set()

    def cost(self) -> Cost:
        return Cost(self.schedules, self.work)

    def until_settled(self, work: Callable[[], T]) -> T:
        """Do `work`, starting over whenever the program observes something that was left out."""
        while True:
            try:
                return work()
            except NeedsModule:
                # Node 24 takes such a file for an ES module, whatever its name.
                if self.program.host != "node" or self.program.module:
                    raise
                self.program = replace(self.program, module=True)
                self.was_taken_for_a_module = True
            except Restart:
                self.left_out.clear()
                self.first_lines.clear()

    def note_use(self, feature: str) -> None:
        self.used.add(feature)
        if feature in self.left_out:
            raise Restart

    def inboxes(self) -> set[Inbox]:
        """Those that any run has shown. If another turns up, the question starts over."""
        self.left_out.add("inboxes")
        return self._inboxes

    def note_inbox(self, inbox: Inbox) -> None:
        if inbox not in self._inboxes:
            self._inboxes.add(inbox)
            if "inboxes" in self.left_out:
                raise Restart

    def note_script(self, source: str) -> None:
        if source not in self._scripts:
            self._scripts.add(source)
            if self.wants_tracking:
                self.track_open_values()

    def note_open_value(self, kind: str) -> None:
        self.open_kinds.add(kind)
        if self.wants_tracking or kind == "anything":
            self.track_open_values()

    def track_open_values(self) -> None:
        """From now on, or from when the program first gets one. It costs time, and a log that the
        model's own values give needs no tracking to pass."""
        self.wants_tracking = True
        if self.mode != "plain" or not self.open_kinds:
            return
        if self.open_kinds != {"id"} or not all(map(drops_ids, self._scripts)):
            self.mode, self.schedules = "tracked", 0
            raise Restart
