"""The implementations that loopspec can run programs in."""
