"""A mutation that no observer wants does not queue the observers' microtask.
rule = "mutation-observers"
features = ["mutation-observers"]
[seen."mutation-observers/unobserved-mutation-queues-the-microtask"]
chromium = { log = ["microtask", "observer"], times = 100 }
firefox = { log = ["microtask", "observer"], times = 100 }
webkit = { log = ["microtask", "observer"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.dom.mutation_observers import queue_a_mutation_record


@step(queue_a_mutation_record, "5")
def _(interested_observers: object) -> None:
    if interested_observers:
        as_written()
