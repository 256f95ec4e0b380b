"""The user agent of a loop that may have others beside it. loops.py then chooses for them all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol, cast

from spec_model.errors import Untrackable
from spec_model.moment import Moment
from spec_model.oracle.html.entry import Entry
from spec_model.oracle.html.user_agent import IDLE, OracleUserAgent
from spec_model.oracle.run import REAL_SLACK, Run, time_for_the_work_of
from spec_model.user_agent import Stamp, UserAgent

if TYPE_CHECKING:
    from spec_model.ecma262.engine.realm import Realm
    from spec_model.html.event_loop import EventLoop


class Sent(Protocol):
    moment: Moment
    reading: float


class Peers(Protocol):
    """See `Loops`."""

    def add(self, name: str) -> UserAgent: ...
    def posted(self) -> Stamp: ...
    def was_sent(self, receiver: SharingUserAgent, entry: Entry) -> None: ...
    def came_first(self, one: Stamp, other: Stamp) -> bool: ...
    def was_there_for(self, made: Stamp, sent: Stamp) -> bool: ...
    def was_aborted_before(self, stamp: Stamp) -> bool: ...
    def terminate(self, worker: SharingUserAgent, close: Callable[[], None]) -> None: ...
    def run_the_workers(self) -> bool: ...


class SharingUserAgent(OracleUserAgent):
    def __init__(self, run: Run, peers: Callable[[], Peers]) -> None:
        super().__init__(run)
        self._peers = peers
        self._has_been_held_up = False
        self._overdue: dict[tuple[Moment, Moment], Moment] = {}

    def obtain_an_agent(self, name: str) -> UserAgent:
        if self.run.has_footprints:
            raise Untrackable("a second event loop")
        self.has_peers = True
        return self._peers().add(name)

    def stamp(self) -> Stamp | None:
        return self._peers().posted() if self.has_peers else None

    def came_first(self, one: Stamp, other: Stamp) -> bool:
        return self._peers().came_first(one, other)

    def was_there_for(self, made: Stamp, sent: Stamp) -> bool:
        return self._peers().was_there_for(made, sent)

    def was_aborted_before(self, stamp: Stamp) -> bool:
        return self._peers().was_aborted_before(stamp)

    def was_sent(self, entry: Entry) -> None:
        self._peers().was_sent(self, entry)

    def takes_a_turn_among_peers(self) -> bool:
        return self._peers().run_the_workers()

    def options(self) -> list[Entry]:
        """All that this loop may do next, the usual one first."""
        heads, earliest = self._state()
        limits = self._not_past(self._limits(heads, earliest))
        return [
            entry
            for entry in self._options(heads, earliest)
            if not (sent := sent_of(entry)) or self.is_in_time(sent.moment, limits)
        ]

    def limits(self) -> list[Moment]:
        """The times by which it must do something."""
        return self._not_past(self._limits(*self._state()))

    def _not_past(self, limits: list[Moment]) -> list[Moment]:
        """If a task has outlasted a timer, whatever was sent meanwhile may go before that timer."""
        if not self._has_been_held_up:
            return limits
        now = self.clock.now
        for limit in limits:
            if (now, limit) not in self._overdue:
                (clock := self.clock.fork()).wait_until(limit)
                self._overdue[now, limit] = clock.now
        return [self._overdue[now, limit] for limit in limits]

    def pause(self) -> None:
        if self.run.has_footprints:
            raise Untrackable("time that passes within a task")
        self._has_been_held_up = True
        self.clock.wait_any_time([], 0)

    def _creep(self, milliseconds: float) -> None:
        self._has_been_held_up = True
        super()._creep(milliseconds)

    def is_in_time(self, moment: Moment, limits: Sequence[Moment]) -> bool:
        """The limits are this loop's, since it is the one that would have to be late."""
        if self.clock.allows(moment, limits, self.slack()):
            return True
        self.run.slack_mattered = True
        if (work := time_for_the_work_of(self._realm)) >= REAL_SLACK:
            self.run.work_mattered |= self.clock.allows(moment, limits, self.slack() + work)
        return False

    @property
    def _realm(self) -> Realm:
        return self.event_loop.global_objects[0].realm

    def take(self, entry: Entry) -> bool:
        """Go on with one of `options`. True if the loop then has a task to run."""
        heads, earliest = self._state()
        if sent := sent_of(entry):
            self.clock.require(sent.moment, self.limits(), self.slack())
            self.clock.wait_until(sent.moment)
            self.reading = max(self.reading, sent.reading)
        self._begin(entry, heads, earliest if entry.task is None or entry.source == IDLE else [])
        if entry.task is None:
            self._end_wait(entry)
        self._arrived = entry
        return entry.task is not None

    def _state(self) -> tuple[dict[str, Entry], list[Entry]]:
        return self._heads(self.event_loop.queues_with_a_runnable_task()), self.timeouts.earliest()


class WorkerUserAgent(SharingUserAgent):
    has_peers = True
    has_a_turn = False
    run_the_loop: Callable[[], bool]
    _drift = 0.0

    def slack(self) -> float:
        return self.run.slack_of(self._realm, self._drift)

    def drifts(self, milliseconds: float) -> None:
        self._drift += milliseconds

    def takes_turns(self, event_loop: EventLoop, run: Callable[[], bool]) -> None:
        self.event_loop, self.run_the_loop = event_loop, run

    def takes_another_turn(self) -> bool:
        has_a_turn, self.has_a_turn = self.has_a_turn, False
        return has_a_turn

    def abort(self, steps: Callable[[], None]) -> None:
        self._peers().terminate(self, steps)

    def renders_a_last_frame(self) -> bool:
        return not self.run.either(("no last frame", self.next_serial()))


def sent_of(entry: Entry) -> Sent | None:
    """For a message that is on its way from another loop."""
    return cast("Sent | None", entry.wait.sent) if entry.wait and not entry.task else None
