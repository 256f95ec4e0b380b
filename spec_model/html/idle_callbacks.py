"""https://w3c.github.io/requestidlecallback/"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from spec_model.user_agent import InParallel, TimedWait

from ..dom.bridge import Callback, PlatformObject
from .event_loop import queue_a_global_task
from .timers import started_earlier_and_is_no_longer
from .webidl import invoke_a_callback_function

if TYPE_CHECKING:
    from .window import Window

IDLE_TASK_SOURCE = "idle-task"


@dataclass
class IdleRequest:
    callback: Callback
    timeout: TimedWait | None = None


class IdleDeadline(PlatformObject):
    interface = "IdleDeadline"

    def __init__(self, window: Window, get_deadline: Callable[[], float], timeout: bool) -> None:
        self.window = window
        self.get_deadline = get_deadline
        self.timeout = timeout


def request_idle_callback(window: Window, callback: Callback, timeout: int) -> int:
    """https://w3c.github.io/requestidlecallback/#the-requestidlecallback-method"""
    # 1-3. A new handle.
    window.idle_callback_identifier += 1
    handle = window.idle_callback_identifier
    # 4. The callback waits for the next idle period, not one that has begun.
    request = window.list_of_idle_request_callbacks[handle] = IdleRequest(callback)

    def idle_callback_timeout() -> None:
        invoke_idle_callback_timeout_algorithm(handle, window)

    def steps() -> InParallel:
        request.timeout = TimedWait(IDLE_TASK_SOURCE, "requestIdleCallback", timeout)
        # Step 6.2 compares deadlines. Scripts take any time, so only this much of it is certain.
        request.timeout.waits_for = started_earlier_and_is_no_longer
        # 6.1-6.3. Wait for the timeout, for those that end sooner, and for any further time.
        yield request.timeout
        # 6.4. The callback will run, idle or not.
        queue_a_global_task(
            IDLE_TASK_SOURCE, window, idle_callback_timeout, kind="idle callback timeout"
        )

    # 5-6. The script gets the handle. A timeout is waited for in parallel.
    if timeout > 0:
        window.event_loop.user_agent.in_parallel(steps())
    return handle


def cancel_idle_callback(window: Window, handle: int) -> None:
    """https://w3c.github.io/requestidlecallback/#the-cancelidlecallback-method"""
    # 1-3. The callback leaves whichever list it is in.
    _take(window, handle)


def start_an_idle_period(window: Window, get_deadline: Callable[[], float]) -> None:
    """https://w3c.github.io/requestidlecallback/#start-an-idle-period-algorithm"""
    # 1. Omitted: declining has the same effect as leaving the task of step 6 in its queue.
    # 2-5. The waiting callbacks become runnable, behind any that are left over.
    window.list_of_runnable_idle_callbacks.update(window.list_of_idle_request_callbacks)
    window.list_of_idle_request_callbacks.clear()
    # 6. A task will call the first.
    _queue_idle_callbacks(window, get_deadline)


def invoke_idle_callbacks_algorithm(window: Window, get_deadline: Callable[[], float]) -> None:
    """https://w3c.github.io/requestidlecallback/#invoke-idle-callbacks-algorithm"""
    runnable = window.list_of_runnable_idle_callbacks
    # 1. Omitted: ending the period early has the same effect as leaving this task in its queue.
    # 2-3. Is there time left, and a callback?
    if window.event_loop.user_agent.has_time_before(get_deadline) and runnable:
        # 3.1. Take one.
        callback = _take(window, next(iter(runnable)))
        assert callback is not None
        # 3.2. It can ask how much time is left.
        deadline_arg = IdleDeadline(window, get_deadline, timeout=False)
        # 3.3. Call it.
        _call_in_the_background(window, callback, deadline_arg)
        # 3.4. The next one gets a task of its own, so other tasks may come between.
        if runnable:
            _queue_idle_callbacks(window, get_deadline)


def invoke_idle_callback_timeout_algorithm(handle: int, window: Window) -> None:
    """https://w3c.github.io/requestidlecallback/#invoke-idle-callback-timeout-algorithm"""
    # 1-2.1. Take the callback, unless it has run or was cancelled.
    if callback := _take(window, handle):
        # 2.2-2.3. It has no time left.
        now = window.event_loop.user_agent.now()
        deadline_arg = IdleDeadline(window, lambda: now, timeout=True)
        # Ruling: it has the priority of any idle callback, though the Scheduling APIs patch only
        # the algorithm above.
        # 2.4. Call it.
        _call_in_the_background(window, callback, deadline_arg)


def time_remaining(deadline: IdleDeadline) -> float:
    """https://w3c.github.io/requestidlecallback/#dom-idledeadline-timeremaining"""
    # 1-5. What is left of the idle period, never less than 0.
    return max(0, deadline.get_deadline() - deadline.window.event_loop.user_agent.read_clock())


def _call_in_the_background(window: Window, callback: Callback, deadline: IdleDeadline) -> None:
    """The Scheduling APIs patch the call, for the sake of scheduler.yield()."""
    window.current_scheduling_state = (None, "background")
    window.realm.drive(invoke_a_callback_function(window, callback, [deadline], "report"))
    window.current_scheduling_state = None


def _queue_idle_callbacks(window: Window, get_deadline: Callable[[], float]) -> None:
    def invoke_idle_callbacks() -> None:
        invoke_idle_callbacks_algorithm(window, get_deadline)

    queue_a_global_task(
        IDLE_TASK_SOURCE, window, invoke_idle_callbacks, kind="invoke idle callbacks"
    )


def _take(window: Window, handle: int) -> Callback | None:
    for list_ in (window.list_of_idle_request_callbacks, window.list_of_runnable_idle_callbacks):
        if request := list_.pop(handle, None):
            if request.timeout:
                window.event_loop.user_agent.forget(request.timeout)
            return request.callback
    return None
