"""An inserted module that has async set to false may let an async one go first, if one of its own
files is asked for twice.
url = "https://html.spec.whatwg.org/multipage/scripting.html#script-processing-src-sync"
step = "35.3.3"
rule = "script-order"
features = ["modules", "script-elements"]
includes = ["shared/modules-asked-for-again"]
[seen."modules/two-elements-for-one-module-keep-their-order"]
chromium = { log = ["module", "async", "in order"], times = 46 }
firefox = { log = ["module", "async", "in order"], times = 100 }
webkit = { log = ["module", "async", "in order"], times = 100 }
[seen."modules/ordered-inline-module-precedes-an-async-one-with-its-import"]
chromium = { log = ["second", "first"], times = 48 }
"""

from conformance.departures.notes import gives_way
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.script_element import HTMLScriptElement, execute_in_order


@step(execute_in_order)
def _(el: HTMLScriptElement) -> None:
    window = el.global_
    page = window.associated_document

    def execute() -> None:
        as_written()

    def execute_later() -> None:
        if el in page.list_of_scripts_that_will_execute_in_order_as_soon_as_possible:
            execute()
            page.scripts_have_changed()

    if gives_way(el, page.set_of_scripts_that_will_execute_as_soon_as_possible):
        queue_a_global_task("ordered modules", window, execute_later, kind="module is ready")
    else:
        execute()
