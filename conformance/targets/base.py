"""What the runner needs from an implementation under test."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from conformance.targets.syntax import Syntax, beyond_basic
from spec_model.features import CORE, WITH_FILES
from spec_model.limits import Limits
from spec_model.program import HostName, Program

Clock = Literal["real", "virtual"]


class TargetError(Exception):
    """The target cannot be found or started. The message gives the cause and the remedy."""


def uses_files(program: Program, needs: frozenset[str]) -> bool:
    """Whether there is more to it than one script. A `Folder` is empty until a file is read."""
    return program.host == "html" and bool(program.page or program.files or needs & WITH_FILES)


@dataclass(frozen=True)
class Job:
    """One program, and what the oracle knows about waiting for it."""

    program: Program
    features: frozenset[str]
    horizon: float
    """Milliseconds until its last timer is due, cancelled ones included."""
    lines: int
    """How many lines its usual order has: a hint for waiting, never a reason to cut a log."""
    patience: float = 1
    """A factor for every wait. It grows when a missing line is retried."""
    timeout: float = 10
    """Seconds, beyond the horizon, after which the target counts as hung."""
    limits: Limits = field(default_factory=Limits)
    """For a target whose JavaScript the model runs."""
    cutoff: float | None = None
    """For a program that may never end: milliseconds after which the log so far is wanted."""


@dataclass(frozen=True)
class Outcome:
    """What a target did with one program."""

    log: list[str]
    status: Literal["ok", "unsupported", "fail", "timeout", "crash"] = "ok"
    """Only `ok` goes to the oracle. `fail` is a broken contract that no log could show."""
    reason: str = ""
    stderr: str = ""
    other_logs: list[list[str]] = field(default_factory=list)
    """Logs of the same program run in other ways. Each must pass too."""
    captured: bool = False
    """Whether the log is sure to have what `console.warn` and `console.error` print."""
    rule: str = ""
    """With `fail`: the key of the rule that was broken, if there is one."""


class Target(ABC):
    """Making one is cheap and starts nothing. `version` and `features` are final after `start`."""

    name: str
    description: str = ""
    version: str = ""
    features: frozenset[str] = CORE
    syntax: Syntax = "full"
    clock: Clock = "real"
    hosts: frozenset[HostName] = frozenset({"html"})
    known_failures: Path | None = None
    """The file that a target's description names."""
    harness_rules: frozenset[str] = frozenset()
    """Rules that the harness keeps on the target's behalf, so that no pass exercises them."""
    takes_files: bool = False
    """Whether there is a way to give it a page and files, so that it may have `WITH_FILES`."""

    @abstractmethod
    def start(self) -> None:
        """Get ready to run programs, or raise `TargetError`."""

    @abstractmethod
    def run(self, job: Job) -> Outcome:
        """Run one program in a fresh global. After a hang or a death, the next call still works."""

    def cannot_read(self, program: Program) -> str:
        """Why the program must not be given to `run`, if it is beyond the target's syntax."""
        part = beyond_basic(program) if self.syntax == "basic" else None
        return f"The target reads only basic syntax, and {part} is beyond it." if part else ""

    def cannot_load(self, program: Program, needs: frozenset[str]) -> str:
        """Why a started target must not be given the program, if that is more than one script."""
        if program.page and "pages" not in self.features:
            return "The target runs scripts, and this program is a whole page."
        if uses_files(program, needs) and self.features.isdisjoint(WITH_FILES):
            return "The target runs one script, and this program loads more."
        return ""

    def turns_out_to_wait(self) -> bool:
        """After a late timer: whether a clock that was taken for virtual is real from now on."""
        return False

    @abstractmethod
    def stop(self) -> None:
        """End every process that was started. Safe to call twice, and after a failed `start`."""
