"""Deeply nested timers are never raised to 4 ms.
rule = "timer-clamp"
features = ["timers"]
"""

from conformance.departures.writing import omit
from spec_model.html.timers import timer_initialization_steps

omit(timer_initialization_steps, "6")
