"""An observer keeps the priority and signal of the mutation's task only if no other microtask runs
first.
url = "https://wicg.github.io/scheduling-apis/#sec-patches-html-queuing-tasks"
step = ""
rule = "task-priority"
features = ["mutation-observers", "scheduler"]
[seen."scheduler/observer-inherits-priority"]
firefox = { log = ["continuation", "user-visible task"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.dom.mutation_observers import (
    notify_mutation_observers,
    queue_a_mutation_observer_microtask,
)
from spec_model.html.window import Window


@step(queue_a_mutation_observer_microtask, "3")
def _(agent: Window, mutation_observer_microtask: object) -> None:
    def inherit_nothing() -> None:
        notify_mutation_observers(agent)
        agent.current_scheduling_state = None

    mutation_observer_microtask = inherit_nothing
    as_written()
