"""A promise job of the kind "late" may go to the back of the queue, any number of times."""

from functools import partial

from conformance.departures.notes import this_time
from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import JSObject
from spec_model.html.agent import Agent
from spec_model.html.event_loop import queue_a_microtask


@step(Agent.enqueue_promise_job)
def _(self: Agent, job: JSObject, kind: str) -> None:
    if kind == "late" and self.event_loop.microtask_queue and this_time(self.global_, "later"):
        again = partial(self.enqueue_promise_job, job, kind)
        queue_a_microtask(again, self.event_loop, kind="promise job")
        return
    as_written()
