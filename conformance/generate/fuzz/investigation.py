"""From a run's results to its causes, each with a small program.

Diagnosis and shrinking take turns. A shrunk program is easier to explain, and the near misses on
the way to it are the passes that rule out a wrong name.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from conformance.generate.fuzz.findings import Finding
from conformance.generate.fuzz.fuzzer import FuzzPlan, Judged, Patience
from conformance.generate.fuzz.programs import RandomPrograms
from conformance.generate.grammar import Context
from conformance.generate.shrink import bulk_of, shrink
from conformance.generate.tree import Tree, render, walk
from conformance.scenario import Scenario
from conformance.suite.inquiry import Inquiry, Traits
from conformance.suite.judge import is_rejected
from conformance.targets.base import Target
from reports.causes import Group, groups_of, size
from reports.results import NamedRule, Result
from reports.tally import is_failure, standing

_ROUNDS = 3
_EXAMPLES_PER_RULE = 3
_TRIES_FOR_HYPOTHESIS = 100
_TRIES_FOR_THE_TREE = 500
_TRIES_PER_HANG = 15
_NEAR_MISSES_KEPT = 30


class _Shrunk(NamedTuple):
    origin: Judged
    small: Judged


class Investigation:
    """Holds what has been found so far, however `carry_out` ends."""

    def __init__(
        self, plan: FuzzPlan, context: Context, traits: Traits, target: Callable[[], Target]
    ) -> None:
        self.inquiry = Inquiry(traits, plan.settings, target)
        self._plan, self._context, self._target = plan, context, target
        self._patience = Patience(plan.settings)
        self._shrunk: list[_Shrunk] = []
        self._near_misses: dict[Tree, Result] = {}
        self._diagnosed: dict[Tree, Result] = {}
        self._rules: dict[str, NamedRule | None] = {}
        """For each symptom of an unexplained failure, the rule that it was put under."""

    def carry_out(self, programs: Sequence[Judged]) -> None:
        for each in programs:
            self._patience.note(each.result)
        self._diagnose(programs)
        for _ in range(_ROUNDS if self._plan.only is None else 0):
            before = len(self._shrunk)
            for group, members in self._new_causes(programs):
                self._find_examples(group, members)
            if len(self._shrunk) == before:
                break
            self._diagnose(programs)

    def diagnosed(self, judged: Judged) -> Result:
        """A program that came after the last diagnosis is put under the causes of that one."""
        result, earlier = judged.result, self._diagnosed.get(judged.tree)
        if earlier and (earlier.log, earlier.verdict) == (result.log, result.verdict):
            keys = {key: getattr(earlier, key) for key in ("diagnosis", "rule", "rules")}
            return result.model_copy(update=keys)
        result = self.inquiry.with_names_so_far(render(judged.tree), result)
        if not result.diagnosis:
            result.rule = self._rules.get(_symptom(result), result.rule)
        return result

    def is_news(self, judged: Judged) -> bool:
        """Whether it fails in a way that no cause so far accounts for."""
        if standing(judged.result) != "failed" or _symptom(judged.result) in self._rules:
            return False
        return not self.diagnosed(judged).diagnosis

    def findings(self, programs: Sequence[Judged]) -> list[Finding]:
        found = []
        for group, members in self._new_causes(programs):
            examples: list[Judged] = []
            for each in self._shrunk_among(members):
                if _may_be_another_fault(group, each, examples):
                    examples.append(each)
            for each in examples or members[:1]:
                found.append(Finding(group.name, each.tree, self.diagnosed(each)))
        return found

    def _diagnose(self, programs: Sequence[Judged]) -> None:
        judged = [*programs, *(each.small for each in self._shrunk)]
        pairs = [*((each.tree, each.result) for each in judged), *self._near_misses.items()]
        results = self.inquiry.diagnosed([(Scenario.of(render(t)), r) for t, r in pairs])
        self._diagnosed = {each.tree: result for each, result in zip(judged, results, strict=False)}
        self._follow_the_shrunk(programs)
        self._rules = {
            _symptom(each.result): result.rule
            for each in judged
            if standing(result := self._diagnosed[each.tree]) == "failed" and not result.diagnosis
        }

    def _follow_the_shrunk(self, programs: Sequence[Judged]) -> None:
        """A large program may break a rule by the way. If its examples all shrank to programs
        that break another, the failures of that rule belong there."""
        for group, members in self._new_causes(programs):
            if not group.departures and not self._shrunk_among(members):
                ends = [self._diagnosed[each.small.tree] for each in self._shrunk_from(members)]
                if ends and not any(each.diagnosis for each in ends):
                    for each in members:
                        self._diagnosed[each.tree].rule = ends[0].rule

    def _new_causes(self, programs: Sequence[Judged]) -> list[tuple[Group, list[Judged]]]:
        """Each with those of its programs that fail the run, the smallest first."""
        judged = [*(each.small for each in self._shrunk), *programs]
        failed = [each for each in judged if is_failure(each.result)]
        results = [self.diagnosed(each) for each in failed]
        sources = {id(result): each for result, each in zip(results, failed, strict=True)}
        return [
            (group, [sources[id(result)] for result in group.results if not result.known])
            for group in groups_of(results)
            if group.is_new
        ]

    def _shrunk_among(self, members: Iterable[Judged]) -> list[Judged]:
        return [each for each in members if any(each is shrunk.small for shrunk in self._shrunk)]

    def _shrunk_from(self, members: Iterable[Judged]) -> list[_Shrunk]:
        trees = {each.tree for each in members}
        return [each for each in self._shrunk if each.origin.tree in trees]

    def _find_examples(self, group: Group, members: Sequence[Judged]) -> None:
        examples, tried = self._shrunk_among(members), self._shrunk_from(members)
        if not group.departures:
            examples = [
                *{each.tree: each for each in [*examples, *(t.small for t in tried)]}.values()
            ]
        for each in members:
            is_fresh = all(each.tree != other.origin.tree for other in tried)
            if is_fresh and _may_be_another_fault(group, each, examples):
                examples.append(self._shrink(each))

    def _shrink(self, origin: Judged) -> Judged:
        """The smallest program may break another rule, and may need fewer of the departures."""
        place, kind = len(self._shrunk), self._kind(origin.tree, origin.result)
        self._shrunk.append(_Shrunk(origin, origin._replace(number=-1)))
        answers = {render(origin.tree): True}
        passed: deque[tuple[Tree, Result]] = deque(maxlen=_NEAR_MISSES_KEPT)
        tries = _TRIES_FOR_HYPOTHESIS

        def fails_alike(tree: Tree) -> bool:
            nonlocal tries
            if (program := render(tree)) not in answers and tries > 0:
                result, best = self._patience.judge(self._target(), tree), self._shrunk[place].small
                tries -= _TRIES_PER_HANG if result.verdict == "timeout" else 1
                is_smaller = standing(result) == "failed" and size(result) <= size(origin.result)
                answers[program] = is_smaller and set() < self._kind(tree, result) <= kind
                if answers[program] and bulk_of(tree) < bulk_of(best.tree):
                    self._shrunk[place] = _Shrunk(origin, Judged(-1, tree, result))
                elif result.verdict == "pass":
                    passed.append((tree, result))
            return answers.get(program, False)

        if isinstance(self._plan.source, RandomPrograms) and origin.number >= 0:
            self._plan.source.shrink(self._context, origin.number, fails_alike)
        tries = _TRIES_FOR_THE_TREE
        shrink(self._shrunk[place].small.tree, self._context, fails_alike)
        self._near_misses.update(passed)
        return self._shrunk[place].small

    def _kind(self, tree: Tree, result: Result) -> set[str]:
        if not is_rejected(result):
            return {_symptom(result)}
        diagnosis = self.inquiry.with_names_so_far(render(tree), result).diagnosis
        return {each.name for each in diagnosis} or {"unexplained"}


def _symptom(result: Result) -> str:
    return result.rule.name if result.rule else result.verdict


def _may_be_another_fault(group: Group, judged: Judged, examples: Sequence[Judged]) -> bool:
    """A departure is one fault. A rule can be broken in several ways that no departure names, so a
    failure that lacks an ingredient of each example so far is another example."""
    if len(examples) >= (_EXAMPLES_PER_RULE if group.rule and not group.departures else 1):
        return False
    forms = {node.form for node in walk(judged.tree)}
    return not any(all(node.form in forms for node in walk(each.tree)) for each in examples)
