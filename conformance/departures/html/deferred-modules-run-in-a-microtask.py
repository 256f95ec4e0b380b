"""The parser may go on inside the microtask that loads a module. That module, the deferred
scripts that are ready, DOMContentLoaded and load then come with no checkpoint between them, and the
next module among the microtasks. While the parser waits, any preload's event may be a microtask.
url = "https://html.spec.whatwg.org/multipage/parsing.html#the-end"
step = "5.1"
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
[seen."modules/deferred-module-waits-for-an-import-calls-microtasks"]
webkit = { log = ["tick 5", "inline", "tick 6"], times = 100 }
[seen."modules/preload-hears-before-a-deferred-modules-microtasks"]
webkit = { log = ["run", "load", "microtask"], times = 62 }
"""

from collections.abc import Callable
from functools import partial

from conformance.departures.notes import is_put_off, parser_waits_for_a_module, this_time
from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import Steps
from spec_model.html.document import Document
from spec_model.html.event_loop import queue_a_microtask
from spec_model.html.fetching_modules import (
    OnComplete,
    OnSingleFetchComplete,
    queue_a_task_to_complete,
)
from spec_model.html.global_scope import Global
from spec_model.html.link_element import fetch_and_process_a_modulepreload_link
from spec_model.html.module_scripts import ModuleScript
from spec_model.html.page_load import Parsing, go_on, resume_the_parser, the_end
from spec_model.html.script_element import HTMLScriptElement
from spec_model.html.window import Window


@step(queue_a_task_to_complete)
def _(settings_object: Global, on_complete: OnComplete, result: ModuleScript | None) -> None:
    loop = settings_object.event_loop
    is_in_a_microtask = loop.performing_a_microtask_checkpoint
    # One that does not parse is known to be ready as it arrives, before any microtask.
    may_have_company = loop.microtask_queue if is_in_a_microtask else result and not result.record
    if (
        may_have_company
        and parser_waits_for_a_module(settings_object)
        and not this_time(settings_object, "waits")
    ):
        if is_in_a_microtask:
            on_complete(result)
        else:
            queue_a_microtask(partial(on_complete, result), loop, kind="promise job")
        return
    as_written()


@step(fetch_and_process_a_modulepreload_link, "14")
def _(settings_object: Global, on_complete: OnSingleFetchComplete) -> None:
    def perhaps_in_a_microtask(
        script: ModuleScript | None, fire: OnSingleFetchComplete = on_complete
    ) -> Steps[None]:
        queue = partial(
            queue_a_microtask, event_loop=settings_object.event_loop, kind="promise job"
        )
        if parser_waits_for_a_module(settings_object) and this_time(settings_object, "link lags"):
            # Two ticks, where a script takes one.
            queue(partial(queue, partial(settings_object.realm.drive, fire(script))))
        else:
            yield from fire(script)

    on_complete = perhaps_in_a_microtask
    as_written()


@step(resume_the_parser)
def _(window: Window, rest: Parsing) -> None:
    loop = window.event_loop

    def go_on_in_a_microtask() -> None:
        if not is_put_off(window, go_on_in_a_microtask, queue_a_microtask):
            go_on(window, rest)
            loop.performing_a_microtask_checkpoint = True

    has_company = loop.performing_a_microtask_checkpoint and loop.microtask_queue
    if has_company and parser_waits_for_a_module(window) and not this_time(window, "waits"):
        go_on_in_a_microtask()
        return
    as_written()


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
