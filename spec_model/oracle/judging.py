"""From a search to a verdict on one log."""

import math
from dataclasses import dataclass, field

from spec_model.answers import Judgement, Verdict
from spec_model.errors import LimitReached, Undecided, Unsupported, WrongHost
from spec_model.oracle.endless import first_look, look, seems_endless
from spec_model.oracle.fidelity import UNFAITHFUL, is_faithful
from spec_model.oracle.logs.given import Doubt, GivenLog
from spec_model.oracle.rules import IN_NODE, RULES
from spec_model.oracle.run import LINES_OF_WORKERS, Run
from spec_model.oracle.search import Search
from spec_model.oracle.wording import quote, sentence

# Once the verdict cannot be `fail`, only this many more schedules are tried for a `pass`.
_RUNS_IN_DOUBT = 300
# Of a nearest log that goes on and on, this many lines beyond the given log's are kept.
_MORE_SHOWN = 10
_MAY_BE_A_PREFIX = "The log is right as far as it goes: with --prefix it may stop early."


@dataclass
class Attempt:
    """What came of looking for a schedule that prints the log."""

    match: Run | None = None
    index: int = -1
    """The furthest line that any schedule got to, and got wrong."""
    path: list[int] = field(default_factory=list)
    slack: float | None = None
    """That of the run with this path."""
    expected: list[str] = field(default_factory=list)
    doubt: Doubt | None = None
    slack_mattered: bool = False
    leaves_workers_untried: bool = False

    def add(self, run: Run) -> None:
        self.slack_mattered |= run.slack_mattered
        self.slack_mattered &= run.fixed_slack != math.inf
        self.leaves_workers_untried |= run.leaves_workers_untried
        miss = run.mismatch
        if miss is None:
            self.match = run
            return
        if miss.doubt and (self.doubt is None or miss.doubt.index > self.doubt.index):
            self.doubt = miss.doubt
        if miss.index > self.index:
            self.index, self.path, self.expected = miss.index, run.path, []
            self.slack = run.fixed_slack
        for place, line in [(miss.place, miss.line), *sorted(run.ruled_out)]:
            is_there = miss.index == self.index and place == miss.place
            if is_there and line is not None and line not in self.expected:
                self.expected.append(line)


def find(search: Search, slack: float | None) -> Attempt:
    attempt, in_doubt = Attempt(), 0
    if (run := search.guided(slack)).mismatch is None:
        return Attempt(match=run)
    search.track_open_values()
    try:
        for run in search.all_runs(slack, or_at_any_slack=True):
            attempt.add(run)
            in_doubt += attempt.doubt is not None
            if attempt.match or in_doubt > _RUNS_IN_DOUBT:
                break
    except (LimitReached, Unsupported):
        if not attempt.doubt:
            raise
    if attempt.leaves_workers_untried and not attempt.match:
        search.note_use(LINES_OF_WORKERS)
    return attempt


def judge(search: Search, slack: float | None) -> Judgement:
    """Raises `Unsupported` or `Undecided` where the model gives out."""
    given = search.given
    assert given is not None
    size = 1 + len(given.lines) / 500
    search.limits_after_a_mismatch = first_look(search.budget.limits, size)
    usual, hopeless = look(search, size)
    # An endless run of tasks may still print the rest of a prefix.
    if hopeless and not (given.prefix and usual.cut and usual.cut.limit == "tasks"):
        if usual.comparison and usual.comparison.is_complete():
            raise Undecided(f"{sentence(hopeless)} {_MAY_BE_A_PREFIX}", hopeless.limit)
        raise hopeless
    if usual.cut and not usual.mismatch:
        usual = search.usual()
    within = find(search, slack) if usual.mismatch else Attempt(match=usual)
    in_node = search.program.host == "node"
    if run := within.match:
        why = "Node can print this order." if in_node else "The standard permits this order."
        return Judgement(Verdict.PASS, why, _schedule(run), errors=run.uncaught, cost=search.cost())
    beyond = within
    if within.slack_mattered and slack != math.inf and not within.doubt:
        try:
            beyond = find(search, math.inf)
            if beyond.doubt and not beyond.match:
                raise Undecided(f"It depends on {beyond.doubt.cause}, which no standard fixes.")
        except Undecided as error:
            raise Undecided(
                f"The log is wrong unless a timer fires well after it is due. "
                f"{_what_is_wrong(given, within)} Whether that would give it is not known. {error}",
                error.limit,
            ) from None
    if beyond.match and slack is None:
        # Only a tracked run counts the work inside built-ins, which may be why the timer is late.
        search.note_open_value("work")
    attempt = within if beyond.match else beyond
    if doubt := attempt.doubt:
        raise Undecided(
            f"The log differs from the model's at line {doubt.index + 1}, but the cause may be "
            f"{doubt.cause}, which no standard fixes."
        )
    nearest = _nearest(search, attempt)
    rule, why = _blame(given, nearest)
    if beyond.match:
        rule, why = "timer-delay", "Only a timer that fires well after it is due gives this order."
    if in_node:
        rule = IN_NODE.get(rule, rule)
    return Judgement(
        Verdict.LATE if beyond.match else Verdict.FAIL,
        f"{_what_is_wrong(given, attempt)} {why} Rule: {RULES[rule].text} {RULES[rule].url}",
        _schedule(beyond.match) if beyond.match else [],
        attempt.index + 1,
        attempt.expected,
        nearest.log[: len(given.lines) + _MORE_SHOWN] if nearest.cut else nearest.log,
        RULES[rule],
        nearest.uncaught,
        cost=search.cost(),
    )


def _schedule(run: Run) -> list[str]:
    return [label for option in run.taken if (label := option.label)]


def _nearest(search: Search, attempt: Attempt) -> Run:
    """The schedule that got furthest, run to its end, or as far as the model can take it."""
    assert search.given is not None
    run = _replay(search, attempt)
    if run.cut and attempt.index == len(search.given.lines):
        try:
            search.limits_after_a_mismatch = None
            ends = not seems_endless(search) and (run := _replay(search, attempt))
        except LimitReached:
            ends = False
        if not ends:
            raise Undecided(f"The program may never end. {_MAY_BE_A_PREFIX}")
    if not is_faithful(search, run):
        raise Undecided(UNFAITHFUL)
    return run


def _replay(search: Search, attempt: Attempt) -> Run:
    run = Run(search, attempt.slack, attempt.path)
    run.keeps_origins = True
    try:
        run.execute()
    except Unsupported as error:
        if run.mismatch is None or isinstance(error, WrongHost):
            raise
    return run


def _blame(given: GivenLog, nearest: Run) -> tuple[str, str]:
    assert nearest.mismatch is not None
    index, wrong = nearest.mismatch.index, nearest.mismatch.place
    if index == len(given.lines):
        rule, why = nearest.host.blame(nearest.origins, wrong, None)
        return rule, f"{why} If the log was cut short, use --prefix." if given.typed else why
    places = [place for place, line in nearest.entries if any(given.ends_of(line, index).values())]
    if early := next((place for place in places if place > wrong), None):
        return nearest.host.blame(nearest.origins, wrong, early)
    # A line that takes the place of the due one is a wrong value, and one before it is an extra.
    due_line = next((line for place, line in nearest.entries if place == wrong), None)
    rest = range(index + 1, len(given.lines))
    if places:
        return "no-extra-lines", "The program has printed that line as often as it does."
    if due_line is not None and not any(given.ends_of(due_line, later) for later in rest):
        return "wrong-value", "The program never prints that text after the lines before it."
    return "no-extra-lines", "After the lines before it, the program does not print that line."


def _what_is_wrong(given: GivenLog, attempt: Attempt) -> str:
    expected = " or ".join(map(quote, attempt.expected[:5]))
    if len(attempt.expected) > 5:
        expected += f" or one of {len(attempt.expected) - 5} more"
    number = attempt.index + 1
    if attempt.index == len(given.lines):
        return f"The log ends before line {number}, which should be {expected}."
    got = quote(given.lines[attempt.index])
    if not expected:
        return f"Line {number} is {got}, but the log should have ended."
    return f"Line {number} is {got}, but only {expected} can stand there."
