"""A shortcut, and no part of the standard: the imports of one graph arrive in the order of asking.

No script can tell, since none of the graph runs until all have come. But every order counts once an
import fails, or something else asks for a module of a graph that is still loading.
"""

from collections import defaultdict
from collections.abc import Hashable

from spec_model.session import Session

_ORDER = "the order of a graph's arrivals"


class GraphFetches:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._graph_of: dict[Hashable, int] = {}
        self._awaited: dict[int | None, list[Hashable]] = defaultdict(list)

    def note_request(self, key: Hashable, graph: int | None, is_new: bool) -> None:
        """`graph` is None for a module that is not asked for as another's import."""
        if is_new and graph is not None:
            self._graph_of[key] = graph
            self._awaited[graph].append(key)
        elif (owner := self._graph_of.get(key)) != graph and self._awaited[owner]:
            self.note_that_order_matters()

    def note_that_order_matters(self) -> None:
        self._session.observes(_ORDER)

    def may_arrive(self, key: Hashable) -> bool:
        awaited = self._awaited[self._graph_of.get(key)]
        return key not in awaited[1:] or self._session.may_use(_ORDER)

    def note_arrival(self, key: Hashable) -> None:
        if key in (awaited := self._awaited[self._graph_of.get(key)]):
            awaited.remove(key)
