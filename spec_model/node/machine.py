"""What Node leaves to the machine: the time, when a read completes, and Node's own version.

The transcription asks a `Machine`, as HTML's asks a `UserAgent`. The oracle's tries every answer.
"""

from typing import Protocol, TypeVar

from spec_model.moment import Moment
from spec_model.node.callbacks import LoopCallback, Read, Timeout, TimersList

CallbackT = TypeVar("CallbackT", bound=LoopCallback)


class TimersListQueue(Protocol):
    """Node's priority queue of timer lists: by expiry, and then by id."""

    def add(self, timers_list: TimersList) -> None: ...

    def remove(self, timers_list: TimersList) -> object: ...

    def move(self, timers_list: TimersList, expiry: Moment, id_: int) -> None: ...


class Machine(Protocol):
    @property
    def lists(self) -> TimersListQueue: ...

    def is_node_20(self) -> bool: ...

    def update_time(self) -> Moment:
        """libuv's `uv_update_time`, in milliseconds."""

    def show_time(self) -> int:
        """The time, for a script. It may creep here, so that a busy-wait ends."""

    def register(self, callback: CallbackT) -> CallbackT:
        """Take note of a callback that has been scheduled."""

    def note_callback(self) -> None:
        """The loop is about to call one."""

    def note_unref(self) -> None:
        """A script has changed whether something keeps the process alive."""

    def begin_loop(self) -> None: ...

    def has_expired_list(self) -> bool:
        """Whether a timers phase finds any timer due."""

    def first_expired_list(self, drain_follows: bool) -> TimersList | None:
        """The list that expires first, if it had expired when the phase began."""

    def is_due(
        self, timers_list: TimersList, timer: Timeout, new_id: int, drain_follows: bool
    ) -> bool:
        """Whether the list's oldest timer was due when the phase began."""

    def end_timers_phase(self) -> None: ...

    def repeats_timers_phase(self) -> bool: ...

    def begin_poll(self) -> None: ...

    def next_completed_read(self) -> Read | None: ...
