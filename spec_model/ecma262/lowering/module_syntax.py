"""Turns an ES module's imports and exports into the statements of a function body."""

import json

from tree_sitter import Node

from spec_model.ecma262.lowering.splices import Splices
from spec_model.ecma262.lowering.syntax import field, find
from spec_model.ecma262.script import RUNTIME


def without_module_syntax(text: bytes, root: Node) -> bytes:
    """Imports become constants at the top. Nothing imports this module, so exports are dropped."""
    splices = Splices(text)
    for node in root.children:
        if node.type not in ("import_statement", "export_statement"):
            continue
        declaration = node.child_by_field_name("declaration")
        value = node.child_by_field_name("value")
        if declaration:
            splices.replace(node.start_byte, declaration.start_byte, ";")
        elif value:
            splices.replace(node.start_byte, value.start_byte, ";0,")
            splices.close(value.end_byte, ";")
        else:
            splices.replace(node.start_byte, node.end_byte, ";")
            if node.child_by_field_name("source"):
                splices.insert(0, _import(node, splices))
    for node in find(root, "(meta_property)"):
        if node.children[0].type == "import":
            splices.replace_node(node, f"{RUNTIME}.meta()")
    return splices.result()


def _import(node: Node, splices: Splices) -> str:
    def load(names: list[str]) -> str:
        return f"{RUNTIME}.import({splices.of(field(node, 'source'))},[{','.join(names)}])"

    clauses = [child for child in node.children if child.type == "import_clause"]
    code = load([]) + ";"
    for binding in clauses[0].named_children if clauses else ():
        if binding.type == "namespace_import":
            code += f"const {splices.of(binding.named_children[0])}={load([])};"
            continue
        pairs = [('"default"', binding)]
        if binding.type == "named_imports":
            pairs = [
                (_key(each.children[0], splices), each.named_children[-1])
                for each in binding.named_children
            ]
        pattern = ",".join(f"{key}:{splices.of(local)}" for key, local in pairs)
        code += f"const {{{pattern}}}={load([key for key, _ in pairs])};"
    return code


def _key(name: Node, splices: Splices) -> str:
    return splices.of(name) if name.type == "string" else json.dumps(splices.of(name))
