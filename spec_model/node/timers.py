"""setTimeout and setInterval: one list for each duration, and the lists in order of expiry."""

from collections import OrderedDict

from spec_model.moment import Moment
from spec_model.node.callbacks import Timeout, TimersList
from spec_model.node.environment import Environment

from .task_queues import run_next_ticks

TIMEOUT_MAX = 2**31 - 1


def timer_duration(after: float) -> int:
    """https://nodejs.org/docs/v24.19.0/api/timers.html#settimeoutcallback-delay-args"""
    if not 1 <= after <= TIMEOUT_MAX:
        # 1. A delay that is under 1 ms, too large or not a number is 1 ms.
        return 1
    # 2. Any other is cut to whole milliseconds. Nesting makes no difference.
    return int(after)


def insert_timer(env: Environment, timer: Timeout, start: Moment | None = None) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/timers.js#:~:text=function%20insert("""
    # 1. The delay counts from a fresh reading of the clock, or from the start of an interval's run.
    timer.due = (start or env.machine.update_time()).plus(timer.msecs)
    env.machine.register(timer)
    timers_list = env.timer_list_map.get(timer.msecs)
    if timers_list is None:
        # 2. The first timer of its duration gets a new list, which expires when that timer is due.
        timers_list = TimersList(timer.msecs, timer.due, next(env.timer_list_ids), OrderedDict())
        env.timer_list_map[timer.msecs] = timers_list
        env.machine.lists.add(timers_list)
    # 3. The timer goes to the end of the list for its duration.
    _unlink(timer)
    timers_list.timers[timer], timer.owner = None, timers_list


def unenroll(env: Environment, timer: Timeout) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/timers.js#:~:text=function%20unenroll"""
    # 1. A cleared timer loses its callback, and leaves its list.
    timer.function = None
    if timer.destroyed:
        return
    timer.cleared = True
    _unlink(timer)
    _destroy(env, timer)
    timers_list = env.timer_list_map.get(timer.msecs)
    if timer.refed and timers_list and not timers_list.timers:
        # 2. A list that is now empty is dropped. Any other keeps its expiry.
        _drop(env, timers_list)


def refresh_timer(env: Environment, timer: Timeout) -> None:
    """https://nodejs.org/docs/v24.19.0/api/timers.html#timeoutrefresh"""
    if timer.cleared:
        # 1. A cleared timer stays cleared.
        return
    # 2. The wait starts over.
    insert_timer(env, timer)
    if timer.destroyed:
        # 3. A timeout that has fired will fire again.
        timer.destroyed = False
        env.refed_timers += timer.refed


def ref_timer(env: Environment, timer: Timeout, refed: bool) -> None:
    """https://nodejs.org/docs/v24.19.0/api/timers.html#timeoutunref"""
    # 1. Without a ref, a timer fires only if something else keeps the process alive until then.
    if not timer.destroyed:
        env.refed_timers += refed - timer.refed
    timer.refed = refed


def process_timers(env: Environment) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/timers.js#:~:text=function%20processTimers"""
    ran_one = False
    while True:
        # 1. Look for the list that expires first, if it had expired when the phase began.
        timers_list = env.machine.first_expired_list(drain_follows=ran_one)
        if timers_list is None:
            return
        if ran_one:
            # 2. Between two lists, drain the tick queue and the microtask queue.
            run_next_ticks(env)
        ran_one = True
        # 3. Run all of the list's timers that are due, even if another list's was due sooner.
        list_on_timeout(env, timers_list)


def list_on_timeout(env: Environment, timers_list: TimersList) -> None:
    """https://github.com/nodejs/node/blob/v24.19.0/lib/internal/timers.js#:~:text=function%20listOnTimeout"""
    ran_one = False
    while timer := timers_list.peek():
        due, new_id = timer.due, next(env.timer_list_ids)
        # 1. See whether the list's oldest timer was due when the phase began.
        if not env.machine.is_due(timers_list, timer, new_id, drain_follows=ran_one):
            # 2. It was not. The list now expires when it is, after other lists that expire then.
            env.machine.lists.move(timers_list, due, new_id)
            return
        if ran_one:
            # 3. Between two timers, drain the tick queue and the microtask queue.
            run_next_ticks(env)
        ran_one = True
        _unlink(timer)
        if timer.function is None:
            # 4. The timer has been cleared meanwhile, and is passed over.
            _destroy(env, timer)
            continue
        start = env.machine.update_time() if timer.repeat else None
        try:
            # 5. Call the timer's callback.
            env.run(timer)
        finally:
            if timer.repeat and not timer.cleared:
                # 6. An interval goes back in its list, before its ticks and microtasks run.
                insert_timer(env, timer, start)
            elif timer.owner is None:
                # 7. Any other timer is done, unless its callback has refreshed it.
                _destroy(env, timer)
    # 8. The list is empty, and is dropped.
    if env.timer_list_map.get(timers_list.msecs) is timers_list:
        _drop(env, timers_list)


def _unlink(timer: Timeout) -> None:
    if timer.owner:
        del timer.owner.timers[timer]
        timer.owner = None


def _destroy(env: Environment, timer: Timeout) -> None:
    if not timer.destroyed:
        timer.destroyed = True
        env.refed_timers -= timer.refed


def _drop(env: Environment, timers_list: TimersList) -> None:
    del env.timer_list_map[timers_list.msecs]
    env.machine.lists.remove(timers_list)
