"""What `test` and `fuzz` say of a target: its causes, and with --verbose all the rest."""

from collections import Counter
from collections.abc import Sequence

from conformance.cli import terminal
from conformance.cli.terminal import say
from conformance.cli.text import log_rows, one_line, printable, rows, stderr_rows
from reports import wording
from reports.causes import Group, groups_of, size
from reports.results import Result, TargetRun
from reports.tally import Tally, by_rule, rules_that_are, standing
from reports.text import count

_LINES_OF_A_PROGRAM = 20
_ALIKE = 3
"""How many undecided logs are shown."""
_KNOWN_CAUSES = 4


def show(runs: Sequence[TargetRun], verbose: bool) -> None:
    terminal.show_verdict(runs, heading=True)
    for run in runs:
        say()
        if len(runs) > 1:
            terminal.show_verdict([run], heading=True)
        _show_run(run, verbose)
    if len(runs) > 1:
        say()
        terminal.show_summary(runs)


def _show_run(run: TargetRun, verbose: bool) -> None:
    groups = groups_of(run.results)
    for number, group in enumerate((each for each in groups if each.is_new), 1):
        _show_cause(number, group)
    _show_undecided(run, verbose)
    for result in run.results:
        is_wrong = bool(result.known) or standing(result) == "failed"
        if standing(result) == "unexpected" or (verbose and is_wrong):
            terminal.show_failure(result)
    _show_known([each for each in groups if not each.is_new], verbose)
    terminal.show_orders(run)
    if verbose and run.results:
        terminal.show_sections(run)
        terminal.show_unjudged(run)
        terminal.show_rules(run)
    elif run.results:
        _show_in_brief(run)
    terminal.show_remarks(run)


def _show_cause(number: int, group: Group) -> None:
    say(printable(f"Cause {number}: {group.title} ({group.extent})"), "bold red")
    for departure in group.departures:
        shared = f" Seen in {', '.join(departure.browsers)}." if departure.browsers else ""
        say(printable(f"  {departure.text}{shared}"))
    if group.rule:
        say(printable(f"  The rule: {group.rule.text}"))
        say(printable(f"  {group.rule.url}"))
    say()
    for result in group.examples:
        terminal.show_program(result, _LINES_OF_A_PROGRAM)
        note = wording.WITHOUT_CLEAN_UP if result.without_clean_up else ""
        facts = [("because", result.reason), ("note", note), *stderr_rows(result)]
        facts = [("smallest", result.name), *log_rows(result), *facts, ("rerun", result.rerun)]
        say("\n".join(rows(facts)) + "\n")
    if group.smallest.verdict in ("crash", "timeout") and len(group.results) > _ALIKE:
        say("  `loopspec targets --check TARGET` tries the adapter.\n")


def _show_undecided(run: TargetRun, verbose: bool) -> None:
    undecided = sorted((each for each in run.results if standing(each) == "undecided"), key=size)
    if undecided:
        say(f"Undecided, and so possibly wrong ({Tally.of_runs(run).undecided:,})\n", "bold red")
        terminal.show_program(undecided[0], _LINES_OF_A_PROGRAM)
    for result in undecided if verbose else undecided[:_ALIKE]:
        terminal.show_failure(result)


def _show_known(groups: Sequence[Group], verbose: bool) -> None:
    if groups:
        say("Known, and no fault of the run", "bold")
    shown = groups if verbose or len(groups) <= _KNOWN_CAUSES + 1 else groups[:_KNOWN_CAUSES]
    for group in shown:
        is_shared = all(result.known == "browsers" for result in group.results)
        why = "; all three browsers share it, and --strict fails on it" if is_shared else ""
        say(printable(f"  {group.title} ({len(group.results):,}{why})"))
    if rest := groups[len(shown) :]:
        say(f"  and {len(rest)} more causes ({sum(len(each.results) for each in rest):,})")


def _show_in_brief(run: TargetRun) -> None:
    if unjudged := [each for each in run.results if standing(each) == "unjudged"]:
        say(printable(f"Not judged: {_why_not(unjudged)}"))
    tallies = by_rule(run)
    numbers = {
        "passed": len(rules_that_are(tallies, "passed")),
        "failed": len(rules_that_are(tallies, "failed", "known")),
        "in doubt": len(rules_that_are(tallies, "undecided")),
        "not exercised": len({rule.name for rule in run.rules} - tallies.keys()),
    }
    counted = ", ".join(f"{number} {word}" for word, number in numbers.items() if number)
    say(f"Rules: {counted}. --verbose lists them, and each result that is no pass.")


def _why_not(results: Sequence[Result]) -> str:
    lacking = Counter(feature for result in results for feature in result.lacks)
    reasons = Counter(result.reason for result in results if not result.lacks)
    parts = []
    if lacking:
        wanted = one_line([name for name, _ in lacking.most_common()], width=4)
        parts.append(f"{len(results) - reasons.total():,} for want of {wanted}")
    if reasons:
        reason, number = reasons.most_common(1)[0]
        shown = number > lacking.total() or len(results) <= _ALIKE
        others = reasons.total() - number * shown
        parts += [count(others, "other")] * bool(others) + [f"{number:,}: {reason}"] * shown
    return "; ".join(parts)
