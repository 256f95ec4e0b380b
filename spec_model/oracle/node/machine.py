"""Answers the loop's questions about real time, by letting the run choose.

Asked one by one, most of them change nothing that a script can see: if only timers and reads are
pending, a timer that just misses one timers phase runs in the next. So whenever the loop is idle in
that sense, the machine asks only what runs next. Whether the phase ended in between stays open on
the timeline, and the loop's questions are answered from that plan.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from spec_model.moment import ORIGIN, Moment
from spec_model.node.callbacks import LoopCallback, Read, Timeout, TimersList
from spec_model.node.environment import Environment, UncaughtException
from spec_model.node.machine import CallbackT
from spec_model.oracle.node.clock import ListQueue, NodeClock, goes_first, none_expired
from spec_model.oracle.run import FREE_SPINS, Run
from spec_model.oracle.timeline import Bounds, earlier, no_later

# In the usual schedule, a read completes once the loop waits or has turned this often.
_USUAL_TURNS = 8
# On a real clock, the milliseconds that start-up and each callback add to the slack.
_START_UP_DRIFT, _CALLBACK_DRIFT = 10, 0.25

# What can observe a shortcut. If the program turns out to have one, the search starts over.
_UNREF, _THROWING_DRAIN = "unref", "an exception in a drain"

_STEP_OF_A_READ = Read("a step of a file read")


@dataclass(eq=False)
class _Option:
    name: int
    label: str
    outcome: TimersList | Read | None
    when: Callable[[], Sequence[Bounds]] = lambda: [[]]
    """The alternatives on the timeline under which it happens."""


class OracleMachine:
    plans = True
    """If false, every question is a choice of its own. That is slow, and gives the same orders,
    save that it may lack one that needs the last millisecond of the slack."""

    def __init__(self, run: Run, env: Environment) -> None:
        self.run, self.env = run, env
        self.clock = NodeClock(run)
        self.timeline = self.clock.timeline
        self.lists = ListQueue(self.timeline)
        self._now = ORIGIN
        """The reading that the timers phase goes by."""
        self._floor: Moment | None = None
        """The last reading before a timers phase ended. The next needs a later one."""
        self._before_drain: Moment | None = None
        self._plan: TimersList | Read | None = None
        self._plan_awaits_poll = False
        self._ready: list[Read] = []
        """The reads that can complete in this poll phase."""
        self._may_wait = self._has_polled = False
        self._serial = self._children = self._events = self._spins = 0
        run.drift = _START_UP_DRIFT

    def register(self, callback: CallbackT) -> CallbackT:
        self._serial += 1
        self._children += 1
        callback.name = hash((self.env.callback.name, self._children))
        if type(callback) is LoopCallback:  # An event of the process follows whatever ran last.
            self._events += 1
            callback.name = hash((-9, self._events))
        callback.serial, callback.lines_before = self._serial, len(self.run.log)
        callback.label = self.run.describe(callback, callback.label)
        self.run.task_is_scheduled(callback)
        return callback

    def note_callback(self) -> None:
        self.run.count_task()
        self.run.drift += _CALLBACK_DRIFT
        self.clock.begin_callback()
        self._children = 0
        self.run.task_begins(self.env.callback.name)

    def begin_loop(self) -> None:
        self._has_polled = False

    def note_unref(self) -> None:
        self.run.question.note_use(_UNREF)

    def update_time(self) -> Moment:
        return self.clock.read()

    def show_time(self) -> int:
        return self.clock.show()

    def is_node_20(self) -> bool:
        return not self.run.either("Node 24")

    # The timers phase.

    def has_expired_list(self) -> bool:
        if self._plan is None and self.env.timer_list_map:
            before, now = self.clock.latest, self.clock.read()
            if not self._has_polled and not self.run.program.module:
                # A millisecond usually ticks over before the loop starts.
                self.timeline.prefer([earlier(before, now)])
            front = self.lists.front()
            if self._is_idle():
                self._make_plan(self._expiring(front), front, self._too_soon(now, front))
                if isinstance(plan := self._plan, TimersList):
                    self._plan_awaits_poll = not self.timeline.holds(self._fires(plan, now))
                    self._wait_for(plan, self._floor)
            else:
                self._start_phase(now, front)
        return isinstance(self._plan, TimersList) and not self._plan_awaits_poll

    def repeats_timers_phase(self) -> bool:
        now = self.clock.cached
        if self._plan or now == self._floor:
            return False
        front = self.lists.front()
        may_be_due = any(self.timeline.allows(self._fires(each, now)) for each in front)
        if may_be_due and self.is_node_20():
            self._start_phase(now, front)
            if self._plan:
                self._now = self.clock.read()
        return self._plan is not None

    def first_expired_list(self, drain_follows: bool) -> TimersList | None:
        if self._plan is None and self.env.timer_list_map:
            idle = self._is_idle_after_drain(drain_follows)
            front, now = self.lists.front(), self._now
            if idle:
                self._plan_within_phase(self._expiring(front), front)
            else:
                options = self._expiring(front, lambda each: [no_later(each.expiry, now)])
                self._plan = self._choose([*options, self._move_on([none_expired(now, front)])])
                if isinstance(self._plan, TimersList):
                    self.clock.reach(self._plan.expiry)
        plan = self._plan
        if not isinstance(plan, TimersList) or self._plan_awaits_poll:
            return None
        self._plan = self._before_drain = None
        return plan

    def is_due(
        self, timers_list: TimersList, timer: Timeout, new_id: int, drain_follows: bool
    ) -> bool:
        due, now = timer.due, self._now
        if due == timers_list.expiry and not drain_follows:
            return True
        on_time, too_soon = [no_later(due, now)], [earlier(now, due)]
        if drain_follows and self._is_idle_after_drain(True) and timer.owner and timer.due == due:
            was = timers_list.expiry, timers_list.id
            self.lists.move(timers_list, due, new_id)
            front = self.lists.front()
            others = self._expiring(front, lambda _: too_soon)
            # The list stays next if the timer is due now, or else if no other expires sooner.
            ways = [on_time, goes_first(timers_list, front)] if timers_list in front else [on_time]
            itself = self._option(timers_list, lambda: ways)
            options = [itself, *(each for each in others if each.outcome is not timers_list)]
            self._plan_within_phase(options, front, timers_list)
            self.lists.move(timers_list, *was)
            if self._plan is not timers_list or self._plan_awaits_poll:
                return False
            self._plan = None
        else:
            fires = _Option(timer.name, timer.label, timers_list, lambda: [on_time])
            if self._choose([fires, self._move_on([too_soon], timer)]) is None:
                return False
            self.clock.reach(due)
        self._before_drain = None
        return True

    def end_timers_phase(self) -> None:
        self._floor, self._before_drain = self._before_drain or self.clock.cached, None

    def _start_phase(self, now: Moment, front: list[TimersList]) -> None:
        options = self._expiring(front, lambda each: self._fires(each, now))
        self._plan = self._choose([*options, self._move_on(self._too_soon(now, front))])
        if isinstance(self._plan, TimersList):
            self._now, self._spins = now, 0
            self.clock.reach(self._plan.expiry)

    def _wait_for(self, timers_list: TimersList, floor: Moment | None) -> None:
        after = [floor.plus(1)] if floor else []
        self._now = self.clock.cached = self.clock.reach(timers_list.expiry, *after)

    def _fires(self, timers_list: TimersList, now: Moment) -> Bounds:
        return [no_later(each, now) for each in (timers_list.expiry, *self._after_floor())]

    def _too_soon(self, now: Moment, front: list[TimersList]) -> list[Bounds]:
        return [none_expired(now, front), *([earlier(now, each)] for each in self._after_floor())]

    def _after_floor(self) -> list[Moment]:
        return [self._floor.plus(1)] if self._floor else []

    # The poll phase.

    def begin_poll(self) -> None:
        env = self.env
        self._ready = [read for read in env.reads if read.trips == 1]
        # A trip other than a read's last is taken to end at once, since the last can take longer.
        hurries = len(self._ready) < len(env.reads) and not env.immediate_queue
        self._may_wait = not (env.refed_immediates or hurries)
        for read in env.reads:
            read.trips = max(1, read.trips - 1)
        self._plan_awaits_poll, self._has_polled = False, True
        self._spins = 0 if self._may_wait else self._spins + 1
        if self._spins > FREE_SPINS and (env.timer_list_map or "clock" in self.run.features):
            self.run.steer("how fast the machine polls")
            self.clock.spin()

    def next_completed_read(self) -> Read | None:
        env, may_wait, self._may_wait = self.env, self._may_wait, False
        idle = self._is_idle() and len(self._ready) == len(env.reads)
        if self._plan is None:
            if idle and (self._ready or may_wait):
                self._plan_within_poll()
            elif may_wait and not env.immediate_queue and (env.refed_timers or env.reads):
                self._end_the_wait()
            else:
                if may_wait and (env.refed_timers or env.reads):
                    # Only immediates with no ref are waiting, and anything may wake the loop.
                    self.clock.wait([each.expiry for each in self.lists.front()])
                self._choose_a_read()
        read = self._plan
        if not isinstance(read, Read) or self._plan_awaits_poll:
            self._ready = []
            return None
        if may_wait or idle:
            self.clock.wait([each.expiry for each in self.lists.front()])
        if read in self._ready:
            self._ready.remove(read)
        self._plan = None
        return read

    def _choose_a_read(self) -> None:
        options = [self._option(read) for read in self._ready]
        if self.env.reads and self.env.has_ticks_or_microtasks():
            options.append(self._option(_STEP_OF_A_READ))
        if options:
            options.insert(0 if self._spins < _USUAL_TURNS else len(options), self._move_on([[]]))
            self._plan = self._choose(options)

    def _end_the_wait(self) -> None:
        """The plain way, for when there are no `plans`."""
        front = self.lists.front()
        self._plan = self._choose([*map(self._option, self._ready), *self._expiring(front)])
        if isinstance(self._plan, TimersList):
            self._wait_for(self._plan, self._floor)

    # Plans.

    def _is_idle(self) -> bool:
        env = self.env
        return (
            self.plans
            # Only the first timers phase is followed by a turn even if nothing has a ref.
            and (self._has_polled or not self.run.may_use(_UNREF))
            and bool(env.refed_timers or env.reads)
            and not (env.immediate_queue or env.has_ticks_or_microtasks())
            and all(read.trips == 1 for read in env.reads)
        )

    def _is_idle_after_drain(self, drain_follows: bool) -> bool:
        """The queues are drained next whatever the answer, so do it now and see what they do.

        Only a drain that throws can tell the difference.
        """
        env = self.env
        drains = self.plans and drain_follows and env.has_ticks_or_microtasks()
        if drains and not self.run.may_use(_THROWING_DRAIN):
            self._before_drain = self.clock.cached
            try:
                self.run.transcribed("node.task_queues").run_next_ticks(env)
            except UncaughtException:
                self.run.question.note_use(_THROWING_DRAIN)
        return self._is_idle()

    def _make_plan(
        self, options: list[_Option], front: list[TimersList], too_soon: list[Bounds]
    ) -> None:
        """One of `options` is next, or else a read, if it is `too_soon` for them."""
        reads = [self._option(read, lambda: too_soon) for read in self.env.reads]
        soon = any(
            self.timeline.value(each.expiry) <= self.timeline.value(self.clock.latest) + 1
            for each in front
        )
        self._plan = self._choose([*options, *reads] if soon else [*reads, *options])
        self._plan_awaits_poll, self._spins = True, 0

    def _plan_within_poll(self) -> None:
        front = self.lists.front()
        self._make_plan(self._expiring(front), front, [[]])
        self._plan_awaits_poll = False
        if isinstance(self._plan, TimersList):
            self._wait_for(self._plan, self._floor)

    def _plan_within_phase(
        self, options: list[_Option], front: list[TimersList], begun: TimersList | None = None
    ) -> None:
        """`begun` is a list that the phase is in the middle of."""
        clock, timeline, now = self.clock, self.timeline, self._now
        self._make_plan(options, front, [none_expired(now, front)])
        floor = self._before_drain = self._before_drain or clock.cached
        if isinstance(plan := self._plan, TimersList):
            is_new = plan.expiry.unknown >= now.unknown
            if is_new or timeline.least(plan.expiry) > timeline.most(now):
                self._wait_for(plan, floor)
                return
            reading = clock.reach(plan.expiry, room_for=floor.plus(1))
            self._now = timeline.new([now, plan.expiry], reading)
            cached, clock.cached = clock.cached, timeline.new([clock.cached, self._now], reading)
            same_phase = [no_later(self._now, now), no_later(clock.cached, cached)]
            next_phase = [
                earlier(now, plan.expiry),
                earlier(floor, self._now),
                no_later(reading, self._now),
                *(goes_first(plan, front) if plan is begun else ()),
            ]
            timeline.require(same_phase, next_phase)
            self._plan_awaits_poll = not timeline.holds(same_phase)

    # Choices.

    def _choose(self, options: list[_Option]) -> TimersList | Read | None:
        """The usual option is the first that fits the timeline's solution at hand."""
        usual = next(each for each in options if self.timeline.holds(*each.when()))

        def possible() -> list[_Option]:
            others = (each for each in options if each is not usual)
            return [usual, *(each for each in others if self.timeline.allows(*each.when()))]

        option = self.run.choose(usual, possible)
        self.timeline.require(*option.when())
        return option.outcome

    def _expiring(
        self, front: list[TimersList], also: Callable[[TimersList], Bounds] = lambda _: []
    ) -> list[_Option]:
        def option(each: TimersList) -> _Option:
            return self._option(each, lambda: [[*also(each), *goes_first(each, front)]])

        return [option(each) for each in front]

    def _option(
        self, outcome: TimersList | Read, when: Callable[[], Sequence[Bounds]] = lambda: [[]]
    ) -> _Option:
        callback = outcome if isinstance(outcome, Read) else outcome.peek()
        if callback is None:
            assert isinstance(outcome, TimersList)
            return _Option(hash((outcome.msecs,)), "an empty list of timers", outcome, when)
        return _Option(callback.name, callback.label, outcome, when)

    def _move_on(self, when: Sequence[Bounds], timer: Timeout | None = None) -> _Option:
        waiting = timer or next(iter(self.env.immediate_queue), self.env.callback)
        label = f"not due yet: {timer.label}" if timer else "on to the next phase"
        return _Option(hash((waiting.name, -7)), label, None, lambda: when)
