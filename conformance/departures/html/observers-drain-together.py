"""A mutation made in an observer's callback is delivered in the same microtask, not a new one.
step = "2"
rule = "mutation-observers"
features = ["mutation-observers"]
[seen."mutation-observers/mutation-in-the-callback-notifies-again"]
webkit = { log = ["call 1", "call 2", "microtask", "timer"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.dom.mutation_observers import notify_mutation_observers
from spec_model.html.window import Window


@step(notify_mutation_observers, "6")
def _(agent: Window) -> None:
    as_written()
    if agent.pending_mutation_observers:
        notify_mutation_observers(agent)
        agent.mutation_observer_microtask_queued = True
