"""The forms that programs are made of, read from `forms/`: one file for each theme.

A form is a piece of JavaScript with holes. `@name` or `@{name}` is a hole for a form of that sort,
`@body` one for any number of statements, `@label` a string that nothing else prints, and `#` a
number of the form's own, for its variables.

What may stand in a hole depends on its context: the target's features, the clock, the host, and
these flags. They are what keeps every program valid and finite.

- `triggers`: may dispatch, post or mutate. A listener that can run many times revokes it.
- `loops`: may repeat its body or take long. Whatever repeats revokes it.
- `caught`: a rejection here is sure to be handled. No statement inherits it.
- `await`, `yield`, `top-level`, `commonjs`: the syntax and names that are in scope.
- `in-worker`, `classic-worker`: whose global it is.
- `markup`: a statement is a piece of a page here, so only those that need `markup` may stand.
- `listening`, `unabortable`: see the forms that need them.
- `basic`: the target reads only basic syntax, so only forms that are marked `basic` may stand.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeAlias

import tomli

from conformance.targets.base import Clock
from conformance.targets.syntax import Syntax
from spec_model.features import ANY_HOST, FEATURES, WITH_FILES, with_parts
from spec_model.program import HostName

Context: TypeAlias = frozenset[str]

Step: TypeAlias = "str | list[Step]"
"""One statement of a recipe: a pattern for its name, and `sort.pattern` for each hole that is not
left to chance. In a list, that is followed by the steps that begin the statement's body. Patterns
are regular expressions. A recipe is the list for `script`, a word that it may leave out. The step
`...` marks the place for other recipes, which otherwise come at the end."""

HOLE = re.compile(r"@\{(\w+)\}|@(\w+)")
BODY = "body"
LABEL = "label"
GUESTS = "..."

OF_PAGES = WITH_FILES | {"port-transfer"}
"""The features that only generated pages use."""

NODE_FEATURES = ANY_HOST | {"node-modules", "clock-creep"}
"""What the model of Node's loop shares with that of HTML's."""


@dataclass(frozen=True, eq=False, repr=False)
class Form:
    """One way to write a sort. The first that a context allows is the simplest."""

    sort: str
    name: str
    theme: str
    js: str
    label: str = ""
    """The word in every `@label` below, until another form gives one."""
    needs: Iterable[str] = ()
    grants: Iterable[str] = ()
    revokes: Iterable[str] = ()
    declare: Iterable[str] = ()
    """Lines for the top of the script, written once however often the form is used."""
    scope: bool = False
    """Whether the lines that are declared inside it go at its own top."""
    file: str = ""
    """Its text is a file of this name, and the name stands in its place. `#` counts such files
    from 1. The files inside it go in the same folder."""
    weight: int = 1
    size: int = 0
    """How many operations it counts as: 1 for a statement or a step in a promise chain."""
    core: bool = False
    """Whether exhaustive runs use it."""
    basic: bool = False
    """Whether it is basic syntax, once its holes are filled with forms that are."""
    html: str = ""
    click: str = ""
    responses: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    module: bool = False
    page: bool = False

    @cached_property
    def holes(self) -> tuple[str, ...]:
        sorts = (braced or bare for braced, bare in HOLE.findall(self.js))
        return tuple(sort for sort in sorts if sort != LABEL)

    def inside(self, context: Context, hole: str) -> Context:
        """The context of one of its holes."""
        if self.grants or self.revokes:
            context = context.difference(self.revokes).union(self.grants)
        return context - {"caught"} if hole == BODY and "caught" in context else context

    def __repr__(self) -> str:
        return f"{self.sort}.{self.name}"

    def __reduce__(self) -> tuple[object, ...]:
        return find, (self.sort, self.name)


@dataclass(frozen=True)
class Theme:
    """Forms that are switched on together."""

    name: str
    weight: int
    companions: list[str]
    recipes: list[list[Step]]
    """Statements that meet in an interesting way, and would rarely meet by chance."""
    loads: bool
    """Whether it is about files. One such theme opens each page."""


def _form(sort: str, name: str, theme: str, entry: str | dict[str, Any]) -> Form:
    keys: dict[str, Any] = {"js": entry} if isinstance(entry, str) else entry
    counts = sort == "statement" or (sort == "promise" and Form(sort, name, theme, **keys).holes)
    return Form(sort, name, theme, **{"size": int(bool(counts)), **keys})


def _script_step(steps: list[Step]) -> list[Step]:
    named = isinstance(steps[0], str) and steps[0].startswith("script ")
    return steps if named else ["script", *steps]


def _load() -> tuple[dict[str, list[Form]], dict[str, Theme]]:
    forms: dict[str, list[Form]] = {}
    themes = {}
    files = Path(__file__).with_name("forms").glob("*.toml")
    for file in sorted(files, key=lambda file: (file.stem != "base", file.stem)):
        tables = tomli.loads(file.read_text(encoding="utf-8"))
        recipes = [_script_step(steps) for steps in tables.pop("recipes", {}).values()]
        weight, companions = tables.pop("weight", 4), tables.pop("with", [])
        themes[file.stem] = Theme(
            file.stem, weight, companions, recipes, tables.pop("loads", False)
        )
        for sort, entries in tables.items():
            for name, entry in entries.items():
                forms.setdefault(sort, []).append(_form(sort, name, file.stem, entry))
    return forms, themes


FORMS, THEMES = _load()


def find(sort: str, name: str) -> Form:
    return next(form for form in FORMS[sort] if form.name == name)


@cache
def allowed(sort: str, context: Context) -> tuple[Form, ...]:
    readable = (form for form in FORMS[sort] if form.basic or "basic" not in context)
    if sort == "statement" and "markup" in context:
        readable = (form for form in readable if "markup" in form.needs)
    return tuple(form for form in readable if context.issuperset(form.needs))


def context_for(
    features: Iterable[str],
    clock: Clock,
    host: HostName,
    syntax: Syntax = "full",
    pages: bool = False,
) -> Context:
    """The context of a whole program. With `pages`, it keeps the features that load files."""
    features = with_parts(features)
    if unknown := features - FEATURES.keys():
        raise ValueError(f"Unknown features {sorted(unknown)}. There are: {', '.join(FEATURES)}")
    if clock not in ("real", "virtual"):
        raise ValueError(f'The clock is "real" or "virtual", not {clock!r}')
    if host not in ("html", "node"):
        raise ValueError(f'The host is "html" or "node", not {host!r}')
    if syntax not in ("full", "basic"):
        raise ValueError(f'The syntax is "full" or "basic", not {syntax!r}')
    usable = features & with_parts(NODE_FEATURES) if host == "node" else features - {"node"}
    if not pages or syntax == "basic" or usable.isdisjoint(WITH_FILES):
        usable -= OF_PAGES
    return usable | {clock, host, syntax, "triggers", "loops", "unabortable"}


def has_pages(context: Context) -> bool:
    return not context.isdisjoint(WITH_FILES)
