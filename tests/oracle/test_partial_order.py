"""Which turns must come before which, and how to vary that, in runs written by hand.

Turn 0 is the script. Tasks of a lane wait for the older ones, and a timer runs just when it is due.
"""

import math
from itertools import product
from types import SimpleNamespace

import pytest

from spec_model.errors import Untrackable
from spec_model.oracle.ordering import Footprint, Scheduled
from spec_model.oracle.reduction.execution import Execution, each_in
from spec_model.oracle.reduction.recording import Strictness, TooLenient, Turn
from spec_model.oracle.reduction.search import _Search
from spec_model.oracle.reduction.steering import NoRoute, route_for
from spec_model.oracle.reduction.variations import Variation, variations

ORDERING = SimpleNamespace(
    waits_for=lambda task, other, is_older: task.lane == other.lane and not is_older(task, other),
    follows=lambda task, other, slack, is_older: task.thing == "follower" and is_older(other, task),
    latest=lambda task, slack, timers: math.inf if task.delay is None else task.delay + slack,
)


def task(turn, parent=0, does="", repeats=False, **more):
    """`does` is `read`, `write` or a way to commute, all of one place."""
    footprint = Footprint()
    if does in ("read", "write"):
        getattr(footprint, f"{does}s").add("place")
    elif does:
        footprint.commuting["place"] = does
    return Turn(
        Scheduled(more.pop("thing", None), 0, parent, turn=turn, **more), footprint, repeats=repeats
    )


def execution(*scheduled, slack=math.inf, features=(), wrong_turn=None, **strictness):
    """The tasks in the order in which they were scheduled, which names them from 1."""
    every = [task(0, parent=-1), *scheduled]
    turns = sorted(
        (each for each in every if each.task.turn is not None), key=lambda x: x.task.turn
    )
    tasks = {name: each.task for name, each in enumerate(every)}
    for name, each in tasks.items():
        each.name = name
    run = SimpleNamespace(turns=turns, tasks_by_name=tasks, ordering=ORDERING, steps=0)
    run.features, run.most_slack, run.strictness = features, slack, Strictness(**strictness)
    run.wrong_turn, run.count_steps = wrong_turn, lambda steps: None
    return Execution(run)


def numbers(turns):
    return None if turns is None else sorted(each_in(turns))


def causes(found):
    return [numbers(found.causes[each]) for each in found.tasks[1:]]


def doing(ways, **strictness):
    return execution(*(task(turn, does=way) for turn, way in enumerate(ways, 1)), **strictness)


@pytest.mark.parametrize(("one", "other"), [*product(["read", "write", "add", "count"], repeat=2)])
def test_two_turns_conflict_unless_they_do_the_same_harmless_thing(one, other):
    found = doing([one, other])
    assert numbers(found.conflicts[2]) == ([] if one == other != "write" else [1])
    assert found.printers == 0


def test_a_write_conflicts_with_all_since_the_last_write():
    found = doing(["read", "write", "read", "add", "add", "write", "write"])
    assert [numbers(each) for each in found.conflicts[6:]] == [[2, 3, 4, 5], [6]]


def test_a_turn_conflicts_through_each_place_that_it_touches():
    other, both = task(2), task(3, does="read")
    other.footprint.writes.add("other")
    both.footprint.reads.add("other")
    assert numbers(execution(task(1, does="write"), other, both).conflicts[3]) == [1, 2]


def test_a_turn_that_also_writes_does_not_commute():
    both = task(2, does="add")
    both.footprint.writes.add("place")
    assert numbers(execution(task(1, does="add"), both).conflicts[2]) == [1]


def test_appends_commute_until_something_looks_at_those_that_may_come_in_any_order():
    assert doing(["append", "append"]).conflicts[2] == 0
    doing(["append", "read"])
    doing(["add", "add", "read"])
    execution(task(1, does="append"), task(2, 1, "append"), task(3, does="read"))
    with pytest.raises(TooLenient):
        execution(
            task(1, does="append"), task(2, does="append"), task(3, 1, "append", is_last=True),
            task(4, does="read"),
        )  # fmt: skip
    assert numbers(doing(["append", "append", "read"], appends=True).conflicts[2]) == [1]
    assert doing(["add", "add"], appends=True).conflicts[2] == 0


@pytest.mark.parametrize(("lanes", "conflicts"), [("aa", [1]), ("ab", []), ((None, None), [])])
def test_with_strict_lanes_turns_conflict_if_they_add_to_one(lanes, conflicts):
    children = (task(None, parent, lane=lane) for parent, lane in enumerate(lanes, 1))
    assert numbers(execution(task(1), task(2), *children, lanes=True).conflicts[2]) == conflicts


def test_what_a_task_waits_for_is_in_its_past_but_not_its_history():
    found = execution(task(1, lane="a"), task(2, lane="a"), task(3, 2), task(4, is_last=True))
    assert [numbers(each) for each in found.past[2:4]] == [[0, 1, 2], [0, 1, 2, 3]]
    assert [numbers(each) for each in found.history[2:]] == [[0, 2], [0, 2, 3], [0, 1, 2, 3, 4]]
    assert sorted(found.influences(4)) == sorted([found.ids[1], found.ids[3]])
    assert (found.closure(0), causes(found)[0]) == (0, [0])


def test_a_task_comes_after_its_waker_and_after_what_stopped_one_that_it_waits_for():
    stopped = task(None, lane="a", stopped_by=2)
    assert causes(execution(task(1), task(2), stopped, task(3, lane="a", woken_by=1)))[-1] == [
        0,
        1,
        2,
    ]


def test_what_conflicts_with_adding_to_a_place():
    ways = ["", "add", "count", "read", "write"]
    found = [task(1, does=way).footprint.conflicts_with_adding("place") for way in ways]
    assert found == [False, False, True, True, True]


def test_only_the_last_of_a_lane_is_a_cause():
    found = execution(task(1, lane="a"), task(2, lane="a"), task(3, lane="a"))
    assert causes(found) == [[0], [0, 1], [0, 2]]


def test_a_task_cannot_run_before_one_that_it_waits_for():
    assert causes(execution(task(None, lane="a"), task(None, lane="a"))) == [[0], None]
    for first in (task(None, lane="a"), task(2, lane="a"), task(None, lane="a", stopped_by=1)):
        with pytest.raises(Untrackable, match=r"^a task that overtakes another$"):
            execution(first, task(1, lane="a"))


def test_a_sibling_that_is_followed_is_a_cause_once_it_has_run():
    assert causes(execution(task(1), task(2, thing="follower"))) == [[0], [0, 1]]
    assert causes(execution(task(None), task(None, thing="follower"))) == [[0], [0]]


def test_a_task_is_older_if_its_parent_must_come_first():
    found = execution(task(1), task(2, 1), task(3), task(None, 1), task(None, 2), task(None, 3))
    script, first, _, _, of_1, of_2, of_3 = found.tasks
    pairs = [(first, of_3), (of_1, of_2), (of_2, of_1), (of_1, of_3), (first, script)]
    assert [found.is_older(*pair) for pair in pairs] == [True, True, False, False, False]


def test_a_timer_comes_after_those_that_are_surely_due_sooner():
    def of_the_last(delay, **options):
        chain = task(1, delay=3), task(2, 1, delay=3)
        return causes(execution(*chain, task(3, delay=delay), **options))[-1]

    assert [of_the_last(delay, slack=0) for delay in (6, 7)] == [[0, 1], [0, 2]]
    assert causes(execution(task(1, delay=3), task(2, delay=4), slack=0))[-1] == [0, 1]
    assert of_the_last(7, slack=1) == [0, 1]
    assert of_the_last(7, slack=0, features={"clock-creep"}) == [0]
    found = execution(task(None, delay=1), task(None, delay=5), slack=0)
    assert (causes(found), found.timers) == ([[0]] * 2, 2)


def varied(*scheduled, **options):
    found = variations(execution(*scheduled, **options))
    return [(each.task.name, numbers(each.kept)) for each in found]


def test_a_task_is_moved_before_each_rival():
    assert varied(task(1, does="read"), task(2, does="read"), task(3, does="write")) == [
        (3, [0, 2]),
        (3, [0, 1]),
    ]


def test_nothing_is_varied_after_a_wrong_line():
    assert varied(task(1), task(None, 1), task(None), wrong_turn=1) == [(3, [0])]


def test_a_task_that_was_stopped_runs_before_that():
    assert varied(task(1), task(None, is_live=False, stopped_by=1)) == [(2, [0])]
    assert varied(task(1), task(None, stopped_by=1)) == [(2, [0, 1])]


def is_cut(*others, does="", first=1, **options):
    """Whether the third turn of a loop is left out, if its second was like its first."""
    lane = {"lane": "a", "delay": 5}
    loop = task(first, **lane), task(first + 1, first, does, repeats=True, **lane)
    found = varied(*loop, task(None, first + 1, **lane), *others, **options)
    return 3 not in [name for name, _ in found]


def test_a_loop_is_cut_unless_something_else_has_to_do_with_what_it_touches():
    assert is_cut() and is_cut(task(3, does="read"), does="read")
    assert not is_cut(task(3, does="write"), does="read")
    assert not is_cut(task(1, does="write"), does="read", first=2)
    assert is_cut(task(3, does="add"), does="add")
    assert not is_cut(task(3), task(4, 3, "read"), does="add")


def test_a_loop_is_not_cut_while_another_timer_needs_its_time():
    assert is_cut(task(None, delay=99)) and is_cut(task(None), slack=0)
    assert not is_cut(task(None, delay=99), slack=0)
    assert not is_cut(task(3), task(4, 3, delay=1), slack=0)
    assert is_cut(task(3), task(None, 3, delay=99), slack=0, wrong_turn=3)
    assert not is_cut(task(3, 2), task(None, 3, delay=99), slack=0)
    assert is_cut(task(None, delay=99, is_live=False, stopped_by=1), slack=0)
    assert not is_cut(task(None, delay=99, stopped_by=1), task(None, delay=99), slack=0)


def test_a_loop_is_not_cut_while_it_holds_up_another_task():
    assert not is_cut(task(3, 2), task(None, 3, lane="a"))
    assert is_cut(task(3, 2), task(None, 3, lane="b"))
    assert is_cut(task(3), task(None, 3, lane="a"))
    assert is_cut(task(3, 2), task(4, 2), task(None, 3, lane="a", is_live=False, stopped_by=4))
    stopped = task(None, 3, lane="a", is_live=False, stopped_by=4)
    assert not is_cut(task(3, 2), task(4, 2), stopped, wrong_turn=4)
    assert is_cut(task(None, 2, lane="a"))


def stops(kept, last, *scheduled, **options):
    """For each stop, those right before it. None if time forbids the variation."""
    found = execution(*scheduled, **options)
    route = route_for(Variation(found, sum(1 << turn for turn in kept), found.tasks[last]))
    return route and dict(route.stops)


PARENTS = task(1), task(2)


def test_a_task_that_is_to_lead_its_lane_has_its_parent_go_first():
    lane = task(3, 1, lane="a"), task(4, 2, lane="a")
    assert stops([0, 1, 2], 4, *PARENTS, *lane)[1] == {2}
    assert stops([0, 1, 2, 4], 5, *PARENTS, *lane, task(None))[1] == {2}
    assert stops([0, 1, 2, 3, 4], 5, *PARENTS, *lane, task(None)) == {
        0: set(),
        1: {0},
        2: {0},
        3: {1},
        4: {2},
        5: {3, 4},
    }
    assert stops([0, 2], 4, *PARENTS, *lane) == {0: set(), 2: {0}, 4: {2}}


def test_kept_turns_that_conflict_keep_their_parents_in_order():
    lane = task(3, 2, "write", lane="a"), task(4, 1, "write", lane="a")
    found = stops([0, 1, 2, 3, 4], 5, *PARENTS, *lane, task(None))
    assert (found[1], found[2]) == ({2}, {0})


def test_a_task_need_not_lead_one_that_has_been_stopped():
    lane = task(None, 1, lane="a", stopped_by=3), task(None, 2, lane="a")
    assert stops([0, 1, 2, 3], 5, *PARENTS, task(3), *lane)[1] == {0}
    assert stops([0, 1, 2], 5, *PARENTS, task(3), *lane)[1] == {2}


def test_there_is_no_route_if_two_lanes_want_their_parents_both_ways():
    lanes = task(3, 1, lane="a"), task(4, 2, lane="a"), task(5, 2, lane="b"), task(6, 1, lane="b")
    with pytest.raises(NoRoute):
        stops([0, 1, 2, 3], 5, *PARENTS, *lanes)


def test_no_task_runs_while_a_timer_is_overdue():
    def is_possible(kept, **other):
        timers = task(None, delay=5, **other), task(None, 1, delay=9), task(None, delay=99)
        return stops(kept, 3, task(1), *timers, slack=0) is not None

    assert not is_possible([0, 1])
    assert is_possible([0, 1], stopped_by=1)


def test_a_turn_that_time_puts_after_the_task_is_not_kept():
    turns = task(1), task(2, 1, delay=9), task(3, 2), task(4, delay=5)
    assert stops([0, 1, 2, 3], 4, *turns, slack=0) == {0: set(), 1: {0}, 4: {1}}


def test_stops_are_in_the_order_of_their_times():
    turns = task(1), task(2, 1, delay=9), task(3, delay=5), task(None, 2)
    assert [*stops([0, 1, 2, 3], 4, *turns, slack=0)] == [0, 1, 3, 2, 4]


def test_a_loop_that_counts_is_not_cut_if_the_count_was_read_before_it():
    loop = task(2, does="add"), task(3, 2, "add", repeats=True), task(None, 3)
    assert (4, [0, 1, 2, 3]) in varied(task(1, does="read"), *loop)
    assert varied(task(1, does="add"), *loop) == []


def test_what_a_wrong_turn_schedules_is_not_tried_and_the_script_is_never_moved():
    assert varied(task(1, does="write"), task(2, 1, "write"), wrong_turn=1) == []
    assert varied(task(1), wrong_turn=0) == []


def test_a_silent_task_has_no_rival_among_those_that_print():
    printer = task(1)
    printer.is_observed = True
    assert varied(printer, task(2)) == []


def test_a_parent_that_must_go_first_does_so_for_all_that_follows_the_other():
    turns = (
        task(1),
        task(2),
        task(3, 1),
        task(4, 3),
        task(None, 1, lane="a"),
        task(None, 2, lane="a"),
    )
    found = stops([0, 1, 2, 3, 4], 6, *turns)
    assert (found[1], found[4]) == ({2}, {3})


def test_the_order_of_parents_carries_over_from_one_lane_to_the_next():
    """Turn 3 must lead turn 1, and so turn 2 that follows it, which must lead turn 3."""
    turns = task(1), task(2, 1), task(3)
    one = task(None, 1, lane="a"), task(4, 3, lane="a")
    other = task(None, 3, lane="b"), task(None, 2, lane="b")
    with pytest.raises(NoRoute):
        stops([0, 1, 2, 3, 4], 7, *turns, *one, *other)


def test_a_turn_comes_no_sooner_than_what_it_conflicts_with():
    turns = task(1, does="write", delay=9), task(2, does="write"), task(None, 2, delay=5)
    assert stops([0, 1, 2], 3, *turns, task(None, delay=12), slack=0) is None


def test_what_is_before_a_tasks_parent_is_no_further_cause():
    lane = task(1, lane="a"), task(2, 1), task(3, 2, lane="a")
    assert causes(execution(*lane))[-1] == [2]


def test_a_task_whose_parent_has_not_ended_is_not_known_to_be_younger():
    found = execution(task(1))
    assert not found.is_older(found.tasks[1], task(None, 2).task)


def test_a_task_comes_no_sooner_than_one_that_it_waits_for():
    lane = task(2, 1, delay=9, lane="a"), task(None, 1, lane="a")
    assert stops([0, 1, 2], 3, task(1), *lane, task(None, delay=5), slack=0) is None


def test_the_last_turn_too_is_dropped_if_time_puts_it_after_the_task():
    turns = task(1), task(2, 1, delay=9), task(3, delay=5)
    assert stops([0, 1, 2], 3, *turns, slack=0) == {0: set(), 1: {0}, 3: {1}}


def test_a_task_is_not_moved_past_a_bystander():
    assert varied(task(1, does="write"), task(2), task(3, does="write")) == [(3, [0, 2])]


def test_a_wrong_line_does_not_rule_a_task_out_where_it_may_print_another():
    found = doing(["write", "write"])
    found.turns[0].match = SimpleNamespace(allows=lambda line: False)
    found.turns[2].first_line, found.run.ruled_out = "a", set()
    assert [numbers(each.kept) for each in variations(found)] == [[0]]


def test_a_copy_of_a_loops_next_turn_hides_no_timer_that_needs_its_time():
    loop = task(1, delay=5), task(2, 1, repeats=True, delay=5), task(None, 2, delay=5)
    found = execution(*loop, task(None, delay=99), task(None, delay=99), slack=0)
    found.tasks[4].name = 3
    assert found.tasks[3] in [each.task for each in variations(found)]


def test_a_variation_is_covered_only_if_one_run_has_all_its_turns():
    def two_races(*turns, lane=None):
        racers = [task(turn) for turn in turns]
        for racer, place in zip(racers, "ppqq", strict=True):
            racer.footprint.writes.add(place)
        racers[1].task.lane = racers[3].task.lane = lane
        return execution(*racers, task(5))

    search = _Search(None, math.inf, {}, Strictness(), set())
    search._remember(two_races(1, 2, 3, 4))
    search._remember(two_races(2, 1, 4, 3))
    asked = two_races(1, 2, 3, 4), two_races(1, 2, 4, 3), two_races(1, 2, 4, 3, lane="a")
    found = [search._is_covered(Variation(each, 0b11111, each.tasks[5])) for each in asked]
    assert found == [True, False, False]
