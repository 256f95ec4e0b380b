"""Looking for a target's faults with generated programs."""
