"""The rewrite that notes what a task reads and writes. engine/js/footprints.js keeps the notes.

A function notes the variables that it shares with others when it starts, and when it resumes. Each
property is noted where it is used, and each call goes through the notes, which tell a built-in from
a function that takes its own. The result is a script again, with every line where it was.
"""

import json
import re
from collections.abc import Container, Iterator

from tree_sitter import Node

from spec_model.ecma262.lowering import counted_loops, syntax
from spec_model.ecma262.lowering.shared_variables import NOTES, SharedVariables
from spec_model.ecma262.lowering.splices import Splices
from spec_model.ecma262.lowering.syntax import FUNCTIONS, LOOPS, ancestors, field, find
from spec_model.ecma262.script import RUNTIME
from spec_model.errors import Untrackable
from spec_model.limits import Budget, Limits

_MEMBERS = ("member_expression", "subscript_expression")
_PATTERNS = ("object_pattern", "array_pattern")
_NEVER_OLD_OBJECTS = frozenset(
    "number string true false null undefined template_string update_expression arrow_function "
    "function_expression".split()
)
_NO_CONVERSION = frozenset("=== !== && || ?? &&= ||= ??= ! typeof void delete".split())
_LOOKS_AT_NO_PROPERTY = frozenset(
    "afterWait callee decide endWait exact id notSame presence same truth typeOf typeOfName".split()
)
"""Of the calls that tracking.py adds."""
_BUILT_IN_ERROR = re.compile(r"(?:Aggregate|Range|Reference|Syntax|Type|URI)Error")
"""rewrite.py must still see these called by name."""
_ACCOUNTS = {
    "dom/js/bridge.js": {"brands", "callbackIds", "callbacks", "handles", "wrappers"},
    "dom/js/interfaces.js": {"lacking"},
    "ecma262/js/module-loading.js": {"hooksFile"},
    "ecma262/js/promise.js": {"rejections"},
    "html/js/animation-frames.js": {"frames", "timestamp"},
    "html/js/module-scripts.js": {"lastParsed"},
}
"""Variables of the model's that only number things, or remember them for the bridge."""
_ENGINE = "ecma262/engine/"
"""Its files count as built-ins, but for the one that has state of a script's."""


def script_with_footprints(text: bytes, root: Node, *, is_global: bool) -> tuple[bytes, list[str]]:
    """Also gives the globals that it declares."""
    return _with_footprints(text, root, is_global, None)


def model_with_footprints(name: str, source: str) -> str:
    """`source` is what `modules.source_of` gives."""
    if name.startswith(_ENGINE) and not name.endswith("/console-methods.js"):
        return source
    head, arrow, module = source.partition("=>")
    text, root = syntax.parse(module.encode(), "script", Budget(Limits()))
    text, _ = _with_footprints(text, root, False, _ACCOUNTS.get(name, ()))
    return head + arrow + text.decode().lstrip(";")


def _with_footprints(
    text: bytes, root: Node, is_global: bool, ignored: Container[str] | None
) -> tuple[bytes, list[str]]:
    try:
        splices = Splices(text)
        variables = SharedVariables(splices, root, is_global, ignored)
        _Footprints(splices, variables, ignored or ()).visit(root)
    except RecursionError:
        raise Untrackable("code that is nested so deeply") from None
    return splices.result(), variables.scopes.lexicals + variables.scopes.properties


class _Footprints:
    def __init__(
        self, splices: Splices, variables: SharedVariables, ignored: Container[str]
    ) -> None:
        self.splices = splices
        self.variables = variables
        self.ignored = ignored
        self.targets: set[Node] = set()
        """Properties that must stay references, to be assigned or deleted."""
        self.converted: set[Node] = set()
        self.tags: set[Node] = set()
        self.chained: set[Node] = set()

    def visit(self, node: Node) -> None:
        """Outermost first, as `Splices` needs."""
        kind = node.type
        self.variables.visit(node)
        if kind in LOOPS and counted_loops.skip_code(node):
            return
        if change := getattr(self, kind, None):
            change(node)
        for child in node.named_children:
            if child.named_child_count or child.type in ("object", "array", "statement_block"):
                self.visit(child)
            else:
                self.variables.visit(child)

    def note(self, how: str, node: Node, until: Node | None = None) -> None:
        """`how` is a method of the notes. The value is in use until the end of `until`."""
        if not _is_harmless(node):
            self.hold(how, node, until)
            self.splices.wrap(node, f"{NOTES}.{how}((", "))")

    def hold(self, how: str, node: Node, until: Node | None) -> None:
        if until and (head := self.variables.held_across_suspensions(how, until)):
            self.splices.wrap(node, head, ")")

    def unpack(self, pattern: Node, value: Node | None, until: Node | None = None) -> None:
        if pattern.type in _PATTERNS:
            self.targets.update(_targets_in(pattern))
            if value:
                is_flat = len(find(pattern, "(object_pattern)(array_pattern)")) == 1
                self.note("list" if is_flat else "deep", value, until or pattern)

    # Properties.

    def member_expression(self, node: Node) -> None:
        owner = field(node, "object")
        if self._is_left_alone(owner):
            return
        name = node.child_by_field_name("property")
        opener = next(c for c in node.children if c.type in (".", "[", "optional_chain"))
        is_target = node in self.targets
        if owner.type == "super":
            return self._super(node, name, opener)
        if self._begin_chain(node) and is_target:
            raise Untrackable("delete with ?.")
        if name and name.type == "private_property_identifier":
            return self._private(node, name, opener, is_target)
        key = json.dumps(self.splices.of(name)) if name else ""
        if is_target:
            held = self.variables.held_across_suspensions("at", _assignment_around(node))
            method = "change" if node in self.converted else "tag" if node in self.tags else "at"
            self.splices.wrap(node, f"{held}{NOTES}.{method}(", f"){')' * bool(held)}[{NOTES}.key]")
        else:
            self.splices.wrap(node, f"{NOTES}.get(", ")")
        is_optional = opener.type == "optional_chain"
        if is_optional:
            self.splices.wrap(owner, f"{NOTES}.maybe(", ")")
        self.splices.replace_node(opener, ",")
        if name:
            self.splices.replace_node(name, key)
            return
        if is_optional:
            self.splices.replace_node(next(c for c in node.children if c.type == "["), "")
        self.splices.insert(
            field(node, "index").start_byte, f"{self._unless_skipped(node, 'void 0')}("
        )
        self.splices.replace_node(node.children[-1], ")")

    def subscript_expression(self, node: Node) -> None:
        self.member_expression(node)

    def _super(self, node: Node, name: Node | None, opener: Node) -> None:
        if not name or node in self.converted:
            raise Untrackable("super with a computed key, or with += or its like")
        self.splices.replace_node(opener, f"[{NOTES}.inherited(")
        self.splices.replace_node(name, f"{json.dumps(self.splices.of(name))})]")

    def _private(self, node: Node, name: Node, opener: Node, is_target: bool) -> None:
        private = self.splices.of(name)
        body, declaration = next(
            (body, member)
            for body in ancestors(node)
            if body.type == "class_body"
            for member in body.named_children
            for key in ("name", "property")
            if (own := member.child_by_field_name(key)) and self.splices.of(own) == private
        )
        is_field = declaration.type == "field_definition"
        key = json.dumps(f"{private} {self.variables.site(body)}") if is_field else "null"
        arguments = f",{key},o=>o.{private}"
        if opener.type == "optional_chain":
            raise Untrackable("?. before a private name")
        if is_target:
            held = self.variables.held_across_suspensions("at", _assignment_around(node))
            arguments += f",{int(node in self.converted)}){')' * bool(held)}"
            self.splices.wrap(field(node, "object"), f"{held}{NOTES}.atPrivate(", arguments)
        else:
            self.splices.wrap(node, f"{NOTES}.getPrivate(", ")")
            self.splices.replace_node(opener, "")
            self.splices.replace_node(name, arguments)

    def _is_left_alone(self, owner: Node) -> bool:
        name = self.splices.of(owner) if owner.type == "identifier" else ""
        return name == RUNTIME or name in self.ignored

    # An optional chain runs to its end, with each later link told to do nothing.

    def _begin_chain(self, node: Node) -> bool:
        if node not in self.chained:
            links = list(_links(node))
            while links and not links[-1].child_by_field_name("optional_chain"):
                links.pop()
            if links:
                self.chained.update(links)
                self.splices.wrap(node, f"{NOTES}.endChain(", ")")
        return node in self.chained

    def _unless_skipped(self, link: Node, instead: str) -> str:
        return f" {NOTES}.skips?{instead}:" if link in self.chained else ""

    # Calls.

    def call_expression(self, node: Node) -> None:
        callee, arguments = field(node, "function"), field(node, "arguments")
        inner = syntax.bare(callee)
        is_method = inner.type in _MEMBERS
        owner = field(inner, "object") if is_method else None
        if arguments.type != "arguments":
            self.targets.add(inner)
            self.tags.add(inner)
            return
        if owner and self._is_left_alone(owner):
            name = self.splices.of(inner).rpartition(".")[2]
            if self.splices.of(owner) == RUNTIME and name not in _LOOKS_AT_NO_PROPERTY:
                self._note_arguments(arguments)
            return
        if inner.type in ("super", "import") or self._is_built_in_error(inner):
            return self._note_arguments(arguments)
        self._begin_chain(node)
        self.splices.insert(node.start_byte, f" {NOTES}.call(")
        if optional := node.child_by_field_name("optional_chain"):
            self.splices.wrap(callee, f"{NOTES}.maybe(", ")")
            self.splices.replace_node(optional, "")
        this = f"{NOTES}.self" if owner else self.variables.receiver_for(inner)
        self.splices.replace_node(
            arguments.children[0], f",{'this' if owner and owner.type == 'super' else this},"
        )
        for each in arguments.named_children if node in self.chained else ():
            is_spread = each.type == "spread_element"
            skip = self._unless_skipped(node, '""' if is_spread else "void 0")
            self.splices.insert((each.named_children[0] if is_spread else each).start_byte, skip)

    def new_expression(self, node: Node) -> None:
        arguments = node.child_by_field_name("arguments")
        if self._is_built_in_error(field(node, "constructor")):
            return self._note_arguments(arguments) if arguments else None
        self.splices.replace_node(node.children[0], f" {NOTES}.make(")
        if arguments:
            self.splices.replace_node(arguments.children[0], ",")
        else:
            self.splices.close_expression(node, ")")

    def _is_built_in_error(self, callee: Node) -> bool:
        is_name = callee.type == "identifier"
        return is_name and bool(_BUILT_IN_ERROR.fullmatch(self.splices.of(callee)))

    def _note_arguments(self, arguments: Node) -> None:
        for each in arguments.named_children:
            value = each.named_children[0] if each.type == "spread_element" else each
            self.note("deep", value, arguments)

    # What the engine does to an object without a call.

    def object(self, node: Node) -> None:
        self.splices.wrap(node, f"{NOTES}.born(", ")")

    def array(self, node: Node) -> None:
        self.object(node)

    def spread_element(self, node: Node) -> None:
        self.note("list", node.named_children[0])

    def template_substitution(self, node: Node) -> None:
        self.note("deep", node.named_children[0], node.parent)

    def computed_property_name(self, node: Node) -> None:
        if find(node, "".join(f"({kind})" for kind in FUNCTIONS)):
            raise Untrackable("a function in a computed key")
        self.note("deep", node.named_children[0], node.parent)

    def class_heritage(self, node: Node) -> None:
        self.note("extend", node.named_children[0])

    def unary_expression(self, node: Node) -> None:
        operator, argument = field(node, "operator").type, field(node, "argument")
        if operator == "delete" and syntax.bare(argument).type in _MEMBERS:
            self.targets.add(syntax.bare(argument))
            self.splices.wrap(node, f"{NOTES}.deleted(", ")")
        elif operator not in _NO_CONVERSION:
            self.note("deep", argument)

    def binary_expression(self, node: Node) -> None:
        left, operator, right = field(node, "left"), field(node, "operator"), field(node, "right")
        if operator.type == "in":
            if left.type != "private_property_identifier" and not self._is_left_alone(right):
                self.splices.wrap(node, f"{NOTES}.has(", ")")
                self.splices.replace_node(operator, ",")
        elif operator.type == "instanceof":
            self.note("list", right)
        elif operator.type in ("==", "!=") and "null" in (left.type, right.type):
            return
        elif operator.type not in _NO_CONVERSION:
            self.note("deep", left, right)
            self.note("deep", right)

    def update_expression(self, node: Node) -> None:
        self._convert_and_assign(node, syntax.bare(field(node, "argument")))

    def augmented_assignment_expression(self, node: Node) -> None:
        target = syntax.bare(field(node, "left"))
        self.targets.add(target)
        if field(node, "operator").type not in _NO_CONVERSION:
            self._convert_and_assign(node, target)
            self.note("deep", field(node, "right"))

    def _convert_and_assign(self, node: Node, target: Node) -> None:
        self.targets.add(target)
        self.converted.add(target)
        if target.type == "identifier":
            held = self.variables.held_across_suspensions("deep", node)
            old = f"{held}{NOTES}.deep({self.splices.of(target)}){')' * bool(held)}"
            self.splices.wrap(node, f"{RUNTIME}.id(({old},", "))")

    def assignment_expression(self, node: Node) -> None:
        target = syntax.bare(field(node, "left"))
        self.targets.add(target)
        self.unpack(field(node, "left"), field(node, "right"))
        if (name := target.child_by_field_name("property")) and name.text == b"length":
            self.note("deep", field(node, "right"))  # An array converts it.

    def variable_declarator(self, node: Node) -> None:
        self.unpack(field(node, "name"), node.child_by_field_name("value"))

    def assignment_pattern(self, node: Node) -> None:
        self.unpack(field(node, "left"), field(node, "right"))

    def catch_clause(self, node: Node) -> None:
        if (parameter := node.child_by_field_name("parameter")) and parameter.type in _PATTERNS:
            raise Untrackable("a pattern in a catch clause")

    def for_in_statement(self, node: Node) -> None:
        left, right = syntax.bare(field(node, "left")), field(node, "right")
        self.targets.update([left, *_targets_in(left)])
        self.note("deep" if left.type in _PATTERNS else "list", right, node)

    def yield_expression(self, node: Node) -> None:
        if any(child.type == "*" for child in node.children):
            self.note("list", node.named_children[0], node)


def _is_harmless(node: Node) -> bool:
    node = syntax.bare(node)
    if node.type in ("binary_expression", "unary_expression"):
        return field(node, "operator").type not in ("&&", "||", "??", "void")  # Or an await.
    return node.type in _NEVER_OLD_OBJECTS


def _links(node: Node) -> Iterator[Node]:
    while node.type in (*_MEMBERS, "call_expression"):
        yield node
        node = node.named_children[0]


def _targets_in(pattern: Node) -> Iterator[Node]:
    if pattern.type in ("assignment_pattern", "object_assignment_pattern"):
        yield from _targets_in(field(pattern, "left"))
    elif pattern.type == "pair_pattern":
        yield from _targets_in(field(pattern, "value"))
    elif pattern.type in (*_PATTERNS, "rest_pattern"):
        for child in pattern.named_children:
            yield from _targets_in(child)
    else:
        yield syntax.bare(pattern)


def _assignment_around(target: Node) -> Node:
    kinds = ("_expression", "_statement")
    outer = (each for each in ancestors(target) if each.type != "parenthesized_expression")
    return next(each for each in outer if each.type.endswith(kinds))
