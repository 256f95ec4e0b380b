"""Which expressions can never give an open value, so that their operators need no tracking."""

from collections import defaultdict

from tree_sitter import Node

from spec_model.ecma262.lowering.syntax import field, find, text_of

_LITERALS = frozenset(
    {"number", "string", "true", "false", "null", "undefined", "regex", "update_expression"}
)
_TESTS = frozenset("< <= > >= == != === !== in instanceof".split())
_NAME = ("identifier", "identifier_pattern")
_DEEPEST = 12

_OTHER_BINDINGS = """(formal_parameters)(array_pattern)(object_pattern)(catch_clause)
(arrow_function parameter: (_))(for_in_statement)
(assignment_expression left: (member_expression))"""
_BOUND_BY = {
    "catch_clause": "parameter",
    "arrow_function": "parameter",
    "for_in_statement": "left",
    "assignment_expression": "left",
}
_ASSIGNMENTS = "(variable_declarator)(assignment_expression)(augmented_assignment_expression)"


class ClosedValues:
    """Goes by name: a variable is closed if all that is assigned to any of that name is."""

    def __init__(self, text: bytes, root: Node, words: frozenset[str], opened: set[str]) -> None:
        """`opened` are variables that get an open value in some other way."""
        self._text = text
        self._names: set[str] = set()
        if words & {"eval", "with", "Function"}:
            return
        values: dict[str, list[Node]] = defaultdict(list)
        for node in find(root, _ASSIGNMENTS):
            target, *value = node.named_children
            values[text_of(target)] += value
            if node.type == "variable_declarator" and target.type == "identifier":
                self._names.add(text_of(target))
        for binding in find(root, _OTHER_BINDINGS):
            part = _BOUND_BY.get(binding.type)
            pending = binding.children_by_field_name(part) if part else [binding]
            while pending:
                node = pending.pop()
                self._names.discard(text_of(node) if node.type.endswith(_NAME) else "")
                pending += node.named_children
        self._names -= opened
        if words & {"globalThis", "window", "self", "this"}:  # A global var is also a property.
            for declaration in find(root, "(variable_declaration)"):
                self._names -= {text_of(field(each, "name")) for each in declaration.named_children}
        while opened := {n for n in self._names if not all(map(self.has, values[n]))}:
            self._names -= opened

    def has(self, node: Node, depth: int = 0) -> bool:
        """Whether the expression is a primitive that no open value goes into."""
        kind = node.type
        if kind in _LITERALS:
            return True
        if kind == "identifier":
            return text_of(node) in self._names
        if kind == "binary_expression" and field(node, "operator").type in _TESTS:
            return True
        if kind == "unary_expression":
            if self._text.startswith(b"await", node.start_byte):
                return False
            if node.children[0].type not in "+-~":
                return True
        elif kind == "template_string":
            return not any(child.type == "template_substitution" for child in node.children)
        elif kind not in ("binary_expression", "parenthesized_expression"):
            return False
        return depth < _DEEPEST and all(self.has(each, depth + 1) for each in node.named_children)
