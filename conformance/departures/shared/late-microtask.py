"""A promise job of the kind "late" may go to the back of the queue, any number of times."""

from functools import partial

from conformance.departures.notes import is_put_off
from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import JSObject
from spec_model.html.agent import Agent
from spec_model.html.event_loop import queue_a_microtask


@step(Agent.enqueue_promise_job)
def _(self: Agent, job: JSObject, kind: str) -> None:
    if kind == "late":
        again = partial(self.enqueue_promise_job, job, kind)
        if is_put_off(self.global_, again, queue_a_microtask):
            return
    as_written()
