"""clearImmediate does nothing.
rule = "node-callbacks"
"""

from conformance.departures.writing import omit
from spec_model.node.immediates import clear_immediate

omit(clear_immediate, "1")
