"""On a target that is not a node, stopPropagation() stops no listener, whether it is called in a
capturing one or before the dispatch.
rule = "event-dispatch"
[seen."events/event-stopped-beforehand-reaches-nobody"]
chromium = { log = ["listener", "again", "listener"], times = 100 }
webkit = { log = ["listener", "again", "listener"], times = 100 }
"""

from conformance.departures.writing import step, substeps
from spec_model.dom.events import Event, EventTarget, invoke


@step(invoke, "6")
def _(event: Event) -> None:
    plain = type(event.path[0]).get_the_parent is EventTarget.get_the_parent
    if event.stop_immediate_propagation_flag if plain else event.stop_propagation_flag:
        substeps()
