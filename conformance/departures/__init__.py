"""Named ways of leaving the standard: the faults of simulators, and what browsers really do.

Each file in `html/`, `node/` and `ecma262/` is one departure. See docs/departures.md.
"""

from conformance.departures.catalogue import CATALOGUE, RETIRED, Departure

__all__ = ["CATALOGUE", "RETIRED", "Departure"]
