"""A window and its workers, under one chooser.

Each loop has a clock of its own, and only messages tie them. So how their turns interleave changes
nothing, and it is not a choice: the loop whose usual option is earliest goes next. It takes one of
its options, or passes them all over to wait for a message that has not been sent yet.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from time import monotonic
from typing import cast

from spec_model.errors import Unsupported
from spec_model.moment import Moment
from spec_model.oracle.choices import Answer, Option, OptionT
from spec_model.oracle.html.causality import Loop, Point
from spec_model.oracle.html.entry import Entry, usual_order
from spec_model.oracle.html.reach import is_discreet, may_surprise
from spec_model.oracle.html.shared_log import SharedLog
from spec_model.oracle.html.sharing import SharingUserAgent, WorkerUserAgent, sent_of
from spec_model.user_agent import Stamp, TimedWait

MOST_WORKERS = 64
_SILENT_TURNS = 20
"""A terminated worker is stopped once it has given itself this many turns that show nothing.
That leaves doubt, unless it is known that no later turn could show anything."""
_LONGEST_WAIT = 200
"""So does giving up a wait, after this many turns of other loops, for what they may yet do."""
_ENDLESS_WORK, _WORK_OF_A_MESSAGE = 400_000, 400
_TASKS_BEFORE_TERMINATING = 200
"""A worker's task of that much work is taken for endless, if it is terminated within these."""
_LONGER, _LONGEST = 4, 64 * _ENDLESS_WORK
"""The other choice is to let it do this many times as much, up to a limit, in case it ends."""
_STEPS_OF_A_TURN = 40
"""What choosing among loops adds to a task, as `Limits.work` counts."""
_WEIGHING_INTERVAL = 0.05
"""Seconds. Weighing the heaps takes time, and so does filling them."""


_HOW_FAR = "how far a worker gets before it is terminated"
_HOW_LONG = "how far one event loop gets ahead of another"


class _Stuck(Exception):
    """The running worker's task is taken to be endless."""


class Loops:
    def __init__(self, main: SharingUserAgent) -> None:
        self.run = main.run
        self.main = Loop(main, 0)
        self.of = {main: self.main}
        self.log = SharedLog(self)
        self.has_waited_in_vain = False
        """The run then only repeats another, so it is brought to its end without choices."""
        self._too_late_for: set[int] = set()
        """The serials of closings that a message has missed, and so all later ones too."""
        self._settled: list[tuple[Point, Point]] = []
        """Pairs that no message orders, and of which the first was taken to come first."""
        self.run.on_work = self._worked
        self._weighed_at = monotonic()
        self._turns_waited = 0

    @property
    def running(self) -> Loop:
        return self.of[cast(SharingUserAgent, self.main.user_agent.running)]

    @running.setter
    def running(self, loop: Loop) -> None:
        self.main.user_agent.running = loop.user_agent

    def terminate(self, worker: SharingUserAgent, close: Callable[[], None]) -> None:
        if not (loop := self.of[worker]).terminated:
            loop.terminated, loop.close = self.stamp(), close
            for other in self.of.values():
                if other not in (loop, loop.owner):
                    waits = other.user_agent.waits
                    other.asleep -= {each.name for each in waits if _sender(each) is loop}
            self.run.observes("terminating")

    def add(self, name: str) -> WorkerUserAgent:
        if len(self.of) > MOST_WORKERS:
            raise Unsupported(f"The program starts more than {MOST_WORKERS} workers.")
        owner, start = self.running.user_agent, self.stamp()
        user_agent = WorkerUserAgent(self.run, lambda: self)
        user_agent.first, user_agent.clock = owner.first, owner.clock.fork()
        user_agent.reading = start.reading
        names = (f"worker {name}{f' ({n})' * (n > 1)}" for n in count(1))
        user_agent.name = next(name for name in names if all(name != ua.name for ua in self.of))
        self.of[user_agent] = Loop(user_agent, self.new_name(), dict(start.knows), self.running)
        return user_agent

    def new_name(self) -> int:
        """Made from the running task, as that of an entry is."""
        return Entry(self.running.user_agent.current, "", 0, 0).name

    def stamp(self) -> Point:
        loop, user_agent = self.running, self.running.user_agent
        loop.knows[loop] = user_agent.next_serial()
        return Point(loop, dict(loop.knows), user_agent.clock.now, user_agent.reading)

    def was_sent(self, receiver: SharingUserAgent, entry: Entry) -> None:
        wait = entry.wait
        assert wait is not None
        sent, loop = cast(Point, wait.sent), self.of[receiver]
        # It follows only those of the receiver's tasks that its sender has heard of.
        entry.serial, entry.ready = sent.knows.get(loop, 0), max(entry.ready, sent.reading)
        # An owner that has heard of a worker's latest task could not have got ahead of it.
        if sent.loop is not loop.owner or entry.serial < loop.last_turn:
            self.run.question.note_inbox((loop.key, wait.source, wait.label))

    def posted(self) -> Point:
        self._worked(_WORK_OF_A_MESSAGE)
        return self.stamp()

    def came_first(self, one: Stamp, other: Stamp) -> bool:
        first, second = cast(Point, one), cast(Point, other)
        if first.is_before(second) or second.is_before(first):
            return first.is_before(second)
        user_agent = self.running.user_agent
        if (
            first.serial in self._too_late_for
            or not user_agent.is_in_time(second.moment, [first.moment])
            or not self._either(("posted in time", second.serial))
        ):
            self._too_late_for.add(first.serial)
            return True
        user_agent.clock.require(second.moment, [first.moment], user_agent.slack())
        return False

    def was_there_for(self, made: Stamp, sent: Stamp) -> bool:
        one, other = cast(Point, made), cast(Point, sent)
        ways = [(one, other), (other, one)]
        for first, second in ways:
            if first.is_before(second) or any(
                first.is_before(early) and late.is_before(second) for early, late in self._settled
            ):
                return first is one
        user_agent = self.running.user_agent
        ways.sort(key=lambda way: way[0].serial)
        ways = [way for way in ways if user_agent.is_in_time(way[0].moment, [way[1].moment])]
        usually = "the channel is there" if ways[0][0] is one else "the channel is late"
        is_usual = len(ways) == 1 or self._either((usually, one.serial, other.serial))
        self._settled.append(way := ways[not is_usual])
        user_agent.clock.require(way[0].moment, [way[1].moment], user_agent.slack())
        return way[0] is one

    def was_aborted_before(self, stamp: Stamp) -> bool:
        sent = cast(Point, stamp)
        sender = sent.loop
        if (end := sender.may_end_before(sent)) and sent.serial > sender.last_heard:
            is_later = sent.serial > end.serial
            usually = "the message is lost" if is_later else "the message arrives"
            sender.is_cut_off = (
                sender.is_cut_off or self._either((usually, sent.serial)) == is_later
            )
            if sender.is_cut_off:
                return True
            sender.silent_turns = 0
        sender.last_heard = max(sender.last_heard, sent.serial)
        self.running.learn(sent)
        return False

    def choose(self, usual: OptionT, options: Callable[[], Sequence[OptionT]]) -> OptionT:
        return usual if self.has_waited_in_vain else self.run.choose(usual, options)

    def waiting(self, instead_of: Option, label: str) -> Option:
        name = hash((instead_of.name, -1))
        self.run.question.first_lines.pop(name, None)
        return Answer(name, label)

    def _either(self, question: object) -> bool:
        return self.has_waited_in_vain or self.run.either(question)

    def run_the_workers(self) -> bool:
        """Until the window has a turn. False once nothing more can happen anywhere."""
        while found := self._next():
            self.run.steps += _STEPS_OF_A_TURN
            self._share_the_memory()
            self.running, entry = found
            is_a_message = bool(entry and sent_of(entry))
            if entry is None:
                self.running.close()
            elif not self.running.user_agent.take(entry):
                continue
            if self.running is self.main:
                return True
            self._give_a_turn(self.running, is_a_message)
        self.running = self.main
        self._rule_on_stuck_workers(0)
        self.log.finish()
        return False

    def _share_the_memory(self) -> None:
        """Each engine guards only its own."""
        if monotonic() > self._weighed_at + _WEIGHING_INTERVAL:
            budget = self.run.budget
            if sum(realm.heap_size() for realm in self.run.realms) > budget.limits.memory << 20:
                raise budget.exceeded("memory", "The workers ran out of memory, in megabytes")
            self._weighed_at = monotonic()

    def _give_a_turn(self, loop: Loop, is_a_message: bool) -> None:
        user_agent = cast(WorkerUserAgent, loop.user_agent)
        user_agent.has_a_turn, loop.work, loop.most_work = True, 0, _ENDLESS_WORK
        if loop.terminated and user_agent.reading >= loop.terminated.reading:
            loop.silent_turns += not is_a_message
        try:
            loop.is_over = user_agent.run_the_loop()
        except _Stuck:
            loop.stuck_at = self.run.tasks
            self.run.steer(_HOW_FAR)
        else:
            if loop.most_work > _ENDLESS_WORK:
                self.run.observes(_long_task(loop))

    def _worked(self, turns: int) -> None:
        run, loop = self.run, self.running
        if run.fuel_spent() > run.budget.limits.fuel:
            raise run.budget.out_of_fuel()
        loop.work += turns
        if loop is self.main or loop.work < loop.most_work:
            return
        if not (run.may_use("long tasks of workers") or run.may_use(task := _long_task(loop))):
            if loop.most_work >= _LONGEST or self._either(("is endless", task, loop.most_work)):
                raise _Stuck
            loop.most_work *= _LONGER

    def _rule_on_stuck_workers(self, patience: int) -> None:
        for loop in self.of.values():
            if loop.stuck_at is not None and not loop.terminated:  # noqa: SIM102
                if self.run.tasks - loop.stuck_at >= patience:
                    self.run.observes("long tasks of workers")

    def _next(self) -> tuple[Loop, Entry | None] | None:
        """None for an entry, if the loop is a terminated one that is to be closed."""
        self._rule_on_stuck_workers(_TASKS_BEFORE_TERMINATING)
        is_waiting = self.log.asleep or any(loop.asleep for loop in self._alive())
        self._turns_waited = self._turns_waited + 1 if is_waiting else 0
        if self._turns_waited > _LONGEST_WAIT:
            self.run.steer(_HOW_LONG)
            self.give_up_waiting()
        while True:
            self.log.flush(is_between_tasks=True)
            options = {loop: self._options(loop) for loop in self._alive()}
            for loop, entries in options.items():
                if loop.terminated and not entries and not loop.asleep:
                    return loop, None
            ready = [loop for loop in options if options[loop]]
            sleepers = [loop for loop in options if loop.asleep and not options[loop]]
            if any(not self._may_hear_in_time(loop) for loop in sleepers):
                self.give_up_waiting()
            elif not ready:
                return None
            elif found := self._choose_for(min(ready, key=self._rank(options)), options):
                return found

    def _rank(self, options: dict[Loop, list[Entry]]) -> Callable[[Loop], tuple[object, ...]]:
        """A loop whose line is held back lets the others go first, which soon shows if in vain."""
        return lambda loop: (self.log.holds_back(loop), *usual_order(options[loop][0]))

    def _choose_for(
        self, loop: Loop, options: dict[Loop, list[Entry]]
    ) -> tuple[Loop, Entry] | None:
        entries = options[loop]

        def offered() -> list[Option]:
            has_cause = self._has_an_empty_inbox(loop) or self._may_lose_a_message(loop, entries)
            if not (has_cause and self._may_hear_in_time(loop)):
                return [*entries]
            return [
                *entries,
                self.waiting(entries[0], f"{loop.user_agent.name} waits for a message"),
            ]

        self.running = loop
        chosen = self.choose(cast(Option, entries[0]), offered)
        if not isinstance(chosen, Entry):
            loop.asleep.update(entry.name for entry in entries)
            return None
        entries[0].put_off_for(chosen)
        loop.asleep.clear()
        loop.last_turn = loop.user_agent.next_serial()
        return loop, chosen

    def give_up_waiting(self) -> None:
        self.has_waited_in_vain = True
        self.log.asleep.clear()
        for loop in self.of.values():
            loop.asleep.clear()

    def _alive(self) -> list[Loop]:
        return [loop for loop in self.of.values() if not loop.is_over and loop.stuck_at is None]

    def _options(self, loop: Loop) -> list[Entry]:
        """Those that it has not passed over, the usual one first."""
        user_agent = loop.user_agent
        if loop.silent_turns > _SILENT_TURNS:
            loop.asleep.clear()
        entries = [entry for entry in user_agent.options() if entry.name not in loop.asleep]
        if not (end := loop.terminated):
            return entries
        is_in_time = end.loop.user_agent.is_in_time
        entries = [
            each for each in entries if is_in_time(_earliest(each, user_agent), [end.moment])
        ]
        if loop.silent_turns <= _SILENT_TURNS:
            return entries
        if entries and not (loop.is_cut_off or loop.is_muted or is_discreet(loop)):
            self.run.steer(_HOW_FAR)
        return []

    def _has_an_empty_inbox(self, loop: Loop) -> bool:
        waits = (entry.wait for entry in loop.user_agent.waits)
        filled = {(loop.key, wait.source, wait.label) for wait in waits if wait}
        return any(inbox[0] == loop.key for inbox in self.run.question.inboxes() - filled)

    def _may_lose_a_message(self, loop: Loop, entries: list[Entry]) -> bool:
        """Whether a third loop may yet turn out to have terminated its sender in time."""
        senders = filter(None, map(_sender, entries))
        is_in_doubt = any(
            each is not loop and each.owner not in (None, loop) and not each.terminated
            for each in senders
        )
        return is_in_doubt and self.run.may_use("terminating")

    def _may_hear_in_time(self, loop: Loop) -> bool:
        return self.another_can_act(loop, loop.user_agent.limits())

    def may_get_ahead_of_the_window(self, moment: Moment) -> bool:
        """Whether a worker may yet put a line in the log by then, other than in a known way."""
        workers = (loop for loop in self._alive() if loop.owner)
        return self.another_can_act(self.main, [moment]) and any(map(may_surprise, workers))

    def another_can_act(self, loop: Loop | None, limits: Sequence[Moment]) -> bool:
        """Whether any loop but this one has something to do by its limits."""
        is_in_time = (loop or self.main).user_agent.is_in_time
        return any(
            is_in_time(_earliest(entry, other.user_agent), limits)
            for other in self._alive()
            if other is not loop
            for entry in self._options(other)
        )


def _sender(entry: Entry) -> Loop | None:
    return cast(Point, sent).loop if (sent := sent_of(entry)) else None


def _long_task(loop: Loop) -> str:
    """For the question to remember that the running one does end."""
    assert loop.user_agent.current is not None
    return f"long task {loop.user_agent.current.name}"


def _earliest(entry: Entry, user_agent: SharingUserAgent) -> Moment:
    if entry.task is None and isinstance(entry.wait, TimedWait):
        return entry.due
    return sent.moment if (sent := sent_of(entry)) else user_agent.clock.now
