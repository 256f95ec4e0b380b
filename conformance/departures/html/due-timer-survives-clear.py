"""A timer that is already due still fires after another timer clears it, and may after other code
does.
rule = "timer-cancellation"
scripted = true
features = ["timers"]
includes = ["shared/note-the-task"]
"""

from conformance.departures.notes import notes
from conformance.departures.writing import omit, step
from spec_model.html.agent import Agent
from spec_model.html.timers import clear_timeout, timer_initialization_steps
from spec_model.html.webidl import convert_to_long
from spec_model.user_agent import TimedWait

omit(timer_initialization_steps, "9.2")


@step(Agent.clear_timer)
def _(self: Agent, number: float, id_: int, wait: TimedWait | None) -> None:
    id_ = convert_to_long(number)
    wait = self.global_.map_of_settimeout_and_setinterval_ids.get(id_)
    clear_timeout(self.global_, id_)
    task = notes(self.event_loop).task
    if wait and (
        self.global_.map_of_active_timers.get(wait, 0) > self.user_agent.now()
        or not ((task and task.source == "timer") or self.global_.session.either("survives any"))
    ):
        self.user_agent.forget(wait)
