"""A runtime or a library, driven through js/host.cjs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import spec_model
from conformance.targets.base import Job, Outcome, TargetError
from conformance.targets.command import FILE, NO_COLOUR, preceded_by, run_command
from conformance.targets.lines import LinesTarget
from conformance.targets.runtimes.installed import find_packages, find_runtime

_JS = Path(__file__).with_name("js")
_FORMAT = Path(spec_model.__file__).with_name("ecma262") / "engine/js/format.js"

_OPTIONS = {
    "node": ["--no-warnings"],
    "deno": [
        *("run", "--quiet", "--no-config", "--no-lock", "--no-remote", "--no-npm", "--no-prompt"),
        *("--allow-read", "--allow-env"),
    ],
    "bun": ["--no-install"],
}
_OFFLINE = {"DENO_NO_UPDATE_CHECK": "1", "DO_NOT_TRACK": "1"}
_TIMER_RULES = frozenset(
    {"timer-order", "timer-delay", "timer-clamp", "timer-cancellation", "interval-restart"}
)


@dataclass(frozen=True)
class Recipe:
    """How one built-in target is put together."""

    description: str
    environment: str
    """A file in js/environments."""
    packages: tuple[str, ...] = ()
    """The first gives the target its version."""
    runtime: str = "node"
    entry: str = "host.cjs"
    """The file in js that the runtime starts with."""
    has_timers: bool = True
    """If not, it runs on those of js/page.cjs, so its passes say nothing of the timer rules."""


class RuntimeTarget(LinesTarget):
    """A program for Node's loop bypasses the host: it is the entry of a process of its own."""

    takes_files = False

    def __init__(self, name: str, recipe: Recipe, preload: Sequence[Path] = ()) -> None:
        super().__init__(name, [], folder=Path.cwd(), description=recipe.description)
        self._recipe = recipe
        if not recipe.has_timers:
            self.harness_rules = _TIMER_RULES
        self._preload = [file.absolute() for file in preload]
        self._runtime: list[str] = []

    def start(self) -> None:
        recipe = self._recipe
        self._runtime = [find_runtime(recipe.runtime, self.folder), *_OPTIONS[recipe.runtime]]
        packages = find_packages(recipe.packages, self.folder)
        for file in self._preload:
            if not file.is_file():
                raise TargetError(f"Cannot preload {file}: there is no such file.")
        settings = {
            "environment": recipe.environment,
            "packages": [str(package) for package in packages],
            "preload": [str(file) for file in self._preload],
            "format": str(_FORMAT),
        }
        self.env = {**NO_COLOUR, **_OFFLINE, "LOOPSPEC_SETTINGS": json.dumps(settings)}
        self.command = [*self._runtime, str(_JS / recipe.entry)]
        super().start()

    def run(self, job: Job) -> Outcome:
        if job.program.host == "html":
            return replace(super().run(job), captured=True)
        entry = preceded_by(self._set_up(job), job)
        return run_command([*self._runtime, FILE], entry, folder=self.folder, env=self.env)

    def _set_up(self, job: Job) -> str:
        """The least that will do.

        Loading any module first, even by `--require`, changes the order in which Deno and Bun run
        an entry's ticks and microtasks. So the program keeps the runtime's own console.
        """
        set_up = ""
        if self._preload:
            file = json.dumps(str(_JS / "preload-entry.cjs"))
            set_up = f'process.getBuiltinModule("module").createRequire({file})({file});'
        if "node-stdio" in job.features:
            set_up += 'Object.defineProperty(process, "stderr", { get: () => process.stdout });'
        return f"{set_up}console.warn = console.error = console.log;"
