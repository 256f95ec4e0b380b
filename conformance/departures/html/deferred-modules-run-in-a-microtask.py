"""The parser may go on inside the microtask that loads a module. That module, the deferred
scripts that are ready, DOMContentLoaded and load then come with no checkpoint between them, and the
next module among the microtasks.
rule = "checkpoint-after-callback"
features = ["modules"]
[seen."modules/deferred-modules-microtasks-before-its-load-event"]
webkit = { log = ["module", "load", "microtask"], times = 100 }
[seen."modules/no-checkpoint-within-a-graph"]
webkit = { log = ["imported", "importer", "next script", "microtask"], times = 100 }
[seen."modules/modules-microtasks-precede-the-windows-load"]
webkit = { log = ["load", "microtask"], times = 100 }
[seen."modules/second-element-waits-for-the-modules-microtasks"]
webkit = { log = ["tick 1", "load", "tick 2", "tick 3"], times = 100 }
"""

from collections.abc import Callable

from conformance.departures.notes import this_time
from conformance.departures.writing import as_written, step
from spec_model.html.document import Document
from spec_model.html.page_load import the_end
from spec_model.html.script_element import HTMLScriptElement
from spec_model.html.window import Window


@step(the_end, "5.1")
def _(window: Window, deferred: list[HTMLScriptElement]) -> None:
    loop = window.event_loop
    if not (loop.performing_a_microtask_checkpoint and deferred[0].ready_to_be_parser_executed):
        loop.performing_a_microtask_checkpoint = False
        as_written()
        if deferred[0].type == "module":
            loop.performing_a_microtask_checkpoint = not this_time(window, "has its own task")
    is_among_microtasks = loop.performing_a_microtask_checkpoint and deferred[0].type == "module"
    while is_among_microtasks and loop.microtask_queue and this_time(window, "is not yet loaded"):
        loop.microtask_queue.popleft().steps()


@step(the_end, "6")
def _(window: Window, fire_domcontentloaded: Callable[[], None]) -> None:
    if window.event_loop.performing_a_microtask_checkpoint:
        fire_domcontentloaded()
    else:
        as_written()


@step(the_end, "7")
def _(window: Window, document: Document, fire_load: Callable[[], None]) -> None:
    is_in_a_microtask = window.event_loop.performing_a_microtask_checkpoint
    awaits_a_script = (
        document.list_of_scripts_that_will_execute_in_order_as_soon_as_possible
        or document.set_of_scripts_that_will_execute_as_soon_as_possible
    )
    if is_in_a_microtask and not awaits_a_script and this_time(window, "loads at once"):
        fire_load()
    else:
        as_written()
    window.event_loop.performing_a_microtask_checkpoint = False
