"""The task that finishes reading a body may have no checkpoint, so its microtasks wait for the next
callback.
url = "https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model"
step = "2.8"
rule = "microtasks-before-tasks"
scripted = true
features = ["fetch"]
broad = true
includes = ["shared/lower-the-flag", "shared/keep-turning"]
[seen."networking/body-cannot-split-load-and-loadend"]
webkit = { log = ["load", "body", "loadend"], times = 37 }
"""

from collections.abc import Callable

from conformance.departures.notes import this_time
from conformance.departures.writing import as_written, step
from spec_model.html.fetch import ResponseObject, consume_body
from spec_model.html.window import Window


@step(consume_body, "6")
def _(global_: Window, response: ResponseObject, process_body: Callable[[], None]) -> None:
    def process_and_hold(process: Callable[[], None] = process_body) -> None:
        was_aborted = response.signal.aborted
        process()
        if not was_aborted:
            held = this_time(global_, "held", response.url)
            global_.event_loop.performing_a_microtask_checkpoint = held

    process_body = process_and_hold
    as_written()
