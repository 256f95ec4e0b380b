"""A checkpoint can start inside another, so microtasks run between two observers.
rule = "checkpoint-flag"
features = ["mutation-observers"]
"""

from conformance.departures.writing import omit
from spec_model.html.event_loop import perform_a_microtask_checkpoint

omit(perform_a_microtask_checkpoint, "1")
