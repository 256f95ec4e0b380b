"""A program counts as stateless only if no task can change what another prints."""

import pytest

from spec_model import Limits, check, profile
from spec_model.ecma262.engine import thread
from spec_model.features import TIMERS
from spec_model.limits import Budget
from spec_model.oracle.stateless import is_stateless

RACE = """
const { port1, port2 } = new MessageChannel();
const say = (text) => console.log(text);
port1.onmessage = (event) => say(event.data);
addEventListener("message", (e) => say(e.data));
for (let i = 0; i < 100; i++) {
  setTimeout(() => say(`t${i}`));
  port2.postMessage("p" + i);
  postMessage("w" + i, "*");
}
"""


def stateless(script):
    budget, features = Budget(Limits()), set(profile(script).needs(TIMERS))
    return thread.run(lambda: is_stateless(script, features, budget), budget)


def test_a_wrong_log_of_a_stateless_race_is_rejected_in_a_few_runs():
    log = [f"{source}{i}" for i in range(100) for source in "wtp"]
    log[-1], log[-4] = log[-4], log[-1]
    judgement = check(RACE, log, limits=Limits(schedules=6))
    assert (judgement.verdict, judgement.line) == ("fail", 297)
    assert sorted(judgement.expected) == ["p98", "t99", "w99"]


@pytest.mark.parametrize(
    "script",
    [
        "let n = 0; setTimeout(() => console.log(n++))",
        "let n = 0; setTimeout(() => { n = 1 })",
        "const a = [1]; setTimeout(() => console.log(a.pop()))",
        "const a = [1]; setTimeout(() => console.log(a['pop']()))",
        "const a = [1]; setTimeout(() => delete a[0])",
        "const id = setTimeout(() => {}); setTimeout(clearTimeout, 0, id)",
        "setTimeout(addEventListener, 0, 'message', console.log)",
        "setTimeout(() => addEventListener('message', console.log))",
        "addEventListener('message', console.log, { once: true })",
        "setTimeout('x = 1')",
        "setTimeout(async () => console.log(1))",
        "function* g() {} setTimeout(g)",
        "setTimeout(() => $loop.setFullyActive('d', false))",
    ],
)
def test_anything_that_may_change_state_is_seen(script):
    assert not stateless(script)


def test_a_task_that_prints_something_else_in_another_order_is_still_tried():
    script = (
        "let n = 0; for (let i = 0; i < 10; i++) $loop.queueTask(i % 2, () => console.log(i, n++))"
    )
    order = [1, 3, 5, 7, 9, 0, 2, 4, 6, 8]
    assert check(script, [f"{i} {n}" for n, i in enumerate(order)]).verdict == "pass"
