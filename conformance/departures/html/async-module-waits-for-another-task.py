"""An async or inserted module that is ready waits for another task, so a deferred one can overtake.
url = "https://html.spec.whatwg.org/multipage/scripting.html#script-processing-src"
step = "35.2.3"
rule = "source-order"
features = ["modules"]
broad = true
[seen."modules/async-inline-module-precedes-a-later-deferred-one"]
chromium = { log = ["deferred", "async"], times = 100 }
webkit = { log = ["deferred", "async"], times = 98 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.script_element import HTMLScriptElement, Result, mark_as_ready


@step(mark_as_ready, "1")
def _(el: HTMLScriptElement, result: Result) -> None:
    def has_not_run() -> bool:
        page = el.global_.associated_document
        return (
            el in page.set_of_scripts_that_will_execute_as_soon_as_possible
            or el in page.list_of_scripts_that_will_execute_in_order_as_soon_as_possible
        )

    def go_on() -> None:
        if has_not_run():
            mark_as_ready(el, result)

    if el.type == "module" and el.result == "uninitialized" and has_not_run():
        el.result = result
        queue_a_global_task("async modules", el.global_, go_on, kind="module is ready")
        return
    as_written()
