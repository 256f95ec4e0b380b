"""What the reduced search must know of a host. Each errs only towards permitting more."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol


@dataclass
class Footprint:
    """The places that one task has touched."""

    reads: set[Hashable] = field(default_factory=set)
    writes: set[Hashable] = field(default_factory=set)
    commuting: dict[Hashable, str] = field(default_factory=dict)
    """Writes that commute with others of the same name."""
    changes_something: bool = False
    """Beyond what its parent made, and beyond scheduling itself again."""

    def conflicts_with_adding(self, place: Hashable) -> bool:
        return (
            place in self.reads or place in self.writes or self.commuting.get(place, "add") != "add"
        )


@dataclass(eq=False)
class Scheduled:
    """A task, from when it is scheduled. Each that runs has a turn, numbered from 0."""

    thing: Any
    """The host's own record of it."""
    name: int
    parent: int
    lane: Hashable = None
    """Tasks of one lane may have to wait for each other."""
    delay: int | None = None
    """For a timer, in milliseconds."""
    is_last: bool = False
    """It runs only when nothing else can."""
    may_loop: bool = False
    """If it only schedules its like, the host's state is then as it was."""
    is_clampable: bool = False
    """Its delay may depend on how deeply it is nested."""
    is_deep: bool = True
    """No further nesting makes a difference."""
    turn: int | None = None
    """Its number, once it has begun."""
    is_live: bool = True
    woken_by: int | None = None
    """The task without which it could not have run."""
    stopped_by: int | None = None


IsOlder = Callable[[Scheduled, Scheduled], bool]
"""Whether the first is scheduled before the second in every equivalent run."""


class Ordering(Protocol):
    def describe(self, thing: Any, parent: int) -> Scheduled: ...

    def wrap(
        self, functions: Mapping[str, Callable[..., object]]
    ) -> Mapping[str, Callable[..., object]]:
        """The host functions for the realm."""

    def begin(self, task: Scheduled, footprint: Footprint) -> None:
        """Add to `footprint` what the task touches of the host's state."""

    def end(self) -> None:
        """Raises `Untrackable` if the task has left something undone."""

    def close(self) -> None:
        """The run is over, perhaps in the middle of a task."""

    def is_live(self, task: Scheduled) -> bool:
        """Whether it can still run, given time."""

    def has_one_waker(self, task: Scheduled) -> bool:
        """Whether all that can make it live conflict with each other."""

    def waits_for(self, task: Scheduled, other: Scheduled, is_older: IsOlder) -> bool:
        """Whether `task` surely waits for `other` of its lane, if that is scheduled first."""

    def follows(self, task: Scheduled, sibling: Scheduled, slack: float, is_older: IsOlder) -> bool:
        """Whether `task` surely waits for another that its parent schedules, before it or after."""

    def latest(self, task: Scheduled, slack: float, timers: int) -> float:
        """The most milliseconds after its parent at which it can run."""
