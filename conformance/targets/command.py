"""A target that is a command: one process for each program, and its stdout is the log."""

import json
import re
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from conformance.targets.base import Clock, Job, Outcome, Target, TargetError
from conformance.targets.process import Child, ChildError, Ended, Flooded, describe_exit
from spec_model.limits import Limits
from spec_model.program import Program

FILE = "{file}"
DECLINED = 77
"""The exit status by which a command says that it cannot run this program."""

NO_COLOUR: Mapping[str, str | None] = {"NO_COLOR": "1", "FORCE_COLOR": None}
_THROWS = frozenset({"uncaught-errors", "unhandled-rejections"})
_LINES_OF_A_LOST_RUN = 100
_INTERPRETER = re.compile(r"node|nodejs|bun|deno|qjs|python[\d.]*|ruby|perl|sh|bash")
_SCRIPT = re.compile(r"[^-].*\.([cm]?[jt]s|py|rb|pl|sh)")
_STRICT = re.compile(r"""(?>\s|//.*|/\*[\s\S]*?\*/)*+(["'])use strict\1""")


class CommandTarget(Target):
    """`{file}` in `command` stands for the program's path. Without it, stdin has the program."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        *,
        folder: Path,
        preload: Sequence[str] = (),
    ) -> None:
        """`preload` holds the text of scripts that the command evaluates before each program."""
        self.name = name
        self.command = list(command)
        self.folder = folder
        self._set_up = "".join(f"(0, eval)({json.dumps(script)});" for script in preload)

    def start(self) -> None:
        if not self.command:
            raise TargetError("The command is empty.")
        program = self.command[0]
        if Path(program).name == program:
            if not shutil.which(program):
                raise TargetError(f"Cannot run {program!r}: it is not on PATH.")
        elif not shutil.which(self.folder.absolute() / program):
            raise TargetError(f"Cannot run {program!r}: {self.folder} has no such executable.")
        if _INTERPRETER.fullmatch(Path(program).stem):
            for script in filter(_SCRIPT.fullmatch, self.command[1:2]):
                if FILE not in script and not (self.folder / script).exists():
                    raise TargetError(f"Cannot run {script!r}: {self.folder} has no such file.")

    def run(self, job: Job) -> Outcome:
        job = preceded_by(self._set_up, job) if self._set_up else job
        return run_command(self.command, job, folder=self.folder, clock=self.clock)

    def stop(self) -> None:
        """No process outlives its program."""


def preceded_by(set_up: str, job: Job) -> Job:
    script = with_set_up(set_up, job.program.script)
    return replace(job, program=replace(job.program, script=script))


def with_set_up(set_up: str, script: str) -> str:
    """The script with `set_up` on its first line, so that no line moves."""
    script = re.sub(r"\A#!", "//", script)
    directive = '"use strict";' if _STRICT.match(script) else ""
    return directive + set_up + script


def deadline_for(job: Job, clock: Clock) -> float:
    """When a target that is given `job` now counts as hung."""
    waiting = job.horizon / 1000 if clock == "real" else 0
    return time.monotonic() + waiting + job.timeout


def run_command(
    command: Sequence[str],
    job: Job,
    *,
    folder: Path,
    env: Mapping[str, str | None] | None = None,
    clock: Clock = "real",
) -> Outcome:
    """Run one program in a process of its own."""
    with tempfile.TemporaryDirectory(prefix="loopspec-", ignore_cleanup_errors=True) as scratch:
        file = Path(scratch, _file_name(job.program))
        file.write_bytes(job.program.script.encode())
        arguments = [argument.replace(FILE, str(file)) for argument in command]
        try:
            child = Child(arguments, cwd=folder, env={**NO_COLOUR, **(env or {})})
        except TargetError as error:
            return Outcome([], "crash", str(error))
        with child:
            if arguments == list(command):
                child.send(job.program.script.removesuffix("\n"))
            child.close_stdin()
            return _collect(child, job, clock)


def _file_name(program: Program) -> str:
    if program.host == "html":
        return "program.js"
    return "program.mjs" if program.module else "program.cjs"


def _collect(child: Child, job: Job, clock: Clock) -> Outcome:
    log: list[str] = []
    try:
        for line in child.lines(deadline_for(job, clock)):
            log.append(line)
            if len(log) > max(Limits.log_length, 2 * job.lines):
                raise Flooded(f"printed more than {len(log) - 1:,} lines")
    except ChildError as error:
        return child.lost(error, log[:_LINES_OF_A_LOST_RUN])
    child.stop()
    status = child.returncode or 0
    if status == DECLINED and job.program.host == "html":
        reason = child.stderr.strip().rpartition("\n")[2] or "The target declined the program."
        return Outcome([], "unsupported", reason)
    # A program that throws may set the status, and under Node's loop it may also choose one.
    # Whether the target should have gone on is then for the log to show.
    excused = job.program.host == "node" or bool(job.features & _THROWS)
    if status == 0 or (status > 0 and excused):
        return Outcome(log, stderr=child.stderr)
    return child.lost(Ended(describe_exit(status)), log[:_LINES_OF_A_LOST_RUN])
