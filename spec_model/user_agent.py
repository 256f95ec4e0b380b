"""What the HTML Standard leaves to the browser: choices, the clock, and work done in parallel.

The transcription asks a `UserAgent`. The oracle's one tries every answer; another may hand the
work to an event loop under test.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

from spec_model.errors import Unsupported

if TYPE_CHECKING:
    from spec_model.html.event_loop import EventLoop, Task, TaskQueue
    from spec_model.html.script_element import HTMLScriptElement

WaitKind = Literal[
    "timer", "rendering", "network", "file", "user", "parser", "markup", "deferred", "message"
]

LATE_FILES = "late files"
"""A program observes this if it can tell when a file comes that the parser waits for."""


class Stamp(Protocol):
    """A point in the life of one event loop, when there are several."""


@dataclass(eq=False, slots=True)
class Wait:
    """Steps in parallel wait for something outside. Once resumed, they queue a task on `source`."""

    kind: WaitKind
    label: str
    source: str
    can_end: Callable[[], bool] = lambda: True
    sent: Stamp | None = None
    """For what another loop has sent, and so cannot arrive before."""


class TimedWait(Wait):
    """A wait of at least `milliseconds`."""

    __slots__ = ("milliseconds", "ordering_identifier", "started", "waits_for")

    started: int
    """Set by the user agent: smaller for a wait that started earlier."""
    waits_for: Callable[[TimedWait, TimedWait], bool]
    """Whether the first of two waits cannot end before the second."""

    def __init__(self, source: str, ordering_identifier: str, milliseconds: int) -> None:
        super().__init__("timer", f"{milliseconds} ms timer", source)
        self.ordering_identifier = ordering_identifier
        self.milliseconds = milliseconds


InParallel: TypeAlias = Generator[Wait, None, None]


class UserAgent(Protocol):
    name: str = "window"
    """Of its event loop, for people."""

    def now(self) -> float:
        """Milliseconds since the time origin."""

    def read_clock(self) -> float:
        """`now`, for a script. Time may creep here, so that a busy-wait ends."""

    def in_parallel(self, steps: InParallel) -> None:
        """Run `steps` up to their first wait now, and resume them whenever a wait ends."""

    def forget(self, wait: TimedWait) -> None:
        """The end of this wait can no longer have an effect."""

    def task_was_queued(self, task: Task) -> None:
        """Take note of a new task."""

    def microtask_was_queued(self, microtask: Task) -> None:
        """Take note of a new microtask."""
        return

    def timer_was_requested(self, timeout: int) -> None:
        """Take note of a new timer's delay, before any step has raised it."""
        return

    def stack_was_emptied(self) -> None:
        """Take note that no script is running any more. A checkpoint follows."""
        return

    def takes_another_turn(self) -> bool:
        """Let work in parallel go on. False once nothing more can happen."""

    def choose_task_queue(self, queues: Sequence[TaskQueue]) -> TaskQueue:
        """Pick one of the queues that have a runnable task."""

    def has_time_before(self, deadline: Callable[[], float]) -> bool:
        """Whether an idle period still lasts."""

    def keeps_the_timer_task_current(self) -> bool:
        """Whether a timer's task is the currently running task again after its microtasks."""

    def parses_on(self, place: int) -> bool:
        """Whether the piece of markup at hand goes on beyond this point."""
        return True

    def fetching_for(self, script: HTMLScriptElement) -> AbstractContextManager[None]:
        """Take note of whose files are asked for meanwhile."""
        return nullcontext()

    def module_was_asked_for(self, key: Hashable) -> None:
        """Take note of a look into the module map."""
        return

    def preloads_the_imports_of(self, url: str) -> bool:
        """For a module that a link has preloaded."""
        return False

    def pause(self) -> None:
        """Any time may pass, in the middle of a task."""
        return

    def may_interrupt_the_parser(self) -> bool:
        """Whether the running task might have come in the middle of the markup."""
        return False

    # Workers.

    def renders_a_last_frame(self) -> bool:
        """Whether a worker that is closing still runs its frame callbacks."""
        return False

    def obtain_an_agent(self, name: str) -> UserAgent:
        """The user agent of a new event loop, which runs in parallel with the others."""
        raise Unsupported("This event loop has no workers.")

    def takes_turns(self, event_loop: EventLoop, run: Callable[[], bool]) -> None:
        """For a worker's. `run` goes on with its loop, and says whether that has ended."""
        return

    def stamp(self) -> Stamp | None:
        """The present point in this loop. None for as long as it is the only one."""
        return None

    def came_first(self, one: Stamp, other: Stamp) -> bool:
        """Where no chain of messages settles it, either answer is permitted."""
        return False

    def was_there_for(self, made: Stamp, sent: Stamp) -> bool:
        """Whether something of one loop's was made before another loop sent to it."""
        return False

    def abort(self, steps: Callable[[], None]) -> None:
        """Stop this worker's script at any point from now on, and then run `steps`."""
        return

    def was_aborted_before(self, stamp: Stamp) -> bool:
        """Whether that point was never reached after all."""
        return False
