"""Every timer waits 1 ms.
rule = "node-timer-delay"
"""

from conformance.departures.writing import step
from spec_model.node.timers import timer_duration


@step(timer_duration, "2")
def _() -> int:
    return 1
