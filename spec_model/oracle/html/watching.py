"""Notes which attributes of the transcription's objects a task touches, in a private copy.

As in the engine, touching keeps a value, and it counts as written if it differs at the task's end.
"""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from spec_model.errors import Untrackable
from spec_model.oracle.ordering import Footprint

_UNWATCHED_CLASSES = ("Agent", "Bridge", "Task")
_SCHEDULING = (
    "Bridge._encode EventLoop.queues_with_a_runnable_task TaskQueue.first_runnable_task "
    "SchedulerTaskQueue.first_runnable_task Document.scripts_have_changed".split()
)
"""What these read is no task's doing. The parser reads its goal as it begins to wait."""
_UNWATCHED = frozenset(
    # Constants.
    "bridge event_loop global_ global_objects interface is_in_quirks_mode realm same_loop_windows "
    "url worker_global_scope "
    # What only numbers things.
    "animation_frame_callback_identifier load_states reactions unused_timer_ids "
    # What only makes the model refuse a program, in whichever order.
    "causes heard "
    # The state of the search itself.
    "_awaited has_skipped_a_pause last_idle_period_start_time last_render_opportunity_time session "
    "task_queues user_agent "
    # What has notes of its own.
    "map_of_active_timers map_of_settimeout_and_setinterval_ids module_map "
    "set_of_scripts_that_will_execute_as_soon_as_possible".split()
)


class Watcher:
    def __init__(self) -> None:
        self.turn = 0
        self.footprint = Footprint()
        self.born: dict[int, int] = {}
        self._kept: list[object] = []
        self._before: dict[tuple[int, str], tuple[object, object]] = {}
        self._changed_in: dict[tuple[int, str], int] = {}

    def add(self, thing: object) -> None:
        self.born[id(thing)] = self.turn
        self._kept.append(thing)
        self.footprint.writes.add(("made in", self.turn))

    def touch(self, thing: object, name: str) -> None:
        place, born = (id(thing), name), self.born.get(id(thing), 0)
        if name == "handle" and born:
            raise Untrackable("the order in which objects are made")
        if place not in self._before and born != self.turn:
            self._before[place] = thing, _value_of(thing, name)
            # It may have been made on demand, for whichever task asked first.
            self.footprint.reads.add(("made in", born))

    def settle(self, parent: int, may_change: str) -> None:
        """What a task changes of its parent's is no change, unless its own child goes by that."""
        for place, (thing, before) in self._before.items():
            self.footprint.changes_something |= self._changed_in.get(place) == parent
            if _value_of(thing, place[1]) == before:
                self.footprint.reads.add(place)
                continue
            self.footprint.writes.add(place)
            is_parents = parent and self.born.get(place[0]) == parent
            if place[1] != may_change:
                self.footprint.changes_something |= not is_parents
                self._changed_in[place] = self.turn
        self._before.clear()


class _Current(threading.local):
    watcher: Watcher | None = None


current = _Current()


class TimerIds(dict[int, Any]):
    """Each id is a place of its own."""

    def get(self, id_: int, default: Any = None, /) -> Any:
        if current.watcher:
            current.watcher.footprint.reads.add(("timer", id_))
        return super().get(id_, default)

    def pop(self, id_: int, /, *default: Any) -> Any:
        if current.watcher and id_ in self:
            current.watcher.footprint.writes.add(("timer", id_))
        return super().pop(id_, *default)

    def __setitem__(self, id_: int, value: Any) -> None:
        self.pop(id_, None)
        super().__setitem__(id_, value)

    def __delitem__(self, id_: int) -> None:
        self.pop(id_)


class ModuleMap(dict[Any, Any]):
    """Each URL is a place of its own. Whoever finds a module on its way joins those who wait."""

    def get(self, key: Any, default: Any = None, /) -> Any:
        entry = super().get(key, default)
        if isinstance(entry, list):
            self._write(key)
        elif current.watcher:
            current.watcher.footprint.reads.add(("module", key[0]))
        return entry

    def __setitem__(self, key: Any, entry: Any) -> None:
        self._write(key)
        super().__setitem__(key, entry)

    def __delitem__(self, key: Any) -> None:
        self._write(key)
        super().__delitem__(key)

    def _write(self, key: Any) -> None:
        if current.watcher:
            current.watcher.footprint.writes.add(("module", key[0]))
            current.watcher.footprint.changes_something = True


class Deadlines(dict[Any, float]):
    def get(self, *arguments: Any) -> NoReturn:
        raise Untrackable("which timers are due")

    values = get


def watch(module: ModuleType) -> None:
    """Prepare a module of the private copy."""
    for name, cls in vars(module).items():
        if not isinstance(cls, type) or cls.__module__ != module.__name__:
            continue
        for method in vars(cls).keys() & _methods_of(name):
            setattr(cls, method, _unwatched(getattr(cls, method)))
        if cls.__bases__ == (object,) and name not in _UNWATCHED_CLASSES and not _is_frozen(cls):
            hooks = {"__getattribute__": _get, "__setattr__": _set, "__new__": staticmethod(_new)}
            for method, hook in hooks.items():
                setattr(cls, method, hook)


def _methods_of(class_name: str) -> set[str]:
    return {each.partition(".")[2] for each in _SCHEDULING if each.startswith(f"{class_name}.")}


def _is_frozen(cls: type) -> bool:
    return is_dataclass(cls) and vars(cls)["__dataclass_params__"].frozen


def _unwatched(method: Callable[..., object]) -> Callable[..., object]:
    @wraps(method)
    def call(*arguments: object) -> object:
        outer, current.watcher = current.watcher, None
        try:
            return method(*arguments)
        finally:
            current.watcher = outer

    return call


def _new(cls: type, *arguments: object, **keywords: object) -> object:
    thing: object = object.__new__(cls)
    if current.watcher:
        current.watcher.add(thing)
    return thing


def _get(self: object, name: str) -> object:
    """It touches first, since a cached property is written by being read."""
    watcher = None if name in _UNWATCHED else current.watcher
    if watcher and type(getattr(type(self), name, None)) is not FunctionType:
        # A departure keeps its notes in the event loop's dictionary.
        watcher.touch(self, "notes" if name == "__dict__" else name)
    return object.__getattribute__(self, name)


def _set(self: object, name: str, value: object) -> None:
    if name not in _UNWATCHED and (watcher := current.watcher):
        watcher.touch(self, name)
    object.__setattr__(self, name, value)


def _value_of(thing: object, name: str) -> object:
    value = object.__getattribute__(thing, "__dict__").get(name, getattr(type(thing), name, None))
    if name == "notes":
        return (
            [(key, _copy(each)) for key, each in vars(value).items() if _counts(each)]
            if value
            else []
        )
    return _copy(value)


def _counts(note: object) -> bool:
    """A note of the running task is made afresh in each turn."""
    return bool(note) and type(note).__name__ != "Task"


def _copy(value: Any) -> object:
    """A watched object stands for itself: its attributes are places of their own."""
    if isinstance(value, dict):
        return [(_copy(key), _copy(each)) for key, each in value.items()]
    if isinstance(value, list | tuple | deque):
        return [_copy(each) for each in value]
    if isinstance(value, set):
        return {_copy(each) for each in value}
    return value if isinstance(value, str | int | float | None) else _Same(value)


class _Same:
    __slots__ = ("thing",)

    def __init__(self, thing: object) -> None:
        self.thing = thing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.thing is other.thing

    def __hash__(self) -> int:
        return id(self.thing)
