"""One process's share of a run: judge programs, and shrink the first failure of each cause."""

import math
import time
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from conformance.diagnosis.diagnoser import Diagnoser, Effort
from conformance.diagnosis.search import TargetLog
from conformance.files.inputs import BadInput
from conformance.generate.fuzz.findings import Finding, causes, may_be_another_fault
from conformance.generate.fuzz.programs import ProgramSource
from conformance.generate.grammar import Context, context_for
from conformance.generate.shrink import shrink
from conformance.generate.tree import Tree, render
from conformance.suite.coverage import RulesInDoubt, rules_exercised
from conformance.suite.judge import Settings, blame, features_of, is_rejected, judge, slack_of
from conformance.suite.known import FAILING
from conformance.targets.base import Target
from reports.results import Result
from reports.tally import rules_judged, standing
from spec_model import RULES
from spec_model.program import HostName, Program

_TRIES_TO_SHRINK = 600
_TRIES_PER_HANG = 15
_SHORTEST_WAIT = 1
_WAIT_PER_SLOWEST_ANSWER = 10


@dataclass(frozen=True)
class FuzzPlan:
    source: ProgramSource
    settings: Settings = field(default_factory=Settings)
    host: HostName | None = None
    shard: tuple[int, int] = (1, 1)
    deadline: float = math.inf
    """When to stop a run that has already failed, in seconds since the epoch."""
    coverage: bool = True
    """Whether to find out which rules the passing programs exercise."""
    only: int | None = None
    """The number of the one program to run."""

    def context(self, target: Target) -> Context:
        """What may be generated for a started target."""
        host = self.host or min(target.hosts)
        if host not in target.hosts:
            raise BadInput(f"{target.name} lacks the {host} host; it has {min(target.hosts)}")
        return context_for(features_of(target), target.clock, host, target.syntax)

    def numbers(self, context: Context) -> range:
        if self.only is not None:
            if self.only >= (total := self.source.count(context)):
                raise BadInput(f"--rerun {self.only + 1}: there are only {total:,} programs")
            return range(self.only, self.only + 1)
        return range(self.source.count(context))[self.shard[0] - 1 :: self.shard[1]]


class Judged(NamedTuple):
    number: int
    result: Result


def _is_measured(position: int) -> bool:
    """Asking which rules a program exercises costs many verdicts, and soon finds nothing new."""
    return position < 100 or (position < 2000 and position % 10 == 0)


def _is_unexplained(result: Result) -> bool:
    return result.verdict in FAILING and not result.diagnosis


class Fuzzer:
    def __init__(self, target: Target, plan: FuzzPlan) -> None:
        self.target = target
        self.plan = plan
        self.context = plan.context(target)
        self.numbers = plan.numbers(self.context)
        self.settings = replace(plan.settings, diagnoser=None)
        self.diagnoser = Diagnoser()
        self.slack = slack_of(target)
        self.excused = plan.settings.known.excused_departures(plan.settings.strict)
        self.unexplained: list[Finding] = []
        """Shrunk failures that no departure explains."""
        self.slowest = 0.0

    def run(self, piece: int = 0, pieces: int = 1) -> Generator[Judged | Finding, None, None]:
        """Each program's result; and each smaller form of a finding, so that Ctrl-C loses none."""
        open_rules = RULES.keys() - self.target.harness_rules
        doubts = RulesInDoubt(self.target.harness_rules)
        failed = False
        for position in range(piece, len(self.numbers), pieces):
            if failed and time.time() > self.plan.deadline:
                return
            number = self.numbers[position]
            tree = self.plan.source.tree(self.context, number)
            result = yield from self._investigate(number, tree)
            result = result.model_copy(update={"name": self.plan.source.name(number)})
            failed |= standing(result) == "failed"
            if self.plan.coverage:
                doubts.note(render(tree), result, explained=bool(result.diagnosis))
            if self.plan.coverage and _is_measured(position) and result.verdict == "pass":
                result.rules = rules_exercised(render(tree), open_rules)
            open_rules.difference_update(rules_judged(result), result.suspects)
            yield Judged(number, result)

    def _judge(self, tree: Tree) -> Result:
        program = render(tree)
        result = judge(self.target, program, self.settings)
        if result.verdict == "pass":
            self.diagnoser.passes.appendleft(TargetLog(program, tuple(result.log), self.slack))
            self.slowest = max(self.slowest, result.seconds)
        elif result.verdict == "timeout":
            # The run has failed by now. Further hangs are not worth the full wait.
            wait = max(_SHORTEST_WAIT, _WAIT_PER_SLOWEST_ANSWER * self.slowest)
            self.settings = replace(self.settings, timeout=min(self.settings.timeout, wait))
        return self._diagnosed(program, result, "known")

    def _diagnosed(self, program: Program, result: Result, effort: Effort) -> Result:
        if not is_rejected(result):
            return result
        log = TargetLog(program, tuple(result.log), self.slack)
        diagnosis = self.diagnoser.diagnose(
            log, effort, likely=self.excused, harness_rules=self.target.harness_rules
        )
        result = result.model_copy()
        blame(result, diagnosis.departures)
        result.known = self.settings.known.excuse(result, self.settings.strict)
        return result

    def _investigate(self, number: int, tree: Tree) -> Generator[Finding, None, Result]:
        """Judge a program, and shrink out of it each fault that is new."""
        result = self._judge(tree)
        # The smallest program may break another rule. It is the easiest to diagnose, so that is
        # allowed at first. A hang, a crash or a broken contract has to stay what it is.
        same_cause = not is_rejected(result)
        for attempt in count():
            if not _is_unexplained(result):
                break
            [cause] = causes(result)
            if not may_be_another_fault(cause, tree, self.unexplained):
                break
            large = Finding(cause, (number, attempt), tree, result)
            small = yield from self._shrink(large, same_cause)
            before = self.excused.union(self.diagnoser.found)
            diagnosed = self._diagnosed(render(small.tree), small.result, "thorough")
            if diagnosed.known:  # The narrower diagnosis missed it, and may miss it in `tree` too.
                small, diagnosed = large, self._diagnosed(render(tree), result, "thorough")
                result = diagnosed
            new = [each for each in causes(diagnosed) if each.name not in before]
            yield replace(small, cause=(new or causes(diagnosed))[0], result=diagnosed)
            if self.diagnoser.found.keys() - before:
                result = self._diagnosed(render(tree), result, "known")
            elif not diagnosed.known:
                self.unexplained.append(small)
                if small.cause == cause:
                    break
                same_cause = True
        return result

    def _shrink(self, finding: Finding, same_cause: bool) -> Generator[Finding, None, Finding]:
        tries = _TRIES_TO_SHRINK
        result = finding.result

        def fails_alike(tree: Tree) -> bool:
            nonlocal result, tries
            if tries <= 0:
                return False
            result = self._judge(tree)
            tries -= _TRIES_PER_HANG if result.verdict == "timeout" else 1
            alike = causes(result) == [finding.cause] if same_cause else is_rejected(result)
            return alike and _is_unexplained(result)

        yield finding
        for tree in shrink(finding.tree, self.context, fails_alike):
            finding = Finding(causes(result)[0], finding.origin, tree, result)
            yield finding
        return finding
