"""At the target, listeners run in the order of adding, capturing or not.
rule = "event-dispatch"
"""

from conformance.departures.writing import step, substeps
from spec_model.dom.events import AT_TARGET, Event, EventListener, inner_invoke


@step(inner_invoke, "2.3")
def _(listener: EventListener, event: Event, phase: str) -> None:
    if (listener.capture and event.event_phase != AT_TARGET) != (phase == "capturing"):
        substeps()
