"""The loop goes on after an uncaught exception that has no listener.
rule = "node-exceptions"
"""

from conformance.departures.writing import omit
from spec_model.node.process import trigger_uncaught_exception

omit(trigger_uncaught_exception, "3")
