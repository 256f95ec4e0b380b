"""Timers with the same deadline fire in any order, as in a heap with no tie-break.
url = "https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#run-steps-after-a-timeout"
step = "4.2"
rule = "timer-order"
features = ["timers"]
broad = true

[[signs]]
script = '''
setTimeout(() => {
  console.log("1");
}, 0);
setTimeout(() => {
  console.log("2");
}, 0);
setTimeout(() => {
  console.log("3");
}, 0);
'''

[[signs]]
script = "for (let n = 0; n < 20; n++) setTimeout(() => console.log(n), 10);"
"""

from conformance.departures.writing import as_written, step
from spec_model.html.timers import started_earlier_and_is_no_longer
from spec_model.user_agent import TimedWait


@step(started_earlier_and_is_no_longer)
def _(this: TimedWait, other: TimedWait) -> object:
    if other.milliseconds == this.milliseconds:
        return False
    return as_written()
