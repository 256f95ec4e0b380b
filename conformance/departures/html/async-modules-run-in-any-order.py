"""Async modules that are ready together, as two elements for one file are, run in any order.
url = "https://html.spec.whatwg.org/multipage/scripting.html#script-processing-src"
step = "35.2.3"
rule = "script-order"
features = ["modules", "script-elements"]
[seen."modules/two-async-elements-for-one-module-keep-their-order"]
chromium = { log = ["module", "second", "first"], times = 53 }
"""

from conformance.departures.notes import a_source_of_its_own, this_time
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

    has_a_rival = el.type == "module" and (
        len(page.set_of_scripts_that_will_execute_as_soon_as_possible) > 1
        or page.list_of_scripts_that_will_execute_in_order_as_soon_as_possible
    )
    if has_a_rival and not this_time(window, "keeps its place"):
        source = a_source_of_its_own(window.event_loop)
        queue_a_global_task(source, window, execute_later, kind="module is ready")
    else:
        execute()
