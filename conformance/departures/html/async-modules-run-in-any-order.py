"""An async module may let other modules go first, if one of its files is asked for twice.
url = "https://html.spec.whatwg.org/multipage/scripting.html#script-processing-src"
step = "35.2.3"
rule = "script-order"
features = ["modules", "script-elements"]
includes = ["shared/modules-asked-for-again"]
[seen."modules/two-async-elements-for-one-module-keep-their-order"]
chromium = { log = ["module", "second", "first"], times = 53 }
[seen."modules/async-inline-modules-with-one-import-keep-their-order"]
chromium = { log = ["second", "first"], times = 47 }
"""

from conformance.departures.notes import a_source_of_its_own, gives_way
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.script_element import HTMLScriptElement, execute_as_soon_as_possible


@step(execute_as_soon_as_possible)
def _(el: HTMLScriptElement) -> None:
    window = el.global_
    page = window.associated_document

    def execute() -> None:
        as_written()

    def execute_later() -> None:
        execute()
        page.scripts_have_changed()

    rivals = [
        *page.set_of_scripts_that_will_execute_as_soon_as_possible,
        *page.list_of_scripts_that_will_execute_in_order_as_soon_as_possible,
    ]
    if gives_way(el, rivals):
        source = a_source_of_its_own(window.event_loop)
        queue_a_global_task(source, window, execute_later, kind="module is ready")
    else:
        execute()
