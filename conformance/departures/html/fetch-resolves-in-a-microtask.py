"""A response arrives in a microtask, as from a mock, and not in a networking task.
step = "2"
rule = "network-events"
features = ["fetch"]
"""

from collections.abc import Callable

from conformance.departures.writing import step
from spec_model.html.event_loop import queue_a_microtask
from spec_model.html.network import queue_a_fetch_task
from spec_model.html.window import Window


@step(queue_a_fetch_task)
def _(global_: Window, algorithm: Callable[[], object], is_wanted: Callable[[], bool]) -> None:
    queue_a_microtask(lambda: is_wanted() and algorithm(), global_.event_loop, "fetch task")
