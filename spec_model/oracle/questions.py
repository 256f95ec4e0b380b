"""The questions that the oracle answers. Each raises `BadProgram` if the script does not parse."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from spec_model.answers import Guarantees, Judgement, Orders, Precedence, Profile, Verdict
from spec_model.ecma262.engine import thread
from spec_model.errors import Undecided, Unsupported
from spec_model.features import TIMERS, WITH_FILES
from spec_model.limits import Budget, Limits
from spec_model.oracle.endless import first_look, look
from spec_model.oracle.judging import judge
from spec_model.oracle.listing import list_orders
from spec_model.oracle.logs.given import GivenLog
from spec_model.oracle.run import Run
from spec_model.oracle.search import Search
from spec_model.oracle.wandering import with_wandering
from spec_model.oracle.witness import Witness
from spec_model.oracle.wording import sentence
from spec_model.overrides import Override
from spec_model.program import HostName, Program

T = TypeVar("T")

DEFAULT_LIMITS = Limits()


def orders(
    source: str | Program,
    slack: float = 0,
    *,
    host: HostName | None = None,
    limit: int = 1000,
    limits: Limits = DEFAULT_LIMITS,
    overrides: Iterable[Override] = (),
    plenty: int | None = None,
    on_slow: Callable[[list[str]], None] | None = None,
) -> Orders:
    """Up to `limit` of the logs that the standard permits, the usual one first.

    A timer may be late by `slack` milliseconds: 0 is a perfect clock, `math.inf` the literal text.
    Once it has more than `plenty`, the search goes on for only a moment.
    If the program runs long, `on_slow` is called early with its first lines.
    """
    search = new_search(source, host, limits, overrides, slack)

    def work() -> Orders:
        found = list_orders(search, slack, limit, plenty, on_slow=on_slow)
        errors = list(dict.fromkeys(error for run in found.runs for error in run.uncaught))
        logs = [run.log for run in found.runs]
        return Orders(
            logs, not found.reason, None, found.reason, errors, found.endless, search.cost()
        )

    try:
        return ask(search, work)
    except (Unsupported, Undecided) as error:
        return Orders([], False, _verdict(error), sentence(error), cost=search.cost())


def check(
    source: str | Program,
    log: Iterable[str],
    slack: float | None = None,
    *,
    host: HostName | None = None,
    typed: bool = False,
    prefix: bool = False,
    captured: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    overrides: Iterable[Override] = (),
) -> Judgement:
    """Judge one log. Without `slack` it is taken to come from a real clock.

    With `typed`, spacing and stray blank lines are forgiven, as suits a text file. With `prefix`,
    the log may stop early. A log that is `captured` has what went to standard error too.
    """
    entries = list(log)
    if isinstance(log, str) or not all(isinstance(entry, str) for entry in entries):
        raise TypeError("log must be a list of strings, one for each line")
    search = new_search(source, host, limits, overrides, slack)
    search.given = GivenLog(entries, typed, prefix, captured)
    try:
        if len(search.given.lines) > limits.log_length:
            raise search.budget.exceeded("log_length", "The log is too long")
        return ask(search, lambda: judge(search, slack))
    except (Unsupported, Undecided) as error:
        return Judgement(_verdict(error), sentence(error), limit=_limit(error), cost=search.cost())


def before(
    source: str | Program,
    first: str,
    second: str,
    slack: float = 0,
    *,
    host: HostName | None = None,
    limits: Limits = DEFAULT_LIMITS,
    overrides: Iterable[Override] = (),
) -> Precedence:
    """Whether the line `first` comes before the line `second`, in the orders that print both."""
    from spec_model.oracle.precedence import which_is_first

    if first == second:
        raise ValueError("the two lines must differ")
    search = new_search(source, host, limits, overrides, slack)
    try:
        return ask(search, lambda: which_is_first(search, slack, first, second))
    except (Unsupported, Undecided) as error:
        return Precedence(None, [], sentence(error), verdict=_verdict(error))


def guarantees(
    source: str | Program,
    found: Orders,
    slack: float = 0,
    *,
    limits: Limits = DEFAULT_LIMITS,
    overrides: Iterable[Override] = (),
) -> Guarantees:
    """What holds in all of a program's orders. `found` is what `orders` gave, complete or not."""
    from spec_model.oracle.precedence import guarantees_of

    search = new_search(source, None, limits, overrides, slack)
    return ask(search, lambda: guarantees_of(search, slack, found.orders, found.complete))


class Agreement(NamedTuple):
    lines: float
    """How many of the log's first lines some schedule prints; `math.inf` if just these."""
    witness: Witness | None = None
    """The schedule, in that case."""
    work: int = 0
    """What the answer cost."""


def agreement(
    source: str | Program,
    log: Iterable[str],
    slack: float | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
    overrides: Iterable[Override] = (),
    following: Witness | None = None,
) -> Agreement:
    """Cheaper than `check`, and only a lower bound, since the search may give out.

    With `following`, only the schedule that is most like that one is tried.
    """
    search = new_search(source, None, limits, overrides, slack)
    search.given = GivenLog(log, typed=False)
    search.limits_after_a_mismatch = first_look(limits, 0.1 + len(search.given.lines) / 500)
    furthest = 0

    def runs() -> Iterator[Run]:
        if following:
            yield following.followed(search, slack)
            return
        if (usual := search.usual()).mismatch is None:
            yield usual
        search.track_open_values()
        every_run = search.all_runs(slack)
        yield from (
            with_wandering(every_run, search, slack) if search.used & WITH_FILES else every_run
        )

    def work() -> Agreement:
        nonlocal furthest
        for run in runs():
            if run.mismatch is None:
                return Agreement(math.inf, Witness.of(run))
            furthest = max(furthest, run.mismatch.index)
        return Agreement(furthest)

    try:
        found = ask(search, work)
    except (Unsupported, Undecided):
        found = Agreement(furthest)
    return found._replace(work=search.work)


def _whole(features: set[str]) -> frozenset[str]:
    return frozenset("timers" if name in TIMERS else name for name in features)


def profile(
    source: str | Program, *, host: HostName | None = None, limits: Limits = DEFAULT_LIMITS
) -> Profile:
    """What the program needs and how long it takes, seen by running its usual schedule."""
    search = new_search(source, host, limits)

    def no_answer(error: Exception, features: frozenset[str]) -> Profile:
        return Profile([], features, 0, _verdict(error), sentence(error), _limit(error))

    def work() -> Profile:
        run, hopeless = look(search)
        if hopeless:
            return no_answer(hopeless, _whole(run.features))
        run = search.usual() if run.cut else run
        return Profile(run.log, _whole(run.features), run.horizon, timers=TIMERS & run.features)

    try:
        return ask(search, work)
    except (Unsupported, Undecided) as error:
        return no_answer(error, frozenset())


def new_search(
    source: str | Program,
    host: HostName | None,
    limits: Limits,
    overrides: Iterable[Override] = (),
    slack: float | None = None,
) -> Search:
    if host not in (None, "html", "node"):
        raise ValueError(f'host must be "html" or "node", not {host!r}')
    if slack is not None and (slack < 0 or math.isnan(slack)):
        raise ValueError(f"slack must be 0 or more milliseconds, not {slack}")
    program = Program(source) if isinstance(source, str) else source
    return Search(
        replace(program, host=host) if host else program, Budget(limits), tuple(overrides)
    )


def ask(search: Search, work: Callable[[], T]) -> T:
    try:
        return thread.run(lambda: search.until_settled(work), search.budget)
    except RecursionError:
        raise Undecided("The model's own calls nest too deeply") from None


def _limit(error: Exception) -> str | None:
    return error.limit or None if isinstance(error, Undecided) else None


def _verdict(error: Exception) -> Verdict:
    return Verdict.UNSUPPORTED if isinstance(error, Unsupported) else Verdict.UNDECIDED
