"""The parser may go on inside the microtask that loads a module. No microtask then runs between
that module, the deferred scripts that are ready, and DOMContentLoaded.
rule = "checkpoint-after-callback"
features = ["modules"]
[seen."modules/deferred-modules-microtasks-before-its-load-event"]
webkit = { log = ["module", "load", "microtask"], times = 100 }
[seen."modules/no-checkpoint-within-a-graph"]
webkit = { log = ["imported", "importer", "next script", "microtask"], times = 100 }
"""

from collections.abc import Callable

from conformance.departures.notes import this_time
from conformance.departures.writing import as_written, step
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


@step(the_end, "6")
def _(window: Window, fire_domcontentloaded: Callable[[], None]) -> None:
    if window.event_loop.performing_a_microtask_checkpoint:
        fire_domcontentloaded()
        window.event_loop.performing_a_microtask_checkpoint = False
    else:
        as_written()
