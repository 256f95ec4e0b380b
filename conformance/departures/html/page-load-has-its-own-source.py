"""DOMContentLoaded and load keep no order with unhandledrejection, which shares their source.
url = "https://html.spec.whatwg.org/multipage/parsing.html#the-end"
step = "6"
rule = "source-order"
scripted = true
features = ["page-load"]
includes = ["shared/load-has-its-own-source"]
[seen."page-load/rejection-precedes-content-loaded"]
chromium = { log = ["DOMContentLoaded", "unhandled"], times = 93 }
webkit = { log = ["DOMContentLoaded", "unhandled"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_task
from spec_model.html.task_kinds import TaskKind


@step(queue_a_task)
def _(source: str, kind: TaskKind) -> None:
    if kind == "fire domcontentloaded":
        source = "page load"
    as_written()
