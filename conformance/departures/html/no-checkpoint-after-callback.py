"""Microtasks run only when a task ends, not between its listeners or frame callbacks.
rule = "checkpoint-after-callback"
"""

from conformance.departures.writing import omit
from spec_model.html.scripting import clean_up_after_running_script

omit(clean_up_after_running_script, "3")
