"""An async module that is ready waits for a task of its own, so a deferred one can overtake it.
url = "https://html.spec.whatwg.org/multipage/scripting.html#script-processing-src"
step = "35.2.3"
rule = "source-order"
features = ["modules"]
broad = true
[seen."modules/async-inline-module-precedes-a-later-deferred-one"]
webkit = { log = ["deferred", "async"], times = 100 }
"""

from functools import partial

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.script_element import HTMLScriptElement, Result, mark_as_ready


@step(mark_as_ready, "1")
def _(el: HTMLScriptElement, result: Result) -> None:
    waiting = el.global_.associated_document.set_of_scripts_that_will_execute_as_soon_as_possible
    if el.type == "module" and el in waiting and el.result == "uninitialized":
        el.result, steps = result, partial(mark_as_ready, el, result)
        queue_a_global_task("async modules", el.global_, steps, kind="module is ready")
        return
    as_written()
