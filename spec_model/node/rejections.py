"""Promises that are rejected with no handler, in Node's default mode."""

from spec_model.ecma262.values import JSObject, Thrown
from spec_model.node.environment import Environment

from .process import trigger_uncaught_exception


def promise_reject_handler(env: Environment, id_: int, box: JSObject, operation: str) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/process/promises.js#:~:text=function%20promiseRejectHandler"""
    if operation == "reject":
        # 1. A promise is rejected with no handler. Note it for the end of the drain.
        env.pending_unhandled_rejections[id_] = box
        env.has_rejection_to_warn = True
    elif id_ in env.pending_unhandled_rejections:
        # 2. It gets a handler in time, so nobody hears of it.
        del env.pending_unhandled_rejections[id_]
    elif id_ in env.reported_rejections:
        # 3. It gets a handler after it was reported. That is reported too.
        env.async_handled_rejections.append(env.reported_rejections.pop(id_))
        env.has_rejection_to_warn = True


def process_promise_rejections(env: Environment) -> bool:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/process/promises.js#:~:text=function%20processPromiseRejections

    Returns whether it had anything to report.
    """
    had_reports = bool(env.async_handled_rejections or env.pending_unhandled_rejections)
    while env.async_handled_rejections:
        # 1. First emit rejectionHandled for each promise that was handled late.
        env.emit("rejectionHandled", env.async_handled_rejections.popleft())
    pending, env.pending_unhandled_rejections = env.pending_unhandled_rejections, {}
    for id_, box in pending.items():
        env.reported_rejections[id_] = box
        # 2. Emit unhandledRejection for each of the others, even if a listener has just handled
        # it. No tick or microtask runs in between.
        if not env.emit("unhandledRejection", box):
            # 3. With no listener, the rejection counts as an uncaught exception.
            trigger_uncaught_exception(env, Thrown(box), "unhandledRejection")
    return had_reports
