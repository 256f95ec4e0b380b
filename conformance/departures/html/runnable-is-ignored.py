"""A task runs even though its document is not fully active.
url = "https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model"
step = "2.3"
rule = "first-runnable"
features = ["runnable"]
"""

from conformance.departures.writing import step
from spec_model.html.event_loop import Task


@step(Task.is_runnable)
def _() -> bool:
    return True
