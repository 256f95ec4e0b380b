"""Selecting, running and judging scenarios; known failures; which rules a run exercised."""
