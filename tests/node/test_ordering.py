"""What the reduced search may take for granted of Node's order.

Node keeps a list of timers for each delay, and runs all of a list that are due before the next.
"""

from types import SimpleNamespace

import pytest

from spec_model.node.callbacks import Immediate, Read, Timeout
from spec_model.oracle.node.ordering import NodeOrdering
from spec_model.oracle.ordering import Footprint


@pytest.fixture
def ordering():
    return NodeOrdering(SimpleNamespace(session=SimpleNamespace(overrides=()), reads=[]))


def is_older(one, other):
    return one.parent < other.parent


def schedule(ordering, *callbacks):
    """Each by a later turn than the last. A number is a timeout of that delay."""
    things = (Timeout("", msecs=each) if isinstance(each, int) else each for each in callbacks)
    return [ordering.describe(each, parent) for parent, each in enumerate(things)]


@pytest.mark.parametrize(("delays", "waits"), [((1, 5, 5), True), ((5, 1, 5), False)])
def test_a_timer_waits_for_a_shorter_one_unless_an_older_one_of_its_list_pulls_it_ahead(
    ordering, delays, waits
):
    tasks = schedule(ordering, *delays)
    short, last = tasks[delays.index(1)], tasks[-1]
    assert ordering.waits_for(last, short, is_older) == waits
    assert ordering.follows(last, short, 0, is_older) == waits


def test_the_clock_may_move_between_the_calls_that_set_two_timers(ordering):
    five, short = schedule(ordering, 5, 2)
    assert [ordering.follows(five, short, slack, is_older) for slack in (1, 2)] == [True, False]


@pytest.mark.parametrize(
    ("repeat", "stopped_by", "cleared", "waits"),
    [
        (True, None, False, True),
        (True, 3, True, True),
        (True, 3, False, False),
        (False, None, False, False),
    ],
)
def test_an_intervals_earlier_turn_pulls_nothing_ahead_unless_it_was_refreshed(
    ordering, repeat, stopped_by, cleared, waits
):
    timer = Timeout("", msecs=5, repeat=repeat, cleared=cleared)
    earlier, short, later = schedule(ordering, timer, 1, timer)
    earlier.stopped_by = stopped_by
    assert bool(ordering.waits_for(later, short, is_older)) == waits


def test_nothing_is_known_of_what_wakes_a_task(ordering):
    assert not ordering.has_one_waker(*schedule(ordering, 1))


def test_another_timer_pulls_an_interval_ahead(ordering):
    _, short, interval = schedule(ordering, 5, 1, Timeout("", msecs=5, repeat=True))
    assert not ordering.waits_for(interval, short, is_older)


def test_only_after_a_read_does_an_immediate_come_before_a_timer(ordering):
    read, timer, immediate, other = schedule(ordering, Read(""), 1, Immediate(""), Immediate(""))
    assert not ordering.follows(timer, immediate, 0, is_older)
    read.turn = other.parent = timer.parent
    ordering.begin(read, Footprint())
    assert ordering.follows(timer, immediate, 0, is_older)
    assert not ordering.follows(other, immediate, 0, is_older)
    assert not ordering.waits_for(timer, immediate, is_older)
    assert read.lane == immediate.lane != timer.lane


@pytest.mark.parametrize("trips", [1, 2])
def test_a_read_of_several_trips_comes_after_an_immediate(ordering, trips):
    def read_file(callback, exists, label):
        ordering.env.reads.append(Read(label, trips=trips))

    ordering.wrap({"read_file": read_file})["read_file"](None, True, "a read")
    read, immediate = schedule(ordering, *ordering.env.reads, Immediate(""))
    assert read.thing.label == "a read"
    assert ordering.waits_for(read, immediate, is_older) == (trips > 1)
    assert ordering.follows(read, immediate, 0, is_older) == (trips > 1)


@pytest.mark.parametrize("change", ["clear", "refresh", "has_ref"])
def test_what_touches_a_handle_conflicts_with_its_callback(ordering, change):
    functions = ordering.wrap({"set_timer": lambda: 7, change: lambda handle: None})
    other, timer = schedule(ordering, 1, 1)
    functions["set_timer"]()
    ordering.begin(other, changing := Footprint())
    functions[change](7)
    ordering.begin(timer, running := Footprint())
    assert changing.writes & running.reads
