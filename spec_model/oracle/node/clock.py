"""The loop's clock, and the timer lists in order of expiry.

Work takes under a millisecond, but may straddle one. So the clock is never more than 1 ms, plus
the slack, past its anchor: the start, the deadline of the last timer to fire, or the end of the
last wait for a read. A busy-wait moves the anchor on, and no timer then takes it back.
"""

from __future__ import annotations

import math
from bisect import bisect_left, insort
from collections.abc import Sequence

from spec_model.moment import ORIGIN, Moment
from spec_model.node.callbacks import TimersList
from spec_model.oracle.run import FREE_READINGS, Run
from spec_model.oracle.timeline import Bound, Timeline, earlier, no_later

# More than one, so that the start of a second busy-wait adds no time of its own.
_READINGS_PER_MILLISECOND = 4


class NodeClock:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.timeline = Timeline(run.count_steps)
        self.latest = ORIGIN
        """The present. Each has a higher unknown than those before it."""
        self.cached = ORIGIN
        """libuv's `uv_now`: its own last reading, which a busy-wait does not move."""
        self.shown = 0
        """What `Date` and `performance` show."""
        self._readings = 0
        self._anchor = ORIGIN
        self._seen: list[tuple[Moment, int]] = []
        """When the script looked at the time, and what it saw."""
        self._has_crept = self._has_been_busy = False

    def read(self) -> Moment:
        """libuv's `uv_update_time`."""
        self.run.slack_mattered = True
        self.cached = self._advance()
        return self.cached

    def reach(self, deadline: Moment, *after: Moment, room_for: Moment = ORIGIN) -> Moment:
        """A timer is to fire: read the clock, at most the slack after its deadline if it can be."""
        self._end_busy_wait()
        floors, self.run.drift = [self.latest, *after], 0
        anchor = self._later_of(deadline, self._anchor) if self._has_been_busy else deadline
        limit = self._limit(anchor)
        on_time = limit is None or self.timeline.allows(
            [no_later(each, limit) for each in (*floors, room_for)]
        )
        self._anchor = anchor if on_time else self.latest
        self.latest = self.timeline.new([*floors, deadline], self._limit(self._anchor))
        self._show(self.latest)
        return self.latest

    def wait(self, deadlines: Sequence[Moment]) -> None:
        """Let any time pass, but not beyond a deadline."""
        self._end_busy_wait()
        limits = [limit.plus(-1) for each in deadlines if (limit := self._limit(each))]
        if self.timeline.allows([no_later(self.latest, limit) for limit in limits]):
            until = min(limits, key=self.timeline.most, default=None)
            self._anchor = self.latest = self.timeline.new([self.latest], until)
            self.timeline.require([no_later(self.latest, limit) for limit in limits])

    def show(self) -> int:
        """A script reads the time. If it keeps doing so it is busy-waiting, and time passes."""
        self._readings += 1
        if self._readings > FREE_READINGS:
            if not self._readings % _READINGS_PER_MILLISECOND:
                self._creep()
                self._has_crept = self._has_been_busy = True
        elif not self._seen or self._seen[-1] != (self.latest, self.shown):
            self._seen.append((self._advance(), self.shown))
        return self.shown

    def begin_callback(self) -> None:
        self._end_busy_wait()
        self._readings = 0

    def _end_busy_wait(self) -> None:
        """It ran until some time after one of the script's readings, on a clock that need not tick
        in step with the loop's."""
        if self._has_crept:
            self._has_crept = False
            end = self._advance()
            self.timeline.require(
                *(
                    [no_later(moment.plus(self.shown - shown - 1), end)]
                    for moment, shown in reversed(self._seen)
                )
            )

    def spin(self) -> None:
        """The loop has turned for so long that a millisecond must have passed."""
        self._end_busy_wait()
        self._creep()
        self.latest = self.timeline.new([self.latest.plus(1)], self._limit(self._anchor))

    def elapsed(self, moment: Moment) -> int:
        return self.timeline.value(moment) - self.timeline.value(ORIGIN)

    def _later_of(self, one: Moment, other: Moment) -> Moment:
        """Which it is may be open, and must stay so."""
        for first, last in ((other, one), (one, other)):
            if not self.timeline.allows([earlier(last, first)]):
                return last
        later = self.timeline.new([one, other])
        self.timeline.require([no_later(later, one)], [no_later(later, other)])
        return later

    def _advance(self) -> Moment:
        self._end_busy_wait()
        self.latest = self.timeline.new([self.latest], self._limit(self._anchor))
        return self.latest

    def _creep(self) -> None:
        self.run.uses("clock-creep")
        self._anchor = self._anchor.plus(1)
        self.shown += 1
        self.run.horizon = self.shown

    def _show(self, moment: Moment) -> None:
        self.run.horizon = self.shown = max(self.shown, self.elapsed(moment))

    def _limit(self, anchor: Moment) -> Moment | None:
        slack = self.run.slack()
        return None if slack == math.inf else anchor.plus(1 + int(slack))


class ListQueue:
    """A `TimersListQueue` in which the order of two expiries may be open."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._sorted: list[TimersList] = []

    def add(self, timers_list: TimersList) -> None:
        insort(self._sorted, timers_list, key=self._key)

    def remove(self, timers_list: TimersList) -> bool:
        place = bisect_left(self._sorted, self._key(timers_list), key=self._key)
        found = self._sorted[place : place + 1] == [timers_list]
        if found:
            del self._sorted[place]
        return found

    def move(self, timers_list: TimersList, expiry: Moment, id_: int) -> None:
        if self.remove(timers_list):
            timers_list.expiry, timers_list.id = expiry, id_
            self.add(timers_list)

    def front(self) -> list[TimersList]:
        """The lists that may be the first."""
        timeline, horizon, near = self._timeline, math.inf, []
        for each in self._sorted:
            if timeline.least(each.expiry) > horizon:
                break
            horizon = min(horizon, timeline.most(each.expiry))
            near.append(each)
        front: list[TimersList] = []
        for each in sorted(near, key=lambda each: (each.expiry, each.id)):
            if not front or (each.expiry.offset, each.id) < (front[-1].expiry.offset, front[-1].id):
                front.append(each)
        return front

    def _key(self, timers_list: TimersList) -> tuple[int, int]:
        return self._timeline.least(timers_list.expiry), timers_list.id


def goes_first(timers_list: TimersList, front: Sequence[TimersList]) -> list[Bound]:
    return [
        (earlier if other.id < timers_list.id else no_later)(timers_list.expiry, other.expiry)
        for other in front
        if other is not timers_list
    ]


def none_expired(now: Moment, front: Sequence[TimersList]) -> list[Bound]:
    return [earlier(now, each.expiry) for each in front]
