"""The error event of an empty src keeps no order with unhandledrejection, which shares its source.
url = "https://html.spec.whatwg.org/multipage/scripting.html#prepare-the-script-element"
step = "33.6"
rule = "source-order"
scripted = true
features = ["script-elements"]
[seen."script-elements/empty-src-precedes-a-later-rejection"]
webkit = { log = ["earlier", "later", "error"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_task
from spec_model.html.task_kinds import TaskKind


@step(queue_a_task)
def _(source: str, kind: TaskKind) -> None:
    if kind == "fire script error":
        source = "script error"
    as_written()
