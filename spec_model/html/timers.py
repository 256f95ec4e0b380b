"""https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timers, and queueMicrotask"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from spec_model.ecma262.values import JSObject
from spec_model.user_agent import InParallel, TimedWait

from .event_loop import Task, queue_a_global_task, queue_a_microtask
from .scripting import create_a_classic_script, run_a_classic_script
from .webidl import invoke_a_callback_function

if TYPE_CHECKING:
    from .global_scope import Global

TIMER_TASK_SOURCE = "timer"


class Code(NamedTuple):
    """A string as a timer's handler, and the URL of the script that gave it."""

    text: str
    base_url: str


def timer_initialization_steps(
    global_: Global,
    handler: JSObject | Code,
    timeout: int,
    repeat: bool,
    previous_id: int | None = None,
) -> int:
    """https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timer-initialisation-steps"""
    event_loop = global_.event_loop
    ids = global_.map_of_settimeout_and_setinterval_ids
    event_loop.user_agent.timer_was_requested(timeout)
    # 1. Omitted: there are no Trusted Types and no CSP.
    # 2. Omitted: the binding has bound thisArg, and the arguments, to the handler.
    # 3. An interval keeps its id. Any other timer gets an unused one.
    id_ = previous_id or next(global_.unused_timer_ids)
    # 4. Only a timer's own task passes its nesting level on. A microtask does not.
    running = event_loop.currently_running_task
    nesting_level = (running and running.timer_nesting_level) or 0
    # 5. A negative delay is 0.
    if timeout < 0:
        timeout = 0
    # 6. From the seventh nested timer on, the delay is at least 4 ms.
    if nesting_level > 5 and timeout < 4:
        timeout = 4
    # 7. Omitted: a string has come with its initiating script's URL, for import().
    # 8. The handle comes in step 13.
    unique_handle: TimedWait | None = None

    def run_the_timer() -> None:
        own_task = event_loop.currently_running_task
        # 9.1. By now there is a handle.
        assert unique_handle is not None
        # 9.2-9.3. A timer that was cleared does nothing, even if its task was already queued.
        if ids.get(id_) is not unique_handle:
            return
        # 9.4-9.6. Omitted: scripting is always enabled, and timing is not reported.
        if not isinstance(handler, Code):
            # 9.7. Call the function. Its microtasks run before this returns.
            global_.realm.drive(invoke_a_callback_function(global_, handler, (), "report"))
        else:
            # 9.8. A string is run as a script.
            script = create_a_classic_script(handler.text, global_, handler.base_url)
            global_.realm.drive(run_a_classic_script(script, global_))
        # 9.9-9.10. The handler, or one of its microtasks, may have cleared the timer.
        if ids.get(id_) is not unique_handle:
            return
        if repeat:
            # Ruling: if a microtask ran, no task is running any more, so the text restarts the
            # nesting level. That may be a slip, and it is also permitted to keep the level.
            if event_loop.currently_running_task is None:
                if event_loop.user_agent.keeps_the_timer_task_current():
                    event_loop.currently_running_task = own_task
            # 9.11. An interval starts its next wait only now, after any timer that it set.
            timer_initialization_steps(global_, handler, timeout, True, id_)
        else:
            # 9.12. A timeout is done.
            del ids[id_]

    # 9. Make the task. It is not queued yet.
    task = Task(run_the_timer, TIMER_TASK_SOURCE, None, "run the timer")
    # 10. This timer is one level deeper.
    nesting_level += 1
    # 11. The task remembers that.
    task.timer_nesting_level = nesting_level

    # 12. When the wait is over, the task is queued.
    def completion_step() -> None:
        # Ruling: the queued task counts as `task`. Otherwise step 4 would never find a level.
        queued = queue_a_global_task(TIMER_TASK_SOURCE, global_, task.steps, kind=task.kind)
        queued.timer_nesting_level = task.timer_nesting_level

    # 13. Start the wait.
    unique_handle = run_steps_after_a_timeout(
        global_, "setTimeout/setInterval", timeout, completion_step
    )
    # 14. The id stands for this wait until the timer is cleared.
    ids[id_] = unique_handle
    # 15. The script gets the id.
    return id_


def clear_timeout(global_: Global, id_: int) -> None:
    """https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#dom-cleartimeout"""
    # 1. The id is dropped; clearInterval is the same. The wait goes on, to no effect.
    global_.map_of_settimeout_and_setinterval_ids.pop(id_, None)


def run_steps_after_a_timeout(
    global_: Global,
    ordering_identifier: str,
    milliseconds: int,
    completion_steps: Callable[[], object],
    source: str = TIMER_TASK_SOURCE,
) -> TimedWait:
    """https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#run-steps-after-a-timeout

    `source` tells the user agent where `completion_steps` will queue a task.
    """
    user_agent = global_.event_loop.user_agent
    # 1. A value that stands for this wait.
    timer_key = TimedWait(source, ordering_identifier, milliseconds)
    # 2. It starts now.
    start_time = user_agent.now()
    # 3. Its deadline will cut idle periods short.
    global_.map_of_active_timers[timer_key] = start_time + milliseconds

    def steps() -> InParallel:
        timer_key.waits_for = started_earlier_and_is_no_longer
        # 4.1-4.3. Wait for the delay; then for each timer of this kind that started earlier
        # and has no longer a delay; then for as long as the browser likes.
        yield timer_key
        # 4.4. The wait is over.
        completion_steps()
        # 4.5. It no longer has a deadline.
        del global_.map_of_active_timers[timer_key]

    # 4. The waiting happens beside the event loop, not in a queue.
    user_agent.in_parallel(steps())
    # 5. The caller gets the key.
    return timer_key


def started_earlier_and_is_no_longer(this: TimedWait, other: TimedWait) -> bool:
    """Step 4.2 above, which is all that orders timers: whether `this` must wait for `other`."""
    return (
        other.ordering_identifier == this.ordering_identifier
        and other.started < this.started
        and other.milliseconds <= this.milliseconds
    )


def queue_microtask(global_: Global, callback: JSObject) -> None:
    """https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#dom-queuemicrotask"""

    def microtask_callback() -> None:
        global_.realm.drive(invoke_a_callback_function(global_, callback, (), "report"))
        global_.current_scheduling_state = None

    # 1. The callback joins the same queue as promise jobs.
    queue_a_microtask(microtask_callback, global_.event_loop, kind="microtask callback")
