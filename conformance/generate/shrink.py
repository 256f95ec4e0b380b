"""Making a tree smaller while it keeps a property: the last pass, after Hypothesis's.

Each try costs a run on the target, perhaps in a browser, so the moves are few and follow the
tree: drop statements, lift what is nested, and put a simpler form in a form's place.
"""

from collections.abc import Callable, Iterator
from itertools import islice, product

from conformance.diagnosis.effort import text_of
from conformance.generate.grammar import BODY, Context, Form, allowed, find
from conformance.generate.tree import Filling, Tree, fits, render, walk

_THEN = find("statement", "then")
_RULER = find("statement", "ruler")
_PLAIN = [find("statement", name) for name in ("microtask", "timeout")]


def _bodies(node: Tree) -> Iterator[Filling]:
    """The bodies inside a node, outermost first."""
    for part in walk(node):
        for sort, filling in zip(part.form.holes, part.holes, strict=True):
            if sort == BODY and filling:
                yield filling


def _refill(form: Form, context: Context, old: Tree | None) -> Tree:
    """`form`, with what fits of `old`'s insides, and the simplest filling in its other holes."""
    spare = list(islice(walk(old), 1, None)) if old else []
    body = next(_bodies(old), ()) if old else ()

    def fill(sort: str, context: Context) -> Filling:
        nonlocal body
        if sort == BODY:
            taken, body = body, ()
            return taken
        for part in spare:
            if part.form.sort == sort:
                spare.remove(part)
                if next(_bodies(part), None) == body:
                    body = ()
                return (part,)
        return (build(allowed(sort, context)[0], context),)

    def build(form: Form, context: Context) -> Tree:
        return Tree(form, tuple(fill(sort, form.inside(context, sort)) for sort in form.holes))

    return build(form, context)


def _without(body: Filling, node: Tree) -> Tree:
    holes = (() if old is body else tuple(_without(body, n) for n in old) for old in node.holes)
    return Tree(node.form, tuple(holes))


def _drops(body: Filling) -> Iterator[Filling]:
    length = len(body)
    while length:
        for start in range(0, len(body), length):
            yield body[:start] + body[start + length :]
        length //= 2
    for at, statement in enumerate(body):
        for inner in _bodies(statement):
            yield body[:at] + inner + body[at + 1 :]
        if BODY not in statement.form.holes and (inner := next(_bodies(statement), ())):
            yield (*body[:at], _without(inner, statement), *inner, *body[at + 1 :])


def _replacements(node: Tree, context: Context) -> Iterator[Filling]:
    form = node.form
    forms = allowed(form.sort, context)
    if form.sort not in ("statement", "script"):
        yield (_refill(forms[0], context, None),)
        yield from ((part,) for part in walk(node) if part.form.sort == form.sort)
    elif form.sort == "statement" and _THEN in forms:
        reaction = _refill(_THEN, context, None).holes[1]
        promises = (part for part in walk(node) if part.form.sort == "promise")
        yield from ((Tree(_THEN, ((promise,), reaction)),) for promise in promises)
    elif form.page:
        # One of its scripts may show the fault by itself.
        plain_script = _refill(forms[0], context, None)
        for body in _bodies(node):
            yield (plain_script._replace(holes=(body, *plain_script.holes[1:])),)
    if form.sort == "statement":
        # A ruler can stand in for whatever a chain of microtasks was measured against.
        if _RULER in forms and form is not _RULER:
            for ticks in allowed("ticks", context):
                yield (Tree(_RULER, ((Tree(ticks),),)),)
        # What one long statement shows, two plain callbacks often show too.
        plain = [_refill(other, context, None) for other in _PLAIN if other in forms]
        yield from product(plain, repeat=2)
    for other in forms:
        # Of the many statements, only the plainest and the form's own relatives are worth a run.
        if other is not form and (
            other.core or (other.theme == form.theme and forms.index(other) < forms.index(form))
        ):
            yield (_refill(other, context, node),)


def _overrides(sort: str, filling: Filling, context: Context, forms_too: bool) -> Iterator[Filling]:
    """Every filling that is one move away, with the moves nearest the root first."""
    if sort == BODY:
        yield from _drops(filling)
    for at, node in enumerate(filling):
        before, after = filling[:at], filling[at + 1 :]
        if forms_too:
            yield from (before + other + after for other in _replacements(node, context))
        for index, hole in enumerate(node.form.holes):
            for inner in _overrides(
                hole, node.holes[index], node.form.inside(context, hole), forms_too
            ):
                holes = (*node.holes[:index], inner, *node.holes[index + 1 :])
                yield (*before, Tree(node.form, holes), *after)


def bulk_of(tree: Tree) -> tuple[int, int, bool, str]:
    script = text_of(render(tree))
    return script.count("\n"), len(script), tree.form.module, script


def shrink(tree: Tree, context: Context, holds: Callable[[Tree], bool]) -> Tree:
    """The smallest tree that is found for which `holds` is true."""
    bulk = bulk_of(tree)
    tried = set()
    for forms_too in (False, True):
        resume = 0
        while True:
            moves = list(enumerate(_overrides("script", (tree,), context, forms_too)))
            # Go on from the last success: what failed before it will probably fail again.
            for position, (candidate,) in moves[resume:] + moves[:resume]:
                if not fits(candidate, context):
                    continue
                smaller = bulk_of(candidate)
                if smaller < bulk and smaller not in tried:
                    tried.add(smaller)
                    if holds(candidate):
                        tree, bulk, resume = candidate, smaller, position
                        break
            else:
                break
    return tree
