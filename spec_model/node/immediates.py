"""setImmediate."""

from collections import OrderedDict

from spec_model.errors import Unsupported
from spec_model.node.callbacks import Immediate
from spec_model.node.environment import Environment

from .task_queues import run_next_ticks


def set_immediate(env: Environment, immediate: Immediate) -> None:
    """https://nodejs.org/docs/v24.19.0/api/timers.html#setimmediatecallback-args"""
    # 1. The callback joins the queue of the next check phase, and keeps the process alive.
    env.immediate_queue[immediate] = None
    env.refed_immediates += 1


def clear_immediate(env: Environment, immediate: Immediate) -> None:
    """https://nodejs.org/docs/v24.19.0/api/timers.html#clearimmediateimmediate"""
    if not immediate.destroyed:
        # 1. The immediate leaves its queue, even if its check phase has begun.
        _destroy(env, immediate)
        env.immediate_queue.pop(immediate, None)


def ref_immediate(env: Environment, immediate: Immediate, refed: bool) -> None:
    """https://nodejs.org/docs/v24.19.0/api/timers.html#immediateunref"""
    if not immediate.destroyed and immediate.refed != refed:
        # 1. Without a ref, an immediate neither keeps the process alive nor cuts a poll short.
        immediate.refed = refed
        env.refed_immediates += 1 if refed else -1


def process_immediate(env: Environment) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/timers.js#:~:text=function%20processImmediate"""
    if not env.outstanding_immediates:
        # 1. Take the whole queue. Immediates that are set from now on wait for the next turn.
        env.outstanding_immediates, env.immediate_queue = env.immediate_queue, OrderedDict()
        env.has_outstanding = True
    batch, ran_one = env.outstanding_immediates, False
    while batch:
        immediate = next(iter(batch))
        if ran_one:
            # 2. Between two immediates, drain the tick queue and the microtask queue.
            run_next_ticks(env)
        elif immediate.destroyed:
            raise Unsupported(
                "The program clears the next immediate as an exception leaves the check phase, "
                "which sends Node into an endless loop of its own errors"
            )
        ran_one = True
        del batch[immediate]
        try:
            if not immediate.destroyed:
                # 3. Call the oldest immediate.
                _destroy(env, immediate)
                env.run(immediate)
        finally:
            while batch and next(iter(batch)).destroyed:
                batch.popitem(last=False)
    env.has_outstanding = False


def _destroy(env: Environment, immediate: Immediate) -> None:
    env.refed_immediates -= immediate.refed
    immediate.destroyed, immediate.refed = True, False
