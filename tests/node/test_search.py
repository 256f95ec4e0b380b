"""The machine's plans against asking every question one by one, and what they save."""

import math

import pytest
from timing_programs import timing_program

import spec_model
from spec_model import Limits
from spec_model.oracle.node.machine import OracleMachine

PATIENT = Limits(seconds=60)


@pytest.mark.parametrize("slack", [0, math.inf])
@pytest.mark.parametrize("seed", range(20))
def test_plans_give_the_orders_of_the_plain_search(seed, slack, monkeypatch):
    program = timing_program(seed, size=5)
    planned = spec_model.orders(program, slack, limits=PATIENT)
    with monkeypatch.context() as patch:
        patch.setattr(OracleMachine, "plans", False)
        plain = spec_model.orders(program, slack, limits=PATIENT)
    assert planned.complete and plain.complete
    assert sorted(planned.orders) == sorted(plain.orders)
    for log in plain.orders[-3:]:
        assert spec_model.check(program, log, slack, limits=PATIENT).verdict == "pass"


SLEEPERS = """
for (const worker of [0, 1, 2]) (async () => {
  for (let i = worker; i < 300; i += 3) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    console.log(i);
  }
})();"""


@pytest.mark.parametrize(
    "script",
    [
        "for (let i = 0; i < 300; i++) setTimeout(() => console.log(i), 0);",
        "for (let i = 0; i < 300; i++) setTimeout(() => console.log(i), 5 * i);",
        "(function next(i) { console.log(i); if (i < 299) setTimeout(next, 0, i + 1); })(0);",
        "(function next(i) { console.log(i); if (i < 299) setImmediate(next, i + 1); })(0);",
        SLEEPERS,
    ],
)
def test_one_order_takes_few_schedules(script):
    log = [str(i) for i in range(300)]
    few = Limits(schedules=8, seconds=60)
    answer = spec_model.orders(script, host="node", limits=few)
    assert (answer.orders, answer.complete) == ([log], True)
    assert spec_model.check(script, log[:-1], host="node", limits=few).verdict == "fail"
