"""Scenarios, targets and generated programs that hold implementations against the oracle."""
