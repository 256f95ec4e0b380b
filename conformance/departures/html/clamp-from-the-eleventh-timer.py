"""The 4 ms minimum starts at the eleventh nested timer, not the seventh.
rule = "timer-clamp"
features = ["timers"]
[seen."timers/clamp-starts-with-the-seventh-timer"]
webkit = { log = ["0 ms", "3 ms"], times = 100 }
"""

from conformance.departures.writing import step, substeps
from spec_model.html.timers import timer_initialization_steps


@step(timer_initialization_steps, "6")
def _(nesting_level: int, timeout: int) -> None:
    if nesting_level > 9 and timeout < 4:
        substeps()
