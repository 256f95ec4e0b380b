"""The HTML Standard's event loop and its neighbours: a file a section, a function an algorithm.

Numbers drift between revisions; the anchors in the links do not. Step numbers are those of HTML at
https://github.com/whatwg/html/commit/508a037333d8a1806504303aeb489d931fabbef6 (2026-08-21).
Two algorithms have been renumbered since, and follow the text of 2026-11:

- The timer initialization steps: 2-6 here are 1-5 in that commit.
- The event handler processing algorithm: 5-7 here are 4-6 in that commit.

One has been mended since, and follows the text of 2026-10: at a script's start tag, the parser of a
contextual fragment leaves force async true. In that commit, step 4 there makes it false.

The others are DOM and Fetch 2026-07, XMLHttpRequest 2026-05, Web IDL 2026-03 and Scheduling APIs
2025-05.
"""
