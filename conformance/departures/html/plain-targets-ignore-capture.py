"""On a target that is not a node, listeners run in the order of adding, capturing or not.
url = "https://dom.spec.whatwg.org/#concept-event-dispatch"
step = "6.13"
rule = "event-dispatch"
[seen."events/capture-goes-first-on-a-plain-target"]
chromium = { log = ["plain", "capturing"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.dom.events import Event, EventListener, EventTarget, Phase, inner_invoke, invoke
from spec_model.ecma262.values import Steps


@step(invoke, "10")
def _(
    invocation_target: EventTarget, event: Event, listeners: list[EventListener], phase: Phase
) -> Steps[None]:
    if type(event.path[0]).get_the_parent is EventTarget.get_the_parent:
        for listener in listeners if phase == "capturing" else ():
            if not event.stop_immediate_propagation_flag:
                own_phase: Phase = "capturing" if listener.capture else "bubbling"
                yield from inner_invoke(invocation_target, event, [listener], own_phase)
        return
    as_written()
