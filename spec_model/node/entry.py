"""The entry script, as CommonJS or as an ES module."""

from functools import partial

from spec_model.ecma262.script import Script
from spec_model.ecma262.values import Thrown
from spec_model.node.environment import Environment, UncaughtException

from .loop import spin_event_loop
from .process import trigger_uncaught_exception
from .task_queues import close_callback_scope, enqueue_microtask


def run_main(env: Environment, script: Script) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/modules/run_main.js#:~:text=function%20executeUserEntryPoint"""
    in_poll_phase = False
    if not env.session.program.module:
        try:
            # 1. CommonJS is called directly, so its ticks run before its microtasks.
            _evaluate(env, script)
        except UncaughtException as error:
            # 2. Report an exception. The queues are drained all the same.
            trigger_uncaught_exception(env, error.thrown)
        close_callback_scope(env)
    else:
        # 3. An ES module runs inside a microtask, so its microtasks run before its ticks.
        enqueue_microtask(env, "module", partial(_evaluate, env, script))
        close_callback_scope(env)
        if (env.immediate_queue or env.timer_list_map) and env.machine.is_node_20():
            # 4. Node 20 loads the module in a poll phase, so a check phase comes next.
            in_poll_phase = True
    # 5. Start the loop.
    spin_event_loop(env, in_poll_phase)


def module_failed(env: Environment, thrown: Thrown) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/modules/run_main.js#:~:text=function%20asyncRunEntryPointWithESMLoader"""

    def await_in_the_loader(left: int) -> None:
        if left:
            enqueue_microtask(env, "loader", partial(await_in_the_loader, left - 1))
        else:
            trigger_uncaught_exception(env, thrown, "unhandledRejection")

    # 1. The exception passes through the loader's awaits, three in Node 20 and four in Node 24.
    # This is the first. Then it is reported as uncaught, with no unhandledRejection event.
    await_in_the_loader(2 if env.machine.is_node_20() else 3)


def _evaluate(env: Environment, script: Script) -> None:
    env.depth += 1
    thrown = env.realm.evaluate(script)
    env.depth -= 1
    if thrown:
        raise UncaughtException(thrown)
