"""Which code can have no effect but on variables. In doubt, it is taken to have one.

A call of a script's function is checked when it happens, since such a function says so as it
starts (js/watches.js). So is a built-in that is called by a bare name. A method must be one that is
known to be pure.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from tree_sitter import Node

from spec_model.ecma262.lowering.syntax import LOOPS, ancestors, field, is_async, text_of

_PURE_METHOD = re.compile(
    r"now|hrtime|bigint|uptime|timeRemaining|valueOf|get[A-Z]\w*|to[A-Z]\w*|random|abs|ceil|floor"
    r"|round|trunc|max|min|pow|sqrt|sign|sin|cos|tan|log|exp|parse|at|charAt|charCodeAt|get|has"
    r"|includes|indexOf|localeCompare|slice|split|startsWith|endsWith|substring|trim"
)
_COMPUTING = frozenset(
    "arguments array array_pattern binary_expression break_statement continue_statement "
    "do_statement else_clause empty_statement escape_sequence expression_statement false "
    "for_statement identifier if_statement lexical_declaration member_expression null number "
    "object_pattern optional_chain pair_pattern parenthesized_expression property_identifier "
    "return_statement sequence_expression shorthand_property_identifier_pattern statement_block "
    "string string_fragment subscript_expression template_string template_substitution "
    "ternary_expression this true undefined variable_declaration variable_declarator "
    "while_statement".split()
)
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression", "update_expression")
_TESTS = ("if_statement", "ternary_expression", *LOOPS)
_LARGEST = 400
"""Nodes in a function or a wait that is worth a look."""


def _below(*roots: Node) -> Iterator[Node]:
    pending = list(roots)
    while pending:
        yield (node := pending.pop())
        pending += node.named_children


def _only_computes(node: Node) -> bool:
    if node.type == "call_expression":
        callee = field(node, "function")
        if callee.type == "member_expression":
            return bool(_PURE_METHOD.fullmatch(text_of(field(callee, "property"))))
        return callee.type == "identifier" and text_of(callee) != "eval"
    if node.type == "new_expression":
        return text_of(field(node, "constructor")) == "Date"
    if node.type == "unary_expression":
        return node.children[0].type not in ("void", "delete")  # `await` reads as `void`.
    if node.type in _ASSIGNMENTS:
        return node.named_children[0].type == "identifier"
    return node.type in _COMPUTING


def _names(patterns: Iterator[Node]) -> set[str]:
    kinds = ("identifier", "shorthand_property_identifier_pattern")
    return {text_of(node) for node in _below(*patterns) if node.type in kinds}


def _declares(scope: Node, name: str) -> bool:
    statements = (child for child in scope.named_children if child.type == "lexical_declaration")
    return name in _declared(list(statements), "lexical_declaration")


def _assigned_outside(root: Node, nodes: list[Node]) -> set[str]:
    """The variables that `nodes` assign, other than a `let` that is declared within `root`."""
    found = set()
    for node in nodes:
        if node.type in _ASSIGNMENTS:
            name = text_of(node.named_children[0])
            scopes = takewhile(lambda outer: outer != root.parent, ancestors(node))
            if not any(_declares(scope, name) for scope in scopes):
                found.add(name)
    return found


def _declared(nodes: list[Node], kind: str) -> set[str]:
    declarations = (node for node in nodes if node.type == kind)
    return _names(field(each, "name") for node in declarations for each in node.named_children)


def is_pure(function: Node) -> bool:
    """Whether it assigns only to its own variables, and has no other effect."""
    is_generator = any(child.type == "*" for child in function.children)
    if is_async(function) or is_generator or function.descendant_count > _LARGEST:
        return False
    nodes = list(_below(field(function, "body")))
    if not all(map(_only_computes, nodes)):
        return False
    return _assigned_outside(function, nodes) <= _declared(nodes, "variable_declaration")


def changes_nothing(loop: Node) -> bool:
    """If such a loop goes round once, it goes round for ever."""
    if loop.descendant_count > _LARGEST:
        return False
    return all(node.type in _COMPUTING or _is_a_negation(node) for node in _below(loop))


def _is_a_negation(node: Node) -> bool:
    return node.type == "unary_expression" and node.children[0].type == "!"


@dataclass(frozen=True)
class BusyWait:
    """A loop that only computes, so that its length shows in nothing but some variables."""

    variables: frozenset[str]
    exit: Node | None
    """The block that every run of the loop ends with, which may do anything."""
    has_one_test: bool
    """Nothing but one comparison can end it."""


def as_wait(loop: Node) -> BusyWait | None:
    if loop.descendant_count > _LARGEST or loop.type == "for_in_statement":
        return None
    if loop.parent and loop.parent.type == "labeled_statement":
        return None
    exit_ = _only_exit(loop)
    nodes = [
        node
        for node in _below(loop)
        if not (exit_ and exit_.start_byte <= node.start_byte < exit_.end_byte)
    ]
    kinds = [node.type for node in nodes]
    leaves_otherwise = "return_statement" in kinds or (exit_ and "break_statement" in kinds)
    if leaves_otherwise or not all(map(_only_computes, nodes)):
        return None
    if "call_expression" not in kinds and "new_expression" not in kinds:
        return None
    changed = _assigned_outside(loop, nodes) | _declared(nodes, "variable_declaration")
    # The exit block is inside the loop, and so sees the loop's own variables too.
    own = _declared(nodes, "lexical_declaration")
    if exit_ and own & _names(iter([exit_])):
        return None
    operators = [field(node, "operator").type for node in nodes if node.type == "binary_expression"]
    tests = sum(kind in _TESTS for kind in kinds) + sum(sign in ("&&", "||") for sign in operators)
    comparisons = sum(sign in ("<", "<=", ">", ">=") for sign in operators)
    return BusyWait(frozenset(changed), exit_, tests - is_unconditional(loop) == comparisons == 1)


def is_unconditional(loop: Node) -> bool:
    condition = loop.child_by_field_name("condition")
    return condition is not None and text_of(condition).strip("(); \n") in ("", "true", "1", "!0")


def _only_exit(loop: Node) -> Node | None:
    """In `while (true) { if (…) { …; break; } }`, the inner block."""
    body = field(loop, "body")
    if not is_unconditional(loop):
        return None
    for statement in body.named_children if body.type == "statement_block" else [body]:
        if statement.type == "if_statement" and not statement.child_by_field_name("alternative"):
            block = field(statement, "consequence")
            last = block.named_children[-1:] if block.type == "statement_block" else [block]
            if last and last[0].type in ("break_statement", "return_statement"):
                return block
    return None
