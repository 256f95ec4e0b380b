"""A delay of 2^31 ms or more becomes 1 ms, where it should wrap around. An infinite one may too.
url = "https://webidl.spec.whatwg.org/#abstract-opdef-converttoint"
step = "10"
rule = "timer-delay"
scripted = true
features = ["timers"]
"""

from conformance.departures.writing import as_written, step
from spec_model.html.agent import Agent


@step(Agent.set_timer)
def _(self: Agent, timeout: float) -> None:
    if timeout >= 2**31 and (timeout < float("inf") or self.global_.session.either("infinity too")):
        timeout = 1
    as_written()
