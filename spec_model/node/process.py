"""Uncaught exceptions, and the end of the process."""

from contextlib import suppress

from spec_model.ecma262.values import Steps, Thrown
from spec_model.node.callbacks import Immediate, LoopCallback
from spec_model.node.environment import Environment, ProcessEnded, UncaughtException


def trigger_uncaught_exception(
    env: Environment, thrown: Thrown, origin: str = "uncaughtException"
) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/process/execution.js#:~:text=function%20createOnGlobalUncaughtException"""
    env.uncaught_count += 1
    env.session.threw(thrown.box, env.realm)
    try:
        # 1. Emit uncaughtExceptionMonitor, and then uncaughtException.
        env.emit("uncaughtExceptionMonitor", thrown.box, origin)
        handled = env.emit("uncaughtException", thrown.box, origin)
    except UncaughtException:
        # 2. A listener has thrown. The process ends, with no exit event.
        raise ProcessEnded from None
    if not handled:
        # 3. With no listener, emit exit with code 1 and end. Nothing that is queued runs.
        if not env.exiting:
            env.exiting, env.callback = True, LoopCallback("crash")
            with suppress(UncaughtException):
                env.emit("exit", 1)
        raise ProcessEnded
    # 4. Queue an empty immediate, so that the loop turns and drains what was left behind.
    env.immediate_queue[env.machine.register(Immediate("empty immediate of Node's"))] = None
    env.refed_immediates += 1


def process_exit(env: Environment) -> Steps[object]:
    """https://nodejs.org/docs/v24.19.0/api/process.html#processexitcode"""
    assert env.emitter is not None
    if not env.exiting:
        # 1. Emit exit, inside the call.
        env.exiting, env.event = True, "exit"
        result = yield (env.emitter, "exit")
        env.event = None
        if isinstance(result, Thrown):
            return result
    # 2. End the process. Neither the rest of the caller nor anything that is queued runs.
    raise ProcessEnded
