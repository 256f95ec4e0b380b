"""Every program of the core forms, counted and numbered without being listed."""

from functools import cache

from conformance.generate.grammar import BODY, Context, Form, allowed
from conformance.generate.tree import Filling, Tree

Holes = tuple[tuple[str, Context], ...]


def _core(sort: str, context: Context, size: int) -> list[Form]:
    return [form for form in allowed(sort, context) if form.core and form.size <= size]


def _holes(form: Form, context: Context) -> Holes:
    return tuple((sort, form.inside(context, sort)) for sort in form.holes)


def _first_and_rest(context: Context) -> Holes:
    return ("statement", context), (BODY, context)


@cache
def _count(sort: str, context: Context, size: int) -> int:
    """The ways to fill one hole with exactly `size` operations."""
    if sort == BODY:
        return _count_all(_first_and_rest(context), size) if size else 1
    return sum(_count_all(_holes(f, context), size - f.size) for f in _core(sort, context, size))


def _count_split(holes: Holes, size: int, in_first: int) -> int:
    ways = _count(*holes[0], in_first)
    return ways and ways * _count_all(holes[1:], size - in_first)


@cache
def _count_all(holes: Holes, size: int) -> int:
    if not holes:
        return int(size == 0)
    return sum(_count_split(holes, size, in_first) for in_first in range(size + 1))


def _fill(sort: str, context: Context, size: int, index: int) -> Filling:
    if sort == BODY:
        first, rest = _fill_all(_first_and_rest(context), size, index) if size else ((), ())
        return first + rest
    for form in _core(sort, context, size):
        holes, left = _holes(form, context), size - form.size
        if index < (ways := _count_all(holes, left)):
            return (Tree(form, _fill_all(holes, left, index)),)
        index -= ways
    raise IndexError(index)


def _fill_all(holes: Holes, size: int, index: int) -> tuple[Filling, ...]:
    if not holes:
        return ()
    for in_first in range(size + 1):
        if index < (ways := _count_split(holes, size, in_first)):
            first, rest = divmod(index, _count_all(holes[1:], size - in_first))
            return _fill(*holes[0], in_first, first), *_fill_all(holes[1:], size - in_first, rest)
        index -= ways
    raise IndexError(index)


def count_exactly(context: Context, size: int) -> int:
    """How many programs have this many operations."""
    return _count("script", context, size)


def nth(context: Context, index: int) -> Tree:
    """The program with this number, from 0. Smaller programs have smaller numbers."""
    size = 1
    while index >= (ways := count_exactly(context, size)):
        index -= ways
        size += 1
    return _fill("script", context, size, index)[0]
