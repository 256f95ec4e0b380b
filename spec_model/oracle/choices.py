"""What a host offers its run: choices, and a view of its loop."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

if TYPE_CHECKING:
    from spec_model.oracle.ordering import Ordering

MOST_SHOWN = 40
"""Entries of one queue in a snapshot."""

Shown = dict[str, Any]
"""One of them: its `id` and `label`, and for a wait its `kind` and when it is `due`."""


class Option(Protocol):
    """One thing that may happen next."""

    @property
    def name(self) -> int:
        """Unique among the options of a choice, and as far as may be the same in every schedule."""

    @property
    def label(self) -> str:
        """For people. Empty for a choice that is not worth showing."""


OptionT = TypeVar("OptionT", bound=Option)


class Answer(NamedTuple):
    name: int
    label: str = ""


YES, NO = Answer(-3), Answer(-4)


class AnyOf(NamedTuple):
    """One of these, to be settled by the next choice."""

    members: Sequence[Option]
    name: int = -5
    label: str = ""


def members(option: Option) -> Sequence[Option]:
    return option.members if isinstance(option, AnyOf) else (option,)


class Host(Protocol):
    """An event loop that asks its run for each choice."""

    def execute(self) -> None:
        """Run the program until nothing more can happen."""

    def ordering(self) -> Ordering:
        """For a run that notes footprints."""

    def origin(self) -> object:
        """Where in the loop the line that is being printed comes from."""

    def blame(self, origins: list[Any], wrong: int, early: int | None) -> tuple[str, str]:
        """A key of `RULES` and a sentence, for a log that lacks this run's line `wrong`.

        The log has this run's later line `early` there instead, or, if that is None, it ends.
        """

    def why_before(self, lines: list[str], origins: list[Any]) -> tuple[str, str]:
        """As `blame`, for two lines that always come in this order, whatever is between them."""

    def snapshot(self) -> dict[str, Any]:
        """The state of the loop, as the keys of a trace's step. Its name is under `loop`."""

    def snapshots(self) -> list[dict[str, Any]]:
        """One for each loop."""

    def running_loop(self) -> str:
        """The name of the one that `snapshot` describes."""
