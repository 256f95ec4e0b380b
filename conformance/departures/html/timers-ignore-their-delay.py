"""Timers fire in the order in which they were set, whatever their delays.
step = "4.1"
rule = "timer-delay"
features = ["timers"]
broad = true
"""

from conformance.departures.writing import step
from spec_model.html.timers import run_steps_after_a_timeout
from spec_model.user_agent import TimedWait


@step(run_steps_after_a_timeout, "1")
def _(timer_key: TimedWait, source: str, ordering_identifier: str) -> None:
    timer_key = TimedWait(source, ordering_identifier, 0)
