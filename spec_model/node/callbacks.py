"""What Node's loop calls."""

from __future__ import annotations

from collections import OrderedDict
from dataclasses import dataclass

from spec_model.ecma262.values import JSObject
from spec_model.moment import ORIGIN, Moment


@dataclass(eq=False)
class LoopCallback:
    """What the loop calls: the entry script, a timer, an immediate, a read or a process event."""

    label: str
    function: JSObject | None = None
    refed: bool = True
    destroyed: bool = False
    name: int = 0
    """Derived from its causes, and so the same in every schedule."""
    serial: int = 0
    lines_before: int = 0
    """How long the log was when it was scheduled."""


@dataclass(eq=False)
class Timeout(LoopCallback):
    msecs: int = 1
    repeat: bool = False
    cleared: bool = False
    due: Moment = ORIGIN
    owner: TimersList | None = None


@dataclass(eq=False)
class Immediate(LoopCallback):
    pass


@dataclass(eq=False)
class Read(LoopCallback):
    trips: int = 1
    """The round trips to the thread pool that are left. Each takes a turn of the loop."""


@dataclass(eq=False)
class TimersList:
    """The timers of one duration, oldest first."""

    msecs: int
    expiry: Moment
    id: int
    timers: OrderedDict[Timeout, None]

    def peek(self) -> Timeout | None:
        return next(iter(self.timers), None)
