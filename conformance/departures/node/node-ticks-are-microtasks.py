"""process.nextTick puts its callback in the microtask queue.
rule = "node-ticks"
"""

from conformance.departures.writing import as_written, step
from spec_model.node.environment import Environment
from spec_model.node.task_queues import next_tick


@step(next_tick, "2")
def _(env: Environment) -> None:
    as_written()
    env.microtask_queue.append(env.tick_queue.pop())
