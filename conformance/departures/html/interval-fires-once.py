"""An interval does not repeat.
step = "9.11"
rule = "interval-restart"
features = ["timers"]
broad = true
"""

from conformance.departures.writing import as_written, step
from spec_model.html.timers import timer_initialization_steps


@step(timer_initialization_steps, "9.9")
def _(ids: dict[int, object], id_: int) -> None:
    as_written()
    del ids[id_]
    return
