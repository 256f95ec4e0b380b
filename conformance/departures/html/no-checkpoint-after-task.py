"""Microtasks run after callbacks, but not after a task that only resolves a promise.
rule = "microtasks-before-tasks"
includes = ["shared/keep-turning"]
"""

from conformance.departures.writing import omit
from spec_model.html.event_loop import event_loop_processing_model

omit(event_loop_processing_model, "2.8")
