"""Runs one program on a foreign loop, as the transcription's user agent.

The transcription keeps what is not a loop's business: scripts, promises, events and timer ids.
Whatever it queues or waits for goes straight to the loop, which alone decides what runs when.
"""

import math
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from conformance.targets.loops.abilities import RUNNABLE, Abilities
from spec_model.errors import Unsupported
from spec_model.html.event_loop import Task, TaskQueue
from spec_model.html.page import Page
from spec_model.html.webidl import invoke_a_callback_function
from spec_model.session import Session
from spec_model.user_agent import InParallel, TimedWait, UserAgent, Wait

_ONE_CALLBACK = frozenset({"run the script", "run the timer", "queued callback"})
"""The kinds of task that change nothing that a script can see once their callback returns."""
_DEEPEST_MICROTASK = 20
"""A loop without the flag recurses once for each microtask. This is deep enough to show it."""


class Breach(Exception):
    """The loop broke its contract in a way that no log could show."""

    def __init__(self, reason: str, rule: str = "") -> None:
        super().__init__(reason)
        self.rule = rule


class LoopError(Exception):
    """A method of the loop, named by the message, raised the exception that is the cause."""


class _FrameCallbacks(dict[int, Any]):
    """The map of animation frame callbacks, telling of each new one."""

    def __init__(self, added: Callable[[int], None]) -> None:
        self._added = added

    def __setitem__(self, handle: int, callback: object) -> None:
        super().__setitem__(handle, callback)
        self._added(handle)


class Driver(UserAgent):
    """The transcription's `UserAgent`, for one program and one new instance of the loop."""

    def __init__(
        self, loop: Any, abilities: Abilities, session: Session, checkpoints: bool
    ) -> None:
        """With `checkpoints`, the loop's method is called where the standard cleans up."""
        self.loop = loop
        self.abilities = abilities
        self.session = session
        self.checkpoints = checkpoints
        self.page = Page(session, self)
        self.event_loop, self.window = self.page.event_loop, self.page.window
        # Checkpoints are the loop's. The flag turns the transcription's own back at step 1.
        self.event_loop.performing_a_microtask_checkpoint = True
        self.window.map_of_animation_frame_callbacks = _FrameCallbacks(self._request_frame)
        self._unclamped = 0
        """The delay of the timer that is being set, before step 6."""
        self.needed_a_checkpoint = False
        """Whether a task went on past a clean-up at which microtasks were left waiting."""
        self.was_helped = False
        """Whether the loop's checkpoint() was called while microtasks were waiting."""
        self._thread = threading.get_ident()
        self._fault: BaseException | None = None
        self._calling = ""
        self._task: Task | None = None
        self.tasks_run = 0
        self._microtasks_waiting = 0
        self._microtask_depth = 0
        self._skipped_checkpoint = False
        self._captured: list[Task] | None = None
        self._parked: list[tuple[Wait, InParallel]] = []
        self._timers: dict[TimedWait, tuple[object, int]] = {}
        self._must_not_fire: set[TimedWait] = set()
        self._sources: dict[str, bool] = {}
        self._origin = 0.0
        self._time = 0.0
        self._frame: tuple[int, float] = (0, 0)

    def run(self) -> None:
        """Raises `Breach`, `LoopError`, or whatever stopped the program."""
        if "now" in self.abilities.methods:
            self._origin = self.read_clock()
        self.page.load()
        try:
            self._call("run")
        finally:
            fault, self._fault = self._fault, Breach("The program is over.")
            if fault:
                raise fault

    # What the transcription asks for.

    def now(self) -> float:
        """When the latest timer was due. Unlike the loop's `now`, this is always there."""
        return self._time

    def read_clock(self) -> float:
        if "now" not in self.abilities.methods:
            raise Unsupported("The program reads the clock, and the loop has no now().")
        reading = self._call("now")
        if not isinstance(reading, int | float) or not math.isfinite(reading):
            raise Breach(f"now() returned {reading!r}, not a number of milliseconds.")
        return reading - self._origin

    def task_was_queued(self, task: Task) -> None:
        self.event_loop.task_queues[task.source].remove(task)
        if self._captured is not None:
            self._captured.append(task)
            return
        always = task.document in (None, self.window.associated_document)
        self._queue_task(
            task.source, partial(self._run, task), None if always else task.is_runnable
        )

    def microtask_was_queued(self, microtask: Task) -> None:
        self.event_loop.microtask_queue.pop()
        self._went_on()
        self._microtasks_waiting += 1
        self._call("queue_microtask", self._callback(partial(self._run_microtask, microtask)))

    def timer_was_requested(self, timeout: int) -> None:
        self._unclamped = max(timeout, 0)

    def stack_was_emptied(self) -> None:
        self._went_on()
        if self.checkpoints and self._microtask_depth < _DEEPEST_MICROTASK:
            self.was_helped |= bool(self._microtasks_waiting)
            self._call("checkpoint")
            if self._fault:
                raise self._fault
        elif self._microtasks_waiting and not self._microtask_depth:
            self._skipped_checkpoint = True
        self._notify_if_drained()

    def in_parallel(self, steps: InParallel) -> None:
        wait = next(steps, None)
        if isinstance(wait, TimedWait):
            self._set_timer(wait, steps)
        elif wait and wait.kind != "rendering":
            self._parked.append((wait, steps))

    def forget(self, wait: TimedWait) -> None:
        self.window.map_of_active_timers.pop(wait, None)
        if wait in self._timers and "cancel_timer" in self.abilities.methods:
            handle, task = self._timers.pop(wait)
            # Any other timer's task may be in a queue already, and then step 9.2 stops it.
            if task == self.tasks_run and wait.milliseconds and self.abilities.clock == "virtual":
                self._must_not_fire.add(wait)
            self._call("cancel_timer", handle)

    def keeps_the_timer_task_current(self) -> bool:
        return not self.abilities.clamps

    def takes_another_turn(self) -> NoReturn:
        raise AssertionError("the turns are the loop's")

    def choose_task_queue(self, queues: Sequence[TaskQueue]) -> NoReturn:
        raise AssertionError("the queues are the loop's")

    def has_time_before(self, deadline: Callable[[], float]) -> NoReturn:
        raise Unsupported("A bare loop has no idle periods.")

    # Calls to the loop.

    def _call(self, method: str, *arguments: object, **keywords: object) -> Any:
        outer, self._calling = self._calling, method
        try:
            return getattr(self.loop, method)(*arguments, **keywords)
        except BaseException as error:
            raise LoopError(method) from error
        finally:
            self._calling = outer

    def _queue_task(
        self, source: str, work: Callable[[], None], runnable: Callable[[], bool] | None = None
    ) -> None:
        self._uses_source(source, True)
        callback = self._callback(partial(self._as_a_task, work))
        if RUNNABLE in self.abilities.methods:
            self._call("queue_task", source, callback, runnable=runnable)
        else:
            self._call("queue_task", source, callback)

    def _set_timer(self, wait: TimedWait, steps: InParallel) -> None:
        self._uses_source(wait.source, False)
        due = self._time + wait.milliseconds

        def fire() -> None:
            if wait in self._must_not_fire:
                raise Breach(
                    "The loop ran a timer's callback although cancel_timer() had been called "
                    "before the timer was due.",
                    "timer-cancellation",
                )
            self._timers.pop(wait, None)
            self._time = max(self._time, due)
            if wait in self.window.map_of_active_timers:
                self._end_wait(steps)

        delay = self._unclamped if self.abilities.clamps else wait.milliseconds
        handle = self._call("set_timer", delay, self._callback(partial(self._as_a_task, fire)))
        self._timers[wait] = (handle, self.tasks_run)

    def _request_frame(self, handle: int) -> None:
        self._uses_source("rendering", False)
        self._call(
            "request_frame", self._callback(partial(self._as_a_task, self._frame_of(handle)))
        )

    def _frame_of(self, handle: int) -> Callable[[], None]:
        def animation_frame_callback() -> None:
            callbacks = self.window.map_of_animation_frame_callbacks
            if handle > self._frame[0]:  # A frame begins: all that is requested shares its time.
                now = self.read_clock() if "now" in self.abilities.methods else self._time
                self._frame = (self.window.animation_frame_callback_identifier, now)
            if handle in callbacks:
                callback, args = callbacks.pop(handle), (self._frame[1],)
                steps = invoke_a_callback_function(self.window, callback, args, "report")
                self.window.realm.drive(steps)

        return partial(
            self._run, Task(animation_frame_callback, "rendering", None, "animation frame callback")
        )

    def _uses_source(self, source: str, by_queue_task: bool) -> None:
        """The contract does not say into which queue a loop puts its timers and its frames."""
        self._went_on()
        if self._sources.setdefault(source, by_queue_task) != by_queue_task:
            raise Unsupported(
                f"The program queues its own tasks on the {source} source, which a bare loop "
                "need not share with set_timer() or request_frame()."
            )

    # Calls from the loop.

    def _callback(self, work: Callable[[], None]) -> Callable[..., None]:
        """What the loop is given. It never throws; after a fault, every callback does nothing."""
        called = False

        def callback(*ignored: object) -> None:
            nonlocal called
            if self._fault:
                return
            outer, self._calling = self._calling, ""
            try:
                self._admit(outer, called)
                called = True
                work()
            except BaseException as error:
                self._fault = self._fault or error
            finally:
                self._calling = outer

        return callback

    def _admit(self, calling: str, called: bool) -> None:
        if threading.get_ident() != self._thread:
            raise Breach(
                "The loop ran a callback on another thread than the one that called run()."
            )
        if calling not in ("run", "checkpoint"):
            raise Breach(
                f"The loop ran a callback inside {calling or 'another callback'}"
                f"{'()' if calling else ''}, before the running script had ended.",
                "run-to-completion",
            )
        if called:
            raise Breach("The loop ran one callback twice.", "no-extra-lines")

    def _as_a_task(self, work: Callable[[], None]) -> None:
        if self._task or self._microtask_depth:
            raise Breach("The loop ran a task inside checkpoint().", "run-to-completion")
        self.tasks_run += 1
        if self.tasks_run > self.session.budget.limits.tasks:
            raise self.session.budget.exceeded("tasks", "Too many tasks")
        self.session.budget.check_time()
        work()
        self._after_callback()

    def _run(self, task: Task) -> None:
        if RUNNABLE not in self.abilities.methods and not task.is_runnable():
            raise Unsupported(
                "A message has to wait for its port to be started, and the loop's queue_task() "
                "has no runnable parameter."
            )
        self._task = self.event_loop.currently_running_task = task
        task.steps()
        # An exception is reported after the clean-up, to whatever listeners there are by then.
        if task.kind not in _ONE_CALLBACK or "uncaught-errors" in self.session.features:
            self._went_on()
        self._task = self.event_loop.currently_running_task = None
        self._skipped_checkpoint = False

    def _run_microtask(self, microtask: Task) -> None:
        self._microtasks_waiting -= 1
        self._microtask_depth += 1
        self.event_loop.currently_running_task = microtask
        microtask.steps()
        self.event_loop.currently_running_task = None
        self._microtask_depth -= 1
        self._after_callback()

    def _went_on(self) -> None:
        self.needed_a_checkpoint |= self._skipped_checkpoint

    def _notify_if_drained(self) -> None:
        """Step 4 of the checkpoint, of which a loop knows nothing."""
        if not self._microtasks_waiting and not self._microtask_depth:
            self.window.notify_about_rejected_promises()

    # The world outside: the parser, the network and the user.

    def _after_callback(self) -> None:
        """Give the loop a task for each wait that can end, as soon as it can."""
        self._notify_if_drained()
        parked, self._parked = self._parked, []
        for wait, steps in parked:
            if self._can_end(wait):
                self._queue_task(wait.source, partial(self._end_if_possible, wait, steps))
            else:
                self._parked.append((wait, steps))

    def _can_end(self, wait: Wait) -> bool:
        # Tasks that nobody listens to would give a loop extra checkpoints, and hide its faults.
        if wait.kind == "parser" and "page-load" not in self.session.features:
            return False
        return wait.can_end()

    def _end_if_possible(self, wait: Wait, steps: InParallel) -> None:
        if self._can_end(wait):
            self._end_wait(steps)
        else:
            self._parked.append((wait, steps))

    def _end_wait(self, steps: InParallel) -> None:
        """Resume steps in parallel. The loop's running task stands for the one that they queue."""
        captured: list[Task] = []
        self._captured = captured
        self.in_parallel(steps)
        self._captured = None
        for task in captured[1:]:
            self._queue_task(task.source, partial(self._run, task))
        for task in captured[:1]:
            self._run(task)
