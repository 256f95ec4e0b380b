"""Reading a given log, and matching it against what a run prints."""
