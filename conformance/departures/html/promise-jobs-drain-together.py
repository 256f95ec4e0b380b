"""A library keeps promise jobs in a queue of its own, and runs them all in one microtask.
url = "https://html.spec.whatwg.org/multipage/webappapis.html#hostenqueuepromisejob"
step = "2"
rule = "microtask-order"
scripted = true
features = ["promises"]
broad = true
"""

from conformance.departures.notes import notes
from conformance.departures.writing import as_written, step
from spec_model.html.agent import Agent
from spec_model.html.event_loop import EventLoop, Task, queue_a_microtask
from spec_model.html.task_kinds import TaskKind


@step(Agent.enqueue_promise_job)
def _(self: Agent, kind: str) -> None:
    notes(self.event_loop).is_a_library_job = kind != "await"
    as_written()
    notes(self.event_loop).is_a_library_job = False


@step(queue_a_microtask, "9")
def _(event_loop: EventLoop, microtask: Task, kind: TaskKind) -> None:
    session, library = event_loop.global_objects[0].session, notes(event_loop)

    def drain() -> None:
        while library.library_jobs:
            library.library_jobs[0].steps()
            library.library_jobs.popleft()

    if library.is_a_library_job or (kind == "microtask callback" and session.either("one queue")):
        library.library_jobs.append(microtask)
        if len(library.library_jobs) > 1:
            return
        microtask = Task(drain, microtask.source, None, kind)
    as_written()
