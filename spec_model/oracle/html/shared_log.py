"""One log for several event loops.

The window's lines reach it as they are printed, and a worker's at any later time. The loops are not
run in the order of real time, so lines are held here, and which of them is next is a choice. As for
a loop, one answer is to wait for a line that has not been printed yet.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, MutableSequence, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, cast

from spec_model.moment import Moment
from spec_model.oracle.choices import Option, OptionT
from spec_model.oracle.html.causality import Loop, Point
from spec_model.oracle.run import LINES_OF_WORKERS, Pruned, Run
from spec_model.printed import Printed, first_line_of, split_lines


class Loops(Protocol):
    """What the log needs of loops.py."""

    run: Run
    main: Loop
    has_waited_in_vain: bool

    @property
    def running(self) -> Loop: ...
    def new_name(self) -> int: ...
    def stamp(self) -> Point: ...
    def choose(self, usual: OptionT, options: Callable[[], Sequence[OptionT]]) -> OptionT: ...
    def waiting(self, instead_of: Option, label: str) -> Option: ...
    def give_up_waiting(self) -> None: ...
    def may_get_ahead_of_the_window(self, moment: Moment) -> bool: ...
    def another_can_act(self, loop: Loop | None, limits: Sequence[Moment]) -> bool: ...


@dataclass(eq=False)
class HeldLine:
    name: int
    label: str
    text: str | None
    entry: str | Printed
    printed: Point
    origin: object
    riders: Sequence[HeldLine] = ()
    """Its loop's lines just before it, whose places are not in question."""


class _Cut(NamedTuple):
    """A terminated worker was aborted before it printed its next line."""

    name: int
    label: str
    loop: Loop


class SharedLog:
    def __init__(self, loops: Loops) -> None:
        self.loops, self.run = loops, loops.run
        self.asleep: set[int] = set()
        self.leaving: HeldLine | None = None
        """The line that is being recorded."""
        self._held: dict[Loop, deque[HeldLine]] = {}
        self._riders: dict[Loop, list[HeldLine]] = {}
        """A worker's lines that wait for its next one that is in question, or for the end."""
        self._is_in_use = self.run.may_use(LINES_OF_WORKERS)
        self.run.on_line = self._add

    def holds_back(self, loop: Loop) -> int:
        """2 for the window, since nothing that it does next can get ahead of its line."""
        return bool(self.asleep and self._held.get(loop)) * (1 + (loop is self.loops.main))

    def _add(self, text: str | None, entry: str | Printed) -> None:
        loops, run = self.loops, self.run
        if loops.running is not loops.main:
            run.observes(LINES_OF_WORKERS)
        if not self._is_in_use:
            return self._record_at_once(text, entry)
        if loops.running.is_muted:
            return None
        origin = run.host.origin() if run.keeps_origins else None
        label = f"a line of the {loops.running.user_agent.name} reaches the log"
        line = HeldLine(loops.new_name(), label, text, entry, loops.stamp(), origin)
        lines: MutableSequence[HeldLine]
        if loops.running is loops.main or self._is_in_question(line):
            line.riders, loops.running.silent_turns = self._riders.pop(loops.running, ()), 0
            run.question.first_lines[line.name] = first_line_of(entry)
            lines = self._held.setdefault(loops.running, deque())
        else:
            lines = self._riders.setdefault(loops.running, [])
        lines.append(line)
        if len(lines) > run.budget.limits.log_length:
            raise run.budget.exceeded("log_length", "The log is too long: it may never end")
        return self.flush(is_between_tasks=False)

    def _is_in_question(self, line: HeldLine) -> bool:
        observed = self.run.question.observed
        return observed is None or not observed.isdisjoint(split_lines(line.text or ""))

    def _record_at_once(self, text: str | None, entry: str | Printed) -> None:
        try:
            self.run.record(text, entry)
        except Pruned:
            now = self.loops.main.user_agent.clock.now
            if self.run.mismatch and self.loops.may_get_ahead_of_the_window(now):
                self.run.leaves_workers_untried = True
            raise

    def flush(self, is_between_tasks: bool) -> None:
        while any(self._held.values()):
            if (own := self._windows_line()) and not self._is_in_question(own):
                self._record(own, is_between_tasks)
                continue
            offered = self._options(is_between_tasks)
            awake = [option for option in offered if option.name not in self.asleep]
            if not awake:
                if not offered or self._may_hear_more(is_between_tasks):
                    return
                self.loops.give_up_waiting()
                continue
            if not self.loops.has_waited_in_vain and self._may_hear_more(is_between_tasks):
                awake.append(self.loops.waiting(awake[0], "the log waits for another loop's line"))
            chosen = self.loops.choose(awake[0], awake.copy) if len(awake) > 1 else awake[0]
            self.asleep.clear()
            if isinstance(chosen, HeldLine):
                self._record(chosen, is_between_tasks)
            elif isinstance(chosen, _Cut):
                self._riders[chosen.loop] = [*self._held[chosen.loop][0].riders]
                self._held[chosen.loop].clear()
                chosen.loop.is_muted = True
            else:
                self.asleep.update(option.name for option in offered)
                return

    def finish(self) -> None:
        self._write(sorted((line for each in self._riders.values() for line in each), key=_serial))

    def _options(self, is_between_tasks: bool) -> list[Option]:
        """The usual one first: the line that was printed first, unless it is usually not."""
        options: list[Option] = []
        heads = sorted((each[0] for each in self._held.values() if each), key=_serial)
        for line in heads:
            loop = line.printed.loop
            both = [cast(Option, line)] if self._may_be_next(line, is_between_tasks) else []
            if end := loop.may_end_before(line.printed):
                cut = _Cut(~line.name, f"the {loop.user_agent.name} is aborted", loop)
                both.insert(0 if _serial(line) > end.serial else 1, cut)
            options += both
        return options

    def _may_be_next(self, line: HeldLine, is_between_tasks: bool) -> bool:
        main, own = self.loops.main, self._windows_line()
        if line.printed.loop is main:
            return True
        if own and own.printed.is_before(line.printed):
            return False
        return main.user_agent.is_in_time(line.printed.moment, self._limits(is_between_tasks))

    def _limits(self, is_between_tasks: bool) -> list[Moment]:
        """A worker's line is next only if the window does not get past its time without one."""
        main = self.loops.main
        if own := self._windows_line():
            return [own.printed.moment]
        if self.loops.running is main and not is_between_tasks:
            return [main.user_agent.clock.now]
        return main.user_agent.limits()

    def _may_hear_more(self, is_between_tasks: bool) -> bool:
        loops, own = self.loops, self._windows_line()
        if not is_between_tasks and not (own and loops.running is loops.main):
            return True
        if own:
            return loops.may_get_ahead_of_the_window(own.printed.moment)
        return loops.another_can_act(None, [])

    def _windows_line(self) -> HeldLine | None:
        lines = self._held.get(self.loops.main)
        return lines[0] if lines else None

    def _record(self, line: HeldLine, is_between_tasks: bool) -> None:
        main = self.loops.main
        if line.printed.loop is not main:
            limits = self._limits(is_between_tasks)
            main.user_agent.clock.require(line.printed.moment, limits, self.run.slack())
        self._write([*line.riders, self._held[line.printed.loop].popleft()])

    def _write(self, lines: Sequence[HeldLine]) -> None:
        for line in lines:
            self.leaving = line
            self.run.record(line.text, line.entry)
        self.leaving = None


def _serial(line: HeldLine) -> int:
    return line.printed.serial
