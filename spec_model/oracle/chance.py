"""Recognizes a random number that cannot reach the log. It errs only towards "it can".

Puzzles cause a mutation with `element.setAttribute("data-x", Math.random())`, and never read it.
"""

import re

_STORED = re.compile(r"""\.setAttribute\(\s*(["'])data-[\w-]+\1\s*,\s*Math\.random\(\)\s*\)""")
_MAY_READ = re.compile(
    r"[\[\\]|(?<!\.)setAttribute|setAttribute(?!\()"
    r"|\b(?:Math|getAttribute|dataset|oldValue|eval|constructor|Function|Object|Proxy|Reflect)\b"
)


def only_stores_random_numbers(source: str) -> bool:
    rest, count = _STORED.subn("", source)
    return count > 0 and not _MAY_READ.search(rest)
