"""Sorting the failures of a bare loop that no departure explains.

The oracle names the rule that the first wrong line breaks. A loop's one fault breaks many: a lost
microtask is a missing line here, a tick too few there, and a wrong value elsewhere. What those
failures have in common is what their programs ask of the loop.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from conformance.diagnosis.effort import text_of
from conformance.diagnosis.evidence import TargetLog

_ASKED_FOR_BY = {
    "microtasks": {"queueMicrotask", "promises", "async", "async-generators", "mutation-observers"},
    "timers": {"timers", "abort"},
    "frames": {"animation-frames"},
    "runnability": {"runnable", "message-channel"},
}


def common_rules(
    failures: Iterable[TargetLog], harness_rules: Collection[str]
) -> dict[TargetLog, str]:
    """The rule to put each failure under: that of the smallest among those that are like it."""
    by_rule = defaultdict(list)
    for log in failures:
        by_rule[log.broken_rule or ""].append(log)
    cores = {rule: _asked_by_all(logs) for rule, logs in by_rule.items()}
    families: dict[frozenset[str], list[TargetLog]] = defaultdict(list)
    for rule in sorted(by_rule, key=lambda rule: (len(cores[rule]), -len(by_rule[rule]), rule)):
        family = next((core for core in families if core <= cores[rule]), cores[rule])
        families[family] += by_rule[rule]

    def telling(log: TargetLog) -> tuple[bool, int, str]:
        text = text_of(log.program)
        return log.broken_rule in harness_rules, len(text), text

    rules = {core: min(logs, key=telling).broken_rule or "" for core, logs in families.items()}
    return {log: rules[core] for core, logs in families.items() for log in logs}


def _asked_by_all(logs: Collection[TargetLog]) -> frozenset[str]:
    kinds = _ASKED_FOR_BY.items()
    return frozenset(kind for kind, names in kinds if all(names & log.features for log in logs))
