"""An on-handler's microtasks run before its return value cancels the event, not after.
rule = "checkpoint-needs-empty-stack"
[seen."events/handler-cancels-before-its-microtasks"]
chromium = { log = ["not yet"], times = 100 }
webkit = { log = ["not yet"], times = 100 }
"""

from functools import partial

from conformance.departures.writing import as_written, step
from spec_model.dom.events import EventTarget
from spec_model.html.event_handlers import (
    activate_an_event_handler,
    event_handler_processing_algorithm,
)


@step(activate_an_event_handler, "4")
def _(event_target: EventTarget, type_: str, callback: object) -> None:
    # No Web IDL call surrounds the processing, so the handler runs on an empty stack.
    callback = partial(event_handler_processing_algorithm, event_target, type_)
    as_written()
