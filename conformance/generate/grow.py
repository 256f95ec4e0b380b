"""Growing a tree from a source of choices.

Each program uses a few themes, and only some of their forms (swarm testing), so that the few
forms which are left meet often.
"""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from random import Random
from typing import Protocol, TypeVar

from conformance.generate.grammar import BODY, FORMS, THEMES, Context, Form, Step, Theme, allowed
from conformance.generate.tree import Filling, Node

T = TypeVar("T")

MAX_SIZE = 16
"""Operations in a program, unless the caller says otherwise."""

GO_ON = (75, 40, 30, 20)
"""The chance in percent that a body gets another statement, by its depth."""


class Choices(Protocol):
    """Where the decisions come from: a seeded generator, or Hypothesis."""

    def pick(self, options: Sequence[T]) -> T:
        """One of them. The first is the simplest."""

    def maybe(self, percent: int, make: Callable[[], T]) -> T | None:
        """What `make` returns, with this chance."""


class Seeded:
    """Choices that depend on nothing but the seed."""

    def __init__(self, seed: str) -> None:
        self.random = Random(seed).random

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def maybe(self, percent: int, make: Callable[[], T]) -> T | None:
        return make() if self.random() * 100 < percent else None


@cache
def _matching(pattern: str, context: Context) -> list[Form]:
    forms = allowed("statement", context)
    return [form for form in forms if fnmatchcase(form.name, pattern) for _ in range(form.weight)]


def _pattern(step: Step) -> str:
    return step if isinstance(step, str) else _pattern(step[0])


@cache
def _recipes(theme: str, context: Context) -> list[list[Step]]:
    """Those of a theme's recipes whose outer statements the target has."""
    return [
        recipe
        for recipe in THEMES[theme].recipes
        if all(_matching(_pattern(step), context | {"commonjs"}) for step in recipe)
    ]


@cache
def _themes(context: Context) -> list[Theme]:
    """The themes that the target has something of, each as often as its weight."""
    return [
        theme
        for theme in THEMES.values()
        if _recipes(theme.name, context) and _is_usable(theme, context)
        for _ in range(theme.weight)
    ]


def _is_usable(theme: Theme, context: Context) -> bool:
    return any(form.theme == theme.name for sort in FORMS for form in allowed(sort, context))


class _Grower:
    def __init__(self, choices: Choices, context: Context, max_size: int) -> None:
        self.choices = choices
        self.room = max_size
        # One choice decides the whole swarm, which leaves a shrinker little to try there.
        self.swarm = Seeded(str(choices.pick(range(2**20))))
        usable = _themes(context) or [THEMES["base"]]
        leading = [self.swarm.pick(usable) for _ in range(self.swarm.pick((1, 1, 2, 2, 3)))]
        self.themes = {"base", *(name for t in leading for name in (t.name, *t.companions))}
        if "node" in context:
            self.themes.add("node")
        self.recipes = [recipe for theme in leading for recipe in _recipes(theme.name, context)]
        self.weights: dict[Form, int] = {}
        self.menus: dict[tuple[str, Context, bool], list[Form]] = {}
        self.planted: Sequence[Step] = ()

    def weight(self, form: Form) -> int:
        if form not in self.weights:
            self.weights[form] = form.weight * self.swarm.pick((0, 1, 1, 2))
        return self.weights[form]

    def menu(self, sort: str, context: Context) -> list[Form]:
        key = sort, context, self.room > 0
        if key not in self.menus:
            simplest, *others = (f for f in allowed(sort, context) if self.room > 0 or not f.size)
            # A sort that only one theme has is whole wherever a recipe or a form brings it in.
            self.menus[key] = [simplest] * simplest.weight + [
                form
                for form in others
                if form.theme in self.themes or form.theme == simplest.theme
                for _ in range(self.weight(form))
            ]
        return self.menus[key]

    def node(self, menu: Sequence[Form], context: Context, depth: int) -> Node:
        form = self.choices.pick(menu) if menu[0] is not menu[-1] else menu[0]
        self.room -= form.size
        return Node(
            form, tuple(self.filling(h, form.inside(context, h), depth) for h in form.holes)
        )

    def filling(self, sort: str, context: Context, depth: int) -> Filling:
        if sort != BODY:
            return (self.node(self.menu(sort, context), context, depth),)
        steps, self.planted = self.planted, ()
        if depth == 0 and self.recipes:
            steps = self.choices.maybe(70, lambda: self.choices.pick(self.recipes)) or ()
        statements = self.follow(steps, context, depth)

        def statement() -> Node:
            return self.node(self.menu("statement", context), context, depth + 1)

        while self.room > 0:
            chance = GO_ON[min(depth, len(GO_ON) - 1)] if statements or depth else 100
            if (another := self.choices.maybe(chance, statement)) is None:
                break
            statements.append(another)
        return tuple(statements)

    def follow(self, steps: Sequence[Step], context: Context, depth: int) -> list[Node]:
        statements = []
        for step in steps:
            menu = _matching(_pattern(step), context)
            if menu and self.room > 0:
                self.planted = () if isinstance(step, str) else step[1:]
                statements.append(self.node(menu, context, depth + 1))
                self.planted = ()
        return statements


def grow(choices: Choices, context: Context, max_size: int = MAX_SIZE) -> Node:
    """A script of at least one and at most `max_size` operations."""
    return _Grower(choices, context, max_size).filling("script", context, 0)[0]
