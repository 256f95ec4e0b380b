"""Programs, threads and edited copies of the model do not affect each other."""

import gc
from concurrent.futures import ThreadPoolExecutor

from conformance.departures import CATALOGUE
from spec_model import check, orders

PUZZLE = """
    setTimeout(() => console.log('timer', N));
    addEventListener('message', async ({ data }) => console.log('message', await data));
    postMessage(N);
    queueMicrotask(() => console.log('first'));
    queueMicrotask(() => console.log('second'));
"""


def test_threads_get_their_own_answers():
    def ask(n):
        script, timer, message = PUZZLE.replace("N", str(n)), f"timer {n}", f"message {n}"
        gc.collect(0)
        if n % 2:
            edited = orders(script, overrides=CATALOGUE["newest-microtask-first"].overrides)
            return edited.orders[0] == ["second", "first", timer, message]
        return (
            check(script, ["first", "second", message, timer]).verdict == "pass"
            and check(script, ["second", "first", message, timer]).verdict == "fail"
        )

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(ask, range(80)))


def test_a_program_leaves_nothing_for_the_next():
    orders(
        "globalThis.left = 1; Promise.prototype.then = Array.prototype.push = null;"
        "document.body.id = 'x'"
    )
    script = """Promise.resolve().then(() =>
        console.log(typeof left, [].push(1), document.body.id === ''))"""
    assert orders(script).orders == [["undefined 1 true"]]


def test_a_program_finds_no_way_out():
    for name in ("require", "process", "WebSocket", "SharedWorker", "navigator"):
        assert orders(f"{name}.length").verdict == "unsupported"
    assert orders("import('fs')").verdict == "unsupported"
    assert orders("console.log(typeof python, typeof std, typeof os)").orders == [
        ["undefined undefined undefined"]
    ]
