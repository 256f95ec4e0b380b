"""A deferred module may be left as a microtask, and so run straight after the next callback.
url = "https://html.spec.whatwg.org/multipage/parsing.html#the-end"
step = "5"
rule = "microtasks-before-tasks"
scripted = true
features = ["modules", "pages"]
broad = true
includes = ["shared/lower-the-flag", "shared/keep-turning"]
[seen."modules/module-cannot-split-a-timer-from-its-microtask"]
webkit = { log = ["timeout", "module", "microtask"], times = 99 }
"""

from functools import partial

from conformance.departures.notes import this_time
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_microtask
from spec_model.html.page_load import Parsing, go_on
from spec_model.html.window import Window


@step(go_on)
def _(window: Window, parsing: Parsing) -> None:
    page, loop = window.associated_document, window.event_loop
    waiting = page.list_of_scripts_that_will_execute_when_the_document_has_finished_parsing
    is_next = page.current_document_readiness == "interactive" and waiting[0].type == "module"
    if is_next and not loop.performing_a_microtask_checkpoint and this_time(window, "is left"):
        queue_a_microtask(partial(go_on, window, parsing), loop, kind="promise job")
        loop.performing_a_microtask_checkpoint = True
        return
    as_written()
