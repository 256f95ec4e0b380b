"""Connects the transcription to the JavaScript realm."""

from collections.abc import Callable
from functools import partial

from spec_model.ecma262.values import JSObject, Thrown
from spec_model.node.callbacks import Immediate, Read, Timeout
from spec_model.node.environment import Environment
from spec_model.overrides import ROOT

from . import immediates, timers
from .entry import module_failed, run_main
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


class Bindings:
    def __init__(self, env: Environment) -> None:
        self.env = env
        self.session = env.session
        self._handles: list[Timeout | Immediate] = []

    def run(self) -> None:
        env, program = self.env, self.session.program
        script = self.session.compile(program.script, "module" if program.module else "commonjs")
        files = _EVERYWHERE | {"import.js": "import"}
        files |= {} if program.module else {"commonjs.js": _COMMONJS_ONLY}
        functions: dict[str, Callable[..., object]] = {
            "enqueue_promise_job": self.queue_microtask,
            "track_rejection": partial(promise_reject_handler, env),
            "read_clock": env.machine.show_time,
            "is_node_20": env.machine.is_node_20,
            "has_jobs": env.has_ticks_or_microtasks,
            "has_microtasks": lambda: bool(env.microtask_queue),
            "process_exit": partial(process_exit, env),
        }
        for method in (
            *(self.queue_microtask, self.next_tick, self.set_timer, self.set_immediate),
            *(self.clear, self.refresh, self.set_ref, self.has_ref, self.read_file),
            *(self.set_emitter, self.module_state),
        ):
            functions[method.__name__] = method
        env.realm = self.session.open_realm(
            functions,
            {name: ROOT / "node/js" / file for file in files for name in files[file].split()},
        )
        run_main(env, script)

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
        immediate = self.env.machine.register(Immediate("immediate", callback))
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
        self.env.machine.note_unref()
        if isinstance(thing := self._handles[handle], Timeout):
            timers.ref_timer(self.env, thing, refed)
        else:
            immediates.ref_immediate(self.env, thing, refed)

    def has_ref(self, handle: int) -> bool:
        return self._handles[handle].refed

    def read_file(self, callback: JSObject, exists: bool, label: str) -> None:
        read_file(self.env, self.env.machine.register(Read(label, callback)), exists)

    def set_emitter(self, emitter: JSObject) -> None:
        self.env.emitter = emitter

    def module_state(self, pending: bool, failure: JSObject | None = None) -> None:
        """Of an entry module that has thrown, or has a top-level await."""
        self.env.module_is_pending = pending
        if failure:
            module_failed(self.env, Thrown(failure))

    def _handle(self, thing: Timeout | Immediate) -> int:
        if len(self._handles) > 2 * self.session.budget.limits.tasks:
            raise self.session.budget.exceeded("tasks", "Too many timers: they may never end")
        self._handles.append(thing)
        return len(self._handles) - 1
