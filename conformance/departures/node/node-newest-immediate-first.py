"""A new immediate goes ahead of those that are waiting.
rule = "node-immediates"
"""

from conformance.departures.writing import as_written, step
from spec_model.node.callbacks import Immediate
from spec_model.node.environment import Environment
from spec_model.node.immediates import set_immediate


@step(set_immediate, "1")
def _(env: Environment, immediate: Immediate) -> None:
    as_written()
    env.immediate_queue.move_to_end(immediate, last=False)
