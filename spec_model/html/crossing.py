"""How one event loop queues a task on another.

Ruling: the text has the sender do that, in one step. Since the two loops run in parallel and keep
no common time, it is here a wait of any length on the receiver's side.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from spec_model.user_agent import InParallel, Stamp, Wait

if TYPE_CHECKING:
    from .global_scope import Global

T = TypeVar("T")


class Crossing(Generic[T]):
    """What is sent arrives in order."""

    def __init__(
        self,
        receiver: Global,
        source: str,
        label: str,
        arrive: Callable[[T], object],
        is_open: Callable[[], bool] = lambda: True,
    ) -> None:
        """`arrive` queues a task on `source`."""
        self.in_flight: deque[tuple[T, Stamp | None]] = deque()
        self._user_agent = receiver.event_loop.user_agent
        self._source, self._label, self._arrive, self._is_open = source, label, arrive, is_open

    def send(self, item: T, sent: Stamp | None) -> None:
        self.in_flight.append((item, sent))
        if len(self.in_flight) == 1:
            self._user_agent.in_parallel(self._arrivals())

    def _arrivals(self) -> InParallel:
        while self.in_flight:
            _, sent = self.in_flight[0]
            yield Wait("message", self._label, self._source, self._can_arrive, sent)
            item, sent = self.in_flight.popleft()
            if not (sent and self._user_agent.was_aborted_before(sent)):
                self._arrive(item)

    def _can_arrive(self) -> bool:
        return bool(self.in_flight) and self._is_open()
