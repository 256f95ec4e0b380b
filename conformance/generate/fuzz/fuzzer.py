"""One process's share of a run: draw programs, and judge them."""

import math
import time
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from conformance.files.inputs import BadInput
from conformance.generate.fuzz.programs import ProgramSource, RandomPrograms
from conformance.generate.grammar import Context, context_for, has_pages
from conformance.generate.tree import Tree, fits, render
from conformance.suite.judge import Settings, features_of, judge
from conformance.targets.base import Target
from reports.results import Result
from reports.tally import standing
from spec_model.program import HostName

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
    only: int | None = None
    """The number of the one program to run."""
    remembered: tuple[tuple[str, Tree], ...] = ()
    """Programs that failed in earlier runs, each with its name. They go first."""

    def context(self, target: Target) -> Context:
        """What may be generated for a started target."""
        host = self.host or min(target.hosts)
        if host not in target.hosts:
            raise BadInput(f"{target.name} lacks the {host} host; it has {min(target.hosts)}")
        context = context_for(features_of(target), target.clock, host, target.syntax, pages=True)
        wants_pages = isinstance(self.source, RandomPrograms) and self.source.only_pages
        if wants_pages and not has_pages(context):
            raise BadInput(f"--pages: {target.name} runs one script, and takes no page or files")
        return context

    def numbers(self, context: Context) -> range:
        if self.only is not None:
            if self.only >= (total := self.source.count(context)):
                raise BadInput(f"--rerun {self.only + 1}: there are only {total:,} programs")
            return range(self.only, self.only + 1)
        return range(self.source.count(context))[self.shard[0] - 1 :: self.shard[1]]


class Judged(NamedTuple):
    number: int
    """Below 0 for a program that the source did not give."""
    tree: Tree
    result: Result


class Patience:
    """A run has failed at its first hang. Further hangs are not worth the full wait."""

    def __init__(self, settings: Settings) -> None:
        self.settings = replace(settings, doubts=False)
        self._slowest = 0.0

    def note(self, result: Result) -> None:
        if result.verdict == "pass":
            self._slowest = max(self._slowest, result.seconds)
        elif result.verdict == "timeout":
            wait = max(_SHORTEST_WAIT, _WAIT_PER_SLOWEST_ANSWER * self._slowest)
            self.settings = replace(self.settings, timeout=min(self.settings.timeout, wait))

    def judge(self, target: Target, tree: Tree) -> Result:
        self.note(result := judge(target, render(tree), self.settings))
        return result


class Fuzzer:
    def __init__(self, target: Target, plan: FuzzPlan) -> None:
        self.target = target
        self.plan = plan
        self.context = plan.context(target)
        self.numbers = plan.numbers(self.context)
        self.remembered = [each for each in plan.remembered if fits(each[1], self.context)]
        self._patience = Patience(plan.settings)

    def run(self, piece: int = 0, pieces: int = 1) -> Generator[Judged, None, None]:
        failed, source = False, self.plan.source
        for position in range(piece - len(self.remembered), len(self.numbers), pieces):
            if failed and time.time() > self.plan.deadline:
                return
            if position < 0:
                number, (name, tree) = position, self.remembered[position]
            else:
                number = self.numbers[position]
                name, tree = source.name(number), source.tree(self.context, number)
            result = self._patience.judge(self.target, tree)
            result.name = name
            failed |= standing(result) == "failed"
            yield Judged(number, tree, result)
