"""The microtask queue runs newest first.
rule = "node-microtasks"
"""

from conformance.departures.writing import step
from spec_model.node.environment import Environment
from spec_model.node.task_queues import run_microtasks


@step(run_microtasks, "1")
def _(env: Environment) -> None:
    env.run_job(env.microtask_queue.pop())
