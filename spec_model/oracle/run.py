"""One execution under the oracle's control: it makes each choice, and compares each line."""

from __future__ import annotations

import gc
import math
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice
from types import ModuleType
from typing import Any, TypeAlias, TypeVar

from spec_model import variant
from spec_model.answers import Uncaught
from spec_model.ecma262.engine import global_names
from spec_model.ecma262.engine.realm import Realm
from spec_model.ecma262.script import Goal, Script
from spec_model.errors import LimitReached, WrongHost
from spec_model.limits import Limits
from spec_model.oracle.choices import MOST_SHOWN, NO, YES, Host, Option, OptionT, Shown, members
from spec_model.oracle.logs.given import Doubt, Line, LogMatch, Mismatch
from spec_model.oracle.open_delays import OpenDelay
from spec_model.oracle.question import Question
from spec_model.printed import Printed, first_line_of, split_lines
from spec_model.session import Session

T = TypeVar("T")

# On a real clock the slack starts here, in milliseconds, and grows as delay adds up.
REAL_SLACK = 10
_TURNS_PER_MILLISECOND = 20_000
# Time creeps only after this many clock readings in one task, or tasks in a row with no wait.
FREE_READINGS, FREE_SPINS = 256, 1000

_LONGEST_PUT_OFF = 50

MATCHES, MAY_MATCH, DIFFERS = range(3)

LINES_OF_WORKERS = "lines of workers"
"""Until these are used, the window's lines wait for no other loop."""

LIMITS_OF_A_RUN = ("tasks", "microtasks", "fuel", "log_length", "memory")


Policy: TypeAlias = Callable[["Run", Any, Callable[[], Sequence[Any]]], Any]
"""Given the usual option and a way to list all, picks one."""


def time_for_the_work_of(realm: Realm) -> float:
    """In milliseconds, on a slow machine."""
    return (realm.fuel_spent + realm.other_work) / _TURNS_PER_MILLISECOND


class Pruned(Exception):
    """The run has no more to show: its log is settled, or it can find nothing new."""


class Diverged(Exception):
    """A recorded choice is not on offer."""


class Run(Session):
    host: Host
    prunes = False
    """Stop at a wrong line."""
    keeps_origins = False
    is_usual = True
    leaves_workers_untried = False
    """It stopped at a wrong line of the window's, ahead of which a worker might have got."""
    _copy: variant.Copy | None = None
    on_line: Callable[[str | None, str | Printed], None] | None = None
    """With several event loops: takes each line, and records it when it reaches the log."""
    on_work: Callable[[int], None] | None = None

    def __init__(
        self,
        question: Question,
        slack: float | None,
        prefix: Sequence[int] = (),
        policy: Policy | None = None,
    ) -> None:
        super().__init__(question.program, copy(question.budget), question.overrides)
        self.question = question
        self.mode, self.sources = question.mode, question.sources
        if question.was_taken_for_a_module:
            self.features.add("module-syntax")
        self.fixed_slack = slack
        self.prefix = prefix
        self.policy = policy
        self.path: list[int] = []
        self.taken: list[Option] = []
        self.origins: list[object] = []
        self.entries: list[tuple[int, Line]] = []
        """With `keeps_origins`: what was printed, each with its place in the log."""
        in_node = self.program.host == "node"
        self.comparison = LogMatch(question.given, in_node) if question.given else None
        self.mismatch: Mismatch | None = None
        self.uncaught: list[Uncaught] = []
        self.cut: LimitReached | None = None
        """The limit of `stop_at` that ended the run."""
        self._may_be_cut = False
        self.work_mattered = False
        """Whether the time that scripts took might have given another order."""
        self._open_wait, self._long_work = OpenDelay(), OpenDelay()
        self._wait_steers: tuple[str, int | None] = ("", None)
        if question.run_limits:
            self.stop_at(question.run_limits)
        self.ruled_out: set[tuple[int, str]] = set()
        """Options that were not worth a run: where, and the wrong line that each would print."""
        self.horizon = 0.0
        """When the last timer is due, cancelled or not."""
        self.drift = 0.0
        """The delay that may have added up on a real clock. Each worker has its own."""
        self.slack_mattered = False
        """Whether more slack might have given more options."""
        self.answered: dict[object, bool] = {}
        self._put_off = 0, 0
        self._paused_collection = False
        self.tasks = 0
        self._first_line: Line | None = None

    def stop_at(self, limits: Limits) -> None:
        """Lower limits, at which the run just ends."""
        self.budget.limits, self._may_be_cut = limits, True

    def execute(self) -> None:
        self.host = self.question.open_host(self)
        try:
            self._run_to_the_end()
            self.uncaught = self.errors()
            self._refuse_the_other_hosts_program()
        except Pruned:
            pass
        finally:
            self.close()
            if self._paused_collection:
                gc.enable()

    def transcribed(self, module: str, prepare: variant.Prepare = None) -> ModuleType:
        """A module such as `html.page`, with this run's overrides and tracing."""
        if self._copy is None:
            self._copy = variant.copy_with(self.overrides, self.tracing, prepare)
        return self._copy.load(module)

    def _run_to_the_end(self) -> None:
        try:
            self.host.execute()
            self.finish_line()
        except LimitReached as error:
            if not self._may_be_cut or error.limit not in LIMITS_OF_A_RUN:
                raise
            self.cut = error
            del self.log[self.budget.limits.log_length :]
            return
        self._learn()
        if self.comparison and not self.mismatch:
            self._miss(self.comparison.finish(len(self.log), self.has_errors()))

    def _refuse_the_other_hosts_program(self) -> None:
        in_node = self.program.host == "node"
        others = global_names.BROWSERS if in_node else (*global_names.NODES, "commonjs")
        for error in self.uncaught:
            name = error.message.removesuffix(" is not defined")
            if error.name == "ReferenceError" and global_names.exists_in(name, others):
                if not in_node and global_names.exists_in(name, global_names.BROWSERS):
                    continue
                whose = "a browser's and not Node's" if in_node else "Node's and not the web's"
                other = "html" if in_node else "node"
                raise WrongHost(f"The program uses {name}, which is {whose}: try --host {other}.")

    def work(self) -> int:
        """In the steps of `Limits.work`."""
        work = sum([len(source) for _, source, _ in self._compiled]) // 3
        for realm in self.realms:
            work += 400 + realm.fuel_spent // 25 + realm.steps
        return work + 30 * self.tasks + 3 * self.microtasks + self.steps

    def count_steps(self, steps: int) -> None:
        self.steps += steps
        self.budget.check_time()

    def pause_garbage_collection(self) -> None:
        """Until the run ends. It keeps all its tasks, so scanning them would be in vain."""
        self._paused_collection = gc.isenabled()
        gc.disable()

    def choose(self, usual: OptionT, options: Callable[[], Sequence[OptionT]]) -> OptionT:
        """Pick what happens next. `options` includes `usual`, and is called only if need be."""
        self._learn()
        if self.comparison and self.comparison.given.prefix and self.comparison.is_complete():
            raise Pruned
        if self._open_wait and not self.steering and self._open_wait.matters(self.host.snapshot()):
            self.steer(*self._wait_steers)
        if self._long_work and not self.work_mattered:
            self.work_mattered = self._long_work.matters(self.host.snapshot())
        depth, option = len(self.path), usual
        if depth < len(self.prefix):
            if usual.name != (name := self.prefix[depth]):
                found = next((other for other in options() if other.name == name), None)
                if found is None:
                    raise Diverged
                option = found
        elif self.policy:
            option = self.policy(self, usual, options)
        if option is not usual:
            self.is_usual = False
        self.path.append(option.name)
        self.taken.append(option)
        return option

    def choose_exactly(self, option: Option) -> None:
        self._learn()
        self.is_usual &= option is YES
        self.path.append(option.name)
        self.taken.append(option)

    def is_starving(self, usual: Option) -> bool:
        """Whether the usual option has been put off so long that it may be for ever."""
        name, times = self._put_off
        self._put_off = usual.name, (times + 1) * (name == usual.name)
        return self._put_off[1] > _LONGEST_PUT_OFF

    def promise_of(self, option: Option) -> int:
        """How likely it is to print the given log's next line, the likeliest lowest."""
        if self.comparison is None or self.mismatch:
            return MATCHES
        best = DIFFERS
        for each in members(option):
            line = self.question.first_lines.get(each.name)
            if line is None:
                best = MAY_MATCH
            elif self.comparison.allows(line):
                return MATCHES
        return best

    def either(self, question: object) -> bool:
        """A yes-or-no choice, usually yes. The same question gets the same answer in one run."""
        if question not in self.answered:
            self.answered[question] = self.choose(YES, lambda: (YES, NO)) is YES
        return self.answered[question]

    def slack(self) -> float:
        """The window's, or Node's."""
        return self.slack_of(self.realm, self.drift)

    def slack_of(self, realm: Realm, drift: float) -> float:
        """That of the loop with this realm. No loop makes another one late."""
        if self.fixed_slack is not None:
            return self.fixed_slack
        return REAL_SLACK + drift + time_for_the_work_of(realm)

    def task_is_scheduled(self, thing: Any) -> None:
        """`thing` is the host's record of a task, or of a wait that will end in one."""

    def task_begins(self, name: int) -> None: ...

    def task_has_ended(self) -> None:
        """With its microtasks. The next one's beginning says so too."""

    def count_task(self) -> None:
        self.tasks += 1
        if self.tasks > self.budget.limits.tasks:
            raise self.budget.exceeded("tasks", "Too many tasks: the program may never end")
        if not self.tasks % 64:
            self.budget.check_time()

    def may_use(self, feature: str) -> bool:
        if feature in self.question.used:
            return True
        self.question.left_out.add(feature)
        return False

    def uses(self, feature: str) -> None:
        self.features.add(feature)
        self.question.note_use(feature)

    def observes(self, feature: str) -> None:
        self.question.note_use(feature)

    def waited(self, cause: str, line: int | None = None) -> None:
        if len(self.realms) > 1:
            self.steer(cause, line)
        self._wait_steers = (cause, line)
        self._open_wait.passes(self.host.snapshot(), math.inf)

    def worked(self, turns: int) -> None:
        if self.on_work:
            self.on_work(turns)
        if self.comparison is None:  # A log is judged with slack for the work.
            self._long_work.passes(self.host.snapshot(), turns / _TURNS_PER_MILLISECOND)

    def compile(self, source: str, goal: Goal = "script", first_line: int = 1) -> Script:
        if self.mode == self.question.mode:
            self.question.note_script(source)
        return super().compile(source, goal, first_line)

    def opened(self, kind: str) -> None:
        if self.mode == self.question.mode:
            self.question.note_open_value(kind)

    def emit(self, text: str | None, entry: str | Printed) -> None:
        if not self.on_line:
            return self.record(text, entry)
        if self._first_line is None:
            self._first_line = first_line_of(entry)
        return self.on_line(text, entry)

    def record(self, text: str | None, entry: str | Printed) -> None:
        place = len(self.log)
        lines: Sequence[Line] = split_lines(entry) if isinstance(entry, str) else [entry]
        if self._first_line is None:
            self._first_line = lines[0]
        self._put_off = 0, 0
        if self.keeps_origins and text is not None:
            self.origins += [self.host.origin()] * len(split_lines(text))
            self.entries += enumerate(lines, place)
        super().record(text, entry)
        if self.comparison and not self.mismatch:
            for offset, line in enumerate(lines):
                if self.comparison.given.prefix and self.comparison.is_complete():
                    break
                if mismatch := self.comparison.add(line, place + offset, self.has_errors()):
                    self._miss(mismatch)
                    self._leave_the_log()
                    return
            if self.comparison.given.prefix and self.comparison.is_complete():
                raise Pruned

    def describe(self, thing: object, label: str) -> str:
        """What to call a task or a wait. A traced run adds the line that made it."""
        return label

    def identify(self, thing: object) -> int:
        """In a traced run, a number that an entry of a snapshot keeps for as long as it lives."""
        return 0

    def excerpt(self, things: Iterable[T], show: Callable[[T], Shown]) -> list[Shown]:
        """As much of a queue as a snapshot holds."""
        return [show(thing) for thing in islice(things, MOST_SHOWN)]

    def _miss(self, mismatch: Mismatch | None) -> None:
        if mismatch and self.steering:
            mismatch = replace(mismatch, doubt=Doubt(str(self.steering), mismatch.index))
        self.mismatch = mismatch

    def _leave_the_log(self) -> None:
        """The rest of the run can only guide or explain, so it is not worth a long wait."""
        if self.prunes:
            self._learn()
            raise Pruned
        if self.question.limits_after_a_mismatch and not self._may_be_cut:
            self.stop_at(self.question.limits_after_a_mismatch)

    def _learn(self) -> None:
        """Remember what the last choice printed first, to guide later runs."""
        if self.path and self.comparison:
            self.question.first_lines[self.path[-1]] = self._first_line
        self._first_line = None
