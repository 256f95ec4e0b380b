"""A delay of 2^31 ms or more becomes 1 ms, where it should wrap around.
url = "https://webidl.spec.whatwg.org/#abstract-opdef-converttoint"
step = "10"
rule = "timer-delay"
features = ["timers"]
"""

from conformance.departures.writing import as_written, step
from spec_model.html.page import Page


@step(Page.set_timer)
def _(timeout: float) -> None:
    if timeout >= 2**31:
        timeout = 1
    as_written()
