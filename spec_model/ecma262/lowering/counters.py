"""Steps of a counter, which commute with each other for as long as nothing else looks at it."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from spec_model.ecma262.lowering import counted_loops
from spec_model.ecma262.lowering.syntax import LOOPS, ancestors, bare, field, find, text_of
from spec_model.ecma262.script import RUNTIME

_EQUALITY = ("===", "==", f"{RUNTIME}.same", f"{RUNTIME}.alike")
_SUMS = ("+=", "-=", f"{RUNTIME}.add", f"{RUNTIME}.subtract")
"""The calls are what tracking.py makes of the operators."""


class CounterStep(NamedTuple):
    node: Node
    mentions: list[Node]
    """Of the counter, in the step and in its test."""
    amount: Node | None = None
    """None for `++` and `--`."""
    limit: Node | None = None
    """What it is held against, as in `--n === 0`, or `n++; if (n === all)`."""

    @property
    def direction(self) -> int:
        return -1 if self.amount is None and field(self.node, "operator").type == "--" else 1


def counter_steps(root: Node) -> Iterator[CounterStep]:
    kinds = "(update_expression)(augmented_assignment_expression)(assignment_expression)"
    for node in find(root, kinds):
        counter = node.named_children[0]
        if (
            counter.type != "identifier"
            or not node.parent
            or any(map(_is_skipped, ancestors(node)))
        ):
            continue
        is_statement = node.parent.type == "expression_statement"
        if node.type != "update_expression":
            if is_statement and (step := _sum(node, counter)):
                yield step
        elif is_statement:
            yield _tested_next(node, counter) or CounterStep(node, [counter])
        elif node.children[0] != counter and (test := _operands(node.parent, _EQUALITY, node)):
            yield CounterStep(node, [counter], limit=test[1])


def _is_skipped(node: Node) -> bool:
    """A loop that only counts is left as it is."""
    return node.type in LOOPS and bool(counted_loops.skip_code(node))


def _sum(node: Node, counter: Node) -> CounterStep | None:
    if node.type == "assignment_expression":
        terms = _operands(field(node, "right"), _SUMS)
        is_sum = terms and terms[0].text == counter.text
        return CounterStep(node, [counter, terms[0]], terms[1]) if terms and is_sum else None
    return CounterStep(node, [counter], terms[1]) if (terms := _operands(node, _SUMS)) else None


def _tested_next(node: Node, counter: Node) -> CounterStep | None:
    following = node.parent and node.parent.next_named_sibling
    if not following or following.type != "if_statement":
        return None
    test = _operands(bare(field(following, "condition")), _EQUALITY)
    if not test or test[0].text != counter.text:
        return None
    return CounterStep(node, [counter, test[0]], limit=test[1])


def _operands(node: Node, operators: tuple[str, ...], first: Node | None = None) -> list[Node]:
    """Both, if it is one of these operations or the arguments of one."""
    if node.type == "arguments" and node.parent:
        node = node.parent
    if node.type == "call_expression":
        operator, operands = field(node, "function"), field(node, "arguments").named_children
    elif sign := node.child_by_field_name("operator"):
        operator, operands = sign, node.named_children
    else:
        return []
    is_found = text_of(operator) in operators and first in (None, *operands[:1])
    return operands if is_found and len(operands) == 2 else []
