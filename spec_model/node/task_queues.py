"""The tick queue and the microtask queue, and the points at which they are drained."""

from collections.abc import Callable
from functools import partial

from spec_model.ecma262.values import JSObject
from spec_model.node.environment import Environment, QueuedJob, UncaughtException

from .process import trigger_uncaught_exception
from .rejections import process_promise_rejections


def next_tick(env: Environment, callback: JSObject) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/process/task_queues.js#:~:text=function%20nextTick"""
    if env.exiting:
        # 1. The process is on its way out, so the callback is dropped.
        return
    # 2. The callback joins the tick queue, which is not the microtask queue.
    env.tick_queue.append(QueuedJob("tick", partial(env.call, callback)))


def enqueue_microtask(env: Environment, kind: str, steps: Callable[[], object]) -> None:
    """https://nodejs.org/docs/v24.19.0/api/globals.html#queuemicrotaskcallback"""
    # 1. Promise jobs and queueMicrotask share one queue, which is V8's.
    env.microtask_queue.append(QueuedJob(kind, steps))


def run_microtasks(env: Environment) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/src/node_task_queue.cc#:~:text=void%20RunMicrotasks"""
    env.in_microtasks = True
    while env.microtask_queue:
        try:
            # 1. Run the oldest microtask. Those that it queues run too, ahead of any tick.
            env.run_job(env.microtask_queue.popleft())
        except UncaughtException as error:
            # 2. An exception is reported at once, and the other microtasks go on.
            trigger_uncaught_exception(env, error.thrown)
    env.in_microtasks = False


def process_ticks_and_rejections(env: Environment) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/process/task_queues.js#:~:text=function%20processTicksAndRejections"""
    while True:
        while env.tick_queue:
            # 1. Run the oldest tick. Those that it queues run too, ahead of any microtask. If it
            # throws, the rest of both queues is left for the next drain.
            env.run_job(env.tick_queue.popleft())
        if env.microtask_queue:
            # 2. With no tick left, run all microtasks.
            run_microtasks(env)
        if env.tick_queue:
            # 3. The microtasks have queued ticks, so start over.
            continue
        if not env.has_rejection_to_warn:
            return
        # 4. Both queues are empty. Report rejections, and start over for what the listeners queue.
        if not process_promise_rejections(env):
            env.has_rejection_to_warn = False
            return


def run_next_ticks(env: Environment) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/process/task_queues.js#:~:text=function%20runNextTicks"""
    if env.has_ticks_or_microtasks():
        # 1. Drain the tick queue and the microtask queue.
        process_ticks_and_rejections(env)


def close_callback_scope(env: Environment) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/src/api/callback.cc#:~:text=void%20InternalCallbackScope::Close"""
    if not env.has_ticks_or_microtasks():
        return
    try:
        # 1. Before control goes back to libuv, drain the tick queue and the microtask queue.
        process_ticks_and_rejections(env)
    except UncaughtException as error:
        # 2. A tick has thrown. Report that, and do not resume the drain.
        trigger_uncaught_exception(env, error.thrown)


def make_callback(env: Environment, steps: Callable[[], object]) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/src/api/callback.cc#:~:text=InternalMakeCallback"""
    try:
        # 1. Call into JavaScript.
        steps()
    except UncaughtException as error:
        # 2. Report an exception. Ticks and microtasks are then left for the next drain.
        trigger_uncaught_exception(env, error.thrown)
    else:
        close_callback_scope(env)
