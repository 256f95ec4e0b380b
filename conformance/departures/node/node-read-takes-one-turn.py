"""A file read can call back in the very next poll phase.
rule = "node-reads"
"""

from conformance.departures.writing import as_written, step
from spec_model.node.loop import read_file


@step(read_file, "1")
def _(exists: bool) -> None:
    exists = False
    as_written()
