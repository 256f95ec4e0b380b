"""One JavaScript global, in embedded QuickJS. js/realm.js is the other half.

Python does not call JavaScript while JavaScript is on the stack: each entry resets the engine's
stack guard, so recursion through Python would crash the process. The one exception is a nested
script, for which the guard is made tighter.
"""

import json
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn, cast

import _quickjs

from spec_model.ecma262.engine import bytecode, global_names, modules, regexp, thread
from spec_model.ecma262.lowering import syntax
from spec_model.ecma262.lowering.lower import (
    FOR_REFLECTION,
    MAKING_CODE,
    lower,
    model_with_footprints,
)
from spec_model.ecma262.script import HIDDEN, MODEL_LINES, RUNTIME, Script
from spec_model.ecma262.values import JSObject, Steps, T, Thrown
from spec_model.errors import BadProgram, Undecided, Unsupported, Untrackable
from spec_model.limits import Budget
from spec_model.overrides import Override

_FUEL_PORTION = 500
"""A script comes back for more after this many loop turns and calls."""

_LONG_WORK = 200_000
"""The host hears of work in lots of at least this many turns."""

_STACK_LIMIT = thread.STACK_SIZE - (16 << 20)
"""Several times what a browser allows, since a lowered async call takes several frames."""
_COMMON_STACK = 14 << 20
"""About 10,000 calls, which every browser allows."""
_NESTING_COST = 16 << 10
"""More than Python's own frames take, between a script and one that is nested in it."""

_NOT_KEPT = frozenset(
    {"enqueue_promise_job", "queue_microtask", "print", "_refuel", "_narrow_stack"}
)
"""Host functions too busy for the realm to keep their arguments: the host must hold these outside
any reference cycle."""


def _crossing(value: object) -> object:
    """The binding keeps only the low 32 bits of an integer."""
    return float(value) if type(value) is int and not -(2**31) <= value < 2**31 else value


class Realm:
    """Made, used and closed on one engine thread: see `thread.run`.

    The first limit, unsupported feature or exception of a host function stops the realm for good,
    even if the script catches it, and comes out of the outermost `evaluate` or `call`.
    """

    def __init__(
        self,
        host: Callable[[str], Callable[..., object]],
        budget: Budget,
        *,
        globals: Mapping[str, Path],
        overrides: tuple[Override, ...] = (),
        engines: tuple[str, ...] = global_names.BROWSERS,
        tracing: bool = False,
        native: bool = False,
        footprints: bool = False,
        has_one_script: bool = True,
    ) -> None:
        self.fuel_spent = 0
        """Loop turns and function calls so far, to the last full portion."""
        self.other_work = 0
        """Turns that took no fuel: those inside built-ins, and those of loops that only count."""
        self.steps = 0
        """The cost of calls from JavaScript and of loading modules, as `Limits.work` counts."""
        self.scripts: dict[int, Script] = {}
        """Those that it has been given, by their first lines."""
        self._turns_told = 0
        self._host = host
        self._budget = budget
        self._globals = globals
        self._overrides = overrides
        self._engines = engines
        self._in_browser = engines[0] not in global_names.NODES
        self._has_one_script = has_one_script
        self._stack_left = _STACK_LIMIT
        self.has_evaluated_text = False
        self._native = native
        self._footprints = footprints
        self._functions: dict[str, Callable[..., object]] = {}
        self._stopped: BaseException | None = None
        self.running = False
        self._threw = False
        self._steps: list[Steps[object]] = []
        self._items: tuple[object, ...] = ()
        # Python's collector may run on any thread, and must not free an object of a busy engine.
        self._kept: list[object] = []
        self._seen: set[str] = set()
        self._holds_global = self._may_give_a_key = False
        self._matcher: regexp.Matcher | None = None

        context = self._context = _quickjs.Context()
        context.set_max_stack_size(_STACK_LIMIT)
        context.set_memory_limit(budget.limits.memory << 20)
        bytecode.put_off_collecting(context)
        context.add_callable("python", self._dispatch)
        if not bytecode.run(context, prelude := modules.prelude()):
            context.eval(prelude)
        start = context.eval(f"{RUNTIME}.loaded")
        # The function through which Python calls JavaScript. As a host function's result, which
        # it can never really be, it means "throw".
        self._invoke = start(
            _FUEL_PORTION,
            tracing,
            native,
            MODEL_LINES,
            HIDDEN,
            global_class := global_names.class_of_the_global(engines),
            global_names.inherited_by(global_class),
        )
        self._entry = self._invoke(None)

    def evaluate(self, script: Script) -> Thrown | None:
        """Run a script to its end."""
        self._enter("prepare", self.plan(script))
        self.running = True
        try:
            self._context.eval(script.code + "\n;0")  # Not every value can get across.
            failure = None
        except (_quickjs.JSException, UnicodeError) as error:
            failure = str(error).partition("\n")[0]
        finally:
            self.running = False
        if failure is None:
            self._enter("finish")
            return None
        return cast(Thrown, self.call(self._entry, "fail", json.dumps(failure)))

    def call(self, closure: JSObject, *args: object) -> object:
        """The closure's result, or a `Thrown`. Only while no script is on the stack."""
        if self.running:
            raise RuntimeError("A script is on the stack: yield the closure from Steps instead")
        if self._stopped:
            raise self._stopped
        self.running = True
        try:
            result = self._invoke(closure, *map(_crossing, args)) if args else self._invoke(closure)
            if not self._native and self._context.execute_pending_job():
                self._stop(Unsupported("The script reached the JavaScript engine's own job queue"))
        except _quickjs.JSException:
            # `invoke` catches everything, unless there is no memory left to do it with.
            self._stop(self._stopped or self._out_of_memory())
        finally:
            self.running = False
        if self._stopped:
            raise self._stopped
        if type(result) is _quickjs.Object:
            self._kept.append(result)
        if self._threw:
            self._threw = False
            return Thrown(result)
        return result

    def drive(self, steps: Steps[T]) -> T:
        """Run an algorithm to its end. Only while no script is on the stack."""
        result = None
        while True:
            try:
                request: Any = steps.send(result)
            except StopIteration as end:
                return cast(T, end.value)
            is_a_script = type(request[0]) is Script
            result = self.evaluate(request[0]) if is_a_script else self.call(*request)

    def exports(self, module: Path, name: str) -> JSObject:
        """A function that a JavaScript module returned."""
        return cast(JSObject, self._enter("exports", modules.name_of(module), name))

    def run_pending_job(self) -> bool:
        """In a native realm, run one job of the engine's own queue. False if there was none."""
        self.running = True
        try:
            ran = bool(self._context.execute_pending_job())
        except _quickjs.JSException:
            self._stop(self._stopped or self._out_of_memory())
        finally:
            self.running = self._threw = False
        if self._stopped:
            raise self._stopped
        return ran

    def uncaught(self, box: JSObject) -> list[Any]:
        """The name, message and line of a thrown value or of a rejection's reason, and the last
        selector that found no element. This works even after the realm has stopped."""
        self._stopped, self.running = None, False
        summary: list[Any] = json.loads(cast(str, self._enter("uncaught", box)))
        return summary

    def heap_size(self) -> int:
        """In bytes."""
        return int(self._context.memory()["malloc_size"])

    def close(self) -> None:
        """Drop every reference, so that the engine is freed with the host's last `JSObject`."""
        for steps in reversed(self._steps):
            # A generator that yields from a `finally` block complains that it was not run.
            with suppress(RuntimeError):
                steps.close()
        counts = self.fuel_spent, self.other_work, self.steps
        vars(self).clear()
        self.fuel_spent, self.other_work, self.steps = counts

    def plan(self, script: Script) -> str:
        """What `prepare` in realm.js must be given before the script runs."""
        if (script.holds_global and self._may_give_a_key) or (
            script.may_give_a_key and self._holds_global
        ):
            needed = (modules.name_of(modules.module_called(stem)) for stem in FOR_REFLECTION)
            script = replace(script, reflective=True, modules=(*script.modules, *needed))
        self._holds_global |= script.holds_global
        self._may_give_a_key |= script.may_give_a_key
        self._script = self.scripts[script.first_line] = script
        self._probe(script.probed)
        return global_names.plan(script, self._globals, self._engines, self._seen, self._native)

    def _probe(self, names: Set[str]) -> None:
        """A script may find that a browser lacks these. Something else that runs it may not."""
        if names & global_names.NOT_IN_BROWSERS and self._in_browser:
            self._host("uses")("platform-globals")

    def _enter(self, name: str, *args: object) -> object:
        result = self.call(self._entry, name, *args)
        if isinstance(result, Thrown):
            cause = self.call(self._entry, "describe", result.box)
            raise RuntimeError(f"The model's own JavaScript failed in {name}{args}: {cause}")
        return result

    def _stop(self, error: BaseException) -> None:
        self._stopped = self._stopped or error

    def _out_of_memory(self) -> Undecided:
        return self._budget.exceeded("memory", "The script ran out of memory, in megabytes")

    def _dispatch(self, name: str, *args: object) -> object:
        """Every call from JavaScript. A name with a leading underscore is one of the methods
        below; any other is the host's."""
        self.steps += 3
        if not self._stopped:
            try:
                function = self._functions.get(name) or self._look_up(name)
                if name not in _NOT_KEPT:
                    for each in args:
                        if type(each) is _quickjs.Object:
                            self._kept.append(each)
                result = function(*args)
                if result is None:
                    return None
                if type(result) is not Thrown:
                    return _crossing(result)
                self._items = (result.box,)
            except BaseException as error:
                self._stop(error)
        return self._invoke

    def _look_up(self, name: str) -> Callable[..., object]:
        self._functions[name] = getattr(self, name) if name[0] == "_" else self._host(name)
        return self._functions[name]

    def _item(self, index: int) -> object:
        return self._items[index]

    def _note_throw(self) -> None:
        self._threw = True

    def _begin_steps(self, name: str, *args: object) -> int:
        self._steps.append(cast(Steps[object], self._host(name)(*args)))
        return self._advance(None, False)

    def _advance(self, value: Any, threw: bool) -> int:
        """Resume the innermost algorithm: how many items it yielded, or 0 at its end."""
        try:
            self._items = self._steps[-1].send(Thrown(value) if threw else value)
        except StopIteration as end:
            self._steps.pop()
            self._items = (end.value,)
            return 0
        if type(script := self._items[0]) is Script:
            self._nested, self._items = script, (None,)
        return len(self._items)

    def _evaluate_nested(self, stack_in_use: int) -> Thrown | None:
        self._stack_left -= stack_in_use + _NESTING_COST
        if self._stack_left < _COMMON_STACK:
            raise Undecided("Too many scripts run inside other scripts")
        self._limit_stack(0)
        self.running = False
        try:
            return self.evaluate(self._nested)
        finally:
            self.running = True

    def _load(self, name: str) -> str:
        """Leave a module's function in `runtime.loaded`, or give the code that does."""
        source = modules.source_of(name, self._overrides)
        if self._footprints:
            source = model_with_footprints(name, source)
        self.steps += (len(source) - MODEL_LINES) // 40
        return "" if bytecode.run(self._context, source) else source

    def _refuel(self, portion: int) -> None:
        self.fuel_spent += portion
        if self.fuel_spent > self._budget.limits.fuel:
            raise self._budget.out_of_fuel()
        self._work(0)

    def _work(self, turns: float) -> None:
        self.other_work += int(turns)
        if (untold := self.fuel_spent + self.other_work - self._turns_told) >= _LONG_WORK:
            self._turns_told += untold
            self._host("worked")(untold)
        self._budget.check_time()

    def _words(self) -> str:
        """The script's words between spaces. Empty if it can make up others."""
        script = self._script
        if script.reflective or script.words & MAKING_CODE or not self._has_one_script:
            return ""
        return f" {' '.join(script.words)} "

    def _not_defined(self, message: str) -> None:
        self._probe({message.partition(" ")[0]})

    def _narrow_stack(self, narrow: bool) -> None:
        self._limit_stack(_COMMON_STACK * narrow)

    def _limit_stack(self, size: int) -> None:
        self._context.set_max_stack_size(size or self._stack_left)

    def _has_global(self, name: str) -> bool:
        return name in self._globals

    def _lower(self, packed: str, line: int, imported: str) -> str:
        """Code that a script evaluates: its plan and lowered text, or the syntax error."""
        if self._footprints:
            raise Untrackable("code that is made from text")
        self.has_evaluated_text = True
        try:
            source, mode = json.loads(packed), self._script.mode
            script = lower(
                source,
                self._budget,
                goal="eval" if self._engines[0] in global_names.BROWSERS else "worker",
                native=self._native,
                mode=mode,
                first_line=line,
                imported=frozenset(imported.split()),
            )
        except BadProgram as error:
            return json.dumps({"error": error.cause, "plan": None, "code": None})
        syntax.check_lowered(script.code)
        return json.dumps({"error": None, "plan": self.plan(script), "code": script.code})

    def _try_match(self, pattern: str, flags: str, subject: str | None, index: float) -> None:
        self._matcher = self._matcher or regexp.Matcher(self._budget)
        self._matcher.try_match(pattern, flags, subject, index)

    def _importer(self) -> str:
        if "import" not in self._globals:
            raise Unsupported("This host has no modules to import")
        return modules.name_of(self._globals["import"])

    def _unsupported(self, what: str) -> NoReturn:
        raise Unsupported(f"The script uses {json.loads(what)}, which the model does not have")

    def _no_memory(self) -> NoReturn:
        raise self._out_of_memory()

    def _undecided(self, cause: str) -> NoReturn:
        raise Undecided(cause)

    def _fault(self, cause: str) -> NoReturn:
        raise TypeError(cause)
