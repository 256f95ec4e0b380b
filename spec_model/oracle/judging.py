"""From a search to a verdict on one log."""

import math
from dataclasses import dataclass, field

from spec_model.answers import Judgement, Verdict
from spec_model.errors import Undecided, Unsupported
from spec_model.oracle.given import GivenLog
from spec_model.oracle.rules import IN_NODE, RULES
from spec_model.oracle.run import Diverged, Run
from spec_model.oracle.search import Search
from spec_model.oracle.wording import quote

# Features that hand a script values, such as timer ids, that are up to the implementation.
_GIVE_OPEN_VALUES = {"timers", "animation-frames", "idle-callbacks", "error-events"}
# With fewer choices than this, trying them all is quicker than proving that there is no need.
_WORTH_AN_ANALYSIS = 8


@dataclass
class Attempt:
    """What came of looking for a schedule that prints the log."""

    match: Run | None = None
    index: int = -1
    """The furthest line that any schedule got to, and got wrong."""
    path: list[int] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)
    doubt: str | None = None
    slack_mattered: bool = False

    def add(self, run: Run) -> None:
        self.slack_mattered |= run.slack_mattered
        miss = run.mismatch
        if miss is None:
            self.match = run
            return
        self.doubt = self.doubt or miss.doubt
        if miss.index > self.index:
            self.index, self.path, self.expected = miss.index, run.path, []
        for index, line in [(miss.index, miss.line), *run.ruled_out]:
            if index == self.index and line is not None and line not in self.expected:
                self.expected.append(line)


def find(search: Search, slack: float | None) -> Attempt:
    attempt = Attempt()
    if (run := search.guided(slack)).mismatch is None:
        return Attempt(match=run)
    for run in search.all_runs(slack):
        attempt.add(run)
        if attempt.match:
            break
    return attempt


def judge(search: Search, slack: float | None) -> Judgement:
    """Raises `Unsupported` or `Undecided` where the model gives out."""
    given = search.given
    assert given is not None
    usual = search.usual()
    if usual.mismatch and given.typed and not all(map(given.key, given.lines)):
        given = search.given = _without_stray_blanks(given, usual.log)
        usual = search.usual()
    if usual.mismatch and len(usual.path) > _WORTH_AN_ANALYSIS and not usual.prints_open_text:
        from spec_model.oracle.stateless import is_stateless

        source, features = search.program.script, usual.features
        search.first_lines_are_certain = is_stateless(source, features, search.budget)
    within = find(search, slack) if usual.mismatch else Attempt(match=usual)
    in_node = search.program.host == "node"
    if within.match:
        why = "Node can print this order." if in_node else "The standard permits this order."
        return Judgement(Verdict.PASS, why, _schedule(within.match))
    beyond = within
    if within.slack_mattered and slack != math.inf and not within.doubt:
        try:
            beyond = find(search, math.inf)
        except Undecided as error:
            raise Undecided(
                f"The log is wrong unless a timer fires well after it is due. "
                f"{_what_is_wrong(given, within)} Whether that would give it is not known. {error}"
            ) from None
    attempt, its_slack = (within, slack) if beyond.match else (beyond, math.inf)
    if doubt := attempt.doubt:
        raise Undecided(_in_doubt(attempt, doubt))
    nearest = _nearest(search, attempt, its_slack if beyond is not within else slack)
    if _depends_on_open_values(search, nearest):
        raise Undecided(_in_doubt(attempt, "a timer's id, a timestamp or an error's wording"))
    rule, why = _blame(given, attempt.index, nearest)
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
        nearest.log,
        RULES[rule],
    )


def _without_stray_blanks(given: GivenLog, printed: list[str]) -> GivenLog:
    """Drop the blank lines that an editor added: all of them, unless the program prints some."""
    blanks = sum(not given.key(line) for line in printed)
    lines = [line for line in given.lines if blanks or given.key(line)]
    while len(lines) > len(printed) and not given.key(lines[-1]):
        lines.pop()
    return GivenLog(lines, typed=True)


def _schedule(run: Run) -> list[str]:
    return [label for option in run.taken if (label := option.label)]


def _nearest(search: Search, attempt: Attempt, slack: float | None) -> Run:
    """The schedule that got furthest, run to its end, or as far as the model can take it."""
    run = Run(search, slack, attempt.path)
    run.keeps_origins = True
    try:
        run.execute()
    except Unsupported:
        if run.mismatch is None:
            raise
    return run


def _depends_on_open_values(search: Search, nearest: Run) -> bool:
    if not nearest.features & _GIVE_OPEN_VALUES:
        return False
    run = Run(search, nearest.fixed_slack, nearest.path)
    run.skewed = True
    try:
        run.execute()
    except Diverged:
        return True
    except Unsupported:
        pass
    assert nearest.mismatch is not None
    end = nearest.mismatch.index + 1
    return run.log[:end] != nearest.log[:end] or len(run.log) != len(nearest.log)


def _blame(given: GivenLog, wrong: int, nearest: Run) -> tuple[str, str]:
    if wrong == len(given.lines):
        return nearest.host.blame(nearest.origins, wrong, None)
    for early in range(wrong + 1, len(nearest.log)):
        if given.has(wrong, nearest.log[early]):
            return nearest.host.blame(nearest.origins, wrong, early)
    if any(given.has(wrong, line) for line in nearest.log):
        return "no-extra-lines", "The program has printed that line as often as it does."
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


def _in_doubt(attempt: Attempt, doubt: str) -> str:
    return (
        f"The log differs from the model's at line {attempt.index + 1}, but the cause may be "
        f"{doubt}, which no standard fixes."
    )
