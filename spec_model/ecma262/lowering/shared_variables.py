"""The part of footprints.py that notes variables, and the start and the resumption of functions.

Each scope whose variables another function sees gets a token, through which they can be read.
Globals go by their names, since every script sees them.
"""

import json
import re
from collections.abc import Container, Iterable
from zlib import crc32

from tree_sitter import Node

from spec_model.ecma262.lowering.counters import CounterStep, counter_steps
from spec_model.ecma262.lowering.scopes import Code, Reference, Scope, Scopes, parameters_of
from spec_model.ecma262.lowering.splices import Splices
from spec_model.ecma262.lowering.syntax import (
    FUNCTIONS,
    ancestors,
    bare,
    field,
    find,
    is_async,
    start_of_body,
)
from spec_model.ecma262.script import HIDDEN, RUNTIME
from spec_model.errors import Untrackable

NOTES = f"{RUNTIME}.notes"
_ACTIVATION, _DIRECT, _OBJECTS = HIDDEN + "A", HIDDEN + "D", HIDDEN + "W"

# White space, early in a function's source, by which the notes know that it takes its own.
_TAKES_NOTES, _UNPACKS_ITS_ARGUMENTS = "\f", "\v"

_SUSPENSIONS = '(unary_expression operator: "void")(yield_expression)(for_in_statement)'
_FOR_AWAIT = re.compile(rb"for\s+await")
_KEEP_NO_VALUE = frozenset(
    "catch_clause do_statement else_clause expression_statement for_statement if_statement "
    "labeled_statement lexical_declaration parenthesized_expression statement_block try_statement "
    "variable_declaration variable_declarator while_statement".split()
)
"""Suspended inside only these, a function has no state but its variables."""
_CALLED_UNSEEN = ("set", "computed_property_name")


def is_suspension(node: Node, text: bytes) -> bool:
    if node.type == "unary_expression":
        return text.startswith(b"await", node.start_byte)
    if node.type == "for_in_statement":
        return bool(_FOR_AWAIT.match(text, node.start_byte))
    return node.type == "yield_expression"


class SharedVariables:
    def __init__(
        self, splices: Splices, root: Node, is_global: bool, ignored: Container[str] | None
    ) -> None:
        self.splices = splices
        self.scopes = Scopes(splices.text, root, is_global, constants=ignored is None)
        self.is_script = ignored is None
        self._is_global = is_global
        self._ignored = ignored or ()
        self._file = crc32(splices.text)
        self._tokens = {s: f"{HIDDEN}S{i}" for i, s in enumerate(self.scopes.all) if s.shared}
        self._at_home: dict[Node | None, list[Scope]] = {}
        for scope in self._tokens:
            self._at_home.setdefault(scope.home, []).append(scope)
        self._suspensions: dict[Code, list[Node]] = {}
        for node in find(root, _SUSPENSIONS):
            if is_suspension(node, splices.text):
                self._suspensions.setdefault(self._code_at(node), []).append(node)
        self._spans: list[Node] = []
        self._counters: dict[Node, str] = {}
        self._counted: set[Node] = set()
        for step in counter_steps(root):
            self._count(step)
        self._bodies = {field(n, "body"): n for n in self.scopes.code if n.type in FUNCTIONS}

    def site(self, node: Node) -> str:
        return f"{self._file}:{node.start_byte}"

    def receiver_for(self, callee: Node) -> str:
        """The `this` of a call that names no object."""
        reference = self.scopes.references.get(callee)
        if reference and not reference.scope and self._code_at(callee).within:
            return f"{NOTES}.holder({_OBJECTS},{json.dumps(reference.name)})"
        return "void 0"

    def held_across_suspensions(self, how: str, span: Node) -> str:
        """If the function may be suspended within `span`, the start of a call that has a value
        noted again whenever it resumes there."""
        if not self._suspends_within(span):
            return ""
        self._spans.append(span)
        return f'{NOTES}.hold({_ACTIVATION},{span.start_byte},{len(self._spans)},"{how}",'

    def visit(self, node: Node) -> None:
        kind, splices = node.type, self.splices
        if kind == "program":
            start = self._start_of(self.scopes.code[node]) + self._start_of_a_script(node)
            splices.insert(start_of_body(node)[0], f";{self._declarations(node)}{start}")
        elif node in self._bodies:
            self._body(self._bodies[node], node)
        elif node in self._at_home and kind == "statement_block":
            splices.insert(node.start_byte + 1, self._declarations(node))
        elif node in self._at_home:
            splices.insert(node.start_byte, "{" + self._declarations(node))
            splices.close(node.end_byte, "}")
        if kind in FUNCTIONS:
            self._mark(node)
        elif kind == "field_definition" and node in self.scopes.code:
            self._initializer(node)
        elif kind == "with_statement":
            self._with(node)
        elif kind == "return_statement":
            self._return(node)
        elif is_suspension(node, splices.text):
            self._suspension(node)
        if node in self._counters:
            splices.wrap(node, self._counters[node], "))")

    # Scopes.

    def _code_at(self, node: Node) -> Code:
        return self.scopes.around[node].code

    def _suspends_within(self, span: Node) -> bool:
        return any(_inside(each, span) for each in self._suspensions.get(self._code_at(span), ()))

    def _declarations(self, home: Node) -> str:
        return "".join(
            f"const {self._tokens[scope]}={NOTES}.scope({_reader(scope.shared)});"
            for scope in self._at_home.get(home, ())
        )

    def _start_of_a_script(self, root: Node) -> str:
        """Any other goal's statements run in the first task, or when a generator resumes."""
        if not self._is_global:
            return ""
        names, variables = self.scopes.lexicals, self._variables(self.scopes.code[root], root)
        declare = f"{NOTES}.declare({_reader(names)},{json.dumps(names)})"
        return f"{{const {_DIRECT}=({declare},{NOTES}.enter(0,0,0{variables}));}}"

    def _with(self, node: Node) -> None:
        if node.parent and node.parent.type != "with_statement":
            self.splices.insert(node.start_byte, f"{{const {_OBJECTS}={NOTES}.objects();")
            self.splices.close(node.end_byte, "}")
        object_ = field(node, "object").named_children[0]
        self.splices.wrap(object_, f"{NOTES}.within({_OBJECTS},(", "))")
        if (body := field(node, "body")).type == "return_statement":
            # To look for the notes among these objects would run traps, in the middle of a note.
            self.splices.wrap(
                body.named_children[0], f"{RUNTIME}.id(({RUNTIME}=>", f")({RUNTIME}))"
            )

    def _variables(self, code: Code, place: Node, own: bool = False) -> str:
        """Arguments: each token, the variables that the code uses, and those it passes on."""
        here = self.scopes.around.get(place) or self.scopes.all[0]
        visible = {s for s in here.chain() if s.code is not code or (own and s.holds(place))}
        used = self._by_scope(r for r in code.references if r.node not in self._counted)
        passed_on = self._by_scope(code.inner_references if self.is_script else ())
        arguments = ""
        for scope in dict.fromkeys([*used, *passed_on]):
            lists = json.dumps(json.dumps([[*used.get(scope, ())], [*passed_on.get(scope, ())]]))
            if scope is None and self.is_script:
                arguments += f",{_OBJECTS if code.within else 'null'},{lists}"
            elif scope in visible:
                arguments += f",{self._tokens[scope]},{lists}"
        return arguments

    def _by_scope(self, references: Iterable[Reference]) -> dict[Scope | None, dict[object, None]]:
        found: dict[Scope | None, dict[object, None]] = {}
        for each in references:
            scope, name = each.scope, each.name
            if (
                name not in self._ignored
                and name != RUNTIME
                and (not scope or name in scope.shared)
            ):
                found.setdefault(scope, {})[scope.shared.index(name) if scope else name] = None
        return found

    # Functions.

    def _mark(self, function: Node) -> None:
        parameters = parameters_of(function)
        mark = _UNPACKS_ITS_ARGUMENTS if _unpacks(function) else _TAKES_NOTES
        has_brackets = parameters.type == "formal_parameters"
        self.splices.insert(
            parameters.start_byte + 1 if has_brackets else parameters.end_byte, mark
        )
        code = self.scopes.code[function]
        in_defaults = any(_inside(each.node, parameters) for each in code.references)
        if in_defaults and find(parameters, "(assignment_expression)(update_expression)"):
            raise Untrackable("an assignment among parameters")
        if _is_generator(function) and (in_defaults or _unpacks(function)) and self.is_script:
            raise Untrackable("a generator whose parameters do work")
        if _unpacks(function) and any(c.type in _CALLED_UNSEEN for c in function.children):
            raise Untrackable("a setter or a symbol's method that unpacks its value")

    def _initializer(self, definition: Node) -> None:
        """A function or a class that is wrapped would not get the field's name."""
        code, value = self.scopes.code[definition], field(definition, "value")
        if code.references and (variables := self._variables(code, definition)):
            if bare(value).type == "class":
                raise Untrackable("a class as the value of a field")
            self.splices.wrap(value, f"{RUNTIME}.id(({NOTES}.enter(0,0,0{variables}),", "))")

    def _body(self, function: Node, body: Node) -> None:
        code = self.scopes.code[function]
        parameters = self.scopes.around[parameters_of(function)]
        text = self.splices.of(function)
        if self.is_script and parameters.shared and "arguments" in text:
            raise Untrackable("arguments beside a parameter that a closure sees")
        inputs = self._values(function, parameters.declared)
        start = self._declarations(body) + self._start_of(code)
        if self.is_script and _is_generator(function) and not is_async(function):
            start += f"{NOTES}.generator({_ACTIVATION});"
        elif "this" in text and _may_construct(function):
            start += f"new.target&&{NOTES}.born(this);"
        site = json.dumps(self.site(function)) if self.is_script else 0
        start += (
            f"const {_DIRECT}={NOTES}.enter({int(self.is_script)},{site},{inputs}"
            f"{self._variables(code, body)});"
        )
        if body.type == "statement_block":
            self.splices.insert(start_of_body(body)[0], ";" + start)
        else:
            self.splices.insert(body.start_byte, f"{{{start}return {self._out(function)}(")
            self.splices.close(body.end_byte, "))}")

    def _start_of(self, code: Code) -> str:
        suspends = code in self._suspensions or _is_generator(code.node)
        return f"const {_ACTIVATION}={NOTES}.activation();" if suspends else ""

    def _values(self, function: Node, names: Iterable[str]) -> str:
        """A function that gives all that a script's function goes by, or 0 if that is unknown."""
        text = self.splices.of(function)
        if not self.is_script or "arguments" in text or "super" in text:
            return "0"
        this = ["this"] if "this" in text and find(function, "(this)") else []
        return f"()=>[{','.join([*names, *this])}]"

    def _return(self, node: Node) -> None:
        function = self._code_at(node).node
        if not node.named_children or function.type == "program":
            return
        if is_async(function) and _is_generator(function):
            self._suspension(node)
        elif not is_async(function):
            self.splices.wrap(node.named_children[0], f"{self._out(function)}(", "))")

    def _out(self, function: Node) -> str:
        """A built-in may look into what a function returns to it, but not into a callback's of the
        model."""
        is_callback = function.parent is not None and function.parent.type == "arguments"
        if is_callback and not self.is_script:
            return f"{RUNTIME}.id("
        may_construct = self.is_script and function.type != "arrow_function"
        return f"{NOTES}.out({_DIRECT},{'new.target' if may_construct else 0},"

    def _suspension(self, node: Node) -> None:
        code = self._code_at(node)
        way_out = []
        for outer in ancestors(node):
            if outer == code.node:
                break
            way_out.append(outer)
        values = "0"
        if node.type == "unary_expression" and all(n.type in _KEEP_NO_VALUE for n in way_out):
            own = [s for s in self.scopes.around[node].chain() if s.code is code]
            names = [n for s in own for n, since in s.declared.items() if since <= node.start_byte]
            is_hidden = len(set(names)) < len(names) or any(map(_unpacks_there, way_out))
            values = "0" if is_hidden else self._values(code.node, names)
        spans = ",".join(str(each.start_byte) for each in [node, *way_out])
        resume = (
            f"()=>{NOTES}.resume({_ACTIVATION},[{spans}],{values}"
            f"{self._variables(code, node, own=True)})"
        )
        leave = f"{NOTES}.leave({_ACTIVATION},{resume}"
        if node.type == "for_in_statement":
            self.splices.wrap(field(node, "right"), f"{leave},(", "))")
        elif node.named_children:
            self.splices.wrap(node.named_children[0], f"{leave},(", "))")
        else:
            self.splices.close_expression(node, f" {leave})")

    def _count(self, step: CounterStep) -> None:
        """Such a step is noted where it is taken, and is no use of the variable."""
        reference, code = self.scopes.references.get(step.mentions[0]), self._code_at(step.node)
        if not reference or reference.name in self._ignored:
            return
        scope, name = reference.scope, reference.name
        operand = step.amount or step.limit
        if operand and self._suspends_within(operand):
            return
        if scope and name in scope.shared and scope.code is not code:
            place = f"{self._tokens[scope]},{scope.shared.index(name)}"
        elif not scope and self.is_script and not code.within:
            place = f"null,{json.dumps(name)}"
        else:
            return
        self._counted.update(step.mentions)
        count = f"{NOTES}.count({place},{int(step.limit is not None)})"
        self._counters[step.node] = f"{RUNTIME}.id(({count},"
        if operand:
            method = "amount" if step.amount else "until"
            self._counters[operand] = f"{NOTES}.{method}({place},{step.direction},("


def _reader(names: list[str]) -> str:
    cases = "".join(f"case {i}:return {name};" for i, name in enumerate(names))
    return f"{HIDDEN}=>{{switch({HIDDEN}){{{cases}}}}}"


def _inside(node: Node, outer: Node) -> bool:
    return outer.start_byte <= node.start_byte and node.end_byte <= outer.end_byte


def _is_generator(function: Node) -> bool:
    return any(child.type == "*" for child in function.children)


def _unpacks(function: Node) -> bool:
    parameters = parameters_of(function)
    return parameters.descendant_count > 3 and bool(
        find(parameters, "(object_pattern)(array_pattern)")
    )


def _unpacks_there(node: Node) -> bool:
    return node.type == "variable_declarator" and field(node, "name").type != "identifier"


def _may_construct(function: Node) -> bool:
    """Whether `this` may be a new object as it starts."""
    if function.type == "method_definition":
        owner = function.parent and function.parent.parent
        is_base = owner is not None and all(c.type != "class_heritage" for c in owner.children)
        return is_base and field(function, "name").text == b"constructor"
    return function.type.startswith("function_") and not is_async(function)
