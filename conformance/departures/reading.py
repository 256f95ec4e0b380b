"""Reads the overrides out of a departure's source."""

import ast
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent

import tree_sitter_javascript
from tree_sitter import Language, Parser

from spec_model.overrides import Override


def overrides_in(path: Path) -> Iterator[Override]:
    read = _in_python if path.suffix == ".py" else _in_javascript
    return read(path.read_text(encoding="utf-8"))


def _in_python(text: str) -> Iterator[Override]:
    tree, lines = ast.parse(text), text.splitlines(keepends=True)
    imports = (node for node in tree.body if isinstance(node, ast.ImportFrom))
    modules = {alias.name: str(node.module) for node in imports for alias in node.names}
    for node in tree.body:
        match node:
            case ast.Expr(ast.Call(args=[algorithm, *number])):
                code, names = "pass\n", set()
            case ast.FunctionDef(decorator_list=[ast.Call(args=[algorithm, *number])]):
                start = next(i for i in range(node.lineno, len(lines)) if lines[i - 1][-2] == ":")
                code = dedent("".join(lines[start : node.end_lineno]))
                parts = (part for statement in node.body for part in ast.walk(statement))
                names = {part.id for part in parts if isinstance(part, ast.Name)}
            case _:
                continue
        name = ast.unparse(algorithm)
        home = modules[name.partition(".")[0]]
        needed = sorted(names & modules.keys() - {"as_written", "substeps"})
        yield Override(
            home.removeprefix("spec_model.").replace(".", "/") + ".py",
            name,
            ast.literal_eval(number[0]) if number else "",
            code,
            "".join(_import(modules[each], each) for each in needed if modules[each] != home),
        )


def _import(module: str, name: str) -> str:
    """The transcription's own names must come from the same private copy."""
    if module.startswith(("spec_model.html.", "spec_model.dom.", "spec_model.node.")):
        module = module.replace("spec_model", ".")
    return f"from {module} import {name}\n"


def _in_javascript(text: str) -> Iterator[Override]:
    tree = Parser(Language(tree_sitter_javascript.language())).parse(text.encode())
    for statement in tree.root_node.named_children:
        if statement.type != "comment":
            *place, function = statement.children[0].children[1].named_children
            file, algorithm, *number = ((each.text or b"").decode()[1:-1] for each in place)
            block = (function.children[-1].text or b"").decode().splitlines(keepends=True)
            yield Override(file, algorithm, "".join(number), dedent("".join(block[1:-1])))
