"""No checkpoint follows a task. Microtasks run only if one follows a callback, or nothing else is
left to do.
rule = "microtasks-before-tasks"
includes = ["shared/keep-turning"]
guises = [
  "shared/drain-at-the-end",
  "shared/drain-before-waiting",
  "shared/drain-before-timers",
  "shared/lose-the-rest",
]
"""

from conformance.departures.writing import omit
from spec_model.html.event_loop import event_loop_processing_model

omit(event_loop_processing_model, "2.8")
