"""The example database: the programs that a target has failed, to be tried first next time.

It holds each as a tree. Hypothesis's own record of choices would lose the last pass of shrinking,
and would give another program after any change to the grammar or to the target's features.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from hypothesis.database import DirectoryBasedExampleDatabase

from conformance.generate.fuzz.findings import Finding
from conformance.generate.grammar import BODY, FORMS
from conformance.generate.tree import Tree
from reports.results import Result
from reports.text import file_names

FOLDER = "hypothesis"
REMEMBERED = "remembered/"
"""How the name of such a program's result begins. The rest is that of its scenario."""


class Database:
    def __init__(self, out: Path, target: str) -> None:
        self._database = DirectoryBasedExampleDatabase(out / FOLDER)
        self._key = target.encode(errors="backslashreplace")
        self._entries: dict[str, tuple[Tree, bytes]] = {}
        for value in self._database.fetch(self._key):
            # An entry may be from another version, or damaged.
            with suppress(ValueError, TypeError, KeyError, RecursionError):
                name, nodes = json.loads(value)
                if isinstance(name, str):
                    name = REMEMBERED + file_names([name])[0]
                    self._entries[name] = _tree("script", nodes), value

    def programs(self) -> tuple[tuple[str, Tree], ...]:
        return tuple((name, self._entries[name][0]) for name in sorted(self._entries))

    def update(self, results: Iterable[Result], findings: Iterable[Finding]) -> None:
        """Forget what now passes, and remember what was found."""
        for result in results:
            if result.verdict == "pass" and result.name in self._entries:
                self._database.delete(self._key, self._entries[result.name][1])
        kept = {tree for tree, _ in self._entries.values()}
        for finding in findings:
            if finding.tree not in kept:
                value = json.dumps([finding.name, _nodes(finding.tree)])
                self._database.save(self._key, value.encode())


def _nodes(tree: Tree) -> list[Any]:
    return [tree.form.name, [list(map(_nodes, filling)) for filling in tree.holes]]


def _tree(sort: str, nodes: list[Any]) -> Tree:
    name, fillings = nodes
    form = {form.name: form for form in FORMS[sort]}[name]
    holes = (
        tuple(_tree("statement" if hole == BODY else hole, each) for each in filling)
        for hole, filling in zip(form.holes, fillings, strict=True)
    )
    return Tree(form, tuple(holes))
