"""A promise job of the kind "last" waits until no other microtask is left."""

from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import JSObject
from spec_model.html.agent import Agent
from spec_model.html.event_loop import queue_a_microtask


@step(Agent.enqueue_promise_job)
def _(self: Agent, job: JSObject, kind: str) -> None:
    def look_again() -> None:
        self.enqueue_promise_job(job, "last" if self.event_loop.microtask_queue else "reaction")

    if kind == "last":
        queue_a_microtask(look_again, self.event_loop, kind="promise job")
        return
    as_written()
