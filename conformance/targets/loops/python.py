"""A loop that is a Python class. It runs in a worker, so that a hang costs one result."""

import json
import sys
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from conformance.targets.base import Job, Outcome, TargetError
from conformance.targets.loops.abilities import Abilities
from conformance.targets.loops.harness import patience_for
from conformance.targets.loops.target import START_SECONDS, LoopTarget
from conformance.targets.process import Child, ChildError, Hung


class PythonLoopTarget(LoopTarget):
    description = "A Python loop"

    def __init__(self, text: str, folder: Path | None = None) -> None:
        """`text` is file.py:Class or package.module:Class, as seen from `folder`."""
        self.name = self.text = text
        self.folder = folder
        self._child: Child | None = None

    def start(self) -> None:
        self._launch()

    def run(self, job: Job) -> Outcome:
        try:
            child = self._child or self._launch()
        except TargetError as error:
            return Outcome([], "crash", str(error))
        self._child = None
        try:
            child.clear_stderr()
            request = asdict(job) | {"features": sorted(job.features), "clock": self.clock}
            child.send(json.dumps(request))
            outcome = Outcome(**self._hear_outcome(child, job))
        except ChildError as error:
            return child.lost(error)
        except BaseException:
            child.stop()
            raise
        if outcome.status == "timeout":  # The loop may still be spinning.
            child.stop()
        else:
            self._child = child
        return replace(outcome, stderr=child.stderr + outcome.stderr)

    def stop(self) -> None:
        if self._child:
            self._child.stop(grace=2)  # Time for tools such as coverage to write their data.
        self._child = None

    def _hear_outcome(self, child: Child, job: Job) -> Any:
        """The worker times the loop itself. This is for one that blocks the whole interpreter."""
        seconds = 2 * patience_for(job, self.abilities) + 2 * job.limits.seconds + 2
        return json.loads(child.read_line(time.monotonic() + seconds))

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
