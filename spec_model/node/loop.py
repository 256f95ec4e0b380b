"""The phases of libuv's loop, and what Node does in each."""

from functools import partial

from spec_model.node.callbacks import LoopCallback, Read
from spec_model.node.environment import Environment, UncaughtException

from .immediates import process_immediate
from .process import trigger_uncaught_exception
from .task_queues import close_callback_scope, make_callback
from .timers import process_timers


def spin_event_loop(env: Environment, in_poll_phase: bool) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/src/api/embed_helpers.cc#:~:text=SpinEventLoopInternal"""
    while True:
        # 1. Run the loop until nothing keeps it alive.
        uv_run(env, in_poll_phase)
        in_poll_phase = False
        # 2. Emit beforeExit. If that schedules more work, go round again.
        env.callback = env.machine.register(LoopCallback("beforeExit event"))
        env.machine.note_callback()
        make_callback(env, partial(env.emit, "beforeExit"))
        if not is_alive(env):
            break
    # 3. Emit exit. Its microtasks still run, but no tick, timer or immediate does.
    env.exiting, env.callback = True, env.machine.register(LoopCallback("exit event"))
    if env.module_is_pending and env.emitter:
        env.emit("unsettled", env.machine.is_node_20())
    make_callback(env, partial(env.emit, "exit"))


def is_alive(env: Environment) -> bool:
    return bool(env.refed_timers or env.refed_immediates or env.reads)


def uv_run(env: Environment, in_poll_phase: bool) -> None:
    """https://github.com/libuv/libuv/blob/v1.52.1/src/unix/core.c#:~:text=int%20uv_run"""
    if not in_poll_phase:
        if not is_alive(env):
            return
        # 1. Run the timers that are due already. One turn follows, even if nothing has a ref.
        env.machine.begin_loop()
        timers_phase(env)
    while True:
        if not in_poll_phase:
            # 2. Omitted: the pending, idle and prepare phases call nothing that is modelled.
            # 3. The poll phase, for I/O.
            poll_phase(env)
        in_poll_phase = False
        # 4. The check phase, for immediates.
        check_phase(env)
        # 5. Omitted: the close phase calls nothing that is modelled.
        # 6. The timers phase.
        timers_phase(env)
        if not is_alive(env):
            return


def timers_phase(env: Environment) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/src/env.cc#:~:text=void%20Environment::RunTimers"""
    if not env.machine.has_expired_list():
        return
    while True:
        try:
            # 1. The clock is read once for the phase. Run the timers that are due by then.
            process_timers(env)
        except UncaughtException as error:
            # 2. Report an exception, and go on. The next timer may then run before the ticks and
            # microtasks of the one that threw.
            trigger_uncaught_exception(env, error.thrown)
            continue
        # 3. The next timers phase needs the clock to have moved on. Drain the queues.
        env.machine.end_timers_phase()
        close_callback_scope(env)
        if not env.machine.repeats_timers_phase():
            return
        # 4. Node 20 only: the drain has set a timer and so read the clock, and by that reading
        # another timer is due. The phase repeats, ahead of any immediate.
        continue


def poll_phase(env: Environment) -> None:
    """https://github.com/libuv/libuv/blob/v1.52.1/src/threadpool.c#:~:text=void%20uv__work_done"""
    # 1. Wait for a read or for the next timer, unless an immediate is waiting.
    env.machine.begin_poll()
    while read := env.machine.next_completed_read():
        # 2. Call back for a read that has completed. Reads complete in any order.
        make_callback(env, partial(_after_read, env, read))


def read_file(env: Environment, read: Read, exists: bool) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/fs.js#:~:text=function%20readFile("""
    # 1. To open, measure, read and close a file takes four trips to the thread pool, each of which
    # ends in a later poll phase. Any other operation, or a missing file, may take only one.
    read.trips = 4 if exists else 1
    env.reads.append(read)


def check_phase(env: Environment) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/src/env.cc#:~:text=void%20Environment::CheckImmediate"""
    if env.has_ticks_or_microtasks():
        # 1. Drain the ticks and microtasks that an exception has left behind.
        close_callback_scope(env)
    if not env.immediate_queue:
        return
    # 2. Run the immediates.
    make_callback(env, partial(process_immediate, env))
    while env.has_outstanding:
        # 3. After an exception, go on with the rest before any tick or microtask. If there is no
        # rest, take the immediates that were meant for the next turn.
        make_callback(env, partial(process_immediate, env))


def _after_read(env: Environment, read: Read) -> None:
    if read.function:
        env.reads.remove(read)
        env.run(read)
