"""A program as a tree of forms, and how it is printed."""

import posixpath
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, TypeAlias

from conformance.generate.grammar import HOLE, LABEL, Context, Form, allowed
from spec_model.program import Program, Response

MAX_SIZE = 16
"""Operations in a program, unless the caller says otherwise."""

ONE_LINE_ARROW = re.compile(r"(?<!async \(\) )=> \{\n *(console\.log\(.*\));\n *\}")
BLANK_LINE = re.compile(r"^ *\n", re.MULTILINE)


class Tree(NamedTuple):
    """A form, with a node in each hole; or, in a body, any number of them."""

    form: Form
    holes: "tuple[Filling, ...]" = ()


Filling: TypeAlias = tuple[Tree, ...]


def walk(node: Tree) -> Iterator[Tree]:
    yield node
    for filling in node.holes:
        for child in filling:
            yield from walk(child)


def size(node: Tree) -> int:
    return sum(part.form.size for part in walk(node))


def fits(node: Tree, context: Context) -> bool:
    """Whether every form stands where it is allowed."""
    return node.form in allowed(node.form.sort, context) and all(
        fits(child, node.form.inside(context, sort))
        for sort, filling in zip(node.form.holes, node.holes, strict=True)
        for child in filling
    )


def _tidy(text: str) -> str:
    return ONE_LINE_ARROW.sub(r"=> \1", BLANK_LINE.sub("", text + "\n"))


class _Printer:
    def __init__(self) -> None:
        self.labels = count(1)
        self.variables = count(1)
        self.declarations: dict[str, None] = {}
        self.files: dict[str, str] = {}
        self.folder = ""

    def text(self, node: Tree, word: str) -> str:
        if not node.form.file:
            return self.in_its_scope(node, word)
        outer, names = self.folder, (node.form.file.replace("#", str(n)) for n in count(1))
        name = next(name for name in names if posixpath.join(outer, name) not in self.files)
        path = posixpath.join(outer, name)
        self.files[path], self.folder = "", posixpath.dirname(path)
        self.files[path], self.folder = _tidy(self.in_its_scope(node, word)), outer
        return name

    def in_its_scope(self, node: Tree, word: str) -> str:
        if not node.form.scope:
            return self.filled(node, word)
        outer, self.declarations = self.declarations, {}
        text = self.filled(node, word)
        own, self.declarations = self.declarations, outer
        return "\n".join([*own, text])

    def filled(self, node: Tree, word: str) -> str:
        form = node.form
        word = form.label or word
        own = str(next(self.variables)) if "#" in form.js else ""
        self.declarations.update((line.replace("#", own), None) for line in form.declare)
        fillings = iter(node.holes)

        def fill(hole: re.Match[str]) -> str:
            if hole[2] == LABEL:
                return f'"{word} {next(self.labels)}"'
            line = hole.string[: hole.start()].rpartition("\n")[2]
            newline = "\n" + " " * (len(line) - len(line.lstrip()))
            text = "\n".join(self.text(child, word) for child in next(fillings))
            return text.replace("\n", newline)

        return HOLE.sub(fill, form.js.replace("#", own))


def render(tree: Tree) -> Program:
    printer = _Printer()
    text = printer.text(tree, "script")
    forms = [node.form for node in walk(tree)]
    html, top = "".join(dict.fromkeys(form.html for form in forms)), list(printer.declarations)
    if tree.form.page:
        declared = ["<script>", *(f"  {line}" for line in top), "</script>"] if top else []
        html, top = "", ["<!doctype html>", html, *declared]
    script = "\n".join([*top, text])
    return Program(
        BLANK_LINE.sub("", script + "\n") if tree.form.basic else _tidy(script),
        html=html,
        clicks=tuple(dict.fromkeys(form.click for form in forms if form.click)),
        responses={
            path: Response(**keys) for form in forms for path, keys in form.responses.items()
        },
        host="node" if "node" in tree.form.needs else "html",
        module=tree.form.module,
        network="fixed",
        page=tree.form.page,
        files=printer.files,
    )
