"""A negative delay is kept, so it goes before an earlier timer of 0 ms.
rule = "timer-order"
scripted = true
features = ["timers"]
"""

from conformance.departures.writing import omit
from spec_model.html.timers import timer_initialization_steps

omit(timer_initialization_steps, "5")
