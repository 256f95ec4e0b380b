"""There is no microtask queue: microtasks wait their turn among the tasks.
rule = "microtasks-before-tasks"
broad = true

[[signs]]
log = ["task 1", "microtask 1", "task 2", "microtask 2"]
script = '''
setTimeout(() => {
  console.log("task 1");
}, 0);
Promise.resolve().then(() => {
  console.log("microtask 1");
  setTimeout(() => {
    console.log("task 2");
  }, 0);
  Promise.resolve().then(() => {
    console.log("microtask 2");
  });
});
'''

[[signs]]
log = ["task 1", "microtask 1", "task 2", "microtask 2"]
script = '''
$loop.queueTask("networking", () => console.log("task 1"));
Promise.resolve().then(() => {
  console.log("microtask 1");
  $loop.queueTask("networking", () => console.log("task 2"));
  Promise.resolve().then(() => {
    console.log("microtask 2");
  });
});
'''

[[signs]]
log = ["task 1", "microtask 1", "task 2", "microtask 2"]
script = '''
$loop.queueTask("a", () => console.log("task 1"));
Promise.resolve().then(() => {
  console.log("microtask 1");
  $loop.queueTask("a", () => console.log("task 2"));
  Promise.resolve().then(() => {
    console.log("microtask 2");
  });
});
'''
"""

from conformance.departures.writing import step
from spec_model.html.event_loop import EventLoop, Task, queue_a_microtask, queue_a_task


@step(queue_a_microtask, "9")
def _(event_loop: EventLoop, microtask: Task) -> None:
    queue_a_task(microtask.source, microtask.steps, event_loop, None, microtask.kind)
