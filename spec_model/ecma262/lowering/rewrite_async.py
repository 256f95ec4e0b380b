"""Rewrites async functions to generators, in which `yield` means Await.

js/async-function.js runs them, so that every job goes through the host's queue.
"""

import json
import re
from functools import cached_property

from tree_sitter import Node

from spec_model.ecma262.lowering.rewrite import Rewrite
from spec_model.ecma262.lowering.syntax import FUNCTIONS, ancestors, field, find, start_of_body
from spec_model.ecma262.script import HIDDEN, RUNTIME
from spec_model.errors import Unsupported

_FOR_AWAIT = re.compile(rb"for\s+(await)")
_SEES_PROTOTYPES = re.compile(rb"\.constructor|[pP]rototype|__proto__|instanceof|toString")
_DECLARATIONS = ("function_declaration", "generator_function_declaration")
_NAMED_BY = {
    "assignment_expression": "left",
    "assignment_pattern": "left",
    "augmented_assignment_expression": "left",
    "field_definition": "property",
    "object_assignment_pattern": "left",
    "pair": "key",
    "variable_declarator": "name",
}


def _token(node: Node, kind: str) -> Node | None:
    return next((child for child in node.children if child.type == kind), None)


def _refuse(what: str) -> Unsupported:
    return Unsupported(f"The script uses {what}, which the model does not have")


class AsyncRewrite(Rewrite):
    has_top_level_await = False

    @cached_property
    def _async(self) -> set[Node]:
        """The async functions met so far."""
        return set()

    @cached_property
    def _adopted(self) -> set[Node]:
        return set()

    def patterns(self) -> str:
        return super().patterns() + '(unary_expression operator: "void")(yield_expression)'

    def names(self) -> tuple[str, ...]:
        return ("arguments", "yield") if self.words & {"arguments", "yield"} else ()

    def _scope_of(self, node: Node) -> int:
        """How many of `scopes` the node is really inside: a computed key is outside its method."""
        depth = len(self.scopes)
        while depth:
            scope = self.scopes[depth - 1]
            key = {"method_definition": "name", "field_definition": "property"}.get(scope.type)
            if not key or node.start_byte >= field(scope, key).end_byte:
                break
            depth -= 1
        return depth

    def _function_of(self, node: Node) -> Node | None:
        depth = self._scope_of(node)
        return self.scopes[depth - 1] if depth else None

    def _awaits(self, node: Node) -> bool:
        function = self._function_of(node)
        if function is None and self.goal in ("module", "console"):
            self.has_top_level_await = True
            self.need("async-function")
            return True
        return function in self._async

    def _in_async_generator(self, node: Node) -> bool:
        function = self._function_of(node)
        return function is not None and function in self._async and bool(_token(function, "*"))

    # Inside a body.

    def visit_unary_expression(self, node: Node) -> None:
        start = node.start_byte
        if self.splices.text.startswith(b"await", start) and self._awaits(node):
            self.splices.wrap(node, f"{RUNTIME}.resumed(", "))")
            self.splices.replace(start, start + len("await"), f"yield {RUNTIME}.awaiting(")

    def visit_yield_expression(self, node: Node) -> None:
        keyword, star = node.children[0], _token(node, "*")
        if not self._in_async_generator(node):
            self._rename_yield(keyword)
            return
        self.splices.replace_node(keyword, f"yield {RUNTIME}.{'yieldStar' if star else 'yield'}(")
        if star:
            self.splices.replace_node(star, "")
        self.splices.close_expression(node, ")")

    def visit_return_statement(self, node: Node) -> None:
        super().visit_return_statement(node)
        if self._in_async_generator(node) and node.named_children:
            self.splices.wrap(node.named_children[0], "yield(", ")")

    def loop(self, node: Node) -> None:
        keyword = _FOR_AWAIT.match(self.splices.text, node.start_byte)
        if keyword and self._awaits(node):
            self.splices.replace(*keyword.span(1), "")
            self._for_await(node)
        super().loop(node)

    def _for_await(self, node: Node) -> None:
        """See ForAwait in js/async-iteration.js."""
        self.need("async-iteration")
        run, error = HIDDEN + "i", HIDDEN + "e"
        labelled = node
        while labelled.parent and labelled.parent.type == "labeled_statement":
            labelled = labelled.parent
        self.splices.insert(labelled.start_byte, f"{{const {run}={RUNTIME}.forAwait();try{{do{{")
        self.splices.close(
            node.end_byte,
            f"}}while(yield*{run}.advance())}}"
            f"catch({error}){{{run}.threw=true;throw {RUNTIME}.caught({error})}}"
            f"finally{{yield*{run}.close()}}}}",
        )
        left = field(node, "left")
        if self.splices.of(left) == "async" and not node.child_by_field_name("kind"):
            self.splices.replace_node(left, "(async)")
        self.splices.wrap(field(node, "right"), f"{run}.iteratorRecord?{run}:{run}.start(", ")")

    # What an arrow takes from around it, and a generator would not.

    def visit_identifier(self, node: Node) -> None:
        if self.splices.of(node) == "yield":
            self._rename_yield(node)
        elif self._in_async_arrow(node):
            parent = node.parent
            if parent and parent.type in (*_NAMED_BY, "formal_parameters", "update_expression"):
                value = parent.child_by_field_name("value") or parent.child_by_field_name("right")
                if value != node:
                    raise _refuse("a variable named arguments in an async arrow function")
            if self.goal != "commonjs" and all(s.type == "arrow_function" for s in self.scopes):
                raise _refuse("arguments in an async arrow function outside any function")
            self._rename(node, f"{HIDDEN}a()")

    visit_shorthand_property_identifier = visit_identifier

    def visit_meta_property(self, node: Node) -> None:
        super().visit_meta_property(node)
        if node.children[0].type == "new" and self._in_async_arrow(node):
            self.splices.replace_node(node, f"{HIDDEN}t.value")

    def direct_eval(self, node: Node, source: Node) -> None:
        code = self.splices.of(source)
        literal = source.type == "string" and not re.search(r"arguments|target|super|\\", code)
        inherits = self.words & {"arguments", "target", "super"}
        if inherits and not literal and self._in_async_arrow(node):
            raise _refuse("eval in an async arrow function")
        super().direct_eval(node, source)

    def _in_async_arrow(self, node: Node) -> bool:
        for scope in reversed(self.scopes[: self._scope_of(node)]):
            if scope.type != "arrow_function":
                break
            if scope in self._async:
                return True
        return False

    def _rename(self, node: Node, code: str) -> None:
        key = f"{self.splices.of(node)}:" if node.type.startswith("shorthand") else ""
        self.splices.replace_node(node, key + code)

    def _rename_yield(self, node: Node) -> None:
        """Outside generators `yield` is a variable, which a lowered body could not name."""
        function = self._function_of(node)
        if self.goal != "module" and not (function and _token(function, "*")):
            self._rename(node, HIDDEN + "yield")

    def _inherited(self, function: Node) -> set[str]:
        """Which of this, super, arguments and new.target the function and its arrows use."""
        source = self.splices.of(function)
        used = {"this"} if "this" in source or "eval" in source else set()
        if "arguments" in source:
            used.add("arguments")
        if "super" not in source and "target" not in source:
            return used
        for node in find(function, "(super)(meta_property)"):
            inner = node
            for outer in ancestors(node):
                if outer == function:
                    if node.type == "super" and inner.start_byte >= self._after_key(function):
                        if node.parent and node.parent.type == "call_expression":
                            raise _refuse("super() in an async arrow function")
                        used |= {"super", "this"}
                    elif node.type != "super" and node.children[0].type == "new":
                        used.add("new.target")
                    break
                owns = outer.type in FUNCTIONS or outer.type.startswith(("field_", "class_static"))
                owns &= outer.type != "arrow_function"
                if owns and inner.start_byte >= self._after_key(outer):
                    break
                inner = outer
        return used

    @staticmethod
    def _after_key(scope: Node) -> int:
        key = scope.child_by_field_name("name") or scope.child_by_field_name("property")
        return key.end_byte if key else scope.start_byte

    # The functions themselves.

    def function(self, node: Node) -> None:
        keyword = _token(node, "async")
        if keyword:
            if "callee" in self.words and "callee" in self.splices.of(node):
                raise _refuse("arguments.callee in an async function")
            generator = bool(_token(node, "*"))
            self.need("async-generator" if generator else "async-function")
            kind = f"{RUNTIME}.{'generator' if generator else 'plain'}"
            self.splices.replace_node(keyword, "")
            if node.type == "arrow_function":
                self._arrow(node, kind)
            elif node.type == "method_definition":
                self._method(node, kind)
            else:
                if not generator:
                    self.splices.replace_node(_token(node, "function") or keyword, "function* ")
                if node.type in _DECLARATIONS:
                    self._declaration(node, kind)
                else:
                    self._expression(node, kind)
            self._async.add(node)
        super().function(node)

    def _declaration(self, node: Node, kind: str) -> None:
        """It is hoisted as a generator, and replaced before anything else in its scope runs."""
        name = self.splices.of(field(node, "name"))
        scope = next(ancestors(node))
        if self._last_declarations(scope).get(name, node) != node:
            return
        replace = f"{name}={RUNTIME}.async({kind},{json.dumps(name)},{name})"
        if scope.type in ("switch_case", "switch_default"):
            cases = next(ancestors(scope))
            self.splices.close(cases.start_byte + 1, f"case({replace},{RUNTIME}):")
        elif scope.type == "program":
            self.prologue.append(replace)
        else:
            self.splices.close(start_of_body(scope)[0], f";{replace};")

    def _last_declarations(self, scope: Node) -> dict[str, Node]:
        if scope not in self._declared:
            functions = (child for child in scope.children if child.type in _DECLARATIONS)
            self._declared[scope] = {self.splices.of(field(f, "name")): f for f in functions}
        return self._declared[scope]

    @cached_property
    def _declared(self) -> dict[Node, dict[str, Node]]:
        return {}

    def _expression(self, node: Node, kind: str) -> None:
        own_name = node.child_by_field_name("name")
        if not own_name:
            self.splices.wrap(node, f"{RUNTIME}.async({kind},{self._name_of(node)},", ")")
            return
        # Inside, the name must mean the async function and not the generator.
        name = self.splices.of(own_name)
        self.splices.replace_node(own_name, "")
        make = f"{RUNTIME}.async({kind},{json.dumps(name)},"
        assigned = re.search(rf"(?<![\w$.]){re.escape(name)}\s*=(?![=>])", self.splices.of(node))
        if assigned and not self._is_strict(node):
            # Sloppy code ignores an assignment to the name, as it does to a getter.
            holder = HIDDEN + "n"
            scope = f"{{__proto__:null,get {name}(){{return {holder}}}}}"
            before = f"{RUNTIME}.id(({holder}=>{{with({scope})"
            self.splices.wrap(node, f"{before}return {holder}={make}", ")})())")
        else:
            self.splices.wrap(
                node, f"{RUNTIME}.id((()=>{{const {name}={make}", f");return {name}}})())"
            )

    def _is_strict(self, node: Node) -> bool:
        for outer in (node, *ancestors(node)):
            if outer.type in ("class", "class_declaration"):
                return True
            body = field(outer, "body") if outer.type in FUNCTIONS else outer
            is_body = body.type == "program" or (body != outer and body.type == "statement_block")
            if is_body and start_of_body(body)[1]:
                return True
        return self.goal == "module"

    def _name_of(self, node: Node) -> str:
        """JavaScript for the name that an anonymous function gets from where it stands."""
        parent = next(
            outer for outer in ancestors(node) if outer.type != "parenthesized_expression"
        )
        key = parent.child_by_field_name(_NAMED_BY.get(parent.type, "none"))
        if key is None or key.end_byte > node.start_byte:
            return '""'
        return (
            self._key_name(key)
            if key.type.endswith("identifier")
            or parent.type
            in (
                "pair",
                "field_definition",
            )
            or key.type.startswith("shorthand")
            else '""'
        )

    def _key_name(self, key: Node) -> str:
        source = self.splices.of(key)
        if key.type == "computed_property_name" or "\n" in source:
            return "null"
        if key.type in ("string", "number"):
            return f'""+{source}'
        return f'"{source}"'

    def _arrow(self, node: Node, kind: str) -> None:
        used = self._inherited(node)
        before, after = f"{RUNTIME}.async({kind},{self._name_of(node)},", ")"
        if "this" in used:
            after = ",()=>this)"
        if not self._in_async_arrow(node) and used & {"arguments", "new.target"}:
            in_function = next(
                (s.type in FUNCTIONS for s in reversed(self.scopes) if s.type != "arrow_function"),
                self.goal == "commonjs",
            )
            arguments = "()=>arguments" if in_function else "0"
            target = "{value:new.target}" if "new.target" in used else "0"
            before = f"{RUNTIME}.id((({HIDDEN}a,{HIDDEN}t)=>{before}"
            after += f")({arguments},{target}))"
        opening, closing = self._generator(used)
        self.splices.wrap(node, before + opening, closing + after)
        if parameter := node.child_by_field_name("parameter"):
            self.splices.insert(parameter.start_byte, "(")
            self.splices.close(parameter.end_byte, ")")
        self.splices.replace_node(_token(node, "=>") or node, "")

    @staticmethod
    def _generator(used: set[str]) -> tuple[str, str]:
        """What goes before the parameters and after the body."""
        if "super" not in used:
            return "function*", ""
        home = f"{RUNTIME}.super(k=>super[k],(k,v)=>super[k]=v)"
        return f"{{__proto__:{home},*body", "}.body"

    def _method(self, node: Node, kind: str) -> None:
        """An ordinary method of the same name and length, which starts the generator."""
        if star := _token(node, "*"):
            self.splices.replace_node(star, "")
        parameters = field(node, "parameters")
        length = 0
        for parameter in parameters.named_children:
            if parameter.type in ("assignment_pattern", "rest_pattern"):
                break
            length += 1
        names = ",".join(f"{HIDDEN}{index}" for index in range(length))
        strict = '"use strict";' if start_of_body(field(node, "body"))[1] else ""
        opening, closing = self._generator(self._inherited(node))
        name = self._key_name(field(node, "name"))
        self.splices.insert(
            parameters.start_byte,
            f"({names}){{{strict}return {RUNTIME}.method({kind},{name},{opening}",
        )
        self.splices.close(node.end_byte, f"{closing},this,arguments)}}")
        # Without `async`, a modifier or a field on the line above could join the method's name.
        home = next(ancestors(node))
        if home.type == "class_body":
            self.splices.insert(node.start_byte, ";")
        if home not in self._adopted and self._sees_prototypes:
            self._adopted.add(home)
            self._adopt_methods(home)

    @cached_property
    def _sees_prototypes(self) -> bool:
        return bool(_SEES_PROTOTYPES.search(self.splices.text))

    def _adopt_methods(self, home: Node) -> None:
        self.need("async-methods")
        adopt = f'{RUNTIME}.adopt("{RUNTIME[1:]}.method..{RUNTIME[1:]}.",'
        if home.type == "class_body":
            block = f"static{{{adopt}this);{adopt}this.prototype)}}"
            self.splices.close(home.start_byte + 1, block)
        else:
            self.splices.insert(home.start_byte, " " + adopt)
            self.splices.close(home.end_byte, ")")


class TopLevelAwaitRewrite(AsyncRewrite):
    """For a module in a native realm, whose body must be a generator all the same."""

    def function(self, node: Node) -> None:
        Rewrite.function(self, node)
