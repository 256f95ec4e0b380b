"""The pending timers, kept so that finding those that may go next does not mean visiting all.

A timer that waits for the last one of the same kind and delay follows it in a lane. Only the
leader of a lane can go next, so only leaders are in the heaps: one heap for each of the clock's
unknowns, in which deadlines can be compared.
"""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush

from spec_model.oracle.html.entry import Entry
from spec_model.user_agent import TimedWait


class Timeouts:
    def __init__(self) -> None:
        self.pending: dict[TimedWait, Entry] = {}
        self.leader_count = 0
        self._heaps: dict[int, list[tuple[float, int, Entry]]] = {}
        self._last: dict[tuple[str, int], Entry] = {}

    def add(self, wait: TimedWait, entry: Entry) -> None:
        self.pending[wait] = entry
        lane = (wait.ordering_identifier, wait.milliseconds)
        last = self._last.get(lane)
        self._last[lane] = entry
        if last and wait.waits_for(wait, timeout_of(last)):
            last.follower = entry
        else:
            self._lead(entry)

    def remove(self, wait: TimedWait) -> None:
        entry = self.pending.pop(wait, None)
        if entry is None:
            return
        entry.ended = True
        if entry.leads:
            self.leader_count -= 1
            while entry.ended and entry.follower:
                follower, entry.follower = entry.follower, None
                entry = follower
            lane = (wait.ordering_identifier, wait.milliseconds)
            if not entry.ended:
                self._lead(entry)
            elif self._last.get(lane) is entry:
                del self._last[lane]

    def earliest(self) -> list[Entry]:
        """For each unknown, the timer that is due first."""
        earliest = []
        for unknown, heap in list(self._heaps.items()):
            while heap and heap[0][2].ended:
                heappop(heap)
            if heap:
                earliest.append(heap[0][2])
            else:
                del self._heaps[unknown]
        return earliest

    def leaders(self, is_soon_enough: Callable[[Entry], bool]) -> Iterator[Entry]:
        """The leaders that pass the test, given that no later timer passes if an earlier fails."""
        for heap in self._heaps.values():
            places = [0]
            while places:
                place = places.pop()
                if place < len(heap) and is_soon_enough(entry := heap[place][2]):
                    places += (2 * place + 1, 2 * place + 2)
                    if not entry.ended:
                        yield entry

    def _lead(self, entry: Entry) -> None:
        entry.leads = True
        self.leader_count += 1
        heap = self._heaps.setdefault(entry.due.unknown, [])
        heappush(heap, (entry.due.offset, entry.serial, entry))


def unblocked(leaders: list[Entry]) -> Iterator[Entry]:
    """Those that wait for no other. If a timer waits for any, it waits for the shortest."""
    shortest: dict[str, TimedWait] = {}
    for entry in sorted(leaders, key=lambda entry: entry.serial):
        wait = timeout_of(entry)
        other = shortest.setdefault(wait.ordering_identifier, wait)
        if other is wait or not wait.waits_for(wait, other):
            yield entry
        if wait.milliseconds < other.milliseconds:
            shortest[wait.ordering_identifier] = wait


def timeout_of(entry: Entry) -> TimedWait:
    assert isinstance(entry.wait, TimedWait)
    return entry.wait
