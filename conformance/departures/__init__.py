"""Named ways of leaving the standard: the faults of simulators, and what browsers really do.

Each TOML file here is one departure, written as an edit of the transcription's source.
"""

from conformance.departures.catalogue import CATALOGUE, RETIRED, Departure

__all__ = ["CATALOGUE", "RETIRED", "Departure"]
