"""Whether a script drops each timer's id unseen, as most do. Then no run needs to track them."""

import re
from functools import lru_cache
from itertools import islice

from tree_sitter import Node

from spec_model.ecma262.lowering import analysis, syntax

_MENTION = re.compile(rb"\b(?:set|clear)(?:Timeout|Interval)\b")
_IGNORE_A_RESULT = ("Promise", "queueMicrotask", "setInterval", "setTimeout")
"""They make no use of what their callback returns."""


@lru_cache(maxsize=128)
def drops_ids(source: str) -> bool:
    text = syntax.clean(source)
    root = syntax.tree(text)
    names = syntax.find(root, "", ("setTimeout", "setInterval"))
    is_all_in_view = not root.has_error and len(names) == len(_MENTION.findall(text))
    if not is_all_in_view or analysis.is_reflective(text, root, analysis.holds_global(text, root)):
        return False
    return all(map(_drops, names))


def _drops(name: Node) -> bool:
    call, outer, *further = [*islice(syntax.ancestors(name), 4), name]
    if call.type != "call_expression":
        return False
    if outer.type == "arrow_function" and further[0].type == "arguments":
        return syntax.text_of(further[1].named_children[0]) in _IGNORE_A_RESULT
    return outer.type == "expression_statement"
