"""The HTML Standard's event loop and its neighbours: a file a section, a function an algorithm.

Step numbers are those of HTML 2026-11, DOM and Fetch 2026-07, Web IDL 2026-03 and Scheduling APIs
2025-05. Numbers drift between revisions; the anchors in the links do not.
"""
