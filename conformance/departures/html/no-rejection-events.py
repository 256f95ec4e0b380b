"""A rejection that has no handler is never reported to the page.
rule = "rejection-tracking"
features = ["rejection-events"]
"""

from conformance.departures.writing import omit
from spec_model.html.event_loop import perform_a_microtask_checkpoint

omit(perform_a_microtask_checkpoint, "4")
