"""A script that cannot be fetched gets its error event at once, and not when its turn comes.
url = "https://html.spec.whatwg.org/multipage/scripting.html#execute-the-script-element"
step = "4"
rule = "script-order"
features = ["script-elements"]
[seen."script-elements/missing-deferred-script-waits-for-the-parser"]
firefox = { log = ["deferred", "blocking"], times = 92 }
"""

from conformance.departures.notes import notes
from conformance.departures.writing import as_written, step
from spec_model.dom.events import Event, fire_an_event
from spec_model.html.script_element import (
    HTMLScriptElement,
    Result,
    execute_the_script_element,
    mark_as_ready,
)


@step(mark_as_ready, "1")
def _(el: HTMLScriptElement, result: Result) -> None:
    as_written()
    blocks = el.parser_inserted and el.type == "classic" and "defer" not in el.attributes
    if result is None and not blocks:
        notes(el.global_.event_loop).failed_scripts += (el,)
        el.global_.realm.drive(fire_an_event(el, Event("error")))


@step(execute_the_script_element, "4")
def _(el: HTMLScriptElement) -> None:
    if el in notes(el.global_.event_loop).failed_scripts:
        return
    as_written()
