"""Each observer gets a microtask of its own, queued with its first record.
url = "https://dom.spec.whatwg.org/#queue-a-mutation-observer-compound-microtask"
step = "1"
rule = "mutation-observers"
features = ["mutation-observers"]
"""

from conformance.departures.writing import step
from spec_model.dom.mutation_observers import (
    MutationObserver,
    notify_mutation_observers,
    queue_a_mutation_record,
)
from spec_model.html.event_loop import queue_a_microtask
from spec_model.html.window import Window


@step(queue_a_mutation_record, "4.3")
def _(agent: Window, observer: MutationObserver) -> None:
    def notify_one(observer: MutationObserver = observer) -> None:
        agent.pending_mutation_observers[observer] = None
        notify_mutation_observers(agent)

    if len(observer.record_queue) == 1:
        queue_a_microtask(notify_one, agent.event_loop, "mutation observer microtask")
