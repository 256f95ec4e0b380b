"""Which declaration each variable of a script refers to, and which functions share it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from spec_model.ecma262.lowering import syntax
from spec_model.ecma262.lowering.syntax import FUNCTIONS, REFERENCES, bound_names
from spec_model.errors import Untrackable

_NAMED_FUNCTIONS = ("function_declaration", "generator_function_declaration")
_LOOPS = ("for_statement", "for_in_statement")


@dataclass(eq=False)
class Code:
    """A function, a field's initializer or the script, without the functions inside it."""

    node: Node
    outer: Code | None
    references: list[Reference] = field(default_factory=list)
    inner_references: list[Reference] = field(default_factory=list)
    """Those of the functions inside it, to variables from outside it."""
    within: Node | None = None
    """The outermost of the `with` statements around it."""


@dataclass(eq=False)
class Scope:
    outer: Scope | None
    code: Code
    home: Node | None
    """The block or statement at whose start its variables exist."""
    declared: dict[str, int] = field(default_factory=dict)
    """Each variable, and the offset from which it has a value."""
    shared: list[str] = field(default_factory=list)
    """Those that another function refers to."""

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

    def holds(self, node: Node) -> bool:
        home = self.home
        return bool(home and home.start_byte <= node.start_byte < home.end_byte)


@dataclass(eq=False)
class Reference:
    node: Node
    name: str
    scope: Scope | None = None
    """Where it is declared. None for a global, which other scripts see too."""


def _assigned_in(root: Node) -> Iterator[Node]:
    changes = "(assignment_expression)(augmented_assignment_expression)(update_expression)"
    for node in syntax.find(root, changes + "(for_in_statement)"):
        target = node.named_children[0]
        if not target.type.endswith(("member_expression", "subscript_expression")):
            yield from bound_names(target)


def _only_gives_a_function(with_: Node) -> bool:
    """As the scopes of an `on…` attribute do."""
    body = syntax.field(with_, "body")
    if body.type == "with_statement":
        return _only_gives_a_function(body)
    kinds = [each.type for each in (body, *body.named_children)]
    return kinds == ["return_statement", "function_expression"]


def parameters_of(function: Node) -> Node:
    return function.child_by_field_name("parameter") or syntax.field(function, "parameters")


class Scopes:
    def __init__(self, text: bytes, root: Node, is_global: bool, constants: bool) -> None:
        """Without `constants`, a variable that is never assigned does not count as shared."""
        self.all: list[Scope] = []
        self.code: dict[Node, Code] = {}
        self.around: dict[Node, Scope] = {}
        """The innermost scope at each node."""
        self.references: dict[Node, Reference] = {}
        self.lexicals: list[str] = []
        """What a classic script declares with `let`, `const` and `class` at its top level."""
        self.properties: list[str] = []
        """What it may declare on the global object."""
        self._text = text
        self._within: Node | None = None
        self._declarations: set[Node] = set()
        self._in_blocks: set[str] = set()
        self._variables: dict[Code, Scope | None] = {}
        script = self.code[root] = Code(root, None)
        top = self._open(None, script, root)
        self._variables[script] = None if is_global else top
        for child in root.named_children:
            self._visit(child, top)
        if is_global:
            self.lexicals, top.declared = [*top.declared], {}
        assigned = None if constants else {self._name(each) for each in _assigned_in(root)}
        for reference in self.references.values():
            if assigned is None or reference.name in assigned:
                self._resolve(reference)

    def _open(self, outer: Scope | None, code: Code, home: Node | None) -> Scope:
        self.all.append(Scope(outer, code, home))
        return self.all[-1]

    def _name(self, node: Node) -> str:
        name = self._text[node.start_byte : node.end_byte].decode()
        if "\\" in name:
            raise Untrackable("an escape in a name")
        return name

    def _declare(self, pattern: Node, scope: Scope | None, since: int = 0) -> None:
        """With no `since`, the names are mere declarations; with it, they are assigned there."""
        for node in bound_names(pattern):
            name = self._name(node)
            if not since:
                self._declarations.add(node)
            if scope:
                scope.declared.setdefault(name, since)

    def _declare_variable(self, pattern: Node, scope: Scope) -> None:
        """A `var` with the name of a parameter is that parameter."""
        body = self._variables[scope.code]
        parameters = body.outer if body and body.outer and body.outer.code is body.code else None
        for node in bound_names(pattern):
            if not body:
                self.properties.append(self._name(node))
            elif not (parameters and self._name(node) in parameters.declared):
                body.declared[self._name(node)] = 0

    def _visit(self, node: Node, scope: Scope) -> None:
        kind = node.type
        self.around[node] = scope
        if kind in REFERENCES:
            if self._within and not scope.code.within:
                raise Untrackable("with statement")
            if node not in self._declarations:
                self.references[node] = Reference(node, self._name(node))
            return
        if kind in FUNCTIONS:
            return self._function(node, scope)
        if kind == "with_statement":
            return self._with(node, scope)
        if kind == "field_definition" and (value := node.child_by_field_name("value")):
            self._visit(syntax.field(node, "property"), scope)
            self.code[node] = Code(node, scope.code, within=self._within)
            return self._visit(value, self._open(scope, self.code[node], None))
        if kind in ("statement_block", "switch_body"):
            scope = self._open(scope, scope.code, node if kind == "statement_block" else None)
        elif kind in (*_LOOPS, "catch_clause"):
            scope = self._head(node, scope)
        elif kind == "variable_declarator":
            assert node.parent
            if node.parent.type == "variable_declaration":
                self._declare_variable(syntax.field(node, "name"), scope)
            else:
                self._declare(syntax.field(node, "name"), scope, node.end_byte)
        elif kind == "class_declaration":
            self._declare(syntax.field(node, "name"), scope, node.end_byte)
        elif kind == "class" and (name := node.child_by_field_name("name")):
            scope = self._open(scope, scope.code, None)
            scope.declared[self._name(name)] = -1
        elif kind == "using_declaration" or (
            kind == "class_static_block" and syntax.find(node, "(variable_declaration)")
        ):
            raise Untrackable(kind.replace("_", " "))
        for child in node.named_children:
            self._visit(child, scope)

    def _with(self, node: Node, scope: Scope) -> None:
        if scope.code.within or not _only_gives_a_function(node):
            raise Untrackable("with statement")
        outer, self._within = self._within, self._within or node
        for child in node.named_children:
            self._visit(child, scope)
        self._within = outer

    def _head(self, node: Node, outer: Scope) -> Scope:
        scope = self._open(outer, outer.code, syntax.field(node, "body"))
        if parameter := node.child_by_field_name("parameter"):
            self._declare(parameter, scope)
        elif kind := node.child_by_field_name("kind"):
            left = syntax.field(node, "left")
            if kind.type == "var":
                self._declare_variable(left, scope)
            else:
                self._declare(left, scope, left.end_byte)
        return scope

    def _function(self, node: Node, outer: Scope) -> None:
        name, body = node.child_by_field_name("name"), syntax.field(node, "body")
        if name and node.type == "method_definition":
            self._visit(name, outer)
        elif name and node.type not in _NAMED_FUNCTIONS:
            outer = self._open(outer, outer.code, None)
            outer.declared[self._name(name)] = -1
        elif name and (outer.outer is None or outer is self._variables[outer.code]):
            self._declare_variable(name, outer)
        elif name:
            self._declare(name, outer)
            self._in_blocks.add(self._name(name))
            if self._variables.get(outer.code) is None:
                self.properties.append(self._name(name))
        code = self.code[node] = Code(node, outer.code, within=self._within)
        parameters = self._open(outer, code, body)
        self._declare(parameters_of(node), parameters)
        inside = self._variables[code] = self._open(parameters, code, body)
        self._visit(parameters_of(node), parameters)
        self.around[body] = inside
        for child in body.named_children if body.type == "statement_block" else [body]:
            self._visit(child, inside)

    def _resolve(self, reference: Reference) -> None:
        name, here = reference.name, self.around[reference.node]
        scope = reference.scope = next((s for s in here.chain() if name in s.declared), None)
        if name in self._in_blocks and (not scope or scope is self._variables.get(scope.code)):
            raise Untrackable("a function that is declared in a block and used outside it")
        if name == "arguments" or (scope and scope.declared[name] < 0):
            return  # A function's or a class's own name never changes.
        if scope and here.code.within and not scope.code.within:
            raise Untrackable("with statement")
        code: Code | None = here.code
        here.code.references.append(reference)
        if scope and scope.code is not code:
            if not scope.holds(reference.node):
                raise Untrackable("a closure in the head of a loop, a switch or a function")
            if name not in scope.shared:
                scope.shared.append(name)
            while code and (code := code.outer) and code is not scope.code:
                code.inner_references.append(reference)
