"""One execution of a program, whatever the host and whoever drives the loop."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from spec_model.answers import Uncaught
from spec_model.ecma262.engine import global_names
from spec_model.ecma262.engine.realm import Realm
from spec_model.ecma262.lowering.lower import lower
from spec_model.ecma262.script import Goal, Mode, Script
from spec_model.ecma262.values import JSObject
from spec_model.limits import Budget
from spec_model.overrides import Override
from spec_model.printed import Printed, split_lines
from spec_model.program import Program
from spec_model.sources import Sources

HostFunctions = Mapping[str, Callable[..., object]]

_SHARED_LINE = "what follows a part of a line"
_MOST_ERRORS = 20


class Steering(NamedTuple):
    """Where a value that no standard fixes first decides what a program does."""

    cause: str
    line: int | None

    def __str__(self) -> str:
        return f"{self.cause}, on line {self.line}" if self.line else self.cause


class Session:
    """Holds the realm, and records what the program prints and uses. Close it afterwards."""

    realm: Realm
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
        self.sources = Sources(program)
        self.log: list[str] = []
        self.features: set[str] = set()
        self.steering: Steering | None = None
        self.microtasks = 0
        self.steps = 0
        """The host's own work, as `Limits.work` counts it."""
        self._characters = 0
        self._unfinished: Printed | None = None
        self._thrown: list[JSObject] = []
        self._rejected: dict[int, JSObject] = {}

    def compile(self, source: str, goal: Goal = "script", first_line: int = 1) -> Script:
        return lower(
            source,
            self.budget,
            goal=goal,
            native=self.native,
            mode=self.mode,
            footprints=self.has_footprints,
            first_line=first_line,
            marks=self.tracing and self.sources.holds(source, first_line),
        )

    def open_realm(self, functions: HostFunctions, globals: Mapping[str, Path]) -> Realm:
        """Make the realm, in which JavaScript can call `functions` by name."""

        def track_rejection(id_: int, box: JSObject, operation: str) -> None:
            if operation == "reject":
                self._rejected[id_] = box
                self.rejected(box)
            else:
                self._rejected.pop(id_, None)
            functions["track_rejection"](id_, box, operation)

        table: HostFunctions = {
            **functions,
            "print": self.print,
            "print_entry": self.print_entry,
            "uses": self.uses,
            "opened": self.opened,
            "steer": self.steer,
            "decided": self.decided,
            "waited": self.waited,
            "worked": self.worked,
            "either": self.either,
            "at": self.at,
            "track_rejection": track_rejection,
        }
        self.realm = Realm(
            table.__getitem__,
            self.budget,
            globals=globals,
            overrides=self.overrides,
            engines=global_names.engines_of(self.program),
            tracing=self.tracing,
            native=self.native,
            footprints=self.has_footprints,
        )
        return self.realm

    def print(self, text: str) -> None:
        """A line of standard output that every console prints alike."""
        if self._unfinished:
            self._add(Printed.of(text))
        else:
            self.record(text, text)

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
            self.record(entry.text, entry)
        else:
            self._unfinished = entry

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

    def opened(self, kind: str) -> None:
        """The script has got an open value, and this run does not track them. The kind is one of
        js/open-values.js, or `anything` if a plain run has no value to go by."""

    def steer(self, cause: str, line: int | None = None) -> None:
        self.steering = self.steering or Steering(cause, line)

    def waited(self, cause: str, line: int | None = None) -> None:
        """A busy-wait has begun that may last any time."""

    def worked(self, turns: int) -> None:
        """The script has got through many more turns."""

    def decided(self, site: int, outcome: bool) -> None:
        """In the mode `decisions`, a condition has been tested."""

    def threw(self, box: JSObject) -> None:
        """Nothing has caught this exception."""
        if len(self._thrown) < _MOST_ERRORS:
            self._thrown.append(box)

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
        return _uncaught(*self.realm.uncaught(box))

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
        if hasattr(self, "realm"):
            self.realm.close()


def _uncaught(name: str, message: str, line: int | None, selector: str | None) -> Uncaught:
    hint = ""
    if selector is not None and name == "TypeError" and message.endswith("null"):
        hint = f"The page has no element {selector}: give its markup with --html-body."
    return Uncaught(name, Printed.of(message).text or "", line, hint)
