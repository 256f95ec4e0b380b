"""An interval's first delay is neither raised to 0 nor clamped, so it can beat an earlier timeout
of the same delay.
rule = "timer-order"
scripted = true
features = ["timers"]
[seen."timers/interval-delay-is-adjusted-from-the-start"]
webkit.log = ["negative interval", "negative timeout", "nested interval", "nested timeout"]
webkit.times = 100
"""

from conformance.departures.writing import as_written, step
from spec_model.html.timers import timer_initialization_steps


@step(timer_initialization_steps, "5")
def _(repeat: bool, previous_id: int | None) -> None:
    if previous_id or not repeat:
        as_written()


@step(timer_initialization_steps, "6")
def _(repeat: bool, previous_id: int | None) -> None:
    if previous_id or not repeat:
        as_written()
