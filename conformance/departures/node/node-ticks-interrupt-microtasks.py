"""A tick that a microtask queues runs before the next microtask.
step = "1"
rule = "node-ticks"
"""

from conformance.departures.writing import step, substeps
from spec_model.node.environment import Environment
from spec_model.node.task_queues import run_microtasks


@step(run_microtasks)
def _(env: Environment) -> None:
    env.in_microtasks = True
    while env.microtask_queue:
        while env.tick_queue:
            env.run_job(env.tick_queue.popleft())
        substeps()
    env.in_microtasks = False
