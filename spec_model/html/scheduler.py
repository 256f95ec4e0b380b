"""https://wicg.github.io/scheduling-apis/ (2025-05)

The scheduler's queues act as one task queue, whose first runnable task is the most urgent. Against
the other queues it is a choice in step 2.1 of the processing model, like any other.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps, Thrown
from spec_model.user_agent import TimedWait

from ..dom.abort import AbortSignal
from ..dom.bridge import Callback, ScriptError, Value
from ..dom.events import Event, fire_an_event
from .event_loop import Task, TaskQueue, queue_a_task
from .timers import run_steps_after_a_timeout
from .webidl import invoke_a_callback_function

if TYPE_CHECKING:
    from .global_scope import Global

POSTED_TASK_TASK_SOURCE = "posted task"
_PRIORITIES = {"background": 0, "user-visible": 2, "user-blocking": 4}


class TaskSignal(AbortSignal):
    interface = "TaskSignal"

    def __init__(self, global_: Global, priority: str) -> None:
        super().__init__(global_)
        self.priority = priority
        self.priority_changing = False


class TaskHandle:
    """https://wicg.github.io/scheduling-apis/#task-handle

    It stands as the document of its task: an aborted task is out of the running.
    """

    def __init__(self, priority_source: TaskSignal | str, is_continuation: bool) -> None:
        self.fully_active = True
        self.priority_source = priority_source
        self.is_continuation = is_continuation
        self.delay: TimedWait | None = None

    def effective_priority(self) -> int:
        """https://wicg.github.io/scheduling-apis/#scheduler-task-queue-effective-priority"""
        source = self.priority_source
        priority = source if isinstance(source, str) else source.priority
        return _PRIORITIES[priority] + self.is_continuation


class SchedulerTaskQueue(TaskQueue):
    def first_runnable_task(self) -> Task | None:
        return select_the_next_scheduler_task(self)


def start_scheduler(global_: Global) -> None:
    queues = global_.event_loop.task_queues
    queues[POSTED_TASK_TASK_SOURCE] = SchedulerTaskQueue(queues.get(POSTED_TASK_TASK_SOURCE, ()))


def select_the_next_scheduler_task(queue: TaskQueue) -> Task | None:
    """https://wicg.github.io/scheduling-apis/#select-the-next-scheduler-task-queue-from-all-schedulers"""

    def effective_priority(task: Task) -> int:
        handle = task.document
        return handle.effective_priority() if isinstance(handle, TaskHandle) else 2

    # 1-6. The highest priority, and within it the oldest.
    return max(filter(Task.is_runnable, queue), key=effective_priority, default=None)


def schedule_a_posttask_task(
    global_: Global,
    callback: Callback,
    signal: AbortSignal | None,
    priority_source: TaskSignal | str,
    delay: int,
    resolve: Callback,
    reject: Callback,
) -> Steps[None]:
    """https://wicg.github.io/scheduling-apis/#schedule-a-posttask-task"""
    # 1-2. Omitted: the binding has made the promise.
    # 3. An aborted signal rejects it at once.
    if signal and signal.aborted:
        yield from global_.bridge.settle(reject, signal.abort_reason)
        return
    # 4-8. Omitted: the binding has picked the priority: the option, the signal's, or user-visible.
    # 9-10. Aborting will take the task back.
    handle = TaskHandle(priority_source, is_continuation=False)
    task_complete_steps = _add_abort_steps(global_, handle, signal, reject)

    def posted_task() -> None:
        # 11.2.1-11.2.2. scheduler.yield() will inherit the signal and the priority.
        global_.current_scheduling_state = (signal, priority_source)
        # 11.2.3. Call the callback. Its microtasks run before its promise is settled.
        result = global_.realm.drive(invoke_a_callback_function(global_, callback, [], "rethrow"))
        if isinstance(result, Thrown):
            global_.realm.drive(global_.bridge.settle(reject, Value(result.box)))
        else:
            global_.realm.drive(global_.bridge.settle(resolve, global_.bridge.value_of(result)))
        # 11.2.4. Other tasks inherit nothing.
        global_.current_scheduling_state = None
        task_complete_steps()

    # 11. The task gets its place among those of its priority when it is queued.
    def enqueue_steps() -> None:
        queue_a_task(
            POSTED_TASK_TASK_SOURCE, posted_task, global_.event_loop, handle, kind="posted task"
        )

    if delay > 0:
        # 12-13. With a delay, that is after a wait.
        handle.delay = run_steps_after_a_timeout(
            global_, "scheduler-postTask", delay, enqueue_steps, POSTED_TASK_TASK_SOURCE
        )
    else:
        # 14. Otherwise it is now.
        enqueue_steps()
    # 15. Omitted: the binding returns the promise.


def schedule_a_yield_continuation(
    global_: Global, resolve: Callback, reject: Callback
) -> Steps[None]:
    """https://wicg.github.io/scheduling-apis/#schedule-a-yield-continuation"""
    # 1. Omitted: the binding has made the promise.
    # 2-3. The state comes from the task that the caller is part of, even across an await.
    abort_source, priority_source = global_.current_scheduling_state or (None, "user-visible")
    # 4. An aborted signal rejects it at once.
    if abort_source and abort_source.aborted:
        yield from global_.bridge.settle(reject, abort_source.abort_reason)
        return
    # 5-9. It has the caller's priority, and goes ahead of other tasks of that priority.
    handle = TaskHandle(priority_source, is_continuation=True)
    task_complete_steps = _add_abort_steps(global_, handle, abort_source, reject)

    def yield_continuation() -> None:
        global_.realm.drive(global_.bridge.settle(resolve, None))
        task_complete_steps()

    # 10. Its task only resolves the promise.
    queue_a_task(
        POSTED_TASK_TASK_SOURCE,
        yield_continuation,
        global_.event_loop,
        handle,
        kind="yield continuation",
    )
    # 11. Omitted: the binding returns the promise.


def signal_priority_change(signal: TaskSignal, priority: str) -> Steps[None]:
    """https://wicg.github.io/scheduling-apis/#tasksignal-signal-priority-change"""
    # 1. A prioritychange listener cannot change it again.
    if signal.priority_changing:
        raise ScriptError("NotAllowedError")
    # 2. The same priority is no change.
    if signal.priority == priority:
        return
    # 3-6. Queued tasks follow the new priority, and keep their age.
    signal.priority_changing = True
    previous_priority, signal.priority = signal.priority, priority
    # 7. Listeners are called at once.
    fields = {"previousPriority": previous_priority}
    yield from fire_an_event(signal, Event("prioritychange", "TaskPriorityChangeEvent", fields))
    # 8. Omitted: there is no TaskSignal.any.
    # 9. The change is over.
    signal.priority_changing = False


def _add_abort_steps(
    global_: Global, handle: TaskHandle, signal: AbortSignal | None, reject: Callback
) -> Callable[[], None]:
    """Returns the steps that undo this once the task is complete."""

    def abort_steps() -> Steps[None]:
        assert signal is not None
        yield from global_.bridge.settle(reject, signal.abort_reason)
        handle.fully_active = False
        if handle.delay:
            global_.event_loop.user_agent.forget(handle.delay)

    def task_complete_steps() -> None:
        if signal and abort_steps in signal.abort_algorithms:
            signal.abort_algorithms.remove(abort_steps)

    if signal:
        signal.abort_algorithms.append(abort_steps)
    return task_complete_steps
