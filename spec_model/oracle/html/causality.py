"""What each of several event loops knows of the others, as vector clocks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from spec_model.moment import Moment
from spec_model.oracle.html.sharing import SharingUserAgent


@dataclass(eq=False)
class Loop:
    user_agent: SharingUserAgent
    key: int
    """The same in every schedule."""
    knows: dict[Loop, int] = field(default_factory=dict)
    """For each loop, the serial of its latest point from which a chain of messages leads here."""
    owner: Loop | None = None
    asleep: set[int] = field(default_factory=set)
    """The options that it has passed over, to wait for what another loop may send."""
    last_turn: int = 0
    """The serial at which it last took an option."""
    is_over: bool = False
    terminated: Point | None = None
    close: Callable[[], None] = lambda: None
    silent_turns: int = 0
    """Since it was terminated."""
    is_cut_off: bool = False
    """Whatever it has sent and its terminator does not know of is lost."""
    is_muted: bool = False
    """It was aborted before one of its lines, so no later one reaches the log."""
    last_heard: int = 0
    """The serial of its latest message that has arrived anywhere. It got at least so far."""
    work: int = 0
    most_work: int = 0
    """In this turn, before the question arises whether it is endless."""
    stuck_at: int | None = None
    """The number of tasks that had run when it was taken to be in an endless one."""

    def learn(self, point: Point) -> None:
        for loop, serial in point.knows.items():
            self.knows[loop] = max(self.knows.get(loop, 0), serial)

    def may_end_before(self, point: Point) -> Point | None:
        """A termination, its own or an owner's, that may have kept it from getting there."""
        if self.terminated and not point.is_before(self.terminated):
            return self.terminated
        return self.owner.may_end_before(point) if self.owner else None


class Point(NamedTuple):
    """The oracle's `Stamp`."""

    loop: Loop
    knows: dict[Loop, int]
    moment: Moment
    reading: float

    @property
    def serial(self) -> int:
        return self.knows[self.loop]

    def is_before(self, other: Point) -> bool:
        return self.serial <= other.knows.get(self.loop, 0)
