"""Small programs with workers, and their logs by brute force.

The brute force shares nothing with the oracle. It interleaves single statements of all the loops,
where the oracle runs whole tasks in one fixed order and sorts the log out afterwards.
"""

import math
import random
from functools import cache
from itertools import combinations, count
from typing import NamedTuple

from spec_model import Program, before, check, orders

WINDOW = 0
TICK = 10
"""Milliseconds. Every bound is a whole number of these, so nothing needs to happen between two."""


def draw(seed, timed=False):
    """For each loop, a block of statements. A message carries the block that it makes run."""
    rng, lines = random.Random(seed), count(1)
    workers = range(1, rng.choice([1, 1, 2]) + 1)
    left = 11 - 2 * len(workers)
    # How long a terminated worker's busy-wait goes on is left open.
    is_busy = timed and seed % 2

    def block(loop, depth):
        nonlocal left
        statements = []
        while left and (not statements or rng.random() < 0.55):
            left -= 1
            kinds = ["print"] * 3 + ["post", "post", "timer"] * (depth < 3)
            last = "busy" if is_busy else "terminate" if loop == WINDOW else "close"
            kind = rng.choice([*kinds, last, *["timer", last] * timed])
            peer = rng.choice(workers) if loop == WINDOW else WINDOW
            if kind == "print":
                statements.append((kind, f"{'mab'[loop]}{next(lines)}"))
            elif kind == "post":
                statements.append((kind, peer, block(peer, depth + 1)))
            elif kind == "timer":
                statements.append((kind, block(loop, depth + 1), timed and rng.randrange(4)))
            elif kind == "busy":
                statements.append((kind, rng.choice([1, 2, 4])))
            else:
                statements.append((kind, peer))
        return tuple(statements)

    order = rng.sample([WINDOW, *workers], len(workers) + 1)
    blocks = {loop: block(loop, 0) for loop in order}
    return tuple(blocks[loop] for loop in sorted(blocks))


def program(blocks):
    handlers = [[] for _ in blocks]

    def code(loop, block):
        return " ".join(statement(loop, *each) for each in block)

    def statement(loop, kind, first, second=None):
        if kind == "print":
            return f"console.log('{first}');"
        if kind == "timer":
            return f"setTimeout(() => {{ {code(loop, first)} }}, {second * TICK});"
        if kind == "busy":
            return f"for (const t = Date.now(); Date.now() - t < {first * TICK}; );"
        if kind == "post":
            handler = f"() => {{ {code(first, second)} }}"
            handlers[first].append(handler)
            return f"{f'w{first}.' * (loop == WINDOW)}postMessage({len(handlers[first]) - 1});"
        return "close();" if kind == "close" else f"w{first}.terminate();"

    main, *others = [code(loop, block) for loop, block in enumerate(blocks)]
    hear = [f"(event) => [{', '.join(each)}][event.data]()" for each in handlers]
    numbers = range(1, len(blocks))
    start = "".join(f"const w{n} = new Worker('{n}.js'); w{n}.onmessage = hear;\n" for n in numbers)
    files = {f"{n}.js": f"onmessage = {hear[n]};\n{others[n - 1]}" for n in numbers}
    return Program(f"const hear = {hear[0]};\n{start}{main}", files=files)


def differences(seed, timed):
    """Where `orders`, `check` or `before` disagrees with the brute force about one program."""
    blocks, rng = draw(seed, timed), random.Random(seed)
    subject, slack, permitted = program(blocks), 0 if timed else math.inf, logs(blocks, timed)
    found = orders(subject, slack)
    if not found.complete or set(map(tuple, found.orders)) != permitted:
        yield f"orders: {found}"
    some = rng.choice(sorted(permitted))
    for log in some, tuple(rng.sample(some, len(some))):
        verdict = check(subject, log, slack).verdict
        if verdict not in (("pass",) if log in permitted else ("fail", "late")):
            yield f"check {log}: {verdict}"
    pairs = list(combinations(sorted({line for log in permitted for line in log}), 2))
    for pair in rng.sample(pairs, min(1, len(pairs))):
        both = (log for log in permitted if set(pair) <= set(log))
        ways = tuple(sorted({log.index(pair[0]) < log.index(pair[1]) for log in both}))
        right = {(): None, (True,): "always", (False,): "never"}.get(ways, "sometimes")
        answer = before(subject, *pair, slack)
        if answer.verdict or answer.answer != right or set(map(tuple, answer.orders)) - permitted:
            yield f"before {pair}: {answer}"


class Loop(NamedTuple):
    running: tuple
    queues: tuple
    """One for the messages of each other loop. Its own place is for its timers."""
    lines: tuple = ()
    """Printed, and not yet in the log."""
    is_closing: bool = False
    is_terminated: bool = False
    has_started: bool = False
    has_stalled: bool = False
    timers: tuple = ()
    """For each that is pending: the ticks left, its delay and its block."""


def logs(blocks, timed=False):
    """Every log, if timers may wait for any time, or with `timed`, for none."""

    @cache
    def rest(state):
        moves = [*_moves(state), *(_time(state) if timed else ())]
        if not moves:
            return set() if any(each.has_stalled > each.is_terminated for each in state) else {()}
        moves += _stalls(state) if timed and "terminate" in repr(blocks) else ()
        return {(*line, *log) for line, after in moves for log in rest(after)}

    loops = tuple(Loop(block, ((),) * len(blocks)) for block in blocks)
    return rest(_changed(loops, WINDOW, has_started=True))


def _with(items, place, item):
    return (*items[:place], item, *items[place + 1 :])


def _changed(state, number, **changes):
    return _with(state, number, state[number]._replace(**changes))


def _queued(state, number, source, block):
    loop = state[number]
    if loop.is_closing or (number != source and state[number or source].is_terminated):
        return state
    return _changed(state, number, queues=_with(loop.queues, source, (*loop.queues[source], block)))


def _stalls(state):
    """No worker has a least speed, so it may get no further until it is terminated."""
    for number, loop in enumerate(state):
        if number != WINDOW and not loop.has_stalled:
            stalled = Loop((), ((),) * len(state), loop.lines, True, loop.is_terminated, True, True)
            yield (), _with(state, number, stalled)


def _time(state):
    """A tick passes, unless some loop has work. A message or a worker's script may still travel."""
    after = []
    for number, loop in enumerate(state):
        running = loop.running
        if loop.is_terminated and not loop.is_closing:
            return
        if any(left == 0 for left, *_ in loop.timers):
            return
        if loop.has_started and running:
            if running[0][0] != "busy" or not running[0][1]:
                return
            running = (("busy", running[0][1] - 1), *running[1:])
        elif loop.queues[number]:
            return
        timers = tuple((left - 1, *rest) for left, *rest in loop.timers)
        after.append(loop._replace(running=running, timers=timers))
    if tuple(after) != state:
        yield (), tuple(after)


def _moves(state):
    empty = ((),) * len(state)
    for number, loop in enumerate(state):
        if loop.lines:
            yield loop.lines[:1], _changed(state, number, lines=loop.lines[1:])
        if loop.is_terminated and (loop.running or not loop.is_closing):
            yield (), _changed(state, number, running=(), queues=empty, is_closing=True)
        for place, (left, delay, block) in enumerate(loop.timers):
            older = loop.timers[:place]
            if left == 0 and all(each[1] > delay for each in older):
                after = _changed(state, number, timers=(*older, *loop.timers[place + 1 :]))
                yield (), _queued(after, number, number, block)
        if not loop.has_started:
            yield (), _changed(state, number, has_started=True)
            continue
        if not loop.running:
            for source, queue in enumerate(loop.queues):
                if queue:
                    queues = _with(loop.queues, source, queue[1:])
                    yield (), _changed(state, number, running=queue[0], queues=queues)
            continue
        kind, first, *second = loop.running[0]
        after = _changed(state, number, running=loop.running[1:])
        if kind == "print" and number == WINDOW:
            yield (first,), after
        elif kind == "print":
            yield (), _changed(after, number, lines=(*loop.lines, first))
        elif kind == "timer":
            yield (), _changed(after, number, timers=(*loop.timers, (*second, *second, first)))
        elif kind == "busy":
            if not first:
                yield (), after
        elif kind == "post":
            yield (), _queued(after, first, number, second[0])
        elif kind == "close":
            yield (), _changed(after, number, queues=empty, is_closing=True)
        else:
            after = _changed(after, WINDOW, queues=_with(loop.queues, first, ()))
            yield (), _changed(after, first, is_terminated=True)
