"""One execution of a program, whatever the host and whoever drives the loop."""

import json
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from spec_model.answers import Uncaught
from spec_model.ecma262.engine import global_names
from spec_model.ecma262.engine.realm import Realm
from spec_model.ecma262.lowering import syntax
from spec_model.ecma262.lowering.lower import lower
from spec_model.ecma262.lowering.source_text import Compiled, source_text
from spec_model.ecma262.script import Goal, Mode, Script
from spec_model.ecma262.values import JSObject
from spec_model.limits import Budget
from spec_model.overrides import Override
from spec_model.printed import Printed, split_lines
from spec_model.program import Program
from spec_model.sources import Sources

HostFunctions = Mapping[str, Callable[..., object]]

_CALLED_BY_SCRIPTS = frozenset(
    "print print_entry uses opened steer decided waited worked either at source_text".split()
)
"""The methods of a session that the model's JavaScript can call."""
_SHARED_LINE = "what follows a part of a line"
_MOST_ERRORS = 20


class Steering(NamedTuple):
    """Where a value that no standard fixes first decides what a program does."""

    cause: str
    line: int | None
    file: str = ""

    def __str__(self) -> str:
        place = f", on line {self.line}{self.file and f' of {self.file}'}" if self.line else ""
        return self.cause + place


class Session:
    """Holds the realms, and records what the program prints and uses. Close it afterwards."""

    realm: Realm
    """The window's, or Node's."""
    native = False
    """Use the engine's own promises and job queue, not the transcribed ones."""
    tracing = False
    has_footprints = False
    """Rewrite the script and the model so that they note what they touch."""
    mode: Mode = "plain"

    def __init__(
        self, program: Program, budget: Budget, overrides: tuple[Override, ...] = ()
    ) -> None:
        self.program = program
        self.budget = budget
        self.overrides = overrides
        self.log: list[str] = []
        self.features: set[str] = set()
        self.steering: Steering | None = None
        self.microtasks = 0
        self.steps = 0
        """The host's own work, as `Limits.work` counts it."""
        self._characters = 0
        self._unfinished: Printed | None = None
        self.realms: list[Realm] = []
        self._thrown: list[JSObject] = []
        self._rejected: dict[tuple[Realm, int], JSObject] = {}
        self._realm_of: dict[int, Realm] = {}
        self._compiled: list[Compiled] = []

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.program)

    def compile(self, source: str, goal: Goal = "script", first_line: int = 1) -> Script:
        self._compiled.append(Compiled(first_line, source, ""))
        script = lower(
            source,
            self.budget,
            goal=goal,
            native=self.native,
            mode=self.mode,
            footprints=self.has_footprints,
            first_line=first_line,
            is_alone=not self.program.page and goal not in ("worker", "module"),
            marks=self.tracing and self.sources.as_written(first_line) is not None,
        )
        self._compiled[-1] = Compiled(first_line, source, script.code)
        return script

    def source_text(self, lowered: str) -> str | None:
        """A function's own text, from which a script may make a worker. Without workers it stays
        open, since a target may be a compiler."""
        return source_text(lowered, tuple(self._compiled)) if self.may_use("workers") else None

    def open_realm(
        self, functions: HostFunctions, globals: Mapping[str, Path], in_a_worker: bool = False
    ) -> Realm:
        """Make a realm, in which JavaScript can call `functions` by name."""

        def track_rejection(id_: int, box: JSObject, operation: str) -> None:
            if operation == "reject":
                self._rejected[realm, id_], self._realm_of[id(box)] = box, realm
                self.rejected(box)
            else:
                self._rejected.pop((realm, id_), None)
            functions["track_rejection"](id_, box, operation)

        def look_up(name: str) -> Callable[..., object]:
            if name == "track_rejection":
                return track_rejection
            return getattr(self, name) if name in _CALLED_BY_SCRIPTS else functions[name]

        realm = Realm(
            look_up,
            self.budget,
            globals=globals,
            overrides=self.overrides,
            engines=global_names.engines_of(self.program, in_a_worker),
            tracing=self.tracing,
            native=self.native,
            footprints=self.has_footprints,
            has_one_script=not (self.program.page or in_a_worker),
        )
        self.realms.append(realm)
        self.realm = self.realms[0]
        return realm

    def stands_alone(self, engine_line: int) -> bool:
        """Whether that line holds only whole statements."""
        return all(
            syntax.holds_whole_statements(source, engine_line - first_line)
            for first_line, source, _ in self._compiled
        )

    def fuel_spent(self) -> int:
        return sum(realm.fuel_spent for realm in self.realms)

    def other_work(self) -> int:
        return sum(realm.other_work for realm in self.realms)

    def print(self, text: str) -> None:
        """A line of standard output that every console prints alike."""
        if self._unfinished:
            self._add(Printed.of(text))
        else:
            self.emit(text, text)

    def print_entry(self, document: str) -> None:
        self.count_text(document)
        self._add(Printed(json.loads(document)))

    def finish_line(self) -> None:
        """The program is over. What it has written without a line break is its last line."""
        if self._unfinished:
            if self.has_errors():
                self.steer(_SHARED_LINE)
            self.print("")

    def _add(self, entry: Printed) -> None:
        if self._unfinished and (entry.stream == "err" or entry.document["indent"]):
            self.steer(_SHARED_LINE)
        if self._unfinished and entry.stream in ("out", "blank"):
            entry, self._unfinished = self._unfinished.followed_by(entry), None
        if entry.ends_its_line:
            self.emit(entry.text, entry)
        else:
            self._unfinished = entry

    def emit(self, text: str | None, entry: str | Printed) -> None:
        """With several event loops, a line may reach the log later than it is printed."""
        self.record(text, entry)

    def record(self, text: str | None, entry: str | Printed) -> None:
        """`text` is what the log shows for the entry, if anything."""
        if text is not None:
            self.count_text(text)
            self.log.extend(split_lines(text))
        if len(self.log) > self.budget.limits.log_length:
            raise self.budget.exceeded("log_length", "The log is too long: it may never end")

    def uses(self, feature: str) -> None:
        self.features.add(feature)

    def may_use(self, feature: str) -> bool:
        """False if work that only `feature` observes may be left out, until it is used."""
        return True

    def observes(self, feature: str) -> None:
        """As `uses`, for something that every host has."""

    def opened(self, kind: str) -> None:
        """The script has got an open value, and this run does not track them. The kind is one of
        js/open-values.js, or `anything` if a plain run has no value to go by."""

    def steer(self, cause: str, line: int | None = None) -> None:
        self.steering = self.steering or Steering(cause, *self._line_and_file(line))

    def _line_and_file(self, engine_line: int | None) -> tuple[int | None, str]:
        engine_line = engine_line and (self.sources.as_written(engine_line) or engine_line)
        source = self.sources.at(engine_line or 1)
        return engine_line and source.line(engine_line), source.name

    def waited(self, cause: str, line: int | None = None) -> None:
        """A busy-wait has begun that may last any time."""

    def worked(self, turns: int) -> None:
        """The script has got through many more turns."""

    def decided(self, site: int, outcome: bool) -> None:
        """In the mode `decisions`, a condition has been tested."""

    def threw(self, box: JSObject, realm: Realm) -> None:
        """Nothing has caught this exception."""
        if len(self._thrown) < _MOST_ERRORS:
            self._thrown.append(box)
            self._realm_of[id(box)] = realm

    def rejected(self, box: JSObject) -> None:
        """A promise that has no handler is rejected."""

    def has_errors(self) -> bool:
        return bool(self._thrown or self._rejected)

    def errors(self) -> list[Uncaught]:
        """What has been thrown or rejected, and not caught. Ask only when the run is over."""
        return list(dict.fromkeys(map(self.error_in, self.not_caught())))

    def not_caught(self) -> list[JSObject]:
        return [*self._thrown, *self._rejected.values()][:_MOST_ERRORS]

    def error_in(self, box: JSObject) -> Uncaught:
        name, message, line, selector = self._realm_of[id(box)].uncaught(box)
        hint = ""
        if selector is not None and name == "TypeError" and message.endswith("null"):
            remedy = (
                " at that point." if self.program.page else ": give its markup with --html-body."
            )
            hint = f"The page has no element {selector}{remedy}"
        line, file = self._line_and_file(line)
        return Uncaught(name, Printed.of(message).text or "", line, hint, file)

    def either(self, question: object) -> bool:
        """Where two behaviours are permitted: whether to take the usual one."""
        return True

    def at(self, event: str, frames: str) -> bool:
        """With `tracing`, js/tracing.js reports the call stack here, until it is told False."""
        return False

    def count_text(self, text: str) -> None:
        """Text that the host keeps is outside the engine's heap, so it has a share of its own."""
        self._characters += len(text)
        if self._characters > self.budget.limits.memory << 18:
            raise self.budget.exceeded("memory", "The script's text takes too many megabytes")

    def count_microtask(self) -> None:
        self.microtasks += 1
        if self.microtasks > self.budget.limits.microtasks:
            raise self.budget.exceeded("microtasks", "Too many microtasks: they may never end")
        if not self.microtasks % 4096:
            self.budget.check_time()

    def close(self) -> None:
        self._thrown.clear()
        self._rejected.clear()
        for realm in self.realms:
            realm.close()
