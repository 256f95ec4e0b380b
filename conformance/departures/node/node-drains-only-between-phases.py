"""Ticks and microtasks wait until all timers or immediates of a phase have run, as before Node 11.
rule = "node-drain"
"""

from conformance.departures.writing import omit
from spec_model.node.task_queues import run_next_ticks

omit(run_next_ticks, "1")
