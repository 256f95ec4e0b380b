"""A window's virtual time.

A frame or a response may come at any time, and a timer that is set there counts from that time.
So each is an unknown on the timeline. Most programs have only the origin.
"""

import math
from collections.abc import Callable, Sequence
from copy import copy

from spec_model.moment import ORIGIN, Moment
from spec_model.oracle.timeline import Bounds, Timeline, earlier, no_later

_PER_MILLISECOND = 1000
"""The timeline's units, since a slack need not be a whole number of milliseconds."""


class WindowClock:
    def __init__(self, count_steps: Callable[[int], None]) -> None:
        self.now = ORIGIN
        self._timeline = Timeline(count_steps)

    def fork(self) -> "WindowClock":
        """Another loop's clock, which starts from now and shares the unknowns."""
        return copy(self)

    def after(self, milliseconds: float) -> Moment:
        return self.now.plus(round(milliseconds * _PER_MILLISECOND))

    def allows(self, moment: Moment, limits: Sequence[Moment], slack: float) -> bool:
        """Whether `moment` can be no later than each of `limits`, give or take the slack."""
        return self._timeline.allows(_within(moment, limits, slack))

    def require(self, moment: Moment, limits: Sequence[Moment], slack: float) -> None:
        """Record that it is so."""
        self._timeline.require(_within(moment, limits, slack))

    def wait_until(self, moment: Moment) -> None:
        before, timeline = self.now, self._timeline
        if not timeline.allows([earlier(moment, before)]):
            self.now = moment
        elif timeline.allows([earlier(before, moment)]):
            self.now = timeline.new([before, moment])
            self._timeline.require([no_later(self.now, moment)], [no_later(self.now, before)])

    def wait_any_time(self, limits: Sequence[Moment], slack: float) -> None:
        """Let an unknown time pass, but none beyond the first of `limits`."""
        before, timeline = self.now, self._timeline
        self.now = timeline.new([before])
        ways = [_within(self.now, limits, slack)]
        if any(timeline.allows([earlier(_padded(limit, slack), before)]) for limit in limits):
            ways.append([no_later(self.now, before)])
        self._timeline.require(*ways)


def _padded(limit: Moment, slack: float) -> Moment:
    return limit.plus(int(slack * _PER_MILLISECOND))


def _within(moment: Moment, limits: Sequence[Moment], slack: float) -> Bounds:
    return [] if slack == math.inf else [no_later(moment, _padded(each, slack)) for each in limits]
