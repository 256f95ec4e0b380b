"""A bare loop's harness looks for unhandled rejections whenever no microtask is left. The task that
reports one is run even if nobody listens, and so may that of a cleared timer be.
"""

from conformance.departures.writing import as_written, step
from spec_model.html.agent import Agent
from spec_model.html.event_loop import (
    EventLoop,
    event_loop_processing_model,
    perform_a_microtask_checkpoint,
)
from spec_model.html.page import Page
from spec_model.html.timers import clear_timeout
from spec_model.html.webidl import convert_to_long


@step(Page.run)
def _(self: Page) -> None:
    self.global_.session.uses("rejection-events")
    as_written()


@step(perform_a_microtask_checkpoint, "4")
def _(event_loop: EventLoop) -> None:
    if not event_loop.microtask_queue:
        as_written()


@step(event_loop_processing_model, "3")
def _(event_loop: EventLoop) -> None:
    as_written()
    if not event_loop.microtask_queue:
        event_loop.global_objects[0].notify_about_rejected_promises()


@step(Agent.clear_timer)
def _(self: Agent, number: float) -> None:
    if not self.global_.session.either("drops cleared timers"):
        clear_timeout(self.global_, convert_to_long(number))
        return
    as_written()
