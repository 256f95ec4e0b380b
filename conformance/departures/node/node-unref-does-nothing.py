"""A timer with no ref still keeps the process alive.
rule = "node-exit"
"""

from conformance.departures.writing import step
from spec_model.node.callbacks import Timeout
from spec_model.node.timers import ref_timer


@step(ref_timer, "1")
def _(timer: Timeout, refed: bool) -> None:
    timer.refed = refed or not timer.destroyed
