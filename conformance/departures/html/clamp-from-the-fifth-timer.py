"""The 4 ms minimum starts at the fifth nested timer, not the seventh.
rule = "timer-clamp"
features = ["timers"]
[seen."timers/level-five-timer-keeps-its-place"]
firefox = { log = ["later", "earlier"], times = 98 }
"""

from conformance.departures.writing import step, substeps
from spec_model.html.timers import timer_initialization_steps


@step(timer_initialization_steps, "6")
def _(nesting_level: int, timeout: int) -> None:
    if nesting_level > 3 and timeout < 4:
        substeps()
