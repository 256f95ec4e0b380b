"""Inside a timer's callback a delay of 0 counts as 1 ms, but in its microtasks it does not.
step = "5"
rule = "timer-order"
features = ["timers"]
"""

from conformance.departures.writing import as_written, step
from spec_model.html.timers import timer_initialization_steps


@step(timer_initialization_steps, "7")
def _(nesting_level: int, timeout: int) -> None:
    if nesting_level and not timeout:
        timeout = 1
    as_written()
