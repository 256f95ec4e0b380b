"""The ways to vary a run: each has one task come before a turn that it conflicts with.

Following all of them from each new run reaches every partial order. Any other run shares some
beginning with one that is known, and the task that it takes next can be moved there, past one
conflicting turn at a time, without touching that beginning.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from spec_model.oracle.ordering import Scheduled
from spec_model.oracle.reduction.execution import Execution, each_in


class Variation(NamedTuple):
    execution: Execution
    kept: int
    """The turns that run as they did."""
    task: Scheduled
    """What runs after them."""


def variations(execution: Execution) -> Iterator[Variation]:
    """Nothing that comes after a wrong line is kept."""
    wrong = execution.run.wrong_turn
    right = (1 << len(execution.turns)) - 1
    right &= ~execution.future[wrong] if wrong is not None else -1
    for task in execution.tasks:
        causes = execution.causes[task]
        if causes is None or causes & ~right or task.parent < 0 or task.is_last:
            continue
        if task.turn is not None:
            yield from _moved_earlier(execution, task, right & ~execution.future[task.turn])
        elif task.is_live or task.stopped_by != task.parent:
            stop = None if task.is_live else task.stopped_by
            kept = right if stop is None else right & ~execution.future[stop]
            if not causes & ~kept and not _would_repeat(execution, task, kept):
                yield Variation(execution, kept, task)


def _moved_earlier(execution: Execution, task: Scheduled, start: int) -> Iterator[Variation]:
    assert task.turn is not None
    turn, causes = execution.turns[task.turn], execution.causes[task] or 0
    conflicts = execution.conflicts[task.turn]
    rivals = conflicts | (execution.printers & (1 << task.turn) - 1 if turn.is_observed else 0)
    seen, untried = {start}, [start]
    while untried:
        kept = untried.pop()
        execution.run.steps += 5
        is_as_it_ran = not rivals & ~kept
        if is_as_it_ran or (not conflicts & ~kept and _is_wrong_after(execution, task, kept)):
            for rival in execution.latest_of((rivals | causes) & kept):
                fewer = kept & ~execution.future[rival]
                if not causes & ~fewer and fewer not in seen:
                    seen.add(fewer)
                    untried.append(fewer)
        elif not _would_repeat(execution, task, kept):
            yield Variation(execution, kept, task)


def _is_wrong_after(execution: Execution, task: Scheduled, kept: int) -> bool:
    """For a task that would do just what it did: whether its first line does not fit there."""
    assert task.turn is not None
    line = execution.turns[task.turn].first_line
    last = execution.turns[max(0, (execution.printers & kept).bit_length() - 1)]
    if line is None or last.match is None or last.match.allows(line):
        return False
    if (text := line if isinstance(line, str) else line.text) is not None:
        execution.run.ruled_out.add((last.lines, text))
    return True


def _would_repeat(execution: Execution, task: Scheduled, kept: int) -> bool:
    """Whether it would leave all as it was, so that any run with it has an equal without it."""
    if not _is_a_loops_next_turn(execution, task, kept):
        return False
    ordering, parent = execution.run.ordering, task.parent
    for other in execution.tasks:
        if other is task or other.parent < 0 or not kept >> other.parent & 1:
            continue
        end = other.stopped_by if other.turn is None else other.turn
        if end is not None and execution.past[parent] >> end & 1:
            continue
        if other.name == task.name:
            continue
        # It lets time pass, which another timer may need.
        if execution.slack != math.inf and None not in (task.delay, other.delay):
            return False
        is_held_up = (
            other.lane == task.lane
            and not (end is not None and kept >> end & 1)
            and execution.is_older(task, other)
            and ordering.waits_for(other, task, execution.is_older)
        )
        if is_held_up and not _is_a_loops_next_turn(execution, other, kept):
            return False
    return True


def _is_a_loops_next_turn(execution: Execution, task: Scheduled, kept: int) -> bool:
    parent = task.parent
    turn = execution.turns[parent]
    if not turn.repeats:
        return False
    if execution.history[parent] != execution.history[turn.task.parent] | 1 << parent:
        return False
    # A loop may count its turns, if nothing else has to do with the count.
    counts = [place for place, how in turn.footprint.commuting.items() if how == "add"]
    others = (each.footprint for each in execution.turns) if counts else ()
    if any(each.conflicts_with_adding(place) for each in others for place in counts):
        return False
    later = kept & execution.future[parent]
    return not any(execution.conflicts[each] >> parent & 1 for each in each_in(later))
