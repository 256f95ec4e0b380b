"""One execution of a program, whatever the host and whoever drives the loop."""

from collections.abc import Callable, Mapping
from pathlib import Path

from spec_model.ecma262.lowering import lower
from spec_model.ecma262.realm import Realm
from spec_model.ecma262.script import Script
from spec_model.edits import Edit
from spec_model.limits import Budget
from spec_model.program import Program

HostFunctions = Mapping[str, Callable[..., object]]


class Session:
    """Holds the realm, and records what the program prints and uses. Close it afterwards."""

    realm: Realm
    native = False
    """Use the engine's own promises and job queue, not the transcribed ones."""
    tracing = False
    skewed = False
    """Vary the values that the text leaves open and scripts get unasked, such as timer ids."""

    def __init__(self, program: Program, budget: Budget, edits: tuple[Edit, ...] = ()) -> None:
        self.program = program
        self.budget = budget
        self.edits = edits
        self.log: list[str] = []
        self.features: set[str] = set()
        self.unfixed_causes: list[str] = []
        """Values that the program has read and that no standard fixes."""
        self._microtasks = 0
        self._characters = 0

    def compile(self, source: str) -> Script:
        if self.program.host == "node":
            return lower(source, self.budget, goal="module" if self.program.module else "commonjs")
        return lower(source, self.budget, native=self.native)

    def open_realm(
        self,
        functions: HostFunctions,
        globals: Mapping[str, Path],
        missing: Callable[[str], str | None] | None = None,
    ) -> Realm:
        """Make the realm, in which JavaScript can call `functions` by name."""
        table: HostFunctions = {
            "print": self.print,
            "uses": self.uses,
            "unfixed": self.unfixed,
            "either": self.either,
            "at": self.at,
        }
        self.realm = Realm(
            {**table, **functions}.__getitem__,
            self.budget,
            globals=globals,
            edits=self.edits,
            missing=missing,
            tracing=self.tracing,
            native=self.native,
        )
        return self.realm

    def print(self, text: str, fixed: int, stream: str) -> None:
        self.count_text(text)
        self.log.extend(split_lines(text))
        if len(self.log) > self.budget.limits.log_length:
            raise self.budget.exceeded("log_length", "The log is too long: it may never end")

    def uses(self, feature: str) -> None:
        self.features.add(feature)

    def unfixed(self, cause: str) -> None:
        if cause not in self.unfixed_causes:
            self.unfixed_causes.append(cause)

    def either(self, question: object) -> bool:
        """Where two behaviours are permitted: whether to take the usual one."""
        return True

    def at(self, frames: list[tuple[str, int]]) -> None:
        """With `tracing`, the engine reports its call stack here."""

    def count_text(self, text: str) -> None:
        """Text that the host keeps is outside the engine's heap, so it has a share of its own."""
        self._characters += len(text)
        if self._characters > self.budget.limits.memory << 18:
            raise self.budget.exceeded("memory", "The script's text takes too many megabytes")

    def count_microtask(self) -> None:
        self._microtasks += 1
        if self._microtasks > self.budget.limits.microtasks:
            raise self.budget.exceeded("microtasks", "Too many microtasks: they may never end")
        if not self._microtasks % 4096:
            self.budget.check_time()

    def close(self) -> None:
        if hasattr(self, "realm"):
            self.realm.close()


def split_lines(entry: str) -> list[str]:
    """An entry of a log counts as the lines that a terminal shows for it."""
    return entry.replace("\r\n", "\n").split("\n") if "\n" in entry else [entry]
