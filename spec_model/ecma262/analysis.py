"""What can be told of a script from its text. In doubt, each gives the cautious answer."""

import re
from itertools import islice

from tree_sitter import Node

from spec_model.ecma262.syntax import FUNCTIONS, ancestors, field, find, is_async

_CLOCKS = frozenset({"Date", "performance"})
_READING = re.compile(
    rb"(?:(?:window|self|globalThis)\.)?(?:Date|performance)\.now\(\)"
    rb"|newDate(?:\(\))?|\(?newDate(?:\(\))?\)?\.(?:get\w+|valueOf)\(\)"
)
_MOST_READINGS = 100
"""Following each takes a pass over the script's names."""
_OPAQUE = frozenset(
    {"eval", "Function", "Proxy", "toPrimitive", "defineProperty", "defineProperties"}
    | {"__defineGetter__", "timeStamp", "timeRemaining", "hrtime", "uptime"}
)
"""With one of these, an innocent expression may run code, or the clock has another reader."""
_HOOK = re.compile(
    rb"\bget\s+[\w$#\[\"']+[^\n(]{0,200}\(|(?:valueOf|toString)\s*(?:[:=]|\(\s*\)\s*\{)"
)
_OPERATIONS = ("binary_expression", "unary_expression", "parenthesized_expression")
_LEAVES = ("identifier", "number", "true", "false", "this", "string", "property_identifier")
_NAMES = "(identifier)(property_identifier)(shorthand_property_identifier)(string_fragment)"


_PLAIN_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function")

_HOLDS_GLOBAL = re.compile(
    rb"\b(globalThis|window|self|global|this|currentTarget|defaultView)\b"
    rb"(?!\s*\??\.\s*(?!hasOwnProperty|propertyIsEnumerable|valueOf)[\w$#])"
)
_ESCAPED_LETTER = re.compile(rb"\\(?:u00|u\{0*|x)[4-7]")
_REFLECTION = re.compile(
    rb"\b(?:Object\b(?!\.(?:assign|create|freeze|is)\()|Reflect|hasOwnProperty|propertyIsEnumerable)"
)
_COMPUTED_KEYS = """(subscript_expression)(computed_property_name)
(binary_expression operator: "in")(for_in_statement operator: "in")"""


def is_reflective(code: bytes, root: Node) -> bool:
    """Whether the script may reach a global whose name is not one of its words, or ask whether one
    exists: it holds the global object as a value, and has a way to give a key."""
    if _ESCAPED_LETTER.search(code):
        return True
    for match in _HOLDS_GLOBAL.finditer(code):
        node = root.descendant_for_byte_range(*match.span())
        if node and node.byte_range == match.span():
            return bool(_REFLECTION.search(code) or find(root, _COMPUTED_KEYS))
    return False


def _text(node: Node) -> bytes:
    return node.text or b""


def _is_reading(node: Node) -> bool:
    short = node.end_byte - node.start_byte < 80
    return short and bool(_READING.fullmatch(b"".join(_text(node).split())))


def _short_circuits(node: Node) -> bool:
    return node.type == "binary_expression" and field(node, "operator").type in ("&&", "||", "??")


def _is_pure(expression: Node) -> bool:
    """Arithmetic on variables and readings of the clock."""
    pending = [expression]
    while pending:
        node = pending.pop()
        if node.type in _LEAVES or _is_reading(node):
            continue
        if node.type == "call_expression":
            if not re.fullmatch(rb"[\w$]+\.get(?:Time|Seconds|Milliseconds)\(\)", _text(node)):
                return False
        elif _short_circuits(node):
            return False
        elif node.type == "member_expression" or (
            node.type in _OPERATIONS and node.children[0].type not in ("void", "delete")
        ):
            pending += node.named_children
        else:
            return False
    return True


def _statements(body: Node) -> list[Node]:
    statements = body.named_children if body.type == "statement_block" else [body]
    return [each for each in statements if each.type != "empty_statement"]


def _may_be_code(string: Node) -> bool:
    call = next((up for up in ancestors(string) if up.type == "call_expression"), None)
    return not (call and _text(call).startswith(b"console."))


class _ClockFlow:
    """Follows readings through variables, and fails if one gets anywhere but a busy-wait."""

    def __init__(self, root: Node) -> None:
        self.names = find(root, _NAMES)
        self.pending = [node for node in self.names if self._names_a_clock(node)]
        self.followed: set[tuple[bytes, int]] = set()

    @staticmethod
    def _names_a_clock(name: Node) -> bool:
        if name.type != "string_fragment":
            return _text(name).decode() in _CLOCKS
        return bool(re.search(rb"Date|performance", _text(name))) and _may_be_code(name)

    def stays_in_waits(self) -> bool:
        if len(self.pending) > _MOST_READINGS:
            return False
        for node in self.pending:
            if not any(map(_is_reading, islice(ancestors(node), 5))):
                return False
        while self.pending:
            if not self._follow(self.pending.pop()):
                return False
        return True

    def _follow(self, node: Node) -> bool:
        inner = node
        for outer in ancestors(node):
            if outer.type in ("variable_declarator", "assignment_expression"):
                return self._assigned(outer)
            if outer.type.endswith("_statement"):
                loop = outer
                if outer.type == "if_statement":
                    loop = next(up for up in ancestors(outer) if up.type != "statement_block")
                return inner == outer.child_by_field_name("condition") and self._is_wait(loop)
            inner = outer
        return False

    def _assigned(self, node: Node) -> bool:
        target, *value = node.named_children
        if target.type != "identifier" or not all(map(_is_pure, value)):
            return False
        scope = self._scope(node) if node.type == "variable_declarator" else None
        if scope is None:
            if next(ancestors(node)).type not in ("expression_statement", "for_statement"):
                return False
            scope = self._scope_declaring(target)
        if (_text(target), scope.id) not in self.followed:
            self.followed.add((_text(target), scope.id))
            word = re.compile(rb"(?<![\w$])" + re.escape(_text(target)) + rb"(?![\w$])")
            for name in self.names:
                inside = scope.start_byte <= name.start_byte < scope.end_byte
                if inside and self._may_mean(name, word, scope):
                    self.pending.append(name)
        return True

    def _may_mean(self, name: Node, word: re.Pattern[bytes], scope: Node) -> bool:
        if name.type.endswith("identifier") and name.type != "property_identifier":
            return bool(word.fullmatch(_text(name)))
        if scope.type != "program" or not word.search(_text(name)):
            return False
        # A global is also a property of the global object, and a timer's string can name it.
        parent = next(ancestors(name))
        if name.type == "property_identifier":
            owner = parent.child_by_field_name("object")
            return owner is not None and _text(owner).decode() not in _CLOCKS
        return _may_be_code(name)

    @staticmethod
    def _scope(declarator: Node) -> Node:
        declaration, *outer = ancestors(declarator)
        if declaration.type == "lexical_declaration" and not outer[0].type.startswith("switch"):
            return outer[0]
        return next((node for node in outer if node.type in FUNCTIONS), outer[-1])

    def _scope_declaring(self, target: Node) -> Node:
        """The innermost scope known to declare the variable, or else the whole script."""
        outer = list(ancestors(target))
        return next((up for up in outer if (_text(target), up.id) in self.followed), outer[-1])

    def _is_wait(self, loop: Node) -> bool:
        """A loop that does nothing but read the clock into variables, and leave."""
        if loop.type not in ("while_statement", "do_statement", "for_statement"):
            return False
        condition = field(loop, "condition")
        if condition.type != "empty_statement" and not _is_pure(condition):
            return False
        increment = loop.child_by_field_name("increment")
        if increment and not self._is_idle(increment):
            return False
        return all(map(self._is_idle, _statements(field(loop, "body"))))

    def _is_idle(self, node: Node) -> bool:
        if node.type in ("expression_statement", "lexical_declaration", "variable_declaration"):
            return all(map(self._is_idle, node.named_children))
        if node.type in ("assignment_expression", "variable_declarator"):
            return self._assigned(node)
        if node.type == "if_statement" and not node.child_by_field_name("alternative"):
            leaves = [_text(each).strip(b"; ") for each in _statements(field(node, "consequence"))]
            return leaves == [b"break"] and _is_pure(field(node, "condition"))
        return _text(node).strip(b"; ") == b"continue"


def waits_only(text: bytes, root: Node, words: frozenset[str], reflective: bool) -> bool:
    """Whether the script reads the clock, but only to wait."""
    if reflective or not words & _CLOCKS or words & _OPAQUE or _HOOK.search(text):
        return False
    if re.search(rb"\bget(?:Time|Seconds|Milliseconds)\s*(?:[:=]|\(\s*\)\s*\{)", text):
        return False
    if "with" in words and find(root, "(with_statement)"):
        return False
    return _ClockFlow(root).stays_in_waits()


def endless_functions(nodes: list[Node]) -> set[Node]:
    """The functions that do nothing but call each other, so that no script can tell how deep the
    stack was when it overflowed."""
    calls: dict[bytes, tuple[Node, set[bytes]]] = {}
    for function in nodes:
        if function.type not in _PLAIN_FUNCTIONS or function.descendant_count > 60:
            continue
        if b"." not in _text(function) and (callees := _only_calls(function)):
            name = function.child_by_field_name("name")
            name = name or next(ancestors(function)).child_by_field_name("name")
            if name and not is_async(function):
                calls[_text(name)] = function, callees
    while leaving := [key for key, (_, callees) in calls.items() if not callees <= calls.keys()]:
        for caller in leaving:
            del calls[caller]
    return {function for function, _ in calls.values()}


def _only_calls(function: Node) -> set[bytes]:
    """The names that a function calls, if it has no branch and no other effect."""
    callees = set()
    pending = [field(function, "body")]
    while pending:
        node = pending.pop()
        if node.type == "call_expression" and field(node, "function").type == "identifier":
            callees.add(_text(field(node, "function")))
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
