"""The rewrite that lets open values through a script. js/open-values.js says what they are.

An operator that would convert one, and so make it steer, becomes a call that keeps it open. One
that would take it for an object without converting it, such as `typeof` or `===`, becomes a call
that sees the primitive. The result is a script again, which the other rewrites take as any other.
"""

import json
import re

from tree_sitter import Node

from spec_model.ecma262.lowering import analysis, counted_loops, effects, syntax
from spec_model.ecma262.lowering.closed_values import ClosedValues
from spec_model.ecma262.lowering.splices import Splices
from spec_model.ecma262.lowering.syntax import FUNCTIONS, LOOPS, bare, field, find, text_of
from spec_model.ecma262.script import HIDDEN, RUNTIME

_ARITHMETIC = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "%": "remainder",
    "|": "or",
    ">>": "shift",
    ">>>": "unsignedShift",
}
_ORDER = {"<": "less", "<=": "atMost", ">": "greater", ">=": "atLeast"}
_EQUALITY = {"===": "same", "!==": "notSame", "==": "alike", "!=": "unlike"}
_UNARY = {"typeof": "typeOf", "+": "plus", "-": "minus", "~": "invert"}
_LOGIC = {"&&": "truth", "||": "truth", "??": "presence"}
_CONVERSION = re.compile(
    r"""["']?(?:toString|valueOf)["']?|.*toPrimitive\]|.*\.(toString|valueOf)"""
)

_VISITED = (
    "augmented_assignment_expression binary_expression call_expression if_statement "
    "new_expression switch_case switch_statement template_string ternary_expression "
    "unary_expression".split()
)


def tracked(
    text: bytes, root: Node, words: frozenset[str], imported: frozenset[str], *, decisions: bool
) -> bytes:
    """With `decisions`, each condition also reports which way it goes."""
    tracking = _Tracking(text, root, words, imported, decisions)
    tracking.run()
    return tracking.splices.result()


class _Tracking:
    def __init__(
        self,
        text: bytes,
        root: Node,
        words: frozenset[str],
        imported: frozenset[str],
        decisions: bool,
    ) -> None:
        self.splices = Splices(text)
        self.decisions = decisions
        self.nodes = find(root, "".join(f"({kind})" for kind in [*_VISITED, *FUNCTIONS, *LOOPS]))
        loops = (node for node in self.nodes if node.type in LOOPS)
        self.waits = {loop: wait for loop in loops if (wait := effects.as_wait(loop))}
        opened = {name for wait in self.waits.values() for name in wait.variables}
        self.closed = ClosedValues(text, root, words, opened | imported)
        self.has_watches = bool(self.waits or words & {"sort", "toSorted"})
        self.left_alone_until = 0
        self.wait_ends = self.pure_code_ends = 0
        self.loop_conditions: set[Node] = set()

    def run(self) -> None:
        endless = analysis.endless_functions(self.nodes)
        for node in self.nodes:
            if node in endless:  # The main rewrite must know these for what they are.
                self.left_alone_until = node.end_byte
            if node.start_byte < self.left_alone_until:
                continue
            if node.type in FUNCTIONS:
                self.function(node)
            elif node.type in LOOPS:
                self.loop(node)
            else:
                getattr(self, node.type)(node)

    def call(self, name: str, node: Node) -> None:
        self.splices.wrap(node, f"{RUNTIME}.{name}((", "))")

    def unless_closed(self, name: str, node: Node) -> None:
        if not self.closed.has(node):
            self.call(name, node)

    def condition(self, node: Node) -> None:
        self.decision(bare(node))
        self.unless_closed("truth", bare(node))

    def decision(self, node: Node) -> None:
        if self.decisions:
            self.splices.wrap(node, f"{RUNTIME}.decide({node.end_byte},(", "))")

    # Statements.

    def if_statement(self, node: Node) -> None:
        self.condition(field(node, "condition"))

    ternary_expression = if_statement

    def switch_statement(self, node: Node) -> None:
        value = field(node, "value").named_children[0]
        self.decision(value)
        self.unless_closed("exact", value)

    def switch_case(self, node: Node) -> None:
        self.unless_closed("exact", field(node, "value"))

    def loop(self, node: Node) -> None:
        if counted_loops.skip_code(node):
            self.left_alone_until = node.end_byte
            return
        if wait := self.waits.get(node):
            self.wait(node, wait)
        if node.type == "for_in_statement":
            if self.decisions:
                turn = f"if(!{RUNTIME}.decide({node.end_byte},1));else "
                self.splices.insert(field(node, "body").start_byte, turn)
        elif not effects.is_unconditional(node):
            condition = bare(field(node, "condition"))
            if effects.changes_nothing(node):
                self.unless_closed("truth", condition)
            else:
                self.condition(condition)
            if node.start_byte >= self.wait_ends:
                self.loop_conditions.add(condition)

    def wait(self, loop: Node, wait: effects.BusyWait) -> None:
        self.wait_ends = max(self.wait_ends, loop.end_byte)
        watch = HIDDEN + "w"
        opened = "".join(f"{name}={RUNTIME}.afterWait({watch},{name});" for name in wait.variables)
        end = f"if({RUNTIME}.endWait({watch},{int(wait.has_one_test)})){{{opened}}}"
        self.splices.insert(loop.start_byte, f"{{const {watch}={RUNTIME}.beginWait();try{{")
        self.splices.close(loop.end_byte, f"}}finally{{{end}}}}}")
        if wait.exit:
            self.splices.insert(wait.exit.start_byte, "{" + end)
            self.splices.close(wait.exit.end_byte, "}")

    def function(self, node: Node) -> None:
        body = field(node, "body")
        is_block = body.type == "statement_block"
        if self.has_watches and effects.is_pure(node):
            self.pure_code_ends = max(self.pure_code_ends, node.end_byte)
        elif self.has_watches:
            announce = f"{RUNTIME}.watch&&{RUNTIME}.effect()"
            if is_block:
                self.splices.insert(syntax.start_of_body(body)[0], f";{announce};")
            else:
                self.splices.wrap(body, f"{RUNTIME}.id(({announce},", "))")
        if _is_a_conversion(node):
            results = [r for each in find(body, "(return_statement)") for r in each.named_children]
            for result in results if is_block else [body]:
                self.unless_closed("exact", result)

    # Expressions.

    def binary_expression(self, node: Node) -> None:
        left, operator, right = field(node, "left"), field(node, "operator"), field(node, "right")
        if operator.type in _LOGIC:
            self.decision(left)
            self.unless_closed(_LOGIC[operator.type], left)
            return
        name = (_ARITHMETIC | _ORDER | _EQUALITY).get(operator.type)
        if operator.type == "**":
            name = "power"
        elif self.closed.has(left) and self.closed.has(right):
            return
        # Left as it is, a comparison steers. So the busiest ones can be.
        if name and not (operator.type in _ORDER and node in self.loop_conditions):
            self.splices.wrap(node, f"{RUNTIME}.{name}(", ")")
            self.splices.replace_node(operator, ",")

    def augmented_assignment_expression(self, node: Node) -> None:
        left, operator, right = field(node, "left"), field(node, "operator"), field(node, "right")
        sign, target = operator.type[:-1], self.splices.of(left)
        if self.closed.has(left):
            return
        if not _can_be_read_twice(left) or "\n" in target:
            if sign in _LOGIC:
                self.splices.wrap(node, f"{RUNTIME}.id(({RUNTIME}.unseenTruth(),", "))")
        elif sign in _LOGIC:
            self.splices.wrap(node, f"{RUNTIME}.id({RUNTIME}.{_LOGIC[sign]}({target}){sign}(", "))")
            self.splices.replace_node(operator, "=")
        elif sign in _ARITHMETIC:
            self.splices.replace_node(operator, "=")
            self.splices.wrap(right, f"{RUNTIME}.{_ARITHMETIC[sign]}({target},", ")")

    def unary_expression(self, node: Node) -> None:
        operator, argument = node.children[0], field(node, "argument")
        if self.closed.has(argument):
            return
        if operator.type == "!":
            self.call("truth", argument)
        elif operator.type == "typeof" and (name := bare(argument)).type == "identifier":
            self.splices.wrap(node, f"{RUNTIME}.typeOfName(", f",()=>{text_of(name)})")
        elif function := _UNARY.get(operator.type):
            self.splices.wrap(node, f"{RUNTIME}.{function}(", ")")
            self.splices.replace_node(operator, "")

    def template_string(self, node: Node) -> None:
        parts = [each for each in node.children if each.type == "template_substitution"]
        values = [part.named_children[0] for part in parts]
        is_tagged = node.parent and node.parent.child_by_field_name("arguments") == node
        if not is_tagged and not all(map(self.closed.has, values)):
            self.splices.wrap(node, f"{RUNTIME}.id({RUNTIME}.template", ")")
            for value in values:
                self.call("text", value)

    def call_expression(self, node: Node) -> None:
        callee, arguments = field(node, "function"), field(node, "arguments")
        is_watched = node.start_byte < max(self.wait_ends, self.pure_code_ends)
        if is_watched and callee.type == "identifier" and text_of(callee) != "eval":
            self.call("callee", callee)
        if callee.type != "member_expression":
            self.new_expression(node)
        elif not arguments.named_children and arguments.type == "arguments":
            owner, name = field(callee, "object"), text_of(field(callee, "property"))
            is_plain = owner.type != "super" and "?." not in self.splices.of(node)
            if name in ("toString", "valueOf") and is_plain:
                self.splices.wrap(node, f"{RUNTIME}.convert(", "")
                self.splices.replace(owner.end_byte, node.end_byte, f",{json.dumps(name)})")

    def new_expression(self, node: Node) -> None:
        """The constructors that look at an argument's type."""
        callee = node.named_children[0]
        arguments = node.child_by_field_name("arguments")
        if not arguments or arguments.type != "arguments" or arguments.named_child_count != 1:
            return
        name, argument = (
            text_of(callee) if callee.type == "identifier" else "",
            arguments.named_children[0],
        )
        if argument.type == "spread_element" or node.child_by_field_name("optional_chain"):
            return
        if name in ("Object", "WeakRef") or name.endswith("Array"):
            self.unless_closed("exact", argument)


def _can_be_read_twice(target: Node) -> bool:
    """A variable, or a property of one, with a key that takes no work to find."""
    simple = ("this", "number", "string")
    return all(c.type in simple or c.type.endswith("identifier") for c in target.named_children)


def _is_a_conversion(function: Node) -> bool:
    """Whether it stands as a `toString` or its like, from which the engine wants a primitive."""
    parent = function if function.type == "method_definition" else function.parent
    if parent is None or parent.type not in ("method_definition", "pair", "assignment_expression"):
        return False
    name = parent.child_by_field_name("name") or parent.named_children[0]
    return bool(_CONVERSION.fullmatch(text_of(name)))
