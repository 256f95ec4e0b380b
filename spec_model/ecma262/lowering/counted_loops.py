"""Loops that do nothing but count, which people write to make a delay."""

import re

from tree_sitter import Node

from spec_model.ecma262.lowering.syntax import bare, field, text_of
from spec_model.ecma262.script import HIDDEN, RUNTIME

_BOUND = frozenset({"number", "binary_expression", "parenthesized_expression", "identifier"})
_LARGEST = 60


def skip_code(loop: Node) -> str | None:
    """An expression that moves the loop's variables on to its last turns, if it only counts."""
    if loop.type == "for_in_statement" or loop.descendant_count > _LARGEST:
        return None
    condition = bare(field(loop, "condition"))
    counter, bound = condition, "0"
    if condition.type == "binary_expression":
        if field(condition, "operator").type not in ("<", "<=", ">", ">=", "!=", "!=="):
            return None
        counter, right = field(condition, "left"), field(condition, "right")
        if not _is_arithmetic(right):
            return None
        bound = " ".join(text_of(right).split())
    updates = [field(loop, "body"), *loop.children_by_field_name("increment")]
    if counter.type == "update_expression":
        updates.append(counter)
        counter = field(counter, "argument")
    steps: dict[str, int] = {}
    if not all(_add_steps(each, steps) for each in updates):
        return None
    if not steps.get(name := text_of(counter)) or steps.keys() & re.findall(r"[\w$]+", bound):
        return None
    names = [name, *(other for other in steps if other != name)]
    turns = HIDDEN + "k"
    moves = ",".join(f"{each}+={turns}*{steps[each]}" for each in names)
    state = ",".join(f"{each},{steps[each]}" for each in names)
    return f"({turns}=>{{if({turns}){moves}}})({RUNTIME}.skip({bound},{state}))"


def _is_arithmetic(node: Node) -> bool:
    return node.type in _BOUND and all(map(_is_arithmetic, node.named_children))


def _add_steps(node: Node, steps: dict[str, int]) -> bool:
    """False if the statement does anything but add whole numbers to variables."""
    node = bare(node)
    if node.type in ("statement_block", "empty_statement", "sequence_expression"):
        return all(_add_steps(child, steps) for child in node.named_children)
    if node.type not in ("update_expression", "augmented_assignment_expression"):
        return False
    variable, *amount = node.named_children
    operator = field(node, "operator").type
    size = text_of(amount[0]) if amount else "1"
    if variable.type != "identifier" or operator[0] not in "+-":
        return False
    if not re.fullmatch(r"[1-9]\d{0,8}", size):
        return False
    steps[text_of(variable)] = steps.get(text_of(variable), 0) + int(operator[0] + size)
    return True
