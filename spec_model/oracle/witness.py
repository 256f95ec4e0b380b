"""A schedule that prints a log, kept so that it can be tried again in another model."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from spec_model.oracle.choices import Option, members
from spec_model.oracle.question import Inbox
from spec_model.oracle.run import Run
from spec_model.oracle.search import Search


class Witness(NamedTuple):
    path: Sequence[int]
    answers: Mapping[object, bool]
    used: frozenset[str]
    inboxes: frozenset[Inbox]
    """The last two are what its search had learnt, which decides what is on offer."""

    @classmethod
    def of(cls, run: Run) -> "Witness":
        question = run.question
        return cls(run.path, run.answered, frozenset(question.used), frozenset(question.inboxes()))

    def followed(self, search: Search, slack: float | None) -> Run:
        """One run, which takes whatever is on offer in the order in which this one took it."""
        search.used |= self.used
        search.inboxes().update(self.inboxes)
        search.track_open_values()
        places: defaultdict[int, deque[int]] = defaultdict(deque)
        for index, name in enumerate(self.path):
            places[name].append(index)

        def place(option: Option) -> int:
            left = (places[each.name] for each in members(option))
            return min((each[0] for each in left if each), default=len(self.path))

        def policy(run: Run, usual: Option, options: Callable[[], Sequence[Option]]) -> Option:
            chosen = min(options(), key=lambda each: (place(each), each.name != usual.name))
            if places[chosen.name]:
                places[chosen.name].popleft()
            return chosen

        run = Run(search, slack, (), policy)
        run.prunes, run.answered = True, dict(self.answers)
        return search.execute(run)
