"""Makes a module into the body of a generator, for js/source-text-modules.js to link and run.

The body first yields a getter for each variable that it exports, so that its functions exist before
any module runs. Its imports are the properties of an object, in a `with` statement around it.
"""

from dataclasses import dataclass

from tree_sitter import Node

from spec_model.ecma262.lowering import syntax
from spec_model.ecma262.lowering.module_declarations import (
    DEFAULT,
    Declarations,
    quoted,
    take_declarations,
)
from spec_model.ecma262.lowering.splices import Splices
from spec_model.ecma262.lowering.syntax import FUNCTIONS, ancestors, field, find
from spec_model.ecma262.script import GETTER, HIDDEN, RUNTIME
from spec_model.limits import Budget

_RECORD = HIDDEN + "m"


@dataclass(frozen=True)
class Module:
    declarations: Declarations

    @property
    def imported(self) -> frozenset[str]:
        return frozenset(variable for _, _, variable in self.declarations.imports)

    def around(self, body: str, awaits: bool) -> str:
        """The call that hands the lowered body and its entries to ParseModule."""
        found = self.declarations
        imports = [
            f"{{request:{request},ImportName:{name},LocalName:{quoted(variable)}}}"
            for request, name, variable in found.imports
        ]
        exports = [
            f"{{request:null,ExportName:{name},LocalName:{quoted(variable)},getter:{index}}}"
            for index, (name, variable) in enumerate(found.local_exports)
        ] + [
            f"{{request:{request},ImportName:{imported},ExportName:{name}}}"
            for request, imported, name in found.other_exports
        ]
        scope = f"with({HIDDEN})" if imports else ""
        return (
            f"{RUNTIME}.module({{requests:[{','.join(found.requests)}],"
            f"imports:[{','.join(imports)}],exports:[{','.join(exports)}],"
            f"awaits:{str(awaits).lower()},"
            f'code({HIDDEN},{_RECORD}){{{scope}return function*(){{"use strict";{body}\n}}}}}})'
        )


def parse_module(text: bytes, start: int, budget: Budget) -> tuple[bytes, Node, Module]:
    """The body and its tree. The module's first line begins at `start`."""
    text = syntax.with_plain_spaces(text, "module")
    syntax.validate(text, syntax.checked_tree(text, "module", budget), "module")
    text, found = take_declarations(text, budget)
    text, root = syntax.parse(text, "module", budget)
    syntax.require_a_tree(text, root)
    module, splices = Module(found), Splices(text)
    first = _rewrite_exports(root, splices, found)
    _rewrite_meta_and_arguments(root, splices)
    text = splices.result()
    if found.imports:  # QuickJS lets a module declare a name that it imports.
        syntax.validate(f"let {','.join(module.imported)};".encode() + text, root, "console")
    getters = ",".join(f"{GETTER}=>{variable}" for _, variable in found.local_exports)
    text = text[:start] + f"{first}yield[{getters}];".encode() + text[start:]
    return text, syntax.parse_rewritten(text, "module"), module


def _rewrite_exports(root: Node, splices: Splices, found: Declarations) -> str:
    """Gives what must run before anything else."""
    first = ""
    for node in root.named_children:
        name = node.child_by_field_name("name")
        if name and splices.of(name) == DEFAULT and node.type == "class_declaration":
            splices.replace_node(name, "")
            _as_default(node, splices)
        elif name and splices.of(name) == DEFAULT:
            first = f"{RUNTIME}.nameDefault({DEFAULT});"
        elif node.type != "export_statement":
            continue
        elif declaration := node.child_by_field_name("declaration"):
            splices.replace(node.start_byte, declaration.start_byte, ";")
            has_one_name = declaration.child_by_field_name("name")
            for each in [declaration] if has_one_name else declaration.named_children:
                names = map(splices.of, syntax.bound_names(field(each, "name")))
                found.local_exports += [(quoted(variable), variable) for variable in names]
        else:
            splices.replace(node.start_byte, field(node, "value").start_byte, ";")
            _as_default(field(node, "value"), splices)
            found.local_exports.append(('"default"', DEFAULT))
    return first


def _as_default(value: Node, splices: Splices) -> None:
    """The key gives a function or a class its name."""
    splices.insert(value.start_byte, f"const {DEFAULT}={{default:")
    splices.close(value.end_byte, "}.default;")


def _rewrite_meta_and_arguments(root: Node, splices: Splices) -> None:
    for node in find(root, "(meta_property)", ("arguments",)):
        if node.type == "meta_property":
            if node.children[0].type == "import":
                call = f"{RUNTIME}.meta({_RECORD})"
                splices.replace_node(node, f"({call})" if _in_new(node) else call)
        elif all(each.type not in FUNCTIONS - {"arrow_function"} for each in ancestors(node)):
            key = "arguments:" if node.type.startswith("shorthand") else ""
            splices.replace_node(node, f"{key}{HIDDEN}arguments")


def _in_new(node: Node) -> bool:
    """Whether a call here would be taken for the arguments of `new`."""
    outer = next(each for each in ancestors(node) if not each.type.startswith(("member", "subscr")))
    return outer.type == "new_expression"
