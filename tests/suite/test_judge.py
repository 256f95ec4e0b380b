"""Retries, repeats and refusals, on a target that prints what it is told to."""

import pytest

from conformance.scenario import Scenario
from conformance.suite.coverage import RulesInDoubt, note_exercised_rules, rules_exercised
from conformance.suite.judge import Settings, judge
from conformance.suite.known import KnownFailures
from conformance.suite.runner import new_run
from conformance.targets.base import Outcome, Target
from spec_model import RULES, Program, check
from spec_model.features import FEATURES

TIMERS = Program("setTimeout(() => console.log('b'), 500); setTimeout(() => console.log('a'), 5)")
EARLY_INTERVAL = Program(
    """let n = 0;
    const id = setInterval(() => {
      console.log("i");
      if (n++) clearInterval(id); else setTimeout(() => console.log("t"), 10);
    }, 10);"""
)


class Scripted(Target):
    name = "scripted"

    def __init__(self, *logs, clock="real"):
        self.logs, self.clock, self.jobs = list(logs), clock, []

    def start(self):
        pass

    def run(self, job):
        self.jobs.append(job)
        return Outcome(list(self.logs[min(len(self.jobs), len(self.logs)) - 1]))

    def stop(self):
        pass


@pytest.mark.parametrize(
    ("logs", "clock", "verdict", "attempts"),
    [
        (["ba", "ab"], "real", "pass", 2),
        (["ba"], "real", "late", 4),
        (["ba", "ab"], "virtual", "late", 1),
        (["", "a", "ab"], "real", "pass", 3),
        (["a"], "real", "fail", 4),
        (["a", "ab"], "virtual", "fail", 1),
        (["aa", "ab"], "real", "fail", 1),
        (["ba", "aa", "ab"], "real", "fail", 2),
    ],
)
def test_only_what_a_busy_machine_can_cause_is_retried(logs, clock, verdict, attempts):
    target = Scripted(*logs, clock=clock)
    assert (judge(target, TIMERS).verdict, len(target.jobs)) == (verdict, attempts)


def test_a_missing_line_is_waited_for_longer_each_time():
    target = Scripted("a")
    judge(target, TIMERS)
    waits = [job.patience for job in target.jobs]
    assert (waits, target.jobs[0].horizon) == (sorted(set(waits)), 500)


STEERED = Program("if (Math.random() < 0.999) console.log('a'); else console.log('b');")


def test_an_undecided_log_is_retried_only_if_it_may_have_been_cut_off():
    assert judge(Scripted("", "a"), STEERED).verdict == "pass"
    assert judge(Scripted("x", "a"), STEERED).verdict == "undecided"


@pytest.mark.parametrize(
    ("log", "departures", "known"),
    [
        ("b a", ["newest-microtask-first"], "listed"),
        ("b a", [], None),
        ("b x", ["newest-microtask-first"], None),
    ],
)
def test_an_undecided_log_is_excused_if_a_listed_departure_prints_it(log, departures, known):
    program = Program(
        """if (Math.random() < 0.999) {
          queueMicrotask(() => console.log("a"));
          queueMicrotask(() => console.log("b"));
        }"""
    )
    settings = Settings(known=KnownFailures(departures=tuple(departures)))
    result = judge(Scripted(log.split()), program, settings)
    assert (result.verdict, result.known) == ("undecided", known)


def test_a_log_that_leads_where_the_model_cannot_follow_is_undecided():
    program = Program(
        """let late = false;
        setTimeout(() => { if (late) indexedDB.open(); console.log("t"); });
        $loop.queueTask("x", () => { late = true; });"""
    )
    target = Scripted("x", clock="virtual")
    target.features = frozenset(FEATURES)
    result = judge(target, program)
    assert (result.verdict, result.unsettled) == ("undecided", "log")


def test_repeats_count_each_order_and_report_the_worst():
    result = judge(Scripted("ab", "aa", "ab"), TIMERS, Settings(repeat=3))
    assert (result.verdict, result.log) == ("fail", ["a", "a"])
    assert [(each.log, each.count) for each in result.seen] == [(["a", "b"], 2), (["a", "a"], 1)]


@pytest.mark.parametrize(
    ("settings", "known"),
    [
        (Settings(), "browsers"),
        (Settings(strict=True), None),
        (Settings(KnownFailures(("interval-rearms-early",)), strict=True), "listed"),
    ],
)
def test_a_departure_of_all_three_browsers_fails_only_a_strict_run(settings, known):
    result = judge(Scripted("iit", clock="virtual"), EARLY_INTERVAL, settings)
    assert (result.verdict, result.known) == ("fail", known)
    assert result.known_departures == ["interval-rearms-early"]


def test_a_known_departure_beside_a_late_timer_is_retried():
    program = Program('setTimeout(() => console.log("T"), 500);' + EARLY_INTERVAL.script)
    target = Scripted("iiTt", "iitT")
    assert (judge(target, program).known, len(target.jobs)) == ("browsers", 2)
    assert judge(Scripted("iiTt"), program).known is None


def test_an_excused_repeat_does_not_hide_a_new_failure():
    target = Scripted("iit", "tii", "iit", clock="virtual")
    result = judge(target, EARLY_INTERVAL, Settings(repeat=3))
    assert (result.log, result.known) == (["t", "i", "i"], None)


@pytest.mark.parametrize(
    ("program", "word"),
    [
        (Program("new MessageChannel()"), "message-channel"),
        (Program("setTimeout(() => {}, 3600000)"), "real clock"),
        (Program("1", host="node"), "node host"),
        (Program("indexedDB.open()"), "indexedDB"),
    ],
)
def test_what_cannot_be_judged_is_not_run(program, word):
    target = Scripted("")
    result = judge(target, program)
    assert (result.verdict, word in result.reason, target.jobs) == ("unsupported", True, [])


def exercised(program, log, slack):
    target = Scripted(log)
    target.hosts = frozenset({program.host})
    run = new_run(target)
    run.results = [judge(target, program)]
    note_exercised_rules(run, {"program": Scenario.of(program)}, slack, ())
    return run.results[0].rules


def test_a_program_exercises_only_rules_that_it_could_show_broken():
    script = """
        (async () => { await Promise.resolve(); console.log('resumed'); })();
        Promise.resolve().then(() => console.log('1')).then(() => console.log('2'));"""
    rules = rules_exercised(Program(script), RULES)
    assert "promise-ticks" in rules
    assert not {"checkpoint-flag", "timer-order", "source-order"}.intersection(rules)


@pytest.mark.parametrize("host", ["html", "node"])
def test_the_usual_log_passes_in_the_oracles_own_words(host):
    program, target = Program("console.log('a')", host=host), Scripted("a")
    target.hosts = frozenset({host})
    assert judge(target, program).reason == check(program, ["a"]).reason


def test_an_undecided_log_has_a_limit_only_if_one_ended_the_question():
    judgement = check("console.log(Math.random() < 0.5 ? 'a' : 'b')", ["c"])
    assert (judgement.verdict, judgement.limit) == ("undecided", None)
    assert check("setInterval(() => {}, 5)", []).limit == "tasks"


def test_a_rule_is_not_exercised_by_a_fault_that_the_slack_would_hide():
    program = Program(
        """let depth = 0;
        (function nest() {
          if (depth++ < 7) return setTimeout(nest, 0);
          setTimeout(() => console.log("b"), 0);
        })();
        setTimeout(() => console.log("c"), 6);"""
    )
    assert "timer-clamp" in exercised(program, "cb", 0)
    assert "timer-clamp" not in exercised(program, "cb", None)


@pytest.mark.parametrize(("log", "doubted"), [("x", True), ("abx", False)])
def test_a_failure_casts_no_doubt_on_a_rule_that_its_earlier_lines_kept(log, doubted):
    program = Program("for (const n of 'ab') queueMicrotask(() => console.log(n));")
    result = judge(Scripted(log), program)
    RulesInDoubt(()).note(program, result, explained=False)
    assert ("microtask-order" in result.suspects) == doubted


def test_nodes_rules_are_exercised_by_nodes_scenarios():
    script = "queueMicrotask(() => console.log('m')); process.nextTick(() => console.log('t'))"
    rules = exercised(Program(script, host="node"), "tm", None)
    assert "node-ticks" in rules
    assert "node-immediates" not in rules
