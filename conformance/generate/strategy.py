"""The grammar as a Hypothesis strategy: the one source of random programs.

Each program uses a few themes, and only some of their forms (swarm testing), so that the few
forms which are left meet often.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from random import Random
from typing import NamedTuple, TypeVar

from hypothesis import strategies as st

from conformance.generate.grammar import (
    BODY,
    FORMS,
    GUESTS,
    THEMES,
    Context,
    Form,
    Step,
    Theme,
    allowed,
    has_pages,
)
from conformance.generate.races import Races, source_of
from conformance.generate.tree import Filling, Tree

T = TypeVar("T")

GO_ON = (70, 35, 30, 20)
"""The chance in percent that a body gets another statement, by its depth."""
_ANOTHER_TAG = 30
"""The same for markup. The parser may pause at each script, which multiplies the schedules."""
_KEPT = 95
"""The chance in percent of a recipe or one of its steps. Leaving it out is there for shrinking."""
_JOINS, _JOINS_A_PAGE = 30, 60
"""The chance in percent that a further theme brings its recipe."""


@cache
def _below(bound: int) -> st.SearchStrategy[int]:
    return st.sampled_from(range(bound))


def _pick(draw: st.DrawFn, options: Sequence[T]) -> T:
    """The first is the simplest."""
    return options[draw(_below(len(options)))]


@st.composite
def _maybe(draw: st.DrawFn, percent: int, make: Callable[[], T]) -> T | None:
    """A draw of its own, so that the shrinker can delete a statement as a whole."""
    return make() if draw(_below(20)) * 5 >= 100 - percent else None


class _Aim(NamedTuple):
    """What a recipe wants of one node. It is used up as the node is filled."""

    pins: list[list[str]]
    body: list[Step]


def _words(step: Step) -> list[str]:
    return step.split() if isinstance(step, str) else _words(step[0])


def _aim(step: Step) -> _Aim:
    pins = [word.split(".", 1) for word in _words(step)[1:]]
    return _Aim(pins, [] if isinstance(step, str) else step[1:])


@cache
def _matching(sort: str, pattern: str, context: Context) -> list[Form]:
    forms = (form for form in allowed(sort, context) if re.fullmatch(pattern, form.name))
    return [form for form in forms for _ in range(form.weight)]


def _is_markup(step: Step, context: Context) -> bool:
    is_a_page = bool(_matching("script", "page", context))
    return is_a_page and bool(_matching("statement", _words(step)[0], context | {"markup"}))


def _as_markup(steps: list[Step], context: Context) -> list[Step]:
    """The steps that are JavaScript go in an inline script."""
    tags = [step for step in steps if _is_markup(step, context)]
    script = [step for step in steps if step not in tags]
    return [["inline", *script], *tags] if script else tags


@cache
def _openings(context: Context) -> list[tuple[Theme, Step]]:
    """Each recipe whose outer statements the target has, and for each theme a blank one."""
    openings: list[tuple[Theme, Step]] = []
    for theme in THEMES.values():
        usable = [
            recipe
            for recipe in theme.recipes
            if any(form.theme == theme.name for sort in FORMS for form in allowed(sort, context))
            and all(
                _matching("statement", _words(step)[0], context | {"commonjs"})
                or _is_markup(step, context)
                for step in recipe[1:]
            )
        ]
        openings += [(theme, recipe) for recipe in (usable and [*usable, ["script"]])]
    has_a_plain_one = any(not theme.loads for theme, _ in openings)
    return openings if has_a_plain_one else [*openings, (THEMES["base"], ["script"])]


@cache
def _first_openings(context: Context) -> list[tuple[Theme, Step]]:
    """Those of pages are shuffled, since a short run has fewer pages than they have recipes."""
    about_files = [each for each in _openings(context) if each[0].loads and len(each[1]) > 1]
    Random(0).shuffle(about_files)
    return about_files or _openings(context)


@cache
def _weighted_openings(context: Context) -> list[tuple[Theme, Step]]:
    openings = (opening for opening in _openings(context) if not opening[0].loads)
    return [opening for opening in openings for _ in range(opening[0].weight)]


def _has_a_place_for_guests(step: Step) -> bool:
    return step == GUESTS if isinstance(step, str) else any(map(_has_a_place_for_guests, step))


class _Grower:
    def __init__(self, draw: st.DrawFn, context: Context, max_size: int, turn: int | None) -> None:
        self.draw = draw
        self.room = max_size
        self.races = Races()
        # One choice decides the whole swarm, which leaves a shrinker little to try there.
        self.swarm = Random(draw(_below(2**20)))
        self.openings = [
            self.swarm.choice(_weighted_openings(context))
            for _ in range(self.swarm.choice((1, 1, 2, 2, 3)))
        ]
        firsts = _first_openings(context)
        if has_pages(context):
            self.openings.insert(0, self.swarm.choice(firsts))
        if turn is not None:
            self.openings[0] = firsts[turn % len(firsts)]
        self.guests: list[Step] = []
        self.themes = {"base", "node"}
        for theme, _ in self.openings:
            self.themes.update([theme.name, *theme.companions])
        self.weights: dict[Form, int] = {}
        self.menus: dict[tuple[str, Context, bool, frozenset[str]], list[Form]] = {}

    def weight(self, form: Form) -> int:
        if form not in self.weights:
            self.weights[form] = form.weight * self.swarm.choice((0, 1, 1, 2))
        return self.weights[form]

    def menu(self, sort: str, context: Context) -> list[Form]:
        key = sort, context, self.room > 0, self.races.full
        if key not in self.menus:
            simplest, *others = (f for f in allowed(sort, context) if self.room > 0 or not f.size)
            # A sort that only one theme has is whole wherever a recipe or a form brings it in.
            self.menus[key] = [simplest] * simplest.weight + [
                form
                for form in others
                if form.theme in self.themes or form.theme == simplest.theme
                if source_of(form) not in self.races.full
                for _ in range(self.weight(form))
            ]
        return self.menus[key]

    def node(self, menu: Sequence[Form], context: Context, depth: int, aim: _Aim) -> Tree:
        form = _pick(self.draw, menu) if menu[0] is not menu[-1] else menu[0]
        self.room -= form.size
        self.races.add(form)
        holes = (self.filling(sort, form.inside(context, sort), depth, aim) for sort in form.holes)
        return Tree(form, tuple(holes))

    def filling(self, sort: str, context: Context, depth: int, aim: _Aim) -> Filling:
        if sort == BODY:
            steps = aim.body.copy()
            aim.body.clear()
            return self.body(steps, context, depth)
        menu = self.menu(sort, context)
        if pin := next((pin for pin in aim.pins if pin[0] == sort), None):
            aim.pins.remove(pin)
            menu = [f for f in _matching(sort, pin[1], context) if f.size <= self.room] or menu
        return (self.node(menu, context, depth, aim),)

    def body(self, steps: list[Step], context: Context, depth: int) -> Filling:
        if GUESTS in steps:
            at = steps.index(GUESTS)
            steps[at : at + 1], self.guests = self.guests, []
        # The recipe's later steps keep their room, whatever grows inside the earlier ones.
        self.room -= (reserved := min(self.room, len(steps)))
        statements = []
        for step in steps[:reserved]:
            self.room += 1
            if menu := _matching("statement", _words(step)[0], context):
                make = partial(self.node, menu, context, depth + 1, _aim(step))
                statements += [node] if (node := self.draw(_maybe(_KEPT, make))) else []

        def statement() -> Tree:
            return self.node(self.menu("statement", context), context, depth + 1, _Aim([], []))

        while self.room > 0:
            chance = GO_ON[min(depth, len(GO_ON) - 1)] if statements or depth else 100
            if statements and "markup" in context:
                chance = _ANOTHER_TAG
            if (another := self.draw(_maybe(chance, statement))) is None:
                break
            statements.append(another)
        return tuple(statements)


@st.composite
def trees(draw: st.DrawFn, context: Context, max_size: int, turn: int | None = None) -> Tree:
    """A script of at least one and at most `max_size` operations.

    With a `turn`, the recipes take turns to open it, so that a short run leaves none out.
    """
    grower = _Grower(draw, context, max_size, turn)
    first, *others = (recipe for _, recipe in grower.openings)
    aim = draw(_maybe(_KEPT, partial(_aim, first))) or _Aim([], [])
    chance = _JOINS_A_PAGE if has_pages(context) else _JOINS
    place = grower.guests if _has_a_place_for_guests(aim.body) else aim.body
    for recipe in others:
        place.extend((draw(_maybe(chance, partial(_aim, recipe))) or _Aim([], [])).body)
    if _matching("script", "page", context):
        aim = _Aim([["script", "page"]], _as_markup(aim.body, context))
    return grower.filling("script", context, 0, aim)[0]
