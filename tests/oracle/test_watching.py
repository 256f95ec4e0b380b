"""What a task touches of the transcription's objects, tried on a module of made-up classes."""

import weakref
from dataclasses import dataclass
from types import ModuleType, SimpleNamespace

import pytest

from spec_model.errors import Untrackable
from spec_model.oracle.html import watching


@pytest.fixture
def model(monkeypatch):
    class Thing:
        default = 1

        def method(self):
            return self.value

    @dataclass
    class Record:
        value: int = 0

    @dataclass(frozen=True)
    class Frozen:
        value: int = 0

    class Task:
        value = 0

    class TaskQueue:
        def first_runnable_task(self):
            return self.value

    class Foreign:
        value = 0

    Foreign.__module__ = "elsewhere"
    module = ModuleType(__name__)
    vars(module).update(
        {each.__name__: each for each in (Foreign, Thing, Record, Frozen, Task, TaskQueue)}
    )
    watching.watch(module)
    monkeypatch.setattr(watching.current, "watcher", None)
    return module


def turn(work, number=1, parent=0, watcher=None):
    watcher = watcher or watching.Watcher()
    watcher.turn, watcher.footprint = number, watching.Footprint()
    watching.current.watcher = watcher
    work()
    watching.current.watcher = None
    watcher.settle(parent, "frames")
    return watcher.footprint


def test_each_attribute_of_each_object_is_a_place(model):
    one, other = model.Thing(), model.Record()
    one.value = 0

    def work():
        other.value = one.method() + 1
        one.default = 1

    found = turn(work)
    assert found.reads - {("made in", 0)} == {(id(one), "value"), (id(one), "default")}
    assert (found.writes, found.changes_something) == ({(id(other), "value")}, True)


def test_what_is_not_watched(model):
    things = [model.Frozen(), model.Task(), model.Foreign()]
    queue = model.TaskQueue()
    queue.value = 7
    found = turn(lambda: [each.value for each in things] + [queue.first_runnable_task() + 1])
    assert (found.reads, found.writes) == (set(), set())


@pytest.mark.parametrize(
    ("value", "change", "is_a_write"),
    [
        (lambda: {"a": 1}, lambda x: x.update(a=2), True),
        (lambda: {"a": 1}, lambda x: x.update(b=x.pop("a")), True),
        (lambda: [[1]], lambda x: x[0].append(2), True),
        (lambda: {object()}, lambda x: (x.pop(), x.add(object())), True),
        (lambda: [SimpleNamespace()], lambda x: x.append(x.pop()), False),
        (lambda: [SimpleNamespace()], lambda x: x.__setitem__(0, SimpleNamespace()), True),
        (lambda: [1000], lambda x: x.append(x.pop() + 0.0), False),
    ],
)
def test_a_place_is_written_if_its_value_differs(model, value, change, is_a_write):
    thing = model.Thing()
    thing.value = value()
    assert bool(turn(lambda: change(thing.value)).writes) == is_a_write


def test_a_new_object_is_its_turns_own_and_later_turns_depend_on_that(model):
    watcher, made = watching.Watcher(), []

    def make():
        made.append(model.Thing())
        made[0].value = 0

    def count():
        made[0].value += 1

    maker = turn(make, 1, 0, watcher)
    child, stranger = turn(count, 2, 1, watcher), turn(count, 3, 2, watcher)
    assert [each.changes_something for each in (maker, child, stranger)] == [False, False, True]
    assert not maker.reads and len(maker.writes) == 1 and maker.writes <= child.reads
    with pytest.raises(Untrackable, match=r"^the order in which objects are made$"):
        turn(lambda: setattr(made[0], "handle", 1), 4, 0, watcher)


def test_a_change_counts_though_a_harmless_one_follows(model):
    thing = model.Thing()
    assert not turn(lambda: setattr(thing, "frames", 1)).changes_something
    assert turn(lambda: [setattr(thing, name, 2) for name in ("value", "frames")]).changes_something


def test_a_departures_notes_are_one_place(model):
    loop = model.Thing()

    def writes(**notes):
        return turn(
            lambda: vars(vars(loop).setdefault("notes", SimpleNamespace())).update(notes)
        ).writes

    assert writes(empty=[], running=model.Task()) == set()
    assert writes(count=1) == writes(count=2) == {(id(loop), "notes")}


def test_each_timer_id_is_a_place(model):
    ids = watching.TimerIds({1: "a", 2: "b", 3: "c"})

    def work():
        assert (ids.get(1), ids.get(7, "none"), ids.pop(8, None)) == ("a", "none", None)
        ids[2] = ids[9] = "d"
        del ids[3]

    found = turn(work)
    assert (found.reads, found.writes) == (
        {("timer", 1), ("timer", 7)},
        {("timer", 2), ("timer", 3)},
    )


def test_what_is_born_is_kept_alive_so_that_its_id_stays_its_own(model):
    watcher, thing = watching.Watcher(), model.Thing()
    watcher.add(thing)
    reference = weakref.ref(thing)
    del thing
    assert reference() is not None
