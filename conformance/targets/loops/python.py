"""A loop that is a Python class. It runs in a worker, so that a hang costs one result."""

import json
import sys
import time
from dataclasses import asdict, replace
from pathlib import Path

from conformance.targets.base import Job, Outcome, TargetError
from conformance.targets.loops.abilities import Abilities
from conformance.targets.loops.harness import patience_for
from conformance.targets.loops.target import START_SECONDS, ChildLoopTarget
from conformance.targets.process import Child, ChildError, Hung


class PythonLoopTarget(ChildLoopTarget):
    description = "A Python loop"
    seconds_to_leave = 2  # For tools such as coverage to write their data.

    def __init__(self, text: str, folder: Path | None = None) -> None:
        """`text` is file.py:Class or package.module:Class, as seen from `folder`."""
        self.name = self.text = text
        self.folder = folder

    def _run_in(self, child: Child, job: Job) -> Outcome:
        job = replace(job, program=replace(job.program, files={}))  # A loop loads none.
        request = asdict(job) | {"features": sorted(job.features), "clock": self.clock}
        child.send(json.dumps(request))
        # The worker times the loop itself. This is for one that blocks the whole interpreter.
        seconds = 2 * patience_for(job, self.abilities) + 2 * job.limits.seconds + 2
        return Outcome(**json.loads(child.read_line(time.monotonic() + seconds)))

    def _launch(self) -> Child:
        command = [sys.executable, "-P", "-m", "conformance.targets.loops.worker", self.text]
        child = self._child = Child(command, cwd=self.folder, env={"PYTHONUNBUFFERED": "1"})
        child.send(json.dumps(sys.path))
        try:
            hello = json.loads(child.read_line(time.monotonic() + START_SECONDS))
        except ChildError as error:
            child.stop()
            hint = ' Is its own code under `if __name__ == "__main__":`?'
            cause = f"the worker {error} while loading it.{hint if isinstance(error, Hung) else ''}"
            hello = {"error": f"{cause}\n{child.stderr}".strip()}
        if "error" in hello:
            self.stop()
            raise TargetError(f"{self.text}: {hello['error']}")
        abilities = Abilities(frozenset(hello["methods"]), hello["clamps"], hello["clock"])
        self.adopt(abilities, hello["version"])
        return child
