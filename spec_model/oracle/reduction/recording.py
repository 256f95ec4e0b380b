"""A run that notes what each task touches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from spec_model.ecma262.engine.modules import module_called, name_of
from spec_model.ecma262.engine.realm import Realm
from spec_model.ecma262.script import Goal, Script
from spec_model.ecma262.values import JSObject, Thrown
from spec_model.errors import LimitReached, Unsupported, Untrackable
from spec_model.oracle.choices import NO, YES
from spec_model.oracle.logs.given import Line, LogMatch
from spec_model.oracle.ordering import Footprint, Ordering, Scheduled
from spec_model.oracle.question import Question
from spec_model.oracle.run import Policy, Pruned, Run
from spec_model.printed import Printed, first_line_of, split_lines
from spec_model.session import HostFunctions

_HANDLE = "a frame's handle"
_MOST_TURNS = 2000
_TURNS_AFTER_A_WRONG_LINE = 400


@dataclass
class Strictness:
    """Each of these is taken not to matter until a run shows that it does."""

    appends: bool = False
    """The order in which keys are added to one object, Map or Set."""
    lanes: bool = False
    """The order in which tasks are added to one queue."""
    nesting: bool = False
    """How deeply a timer is nested."""
    log: bool = True
    """The order in which tasks print. If not, logs.py works that out."""


class TooLenient(Exception):
    """More must be noted than was thought, and the search must start over."""


@dataclass(eq=False)
class Turn:
    """A task that has run, with its microtasks."""

    task: Scheduled
    footprint: Footprint = field(default_factory=Footprint)
    children: int = 0
    first_line: Line | None = None
    is_observed: bool = False
    """It printed a line whose place matters to the question."""
    signature: str = ""
    """Empty unless it did nothing but schedule one more task."""
    repeats: bool = False
    """It has its parent's signature."""
    lines: int = 0
    """The length of the log after it."""
    match: LogMatch | None = None
    """How far the given log was matched after it."""


class RecordedRun(Run):
    has_footprints = True
    ordering: Ordering

    def __init__(
        self,
        question: Question,
        slack: float | None,
        policy: Policy,
        answers: dict[object, bool],
        strictness: Strictness,
    ) -> None:
        super().__init__(question, slack, (), policy)
        if "requestAnimationFrame" in self.program.script or "animation-frames" in question.used:
            self.mode = "tracked"  # See `hide` in footprints.js.
        self.strictness = strictness
        self.answers = answers
        """To the questions of `either`. A new one is added, with the usual answer."""
        self.turns: list[Turn] = []
        self.tasks_by_name: dict[int, Scheduled] = {}
        self.wrong_turn: int | None = None
        """The one that printed the first wrong line."""
        self.most_slack = slack or 0
        self._pending: list[Scheduled] = []
        self._turn: Turn | None = None
        self._notes: dict[str, JSObject] = {}
        self._may_compile = True
        self._last_of_note = 0

    def execute(self) -> None:
        """After a wrong line, whatever goes wrong within a task only ends the run early."""
        try:
            super().execute()
        except (Untrackable, Unsupported, LimitReached) as error:
            if self.wrong_turn is None or (isinstance(error, Untrackable) and not self._turn):
                raise
        finally:
            if hasattr(self, "ordering"):
                self.ordering.close()
        if self.mismatch and self.wrong_turn is None and self._turn:
            raise Untrackable("a task that does not end")
        if self._turn and self.mismatch:
            self._turn.task.turn = None
            kept = len(self.turns)
            self.tasks_by_name = {n: t for n, t in self.tasks_by_name.items() if t.parent < kept}

    def _run_to_the_end(self) -> None:
        self.ordering = self.host.ordering()
        super()._run_to_the_end()
        if not self.cut and any(task.is_live and not task.is_last for task in self._pending):
            raise Untrackable("tasks that are lost")

    def spins(self, name: int) -> bool:
        """Whether this task would only repeat its parent, unless something else has happened."""
        task = self.tasks_by_name.get(name)
        if task and task.parent == len(self.turns):
            task = self._turn.task if self._turn else None
        return bool(task and task.parent >= 0 and self.turns[task.parent].repeats)

    # What the host reports.

    def task_is_scheduled(self, thing: Any) -> None:
        task = self.ordering.describe(thing, len(self.turns) - (self._turn is None))
        if task.is_clampable and not self.strictness.nesting:
            self.strictness.nesting = True
            raise TooLenient
        self.tasks_by_name[task.name] = task
        self._pending.append(task)
        if self._turn and not task.is_last:
            self._turn.children += 1

    def task_begins(self, name: int) -> None:
        task = self.tasks_by_name[name]
        self._pending.remove(task)
        self.task_has_ended()
        if self.turns:
            self._stop_if_endless(task)
        task.turn, self._turn = len(self.turns), Turn(task)
        if task.turn:
            self._call("begin", task.turn, task.parent or -1)
        self.ordering.begin(task, self._turn.footprint)

    def task_has_ended(self) -> None:
        if not (turn := self._turn):
            return
        self.ordering.end()
        if self.fixed_slack is None:
            # A real clock's slack grows with work. Other schedules do this work sooner, and more.
            self.most_slack = max(self.most_slack, 2 * self.slack())
        number, parent = len(self.turns), turn.task.parent
        if number:
            self._read_notes(turn, str(self._call("end")))
        if turn.first_line is not None or turn.children != 1 or turn.footprint.changes_something:
            turn.signature = ""
        turn.repeats = bool(turn.signature) and turn.signature == self.turns[parent].signature
        turn.repeats &= turn.task.may_loop and (turn.task.is_deep or not self.strictness.nesting)
        turn.lines, turn.match = len(self.log), self.comparison and self.comparison.so_far()
        self.turns.append(turn)
        self._turn = None
        if self.mismatch and self.wrong_turn is None:
            self.wrong_turn = number
        self._see_what_is_live(number)

    def _read_notes(self, turn: Turn, notes: str) -> None:
        steps, trouble, reads, writes, commuting, turn.signature = notes.split("\n", 5)
        self.steps += 200 + 3 * int(steps)
        if trouble:
            raise Untrackable(trouble)
        turn.footprint.reads.update(reads.split())
        turn.footprint.writes.update(writes.split())
        for each in commuting.split():
            place, _, how = each.partition(":")
            turn.footprint.commuting[place] = how

    def _see_what_is_live(self, number: int) -> None:
        self.steps += len(self._pending)
        for task in self._pending:
            if (is_live := self.ordering.is_live(task)) == task.is_live:
                continue
            task.is_live = is_live
            if not is_live:
                task.stopped_by = number
            elif task.stopped_by != task.parent and not task.may_loop:
                raise Untrackable("a task that is held back and then let go")
            elif self.ordering.has_one_waker(task):
                self._wake(task, number)

    def _wake(self, task: Scheduled, number: int) -> None:
        """It could also have run before it was stopped, which a copy now stands for."""
        if task.stopped_by != task.parent:
            earlier = Scheduled(**vars(task) | {"is_live": False})
            self.tasks_by_name[hash((task.name, number))] = earlier
        task.woken_by, task.stopped_by = number, None

    def _stop_if_endless(self, coming: Scheduled) -> None:
        number, turn = len(self.turns) - 1, self.turns[-1]
        self._last_of_note = self._last_of_note if turn.repeats else number
        live = [coming, *(task for task in self._pending if task.is_live)]
        is_stuck = turn.repeats and all(task.parent > self._last_of_note for task in live)
        wrong = self.wrong_turn
        if wrong is not None and (is_stuck or number > wrong + _TURNS_AFTER_A_WRONG_LINE):
            raise Pruned
        if is_stuck or number > _MOST_TURNS:
            raise Untrackable("a program that runs so long")

    def _call(self, name: str, *arguments: int) -> object:
        if name not in self._notes:
            self._notes[name] = self.realm.exports(module_called("footprints"), name)
        result = self.realm.call(self._notes[name], *arguments)
        if isinstance(result, Thrown):
            raise Untrackable("what the notes could not read")
        return result

    # What the program does.

    def compile(self, source: str, goal: Goal = "script", first_line: int = 1) -> Script:
        """Neither Node's registry of modules is noted, nor the globals of a script that awaits."""
        if not self._may_compile:
            raise Untrackable("code that is made from text")
        script = super().compile(source, goal, first_line)
        is_wrapped = name_of(module_called("function-goals")) in script.modules
        self._may_compile = self.program.host == "html" and not is_wrapped
        return script

    def open_realm(
        self, functions: HostFunctions, globals: Mapping[str, Path], in_a_worker: bool = False
    ) -> Realm:
        enqueue = functions["enqueue_promise_job"]

        def enqueue_promise_job(job: JSObject, kind: str) -> None:
            # A promise that follows another can lengthen a chain, out of a signature's sight.
            if kind == "thenable" and self._turn:
                self._turn.footprint.changes_something = True
            enqueue(job, kind)

        table = {**self.ordering.wrap(functions), "enqueue_promise_job": enqueue_promise_job}
        realm = super().open_realm(table, globals, in_a_worker)
        if self.program.page:
            realm.evaluate(self.compile(""))  # Its first task may have no script to load the notes.
        return realm

    def record(self, text: str | None, entry: str | Printed) -> None:
        if turn := self._turn:
            if turn.first_line is None:
                turn.first_line = first_line_of(entry)
            observed = self.question.observed if self.strictness.log else frozenset[str]()
            turn.is_observed |= observed is None or not observed.isdisjoint(split_lines(text or ""))
        super().record(text, entry)

    def print_entry(self, document: str) -> None:
        if _HANDLE in document:
            raise Untrackable(_HANDLE)
        super().print_entry(document)
        if self._unfinished:
            raise Untrackable("a line that several tasks may share")

    def either(self, question: object) -> bool:
        if question not in self.answered:
            if not _is_plain(question):
                raise Untrackable("a choice about one object")
            answer = self.answered[question] = self.answers.setdefault(question, True)
            self.choose_exactly(YES if answer else NO)
        return self.answered[question]

    def uses(self, feature: str) -> None:
        super().uses(feature)
        if feature == "port-transfer":
            raise Untrackable("messages that move to another queue")
        if feature == "animation-frames" and self.mode == "plain":
            raise TooLenient

    def steer(self, cause: str, line: int | None = None) -> NoReturn:
        raise Untrackable(cause)

    def waited(self, cause: str, line: int | None = None) -> NoReturn:
        raise Untrackable(cause)

    def worked(self, turns: int) -> NoReturn:
        raise Untrackable("such long work")


def _is_plain(question: object) -> bool:
    parts: Sequence[object] = question if isinstance(question, tuple) else (question,)
    return all(isinstance(part, str | int) for part in parts)
