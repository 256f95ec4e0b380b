"""The flag is never cleared, so no microtask runs after the first checkpoint.
rule = "every-task-runs"
broad = true
"""

from conformance.departures.writing import omit
from spec_model.html.event_loop import perform_a_microtask_checkpoint

omit(perform_a_microtask_checkpoint, "7")
