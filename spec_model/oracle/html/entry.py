"""The oracle's record of a task, or of a wait that will end in one."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING

from spec_model.moment import Moment
from spec_model.user_agent import InParallel, Wait

if TYPE_CHECKING:
    from spec_model.html.event_loop import Task

_SLOW_FILE = 1000

usual_order = attrgetter("ready", "serial")


class Entry:
    __slots__ = (
        "children", "due", "ended", "follower", "is_put_off", "leads", "lines_before", "name",
        "parent", "ready", "serial", "source", "spins", "steps", "task", "timer_depth", "wait",
    )  # fmt: skip

    steps: InParallel
    """For a wait: the steps to resume."""
    due: Moment
    """For a timer: when its delay is over."""

    def __init__(self, parent: Entry | None, source: str, serial: int, ready: float) -> None:
        self.parent = parent
        self.source = source
        self.serial = serial
        self.ready = ready
        """When it goes in the usual schedule, where the earliest and then the oldest is next."""
        self.children = 0
        self.name = 0
        """Made from its cause, so that it is the same in every schedule."""
        self.spins = 0
        """How many of its ancestors in a row ran with no time between them."""
        self.timer_depth = 0
        """How many of its ancestors, and itself, are timers."""
        if parent:
            parent.children += 1
            self.name = hash((parent.name, parent.children))
            self.spins = parent.spins + 1
            self.timer_depth = parent.timer_depth
        self.lines_before = 0
        """The length of the log when it was made."""
        self.task: Task | None = None
        self.wait: Wait | None = None
        self.ended = False
        self.leads = False
        self.is_put_off = False
        self.follower: Entry | None = None

    def put_off_for(self, chosen: object) -> None:
        """A file that is passed over is taken for a slow one, so one choice makes it come late."""
        if chosen is not self and self.wait and self.wait.kind == "file" and not self.task:
            self.ready, self.is_put_off = self.ready + _SLOW_FILE, True

    @property
    def label(self) -> str:
        if self.wait:
            return self.wait.label
        assert self.task is not None
        name = self.task.kind
        return f"{name} ({self.source})" if self.parent else name
