"""DOMContentLoaded and load keep no order with unhandledrejection, which shares their source.
url = "https://html.spec.whatwg.org/multipage/parsing.html#the-end"
step = "6"
rule = "source-order"
scripted = true
features = ["page-load"]
[seen."page-load/rejection-precedes-content-loaded"]
chromium = { log = ["DOMContentLoaded", "unhandled"], times = 93 }
webkit = { log = ["DOMContentLoaded", "unhandled"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_task
from spec_model.html.page_load import the_end
from spec_model.html.task_kinds import TaskKind
from spec_model.user_agent import InParallel, Wait


@step(queue_a_task)
def _(source: str, kind: TaskKind) -> None:
    if kind in ("fire domcontentloaded", "fire load"):
        source = "page load"
    as_written()


@step(the_end, "8")
def _() -> InParallel:
    yield Wait("parser", "load event", "page load")
