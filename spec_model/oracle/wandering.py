"""Looks for a log's schedule by chance. It proves nothing if it finds none.

A page has many silent choices, and a log may need several early ones to go the other way at once.
The plain search tries them one at a time, and so gets there late.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from spec_model.oracle.choices import YES, Option
from spec_model.oracle.run import DIFFERS, Run
from spec_model.oracle.search import Search

_EVERY = 3


def with_wandering(runs: Iterator[Run], search: Search, slack: float | None) -> Iterator[Run]:
    """These runs, and after every few of them one by chance."""
    wandering = _wandering_runs(search, slack)
    for count, run in enumerate(runs, 1):
        yield run
        if not count % _EVERY:
            yield next(wandering)


def _wandering_runs(search: Search, slack: float | None) -> Iterator[Run]:
    """Each keeps a beginning of the best run so far. The same question gets the same runs."""
    chance, best, furthest = Random(0), list[int](), -1

    def policy(run: Run, usual: Option, options: Callable[[], Sequence[Option]]) -> Option:
        def weight(option: Option) -> int:
            """All questions share YES and NO, so what those printed last says nothing."""
            return 1 if usual is not YES and run.promise_of(option) == DIFFERS else 12

        offered = options()
        return chance.choices(offered, [weight(each) for each in offered])[0]

    while True:
        prefix = best[: chance.randrange(len(best) + 1)]
        run = search.pruning(slack, prefix, policy, is_counted=False)
        yield run
        if run.mismatch and run.mismatch.index >= furthest:
            best, furthest = run.path, run.mismatch.index
