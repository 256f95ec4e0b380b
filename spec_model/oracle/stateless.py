"""Recognizes a program whose tasks cannot affect each other, so that each prints the same in
every schedule. It errs only towards "no".

Such a program has a small vocabulary, in which the only built-ins schedule or print, and none of
its functions assigns to anything. So after the script's own run, no value ever changes.
"""

from tree_sitter import Node

from spec_model.ecma262.lowering import syntax
from spec_model.html.globals import GLOBALS
from spec_model.limits import Budget

_ANYWHERE = frozenset(
    "arguments array arrow_function binary_expression call_expression comment else_clause "
    "empty_statement escape_sequence expression_statement false formal_parameters "
    "function_declaration function_expression identifier if_statement lexical_declaration "
    "member_expression null number parenthesized_expression program property_identifier "
    "return_statement statement_block string string_fragment subscript_expression "
    "template_string template_substitution ternary_expression true undefined "
    "variable_declaration variable_declarator".split()
)
_OUTSIDE_FUNCTIONS = frozenset(
    "assignment_expression augmented_assignment_expression for_in_statement for_statement "
    "new_expression object_pattern shorthand_property_identifier_pattern update_expression "
    "while_statement".split()
)
_HARMLESS_NAMES = frozenset(
    "$loop MessageChannel String console data length log onmessage port1 port2 postMessage "
    "queueMicrotask queueTask setTimeout window".split()
)
_SET_UP_CALLS = frozenset({"addEventListener", "start"})
_DECLARATIONS = (
    "(variable_declarator name: (identifier) @node) (function_declaration name: (identifier) @node)"
    "(formal_parameters (identifier) @node) (arrow_function parameter: (identifier) @node)"
    "(for_in_statement kind: _ left: (identifier) @node)"
)
_FEATURES = frozenset(
    "setTimeout queueMicrotask task-sources window events window-events window-messages "
    "message-channel".split()
)


def is_stateless(source: str, features: set[str], budget: Budget) -> bool:
    """`features` are those that a whole run of the program uses."""
    if not features <= _FEATURES:
        return False
    _, root = syntax.parse(syntax.clean(source), "script", budget)
    declared = {
        syntax.text_of(node)
        for node in syntax.find(root, _DECLARATIONS)
        if node.type == "identifier"
    }
    variables = declared - (GLOBALS.keys() - {"event", "name"}) - {"eval", "arguments"}
    stack = [(root, False)]
    while stack:
        node, in_function = stack.pop()
        if not _is_harmless(node, in_function, variables):
            return False
        in_function |= node.type in syntax.FUNCTIONS
        stack += [(child, in_function) for child in node.named_children]
    return True


def _is_harmless(node: Node, in_function: bool, variables: set[str]) -> bool:
    kind = node.type
    if kind not in _ANYWHERE and (in_function or kind not in _OUTSIDE_FUNCTIONS):
        return False
    if kind == "subscript_expression":
        index = syntax.field(node, "index")
        is_remainder = index.type == "binary_expression" and index.children[1].type == "%"
        return index.type == "number" or is_remainder
    if not kind.endswith(("identifier", "identifier_pattern")):
        return True
    name = syntax.text_of(node)
    if name in _SET_UP_CALLS:
        callee = node.parent if kind == "property_identifier" else node
        return not in_function and callee is not None and _is_called(callee)
    return name in _HARMLESS_NAMES or (kind == "identifier" and name in variables)


def _is_called(node: Node) -> bool:
    return node.parent is not None and node.parent.child_by_field_name("function") == node
