"""What can be told of a script from its text. In doubt, each gives the cautious answer."""

import re

from tree_sitter import Node

from spec_model.ecma262.lowering.syntax import ancestors, field, find, is_async, text_of

_LEAVES = ("identifier", "number", "true", "false", "this", "string", "property_identifier")
_PLAIN_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function")

_NAMES_OF_THE_GLOBAL = (
    b"globalThis window self global this top parent frames currentTarget defaultView".split()
)
_HOLDS_GLOBAL = re.compile(
    rb"\b(%s)\b" % b"|".join(_NAMES_OF_THE_GLOBAL)
    + rb"(?!\s*\??\.\s*(?!hasOwnProperty|propertyIsEnumerable|valueOf|__proto__)[\w$#])"
)
_ESCAPED_LETTER = re.compile(rb"\\(?:u00|u\{0*|x)[4-7]")
_REFLECTION = re.compile(
    rb"\b(?:Object\b(?!\.(?:assign|create|freeze|is)\()|Reflect|hasOwnProperty|propertyIsEnumerable"
    rb"|__proto__)"
)
_LIKE_A_KEY = re.compile(rb"[\w$)\]./]\s*\[|\]\s*:|\bin\b")
_COMPUTED_KEYS = """(subscript_expression)(computed_property_name)
(binary_expression operator: "in")(for_in_statement operator: "in")"""


def is_reflective(code: bytes, root: Node, holds_it: bool) -> bool:
    """Whether the script may reach a global whose name is not one of its words, or ask whether one
    exists: it holds the global object (see `holds_global`), and has a way to give a key."""
    if _ESCAPED_LETTER.search(code):
        return True
    return holds_it and bool(_REFLECTION.search(code) or find(root, _COMPUTED_KEYS))


def may_give_a_key(code: bytes) -> bool:
    """For a global object that another script holds. Few meet one, so this spares the tree."""
    return bool(_LIKE_A_KEY.search(code) or _REFLECTION.search(code))


def holds_global(code: bytes, root: Node) -> bool:
    """Whether the script may have the global object as a value."""
    if not any(map(code.__contains__, _NAMES_OF_THE_GLOBAL)):
        return False
    spans = (match.span() for match in _HOLDS_GLOBAL.finditer(code))
    return any((n := root.descendant_for_byte_range(*s)) and n.byte_range == s for s in spans)


def _short_circuits(node: Node) -> bool:
    return node.type == "binary_expression" and field(node, "operator").type in ("&&", "||", "??")


def probed(root: Node, names: frozenset[str], words: frozenset[str]) -> frozenset[str]:
    """Those of `names` whose existence as globals the script may test without an error."""
    names_global = not words.isdisjoint({"globalThis", "window", "self", "this"})
    patterns = '(unary_expression operator: "typeof")' + "(property_identifier)" * names_global
    tested = (text_of(node).removeprefix("typeof").strip("() \n") for node in find(root, patterns))
    return names.intersection(tested)


def endless_functions(nodes: list[Node]) -> set[Node]:
    """The functions that do nothing but call each other, so that no script can tell how deep the
    stack was when it overflowed."""
    calls: dict[str, tuple[Node, set[str]]] = {}
    for function in nodes:
        if function.type not in _PLAIN_FUNCTIONS or function.descendant_count > 60:
            continue
        if "." not in text_of(function) and (callees := _only_calls(function)):
            name = function.child_by_field_name("name")
            name = name or next(ancestors(function)).child_by_field_name("name")
            if name and not is_async(function):
                calls[text_of(name)] = function, callees
    while leaving := [key for key, (_, callees) in calls.items() if not callees <= calls.keys()]:
        for caller in leaving:
            del calls[caller]
    return {function for function, _ in calls.values()}


def _only_calls(function: Node) -> set[str]:
    """The names that a function calls, if it has no branch and no other effect."""
    callees = set()
    pending = [field(function, "body")]
    while pending:
        node = pending.pop()
        if node.type == "call_expression" and field(node, "function").type == "identifier":
            callees.add(text_of(field(node, "function")))
            pending += field(node, "arguments").named_children
        elif (
            (node.type == "binary_expression" and not _short_circuits(node))
            or node.type
            in (
                "statement_block",
                "expression_statement",
                "parenthesized_expression",
            )
            or (node.type == "return_statement" and not node.next_named_sibling)
        ):
            pending += node.named_children
        elif node.type not in _LEAVES:
            return set()
    return callees
