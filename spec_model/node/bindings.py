"""Connects the transcription to the JavaScript realm."""

import re
from collections.abc import Callable
from functools import partial

from spec_model.ecma262.script import Script
from spec_model.ecma262.values import JSObject, Thrown
from spec_model.edits import ROOT
from spec_model.errors import BadProgram

from . import immediates, timers
from .entry import module_failed, run_main
from .environment import Environment, Immediate, Read, Timeout
from .loop import read_file
from .process import process_exit
from .rejections import promise_reject_handler
from .task_queues import enqueue_microtask, next_tick

_EVERYWHERE = {
    "timers.js": "setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate "
    "queueMicrotask",
    "process.js": "process",
    "global.js": "global",
}
_COMMONJS_ONLY = "require module exports __filename __dirname"
_BROWSERS_ONLY = frozenset(
    "window self document location history alert addEventListener "
    "removeEventListener dispatchEvent postMessage reportError requestAnimationFrame "
    "cancelAnimationFrame requestIdleCallback cancelIdleCallback scheduler MutationObserver "
    "XMLHttpRequest".split()
)

_PATH = r"(?:__filename|__dirname|import\.meta\.(?:filename|dirname))\b"
_PATH_TO_READ = re.compile(rf"\breadFile\(\s*(?:`\$\{{)?{_PATH}")
_LOOKS_CLOSELY = re.compile(r"\b(?:typeof|switch|is|includes)\b|[=!]=")
_STAND_IN_FOLDER = "/stand-in-folder"


class Bindings:
    def __init__(self, env: Environment) -> None:
        self.env = env
        self.session = env.session
        self._handles: list[Timeout | Immediate] = []

    def run(self) -> None:
        env, program = self.env, self.session.program
        script = self._compile()
        files = _EVERYWHERE | ({"import.js": "import"} if program.module else {})
        files |= {} if program.module else {"commonjs.js": _COMMONJS_ONLY}
        functions: dict[str, Callable[..., object]] = {
            "enqueue_promise_job": self.queue_microtask,
            "track_rejection": partial(promise_reject_handler, env),
            "read_clock": partial(self.read_clock, script.waits_only),
            "process_exit": partial(process_exit, env),
        }
        for method in (
            *(self.print, self.queue_microtask, self.next_tick, self.set_timer, self.set_immediate),
            *(self.clear, self.refresh, self.set_ref, self.has_ref, self.read_file),
            *(self.set_emitter, self.module_state, self.folder, self.looks_closely),
        ):
            functions[method.__name__] = method
        env.realm = self.session.open_realm(
            functions,
            {name: ROOT / "node/js" / file for file in files for name in files[file].split()},
            self._explain_missing,
        )
        run_main(env, script)

    def print(self, text: str, fixed: int, stream: str) -> None:
        if _STAND_IN_FOLDER in text:
            self.session.unfixed("the script's own path")
        self.session.print(text, fixed, stream)

    def read_clock(self, waits_only: bool) -> float:
        if not waits_only:
            self.session.unfixed("a clock reading")
        return self.env.agenda.clock.show()

    def queue_microtask(self, callback: JSObject, kind: str = "") -> None:
        self.session.count_microtask()
        steps = partial(self.env.call, callback)
        enqueue_microtask(self.env, "promise job" if kind else "microtask callback", steps)

    def next_tick(self, callback: JSObject) -> None:
        self.session.count_microtask()
        next_tick(self.env, callback)

    def set_timer(self, callback: JSObject, after: float, repeat: bool) -> int:
        msecs = timers.timer_duration(after)
        label = f"{'interval' if repeat else 'timeout'} of {msecs} ms"
        timer = Timeout(label, callback, msecs=msecs, repeat=repeat)
        self.env.refed_timers += 1
        timers.insert_timer(self.env, timer)
        return self._handle(timer)

    def set_immediate(self, callback: JSObject) -> int:
        immediate = self.env.agenda.register(Immediate("immediate", callback))
        immediates.set_immediate(self.env, immediate)
        return self._handle(immediate)

    def clear(self, handle: int) -> None:
        if isinstance(thing := self._handles[handle], Timeout):
            timers.unenroll(self.env, thing)
        else:
            immediates.clear_immediate(self.env, thing)

    def refresh(self, handle: int) -> None:
        timer = self._handles[handle]
        assert isinstance(timer, Timeout)
        timers.refresh_timer(self.env, timer)

    def set_ref(self, handle: int, refed: bool) -> None:
        self.env.agenda.note_unref()
        if isinstance(thing := self._handles[handle], Timeout):
            timers.ref_timer(self.env, thing, refed)
        else:
            immediates.ref_immediate(self.env, thing, refed)

    def has_ref(self, handle: int) -> bool:
        return self._handles[handle].refed

    def read_file(self, callback: JSObject, exists: bool) -> None:
        read_file(self.env, self.env.agenda.register(Read("file read", callback)), exists)

    def set_emitter(self, emitter: JSObject) -> None:
        self.env.emitter = emitter

    def module_state(self, pending: bool, failure: JSObject | None = None) -> None:
        """Of a module that has a top-level await."""
        self.env.module_is_pending = pending
        if failure:
            module_failed(self.env, Thrown(failure))

    def folder(self) -> str:
        """A string gives no sign of being read, so go by where the script names its path."""
        if re.search(_PATH, _PATH_TO_READ.sub("", self.session.program.script)):
            self.session.unfixed("the script's own path")
        return _STAND_IN_FOLDER

    def looks_closely(self) -> bool:
        """Whether the script might tell a stand-in object from a string without touching it."""
        return bool(_LOOKS_CLOSELY.search(self.session.program.script))

    def _compile(self) -> Script:
        program = self.session.program
        try:
            return self.session.compile(program.script)
        except BadProgram as error:
            if not program.module and "only in a module" in error.cause:
                cause = "this needs an ES module: name the file .mjs, or set module = true"
                raise BadProgram(f"SyntaxError: {cause}", error.line, error.column) from None
            raise

    def _explain_missing(self, name: str) -> str | None:
        """An empty sentence leaves the global undefined, as it is in Node."""
        if name in _COMMONJS_ONLY.split():
            return ""
        if name not in _BROWSERS_ONLY:
            return None
        if re.search(rf"\btypeof[\s(]+{name}\b", self.session.program.script):
            return ""
        return f"The program uses {name}, which is a browser's and not Node's: try --host html."

    def _handle(self, thing: Timeout | Immediate) -> int:
        if len(self._handles) > 2 * self.session.budget.limits.tasks:
            raise self.session.budget.exceeded("tasks", "Too many timers: they may never end")
        self._handles.append(thing)
        return len(self._handles) - 1
