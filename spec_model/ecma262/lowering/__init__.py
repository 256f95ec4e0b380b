"""Rewrites a script so that the model counts its work and owns its promises. Start at lower.py."""
