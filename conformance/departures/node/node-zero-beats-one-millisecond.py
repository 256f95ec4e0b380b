"""A delay of 0 is shorter than a delay of 1 ms.
step = "1"
rule = "node-timers"
"""

from conformance.departures.writing import step
from spec_model.node.timers import timer_duration


@step(timer_duration, "2")
def _(after: float) -> int:
    return int(after) + 1
