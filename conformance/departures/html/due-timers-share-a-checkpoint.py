"""Timers that are due together fire with no microtasks between them.
url = "https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model"
step = "2.8"
rule = "microtasks-before-tasks"
features = ["timers"]
includes = ["shared/lower-the-flag", "shared/keep-turning"]

[[signs]]
log = ["first microtask", "timer 1", "timer 2", "timer 3", "microtask", "later timer"]
script = '''
setTimeout(() => {
  console.log("later timer");
}, 50);
setTimeout(() => {
  console.log("timer 1");
  Promise.resolve().then(() => {
    console.log("microtask");
  });
}, 0);
setTimeout(() => {
  console.log("timer 2");
}, 0);
setTimeout(() => {
  console.log("timer 3");
}, 0);
Promise.resolve().then(() => {
  console.log("first microtask");
});
'''
"""

from conformance.departures.notes import this_time
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import EventLoop
from spec_model.html.timers import timer_initialization_steps
from spec_model.html.window import Window


@step(timer_initialization_steps, "9.4")
def _(global_: Window, event_loop: EventLoop, id_: int) -> None:
    if any(due <= event_loop.user_agent.now() for due in global_.map_of_active_timers.values()):
        event_loop.performing_a_microtask_checkpoint = this_time(global_, "shares", id_)
    as_written()
