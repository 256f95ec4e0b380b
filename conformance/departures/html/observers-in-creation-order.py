"""Observers are notified in the order in which they were made, not that of their first records.
rule = "mutation-observers"
features = ["mutation-observers"]
[seen."mutation-observers/observers-run-in-order-of-first-record"]
chromium = { log = ["older observer", "newer observer"], times = 100 }
firefox = { log = ["older observer", "newer observer"], times = 100 }
webkit = { log = ["older observer", "newer observer"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.dom.mutation_observers import MutationObserver, notify_mutation_observers


@step(notify_mutation_observers, "6")
def _(notify_set: list[MutationObserver]) -> None:
    notify_set.sort(key=lambda observer: observer.handle or 0)
    as_written()
