"""Timers that are due run between the poll phase and the check phase.
rule = "node-phases"
"""

from conformance.departures.writing import as_written, step
from spec_model.node.environment import Environment
from spec_model.node.loop import timers_phase, uv_run


@step(uv_run, "4")
def _(env: Environment) -> None:
    if env.immediate_queue:
        timers_phase(env)
    as_written()
