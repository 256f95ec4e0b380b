"""Names the departures behind a run's failures. No verdict and no excuse rests on it.

A departure predicts the log of every program, so a pass can rule it out. Of those that are left,
the fewest that cover the failures are named. No name is better than a wrong one.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import get_args

from conformance.departures import CATALOGUE, Departure
from conformance.diagnosis import effort
from conformance.diagnosis.evidence import Departures, TargetLog, Way
from conformance.diagnosis.experiments import Bench, passes_its_evidence, shows_a_sign, tell_apart
from conformance.diagnosis.search import called, explain, preference
from spec_model.features import WITH_FILES

_FAILURES_SAMPLED = 80
_FAILURES_SAMPLED_OF_A_LOOP = 16
"""These mostly have one cause."""
_MOST_RIVALS = 5
_PASSES_TRIED_FIRST = 40


@dataclass
class Evidence:
    """All that is known of one target."""

    failures: Sequence[TargetLog]
    passes: Sequence[TargetLog] = ()
    leads: Mapping[TargetLog, frozenset[str]] = field(default_factory=dict)
    """For some failures, the departures that the known failures or the browsers suggest."""
    vouched_for: frozenset[str] = frozenset()
    """The departures that the known failures name."""
    intermittent: frozenset[str] = frozenset()
    """Those of them that may not show, so that no pass counts against them."""
    harness_rules: frozenset[str] = frozenset()
    bench: Bench | None = None
    """Without one, a name says only that the departure fits."""
    leads_are_proven: bool = False
    """Whether each failure's leads are known to explain it together, with none needless."""


def diagnose(evidence: Evidence) -> dict[TargetLog, Departures]:
    """The failures that can be explained, each with its departures.

    A bare loop's fault may be in code that only one way of running it reaches. So each way is a
    case of its own, and what the larger case finds is tried first on the smaller.
    """
    counts = Counter(log.way for log in evidence.failures)
    found: dict[TargetLog, Departures] = {}
    for way in sorted(get_args(Way), key=lambda way: -counts[way]):
        if counts[way]:
            earlier = {each.name for departures in found.values() for each in departures}
            found |= _Diagnoser(evidence, way, earlier).diagnose()
    return found


def _bulk(log: TargetLog) -> tuple[int, str]:
    text = effort.text_of(log.program)
    return len(text), text


def _fits_too_much(departure: Departure) -> bool:
    """Whether it only says what may happen, and so widely that it takes in narrower ones."""
    return bool(departure.signs or (departure.broad and departure.browsers))


class _Diagnoser:
    def __init__(self, evidence: Evidence, way: Way, earlier: set[str]) -> None:
        self.evidence, self.way, self.earlier = evidence, way, earlier
        self.failures = sorted({log for log in evidence.failures if log.way == way}, key=_bulk)
        self.passes = sorted((log for log in evidence.passes if log.way == way), key=_bulk)
        self.provoked: list[TargetLog] = []
        """The failures of experiments. They count as evidence, and need no name."""
        self.candidates = [
            each
            for each in called(CATALOGUE)
            if each.rule not in evidence.harness_rules and not (each.scripted and way != "whole")
        ]
        self.suggested: dict[TargetLog, Departures] = {}
        self.named: list[Departure] = []
        self.hidden: set[Departure] = set()
        """Those that some pass rules out, unless another departure hides them there."""
        self.budget = effort.IN_VAIN if way == "whole" else effort.IN_VAIN_FOR_A_LOOP

    def diagnose(self) -> dict[TargetLog, Departures]:
        everything = self.candidates.copy()
        self.suggested = self._suggested()
        self._search_through(log for log in self._in_turn() if log not in self.suggested)
        for failure, departures in self.suggested.items():
            if not self._is_settled(failure):
                self.named += [each for each in departures if each not in self.named]
        # What is named by now may be what hid a departure that a pass seemed to rule out.
        if self.named and self.way == "whole":
            self.candidates = [each for each in everything if each in self.hidden]
            self.budget = max(self.budget, effort.IN_VAIN_FOR_A_LOOP)
            self._search_through(self._in_turn())
        unexplained = [log for log in [*self.failures, *self.provoked] if not self._explain(log)]
        unexplained = [log for log in unexplained if not self._begins_with(log)]
        while True:
            found = {log: names for log in self.failures if (names := self._explain(log))}
            uses = Counter(each for departures in found.values() for each in departures)
            self.named = [each for each, _ in uses.most_common()]
            doubtful = (d for d in self.named[::-1] if self._is_doubtful(d, found, unexplained))
            if (departure := next(doubtful, None)) is None:
                return self._with_strays(found)
            self.named.remove(departure)

    def _search_through(self, failures: Iterable[TargetLog]) -> None:
        for failure in failures:
            if self.budget > 0 and not self._is_accounted_for(failure):
                self.named += [each for each in self._search(failure) if each not in self.named]

    def _in_turn(self) -> list[TargetLog]:
        """The smallest failure of each rule, then the next of each, so that no rule is left out."""
        by_rule = defaultdict(list)
        for failure in self.failures:
            by_rule[failure.broken_rule].append(failure)
        return [each for row in zip_longest(*by_rule.values()) for each in row if each]

    def _explain(self, log: TargetLog, without: Departure | None = None) -> Departures:
        """By what has been named so far."""
        named = [each for each in self.named if each is not without and log.may_show(each)]
        leads = self.evidence.leads.get(log, frozenset())
        suggested = [each for each in named if each.name in leads]
        # A page's own were found among all of its browser's, and a search for other sets is costly.
        is_searched = bool(leads and log.features & WITH_FILES)
        own = self.suggested.get(log, ()) if is_searched else ()
        has_its_own = all(each in named for each in own)
        if has_its_own and len(own) > 1:
            return own
        for departure in sorted([*suggested, *named], key=_fits_too_much):
            if log.passes_under([departure]):
                return (departure,)
        if own or (is_searched and self.evidence.leads_are_proven):
            return own if has_its_own else ()
        if suggested or self.way == "whole" or len(named) > 1:
            return explain(log, suggested) or explain(log, named, quick=True)
        return ()

    def _is_settled(self, log: TargetLog, without: Departure | None = None) -> bool:
        """Whether it is explained, and by nothing that fits nearly any log."""
        departures = self._explain(log, without)
        return bool(departures) and not any(map(_fits_too_much, departures))

    def _is_accounted_for(self, log: TargetLog) -> bool:
        return bool((self.way != "whole" and self._begins_with(log)) or self._explain(log))

    # Finding departures.

    def _suggested(self) -> dict[TargetLog, Departures]:
        """The leads that hold up. A browser has dozens, so each pass is first put to them all."""
        leads = self.evidence.leads
        found = {log: self._from_its_leads(log) for log in self.failures if log in leads}
        together = list(dict.fromkeys(each for group in found.values() for each in group))
        out = {each for each in together if not self._shows_a_sign(each)}
        for log in self.passes:
            present = [each for each in together if each not in out and log.may_show(each)]
            if present and not log.passes_under([*present, *self._masks(log)]):
                out.update(each for each in present if self._is_against(log, each))
        self.candidates = [each for each in self.candidates if each not in out]
        return {log: group for log, group in found.items() if group and out.isdisjoint(group)}

    def _from_its_leads(self, log: TargetLog) -> Departures:
        names = self.evidence.leads[log]
        among = tuple(sorted((d for d in self.candidates if d.name in names), key=preference))
        if not log.features & WITH_FILES:
            return explain(log, among)
        # Finding a page's schedule again would cost as much as judging it did.
        is_proven = self.evidence.leads_are_proven and len(among) == len(names)
        return among if is_proven else explain(log, among, quick=True)

    def _search(self, failure: TargetLog) -> Departures:
        """What explains this failure, and as many of the others as can be."""
        limits, tested = effort.briefly(failure.program), set[Departure]()
        possible = list(filter(failure.may_show, self.candidates))
        if failure.work((), limits) * len(possible) > effort.QUICK_WORK:
            limits = replace(limits, schedules=effort.GLANCE.schedules)
        fitting = [each for each in possible if failure.passes_under([each], limits)]
        # The target has all that is named at once, and that can leave another nothing to change.
        if company := [each for each in self.named if failure.may_show(each)]:
            fitting = [each for each in fitting if failure.passes_under([*company, each], limits)]
        others = [log for log in self.failures if log is not failure]
        most = _FAILURES_SAMPLED if self.way == "whole" else _FAILURES_SAMPLED_OF_A_LOOP
        others = others[:: math.ceil(len(others) / most) or 1]
        sample = [log for log in others if not self._is_accounted_for(log)] if fitting else []
        while rivals := self._best(fitting, [*sample, *self.provoked], failure):
            if tested.issuperset(rivals):
                return (rivals[0],)
            tested.update(rivals)
            self._experiment(rivals)
        # A library's faults often show only together. A bare loop's each show alone somewhere.
        while self.way == "whole" and (group := explain(failure, self.candidates, quick=True)):
            new = [each for each in group if each not in self.named]
            if not failure.passes_under({*company, *group}, effort.THOROUGH):
                break
            if all(map(self._holds_up, new)):
                if tested.issuperset(new):
                    return group
                tested.update(new)
                self._experiment(new)
        self.budget -= len(possible) * effort.price(failure.program)
        return ()

    def _best(
        self, fitting: Iterable[Departure], sample: Sequence[TargetLog], failure: TargetLog
    ) -> list[Departure]:
        """Of those that hold up, the ones that explain the most of the sample."""

        def rank(departure: Departure) -> tuple[object, ...]:
            only_may, browsers, *rest = preference(departure)
            is_new, is_afield = (
                departure.name not in self.earlier,
                departure.rule != failure.broken_rule,
            )
            return -covers[departure], is_new, only_may, browsers, is_afield, *rest

        covers = {
            each: sum(log.may_show(each) and log.passes_under([each]) for log in sample)
            for each in fitting
            # A few small passes mostly rule a wrong one out, and cost less than the sample.
            if each in self.candidates and self._holds_up(each, _PASSES_TRIED_FIRST)
        }
        # What fits so few of a loop's would be dropped as chance, and is not worth more work.
        least = sum(self.way != "whole" and self._is_like(log, [failure]) for log in sample) // 4
        best: list[Departure] = []
        for departure in sorted(covers, key=rank):
            if len(best) == _MOST_RIVALS or covers[departure] < (
                covers[best[0]] if best else least
            ):
                break
            if all(each.name != departure.name for each in best) and self._holds_up(departure):
                best.append(departure)
        return best

    def _experiment(self, rivals: Sequence[Departure]) -> None:
        for log in tell_apart(self.evidence.bench, rivals, self.way) if self.evidence.bench else ():
            known = self.provoked if log.broken_rule else self.passes
            if log not in known and log not in self.failures:
                known.append(log)

    # Ruling them out.

    def _holds_up(self, departure: Departure, passes: int | None = None) -> bool:
        against = (self._is_against(log, departure) for log in self.passes[:passes])
        is_shown = self._is_more_than_its_guise(departure) and self._shows_a_sign(departure)
        if is_shown and not any(against):
            return True
        self.candidates.remove(departure)
        return False

    def _is_more_than_its_guise(self, departure: Departure) -> bool:
        guise = CATALOGUE.get(departure.files[-1].stem)
        if guise is None or guise.files[0] not in CATALOGUE[departure.name].guises:
            return True
        logs = self.failures
        return any(log.passes_under([departure]) and not log.passes_under([guise]) for log in logs)

    def _shows_a_sign(self, departure: Departure) -> bool:
        bench = self.evidence.bench
        is_listed = departure.name in self.evidence.vouched_for
        if bench and not is_listed and passes_its_evidence(bench, departure):
            return False
        return not (bench and departure.signs) or shows_a_sign(bench, departure, self.way)

    def _is_against(self, passed: TargetLog, departure: Departure) -> bool:
        if departure.name in self.evidence.intermittent or not passed.rules_out(departure):
            return False
        self.hidden.add(departure)
        return self.way != "whole" or not passed.passes_under([departure, *self._masks(passed)])

    def _masks(self, passed: TargetLog) -> list[Departure]:
        """One departure can hide another, as when each frame callback has a task to itself."""
        present = [*self.named, *(CATALOGUE[name] for name in self.evidence.vouched_for)]
        return [each for each in present if passed.may_show(each) and not _fits_too_much(each)]

    def _is_doubtful(
        self,
        departure: Departure,
        found: Mapping[TargetLog, Departures],
        unexplained: Sequence[TargetLog],
    ) -> bool:
        """Whether it is needless, has lost what hid it, or may fit by chance: a fault that has no
        departure gives many wrong logs."""
        own = [log for log, departures in found.items() if departure in departures]
        explain_too = self._explain if _fits_too_much(departure) else self._is_settled
        if all(explain_too(log, departure) for log in own):
            return True
        if departure in self.hidden and any(self._is_against(p, departure) for p in self.passes):
            return True
        if departure.name in self.evidence.vouched_for | self.earlier:
            return False
        is_a_mere_partner = len(own) == 1 < len(found) and len(found[own[0]]) > 1
        own += [log for log in self.provoked if departure in self._explain(log)]
        alike = [log for log in unexplained if self._is_like(log, own, departure.rule)]
        return len(alike) >= len(own) or is_a_mere_partner

    def _is_like(self, log: TargetLog, others: Sequence[TargetLog], *rules: str) -> bool:
        """Whether it breaks a rule that they break, and needs no more of the target."""
        features = frozenset[str]().union(*(each.features for each in others))
        has_the_rule = log.broken_rule in {*rules, *(each.broken_rule for each in others)}
        return has_the_rule and (self.way != "whole" or log.features <= features)

    def _begins_with(self, log: TargetLog) -> Departure | None:
        """The named departure that explains the log's first wrong line."""
        shown = filter(log.may_show, self.named)
        line = log.wrong_line or math.inf
        return next((each for each in shown if log.agreement([each], effort.BRIEF) >= line), None)

    def _with_strays(self, found: dict[TargetLog, Departures]) -> dict[TargetLog, Departures]:
        """Once a bare loop has gone wrong, its harness no longer does just what the model does.
        So there the first wrong line is enough, for a departure that is named already."""
        for log in self.failures if self.way != "whole" else ():
            if log not in found and (departure := self._begins_with(log)):
                found[log] = (departure,)
        return found
