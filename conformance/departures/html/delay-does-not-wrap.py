"""A delay of 2^31 ms or more becomes 1 ms, where it should wrap around. An infinite one may too.
url = "https://webidl.spec.whatwg.org/#abstract-opdef-converttoint"
step = "10"
rule = "timer-delay"
scripted = true
features = ["timers"]
"""

from conformance.departures.writing import as_written, step
from spec_model.html.page import Page


@step(Page.set_timer)
def _(self: Page, timeout: float) -> None:
    if timeout >= 2**31 and (timeout < float("inf") or self.window.session.either("infinity too")):
        timeout = 1
    as_written()
