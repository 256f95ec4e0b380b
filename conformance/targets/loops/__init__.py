"""Targets that are only an event loop: loopspec runs the JavaScript and hands them callbacks."""
