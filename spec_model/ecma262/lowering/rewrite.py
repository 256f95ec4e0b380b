"""The rewrite that every script gets: fuel, and hooks where the realm must see what happens."""

import json
import re

from tree_sitter import Node

from spec_model.ecma262.engine import regexp
from spec_model.ecma262.engine.modules import module_called, name_of
from spec_model.ecma262.lowering import analysis, counted_loops, syntax
from spec_model.ecma262.lowering.splices import Splices
from spec_model.ecma262.lowering.syntax import FUNCTIONS, LOOPS, bare, field, find, located
from spec_model.ecma262.script import FUEL, GETTER, HIDDEN, RUNTIME, Goal
from spec_model.errors import Unsupported

BUILT_IN_ERRORS = frozenset(
    f"{kind}Error" for kind in ("Aggregate", "Range", "Reference", "Syntax", "Type", "URI")
)
_NEW_NEW = re.compile(rb"new[\s/]+new")
_ALWAYS_VISITED = "".join(f"({kind})" for kind in (*sorted(FUNCTIONS), *LOOPS)) + (
    "(field_definition)(class_static_block)(try_statement)(throw_statement)(return_statement)"
    "(regex)(import)(meta_property)(with_statement)"
)

# A prefix alone, so that the end of the loop's body need not be found. `turn` returns nothing.
_TURN = f" if(--{FUEL}<0&&(%s{RUNTIME}.turn()));else "


class Rewrite:
    """Visits the nodes that matter in source order, so that no depth of nesting recurses."""

    enter = f"if(--{FUEL}<0){RUNTIME}.enter();"
    """What each function begins with."""

    def __init__(
        self,
        text: bytes,
        root: Node,
        goal: Goal,
        words: frozenset[str],
        watches_keys: bool,
        first_line: int,
        imported: frozenset[str],
    ) -> None:
        self.splices = Splices(text)
        self.root = root
        self.goal = goal
        self.words = words
        self.watches_keys = watches_keys
        """Whether an `in` may be about the global object."""
        self.first_line = first_line
        self.imported = imported
        self.modules: list[str] = []
        """The engine's modules that the result calls."""
        self.prologue: list[str] = []
        """Expressions that run before the script's first statement."""
        self.endless: set[Node] = set()
        """Functions that can only end by overflowing the stack."""
        self.scopes: list[Node] = []
        """The functions, fields and static blocks around the node being visited."""

    def patterns(self) -> str:
        """The nodes to visit. Calls are too many to visit unless some may matter."""
        patterns = _ALWAYS_VISITED
        if (
            "eval" in self.words
            or self.imported
            or self.words & BUILT_IN_ERRORS
            or _NEW_NEW.search(self.splices.text)
        ):
            patterns += "(new_expression)(call_expression)"
        if self.watches_keys:
            patterns += '(binary_expression operator: "in")'
        return patterns

    def names(self) -> tuple[str, ...]:
        """The variables to visit."""
        return ()

    def run(self) -> None:
        nodes = find(self.root, self.patterns(), self.names())
        self.endless = analysis.endless_functions(nodes)
        for node in nodes:
            while self.scopes and self.scopes[-1].end_byte <= node.start_byte:
                self.scopes.pop()
            kind = node.type
            if kind in FUNCTIONS:
                self.function(node)
                self.scopes.append(node)
            elif kind in LOOPS:
                self.loop(node)
            elif kind in ("field_definition", "class_static_block"):
                self.scopes.append(node)
            else:
                getattr(self, "visit_" + kind)(node)

    def need(self, module: str) -> None:
        self.modules.append(name_of(module_called(module)))

    def function(self, node: Node) -> None:
        if self.goal == "module" and self.splices.text.startswith(GETTER.encode(), node.start_byte):
            return
        body = field(node, "body")
        enter = f"{RUNTIME}.endless();{self.enter}" if node in self.endless else self.enter
        if body.type == "statement_block":
            self.splices.insert(syntax.start_of_body(body)[0], ";" + enter)
        else:
            self.splices.insert(body.start_byte, f"{{{enter}return(")
            self.splices.close_expression(node, ")}")

    def loop(self, node: Node) -> None:
        skip = counted_loops.skip_code(node)
        self.splices.insert(field(node, "body").start_byte, _TURN % (f"{skip}," if skip else ""))
        is_for_in = node.type == "for_in_statement" and field(node, "operator").type == "in"
        if self.watches_keys and is_for_in:
            self.splices.wrap(field(node, "right"), f"{RUNTIME}.list((", "))")

    def visit_try_statement(self, node: Node) -> None:
        """The realm sees each exception before the script can swallow it."""
        blocks = [field(node, "body")]
        handler = node.child_by_field_name("handler")
        if node.child_by_field_name("finalizer"):
            blocks = [node, *blocks, *([field(handler, "body")] if handler else [])]
        for block in blocks:
            self.splices.insert(block.start_byte, "{try{")
            error = HIDDEN + "e"
            self.splices.close(
                block.end_byte, f"}}catch({error}){{throw {RUNTIME}.caught({error})}}}}"
            )

    def visit_throw_statement(self, node: Node) -> None:
        line = node.start_point.row + 1
        self.splices.wrap(node.named_children[0], f"{RUNTIME}.throwing((", f"),{line})")

    def visit_return_statement(self, node: Node) -> None:
        if not self.scopes and self.goal != "commonjs":
            raise located("SyntaxError: return outside a function", node, self.splices.text)

    def visit_meta_property(self, node: Node) -> None:
        if self.goal != "commonjs" and all(s.type == "arrow_function" for s in self.scopes):
            raise located("SyntaxError: new.target outside a function", node, self.splices.text)

    def visit_import(self, node: Node) -> None:
        self.need("import-calls")
        self.splices.replace_node(node, f"{RUNTIME}.importFrom({self.first_line})")

    def visit_regex(self, node: Node) -> None:
        if regexp.RISKY.search(self.splices.text, node.start_byte, node.end_byte):
            self.need("regexp")

    def visit_with_statement(self, node: Node) -> None:
        if "Proxy" in self.words:
            # Its traps would see the rewrite's own names being looked up.
            raise Unsupported("The model does not have the with statement together with Proxy")

    def visit_binary_expression(self, node: Node) -> None:
        if field(node, "left").type != "private_property_identifier":
            self.splices.wrap(node, f"{RUNTIME}.has(", ")")
            self.splices.replace_node(field(node, "operator"), ",")

    def visit_new_expression(self, node: Node) -> None:
        constructor = field(node, "constructor")
        self._own_error(node, constructor)
        if re.match(r"new\b", self.splices.of(constructor)):
            # The engine takes `new new F()()` for a plain call of `new new F()`.
            self.splices.insert(constructor.start_byte, "(")
            self.splices.close(constructor.end_byte, ")")

    def visit_call_expression(self, node: Node) -> None:
        callee, arguments = bare(field(node, "function")), field(node, "arguments")
        if callee.type == "identifier" and self.splices.of(callee) in self.imported:
            # Or else its `this` would be the object of the `with` statement.
            self.splices.wrap(callee, f"{RUNTIME}.id(", ")")
        elif arguments.type != "arguments":
            return
        elif callee.type == "identifier" and self.splices.of(callee) == "eval":
            if not node.child_by_field_name("optional_chain") and arguments.named_children:
                self.direct_eval(node, arguments.named_children[0])
        else:
            self._own_error(node, callee)

    def _own_error(self, node: Node, callee: Node) -> None:
        if callee.type == "identifier" and self.splices.of(callee) in BUILT_IN_ERRORS:
            self.splices.wrap(node, f"{RUNTIME}.own(", ")")

    def direct_eval(self, node: Node, source: Node) -> None:
        if source.type == "spread_element":
            raise Unsupported("The model does not have eval with spread arguments")
        self.splices.wrap(node, f"{RUNTIME}.id(({RUNTIME}.beforeEval(),", "))")
        self.splices.wrap(
            source, f"{RUNTIME}.afterEval()(", f",{json.dumps(' '.join(self.imported))})"
        )
