"""Choices, the search over them, verdicts and traces."""
