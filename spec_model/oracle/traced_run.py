"""A run that records each step, with the state that it leaves. docs/oracle.md has the format."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import cache
from itertools import count
from typing import Any, NamedTuple, TypeVar

from spec_model import transcription
from spec_model.answers import Uncaught
from spec_model.ecma262.engine.realm import Realm
from spec_model.ecma262.values import JSObject
from spec_model.oracle.choices import NO, YES, AnyOf, Option, OptionT, members
from spec_model.oracle.folding import Folding, Step, action
from spec_model.oracle.run import Run
from spec_model.oracle.search import Search
from spec_model.printed import Printed

T = TypeVar("T")

_FIRST_SHOWN, _LAST_SHOWN = 8, 4
_MOST_ERRORS = 20
_THROWN, _REJECTED = "The script does not catch an exception", "A promise is rejected, and"
_MAKES_A_HANDLER = "get_the_current_value_of_the_event_handler:3.8-3.12"
"""The function that this step calls is the model's, and only wraps an attribute's text."""

_REMARKS: dict[str, tuple[Callable[[Step], object], str]] = {
    "clean_up_after_running_script:3": (
        lambda state: state["contexts"],
        "The stack is not empty, so there is no checkpoint.",
    ),
    "perform_a_microtask_checkpoint:1": (
        lambda state: state["flag"],
        "The flag is up, so this checkpoint is skipped.",
    ),
}
"""Steps that matter for what they do not do, which no change of state would show."""

_ANSWERS: dict[object, tuple[str, str]] = {
    "Node 24": ("Node 24's way", "Node 20's way"),
    "keeps the timer task current": (
        "the timer's task still counts as running after its microtasks",
        "no task counts as running after the timer's microtasks",
    ),
    "parses on": ("the parser goes on in the same task", "the parser's task ends here"),
    "no last frame": ("the worker ends with no further frame", "the worker renders a last frame"),
    "posted in time": (
        "the message was posted before the port closed",
        "the port closed before the message was posted",
    ),
    "the channel is there": ("the channel is made in time", "the message is broadcast before it"),
    "the channel is late": ("the message is broadcast before the channel is made", "it is in time"),
    "preloads no imports": ("only the module is preloaded", "its imports are preloaded too"),
    "is endless": ("the worker's long task never ends", "the worker's long task goes on"),
    "the message is lost": ("the message is lost", "the message arrives"),
    "the message arrives": ("the message arrives", "the message is lost"),
}
"""What yes and no mean, for the questions of `Run.either`. A departure's are shown as asked."""


class _Frame(NamedTuple):
    id: int
    label: str
    line: int | None


class TracedRun(Run):
    tracing = True

    def __init__(
        self,
        search: Search,
        slack: float | None,
        path: Sequence[int],
        partings: Iterable[int],
        most_steps: int,
    ) -> None:
        """`partings` are the places in the path where some other order goes another way."""
        super().__init__(search, slack, path)
        self._partings = set(partings)
        self._steps_left = most_steps
        self._folding = Folding()
        self._open: Step | None = None
        self._printing: str | Printed | None = None
        self._previous: Step = {}
        self._bare_line: Step | None = None
        self._frames: list[_Frame] = []
        self._new_ids = count(1)
        self._ids: dict[object, int] = {}
        self._labels: dict[int, tuple[object, str]] = {}
        """By `id`, since an option need not be hashable."""
        self._namesakes: Counter[str] = Counter()
        self._next_job: tuple[str, int | None] | None = None
        self._question: object = None
        self._passed_over: list[Option] = []
        self._is_parting = False
        self._choices: list[tuple[Step, dict[str, Any]]] = []
        self._failures: list[tuple[Step, JSObject, str]] = []

    def document(self) -> dict[str, Any]:
        transcription.listener.note = self._note
        self._begin_step(action("start", "Nothing has run yet."))
        try:
            self.execute()
            self._finish_step()
        finally:
            # These hold the engine, which must not wait for Python's collector.
            self._ids, self._labels, self._failures = {}, {}, []
        steps = self._folding.steps()
        numbers = {id(step): number for number, step in enumerate(steps)}
        return {
            "log": self.log,
            "choices": [
                choice | {"step": numbers[id(step)]}
                for step, choice in self._choices
                if id(step) in numbers
            ],
            "steps": steps,
            "truncated": self._steps_left < 0 or self.cut is not None,
            "errors": [asdict(error) for error in self.uncaught],
        }

    # What the script does.

    def at(self, event: str, frames: str) -> bool:
        if self._open and self._open["id"] == _MAKES_A_HANDLER:
            return True
        reported = [
            (label, line and self.sources.as_written(line)) for label, line in json.loads(frames)
        ]
        if event == "job":
            self._finish_step()  # Which names the job before this one.
            (self._next_job,) = reported
        elif event in ("call", "await", "resume") or reported != [f[1:] for f in self._frames]:
            self._move(event, reported)
        return self._steps_left >= 0

    def _move(self, event: str, reported: list[tuple[str, int | None]]) -> None:
        if event == "await" and reported and reported[-1][1] == self._line():
            self._drop_the_bare_line()
        elif event == "call" and reported == [frame[1:] for frame in self._frames]:
            self._drop_the_bare_line()  # Its parameters have called the host already.
        self._finish_step()
        before, self._frames = self._frames, []
        for depth, (label, line) in enumerate(reported):
            is_called = event == "call" and depth == len(reported) - 1
            if is_called or depth >= len(before) or before[depth].label != label:
                before = []
            self._frames.append(
                _Frame(before[depth].id if before else next(self._new_ids), label, line)
            )
        if reported and event != "return" and (event != "host" or reported[-1][1]):
            label, line = reported[-1]
            place = self._place(line) if line else "code that was made from text"
            text = {
                "call": f"{label} is called.",
                "await": f"{label} awaits, on {place}.",
                "resume": f"{label} resumes, on {place}.",
            }.get(event, f"{place[0].upper()}{place[1:]} runs.")
            self._begin_step(action("script", text))
            self._bare_line = self._open if event in ("statement", "host") else None

    def _drop_the_bare_line(self) -> None:
        """The next step says what the line does, so there is no need to say that it runs."""
        if self._open is self._bare_line:
            self._open = None

    def emit(self, text: str | None, entry: str | Printed) -> None:
        """With several loops a line may be held back. If it is not, this step gives way."""
        if text is not None:
            self._drop_the_bare_line()
            self._begin_step(action("script", f"A line is on its way to the console: {text}"))
            self._bare_line, self._printing = self._open, entry
        super().emit(text, entry)
        self._printing = None

    def record(self, text: str | None, entry: str | Printed) -> None:
        if text is None:
            return super().record(text, entry)
        is_prompt = entry is self._printing and self._open is self._bare_line
        if is_prompt:
            self._drop_the_bare_line()
        lead = "The console prints" if is_prompt else "A line from before reaches the console"
        self._begin_step(step := action("log", f"{lead}: {text}"))
        try:
            super().record(text, entry)
        finally:
            self._finish_step()
            if not is_prompt:
                step["file"], step["line"] = "", None

    def threw(self, box: JSObject, realm: Realm) -> None:
        super().threw(box, realm)
        self._fail(box, _THROWN, _THROWN)

    def rejected(self, box: JSObject) -> None:
        self._fail(box, f"{_REJECTED} has no handler so far", f"{_REJECTED} never gets a handler")

    def _fail(self, box: JSObject, text: str, if_it_lasts: str) -> None:
        if self._begin_step(step := action("script", f"{text}.")):
            self._failures.append((step, box, if_it_lasts))
            self._finish_step(is_milestone=len(self._failures) <= _MOST_ERRORS)

    def errors(self) -> list[Uncaught]:
        """Only now can the engine be asked what they were, and is it known which stay unhandled."""
        errors = super().errors()
        lasting = {id(box) for box in self.not_caught()}
        for step, box, how in self._failures:
            if id(box) in lasting and (error := self.error_in(box)) in errors:
                what = ": ".join(filter(None, [error.name, error.message]))
                step.update(kind="error", text=f"{how}: {what}", error=errors.index(error))
                urls = {"": ""} | {it.name: it.url for it in self.sources.all if it.is_a_file}
                if error.line and not step["line"] and error.file in urls:
                    step.update(file=urls[error.file], line=error.line)
        return errors

    # Choices.

    def either(self, question: object) -> bool:
        self._question = question[0] if isinstance(question, tuple) else question
        return super().either(question)

    def choose(self, usual: OptionT, options: Callable[[], Sequence[OptionT]]) -> OptionT:
        self._finish_step()
        if self._steps_left < 0:
            return super().choose(usual, options)
        depth, offered = len(self.path), options()
        self._is_parting |= depth in self._partings
        taken = super().choose(usual, lambda: offered)
        self._passed_over += (each for o in offered if o.name != taken.name for each in members(o))
        if isinstance(taken, AnyOf):  # It shows as one choice with the next.
            return taken
        others = [
            self._option(each) for each in self._passed_over if each.label or self._is_parting
        ]
        if others or self._is_parting:
            label = self._option(taken)
            step = action("choice", f"Several things may happen next. This order takes: {label}.")
            self._choices.append((step, {"depth": depth, "taken": label, "others": others}))
            self._begin_step(step)
            self._finish_step(is_milestone=self._is_parting)
        self._passed_over, self._is_parting = [], False
        return taken

    def _option(self, option: Option) -> str:
        if option in (YES, NO):
            asked = f"yes to “{self._question}”", f"no to “{self._question}”"
            return _ANSWERS.get(self._question, asked)[option is NO]
        return self._labels.get(id(option), (option, option.label))[1]

    # The names in a snapshot.

    def identify(self, thing: object) -> int:
        if thing not in self._ids:
            self._ids[thing] = next(self._new_ids)
        return self._ids[thing]

    def describe(self, thing: object, label: str) -> str:
        if id(thing) not in self._labels:
            purpose, line = "", self._line()
            if label == "promise job" and self._next_job:
                (purpose, line), self._next_job = self._next_job, None
            rest = (f" that {purpose}" if purpose else "") + (
                f", from {self._place(line)}" if line else ""
            )
            self._namesakes[label + rest] += 1
            number = self._namesakes[label + rest]
            self._labels[id(thing)] = thing, label + f" #{number}" * (number > 1) + rest
        return self._labels[id(thing)][1]

    def excerpt(self, things: Iterable[T], show: Callable[[T], Step]) -> list[Step]:
        """Things happen at the two ends of a queue."""
        whole = list(things)
        hidden = len(whole) - _FIRST_SHOWN - _LAST_SHOWN
        if hidden < 2:
            return [*map(show, whole)]
        gap = {"id": None, "label": f"{hidden:,} more", "count": hidden}
        return [*map(show, whole[:_FIRST_SHOWN]), gap, *map(show, whole[-_LAST_SHOWN:])]

    def waited(self, cause: str, line: int | None = None) -> None:
        """The schedule is given, so there is nothing to doubt."""

    def worked(self, turns: int) -> None:
        """As for `waited`."""
        if self.on_work:
            self.on_work(turns)

    def _line(self) -> int | None:
        return self._frames[-1].line if self._frames else None

    def _place(self, engine_line: int) -> str:
        source = self.sources.at(engine_line)
        return f"line {source.line(engine_line)}" + (source.name and f" of {source.name}")

    # Steps.

    def _note(self, step_id: str) -> None:
        self._begin_step(_spec_steps()[step_id].copy())

    def _is_in_a_script(self) -> bool:
        return any(realm.running for realm in self.realms)

    def _begin_step(self, step: Step) -> bool:
        self._finish_step()
        # By the time that the step is finished, another loop may be running.
        step["loop"] = self.host.running_loop() if step["kind"] != "start" else None
        if self._frames and not self._is_in_a_script():
            self._frames = []
        self._steps_left -= 1
        self._open = step if self._steps_left >= 0 else None
        return self._open is not None

    def _finish_step(self, is_milestone: bool = False) -> None:
        """A step is shown with the state that it leaves behind."""
        step, self._open = self._open, None
        if step is None:
            return
        states = {state["loop"]: state for state in self.host.snapshots()}
        step |= states.pop(step["loop"] or self.host.running_loop())
        step["others"] = [state | {"stack": []} for state in states.values()]
        if step["kind"] == "script" and self._frames and not self._is_in_a_script():
            # The script has returned since, which is not this step's doing.
            step |= {key: self._previous[key] for key in ("running", "contexts", "flag")}
        self._previous = step
        if not step["contexts"]:
            self._frames = []
        line = self._line()
        source = self.sources.at(line or 1)
        step["file"], step["line"] = source.url, line and source.line(line)
        step["stack"] = self.excerpt(self._frames, lambda f: {"id": f.id, "label": f.label})
        step["printed"] = len(self.log)
        if step["id"] in _REMARKS and _REMARKS[step["id"]][0](step):
            step["remark"] = _REMARKS[step["id"]][1]
        self._folding.add(step, is_milestone)


@cache
def _spec_steps() -> dict[str, Step]:
    return {
        step.id: action("spec", step.text)
        | {"id": step.id, "algorithm": algorithm.name, "url": algorithm.url, "number": step.number}
        for algorithm in transcription.algorithms()
        for step in algorithm.steps
    }
