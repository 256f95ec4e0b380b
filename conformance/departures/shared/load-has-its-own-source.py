"""The load event waits for DOMContentLoaded, and for no other task that shares their source."""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_task
from spec_model.html.page_load import the_end
from spec_model.html.task_kinds import TaskKind
from spec_model.html.window import Window
from spec_model.user_agent import InParallel, Wait


@step(queue_a_task)
def _(source: str, kind: TaskKind) -> None:
    if kind == "fire load":
        source = "page load"
    as_written()


@step(the_end, "8")
def _(window: Window) -> InParallel:
    def content_has_loaded() -> bool:
        queues = window.event_loop.task_queues.values()
        return all(task.kind != "fire domcontentloaded" for queue in queues for task in queue)

    yield Wait("parser", "load event", "page load", content_has_loaded)
