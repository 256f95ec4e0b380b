"""One execution under the oracle's control: it makes each choice, and compares each line."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias, TypeVar

from spec_model import variant
from spec_model.oracle.chance import only_stores_random_numbers
from spec_model.session import Session

if TYPE_CHECKING:
    from spec_model.ecma262.script import Script
    from spec_model.oracle.search import Search

# On a real clock the slack starts here, in milliseconds, and grows as delay adds up.
REAL_SLACK = 10
_FUEL_PER_MILLISECOND = 20_000


class Option(Protocol):
    """One thing that may happen next."""

    @property
    def name(self) -> int:
        """Unique among the options of a choice, and as far as may be the same in every schedule."""

    @property
    def label(self) -> str:
        """For people. Empty for a choice that is not worth showing."""


class Choice(NamedTuple):
    """The simplest `Option`."""

    name: int
    label: str


_YES, _NO = Choice(-3, ""), Choice(-4, "")

OptionT = TypeVar("OptionT", bound=Option)
Policy: TypeAlias = Callable[["Run", Any, Callable[[], Sequence[Any]]], Any]
"""Given the usual option and a way to list all, picks one."""


class Host(Protocol):
    """An event loop that asks its run for each choice."""

    def execute(self) -> None:
        """Run the program until nothing more can happen."""

    def origin(self) -> object:
        """Where in the loop the line that is being printed comes from."""

    def blame(self, origins: list[Any], wrong: int, early: int | None) -> tuple[str, str]:
        """A key of `RULES` and a sentence, for a log that lacks this run's line `wrong`.

        The log has this run's later line `early` there instead, or, if that is None, it ends.
        """

    def snapshot(self) -> dict[str, object]:
        """The state of the loop, as the keys of a trace's step."""


class Pruned(Exception):
    """The run has left the log that it follows, or can find nothing new."""


class Diverged(Exception):
    """A recorded choice is not on offer."""


class Restart(Exception):
    """The program turns out to observe something that the search has left out."""


@dataclass(frozen=True)
class Mismatch:
    index: int
    line: str | None
    """What the run printed there. None if it ended."""
    doubt: str | None
    """Something that no standard fixes and that may be the cause."""


class Run(Session):
    host: Host
    prunes = False
    """Stop at the first choice after a wrong line."""
    keeps_origins = False
    is_usual = True
    states: set[object] | None = None
    """The states from which a search has tried, or will try, every schedule."""
    is_a_repeat = False

    def __init__(
        self,
        search: Search,
        slack: float | None,
        prefix: Sequence[int] = (),
        policy: Policy | None = None,
    ) -> None:
        super().__init__(search.program, search.budget, search.edits)
        self.search = search
        self.fixed_slack = slack
        self.prefix = prefix
        self.policy = policy
        self.path: list[int] = []
        self.taken: list[Option] = []
        self.origins: list[object] = []
        self.mismatch: Mismatch | None = None
        self.ruled_out: list[tuple[int, str]] = []
        """Options that were not worth a run: where, and the wrong line that each would print."""
        self.prints_open_text = False
        self.horizon = 0.0
        """When the last timer is due, cancelled or not."""
        self.drift = 0.0
        """The delay that may have added up on a real clock."""
        self.slack_mattered = False
        """Whether more slack might have given more options."""
        self._answers: dict[object, bool] = {}
        self._paused_collection = False
        self._tasks = 0
        self._lines_at_choice = 0

    def execute(self) -> None:
        if self.program.host == "node":
            host = variant.load("node.host", self.edits, instrumented=self.tracing).NodeHost
        else:
            from spec_model.oracle.window_host import WindowHost as host
        self.host = host(self)
        try:
            self.host.execute()
            self._learn()
            given = self.search.given
            if given and not self.mismatch and len(self.log) < len(given.lines):
                self._miss(len(self.log), None, None)
        except Pruned:
            pass
        finally:
            self.close()
            if self._paused_collection:
                gc.enable()

    def pause_garbage_collection(self) -> None:
        """Until the run ends. It keeps all its tasks, so scanning them would be in vain."""
        self._paused_collection = gc.isenabled()
        gc.disable()

    def compile(self, source: str) -> Script:
        if source not in self.search.scripts:
            self.search.scripts[source] = super().compile(source)
        return self.search.scripts[source]

    def choose(self, usual: OptionT, options: Callable[[], Sequence[OptionT]]) -> OptionT:
        """Pick what happens next. `options` includes `usual`, and is called only if need be."""
        self._learn()
        if self.mismatch and self.prunes:
            raise Pruned
        depth, option = len(self.path), usual
        if depth < len(self.prefix):
            if usual.name != (name := self.prefix[depth]):
                found = next((other for other in options() if other.name == name), None)
                if found is None:
                    raise Diverged
                option = found
        elif self.policy:
            option = self.policy(self, usual, options)
        if option is not usual:
            self.is_usual = False
        self.path.append(option.name)
        self.taken.append(option)
        return option

    def reach(self, state: object) -> None:
        """Stop if another schedule has led to this same state."""
        if self.states is None or self.mismatch or len(self.path) < len(self.prefix):
            return
        state = (state, *self._answers.items())
        if state in self.states:
            self._learn()
            self.is_a_repeat = True
            raise Pruned
        self.states.add(state)

    def either(self, question: object) -> bool:
        """A yes-or-no choice, usually yes. The same question gets the same answer in one run."""
        if question not in self._answers:
            self._answers[question] = self.choose(_YES, lambda: (_YES, _NO)) is _YES
        return self._answers[question]

    def slack(self) -> float:
        if self.fixed_slack is not None:
            return self.fixed_slack
        return REAL_SLACK + self.drift + self.realm.fuel_spent / _FUEL_PER_MILLISECOND

    def count_task(self) -> None:
        self._tasks += 1
        if self._tasks > self.budget.limits.tasks:
            raise self.budget.exceeded("tasks", "Too many tasks: the program may never end")
        if not self._tasks % 64:
            self.budget.check_time()

    def may_use(self, feature: str) -> bool:
        """False if work that only `feature` observes may be left out, until it is used."""
        if feature in self.search.used:
            return True
        self.search.left_out.add(feature)
        return False

    def uses(self, feature: str) -> None:
        self.features.add(feature)
        self.search.used.add(feature)
        if feature in self.search.left_out:
            raise Restart

    def unfixed(self, cause: str) -> None:
        may_be_stored = cause == "a random number" and self.program.host == "html"
        if not (may_be_stored and only_stores_random_numbers(self.program.script)):
            super().unfixed(cause)

    def print(self, text: str, fixed: int, stream: str) -> None:
        start = len(self.log)
        super().print(text, fixed, stream)
        if fixed >= 0 or stream == "err":
            self.prints_open_text = True
        if self.keeps_origins:
            self.origins += [self.host.origin()] * (len(self.log) - start)
        if (given := self.search.given) and not self.mismatch:
            for index in range(start, len(self.log)):
                if not given.has(index, line := self.log[index]):
                    prefix = text[:fixed] if index == start else ""
                    doubt = given.doubt(index, line, None if fixed < 0 else prefix, stream)
                    self._miss(index, line, doubt)
                    break

    def describe(self, thing: object, label: str) -> str:
        """What to call a task or a wait. A traced run adds the line that made it."""
        return label

    def _miss(self, index: int, line: str | None, doubt: str | None) -> None:
        assert self.search.given is not None
        if self.features & {"uncaught-errors", "unhandled-rejections"}:
            doubt = doubt or self.search.given.doubt_after_an_error(index)
        self.mismatch = Mismatch(index, line, next(iter(self.unfixed_causes), doubt))

    def _learn(self) -> None:
        """Remember what the last choice printed first, to guide later runs."""
        if self.path and self.search.given:
            printed = len(self.log) > self._lines_at_choice
            self.search.first_lines[self.path[-1]] = (
                self.log[self._lines_at_choice] if printed else None
            )
            self._lines_at_choice = len(self.log)
