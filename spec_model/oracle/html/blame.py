"""Names the rule that a wrong line breaks, from where in a window's loop each line is printed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from spec_model.oracle.html.entry import Entry
from spec_model.oracle.wording import quote
from spec_model.user_agent import TimedWait

if TYPE_CHECKING:
    from spec_model.html.event_loop import Task

_SOURCE_RULES = {
    "unshipped port message queue": "port-messages",
    "posted task": "task-priority",
    "idle-task": "idle-callbacks",
    "rendering": "animation-frames",
}
_PAGE_EVENTS = ("fire domcontentloaded", "fire load")
_REJECTION_EVENTS = ("fire unhandledrejection", "fire rejectionhandled")


class WindowOrigin(NamedTuple):
    task: Entry
    microtask: Task | None
    stack: tuple[object, ...]
    in_error_listener: bool
    in_listener: bool
    loop: str = "window"

    @property
    def kind(self) -> str:
        return self.microtask.kind if self.microtask else "task"


def blame(
    log: Sequence[str], origins: Sequence[WindowOrigin], wrong: int, early: int | None
) -> tuple[str, str]:
    """`log` is permitted. The wrong log has its line `early` in place of line `wrong`, or ends."""
    due, due_line = origins[wrong], quote(log[wrong])
    if early is None:
        return _missing(due, due_line)
    got, got_line = origins[early], quote(log[early])
    if got.loop != due.loop:
        own = next(i for i in range(wrong, early + 1) if origins[i].loop == got.loop)
        if own < early:
            return blame(log, origins, own, early)
        where = f"{got_line} comes from the {got.loop}, and {due_line} from the {due.loop}"
        return "worker-order", f"{where}. A message or a timer puts {due_line} first."
    if got.task is due.task:
        has_begun = wrong > 0 and origins[wrong - 1].microtask is due.microtask
        return _within_a_task(due, due_line, got, got_line, has_begun)
    is_later = _runs_scripts(got.task) or _is_of(got.task, _PAGE_EVENTS)
    if _runs_scripts(due.task) and is_later and not due.microtask:
        return "script-order", f"{got_line} waits for the script that prints {due_line}."
    has_begun = not due.task.parent or (wrong > 0 and origins[wrong - 1].task is due.task)
    # The parent of an idle task, or of a message, may be only the task that happened to run last.
    is_caused = got.task.source != "idle-task" and not _is_from_another_loop(got.task)
    if has_begun or (due.task is got.task.parent and is_caused):
        if due.microtask:
            why = f"{due_line} comes from a microtask, and {got_line} from a later task."
            return "microtasks-before-tasks", why
        return "run-to-completion", f"{got_line} comes from a task that must wait for this one."
    first = next(i for i in range(wrong, early + 1) if origins[i].task is got.task)
    if first < early and got.task.lines_before <= wrong:
        rule, why = _within_a_task(origins[first], quote(log[first]), got, got_line)
        return rule, f"The task that leads to {got_line} prints {quote(log[first])} first. {why}"
    return _between_tasks(log, origins, wrong, early)


def why_before(lines: Sequence[str], origins: Sequence[WindowOrigin]) -> tuple[str, str]:
    """For two lines that always come in this order."""
    first, second = origins
    if first.loop != second.loop:
        return blame(lines, origins, 0, 1)
    task: Entry | None = second.task
    while task:
        if task is first.task or not first.task.parent or task.parent is first.task:
            return blame(lines, [first, second._replace(task=task)], 0, 1)
        # A response or a frame may come at any time, so it holds up nothing of its source.
        is_in_line = not first.task.wait or isinstance(first.task.wait, TimedWait)
        if is_in_line and (found := _must_wait(task, first.task, *map(quote, lines))):
            return found
        task = task.parent
    early, late = map(quote, lines)
    return "cause-before-effect", f"{late} is printed only after the task that prints {early}."


def _missing(due: WindowOrigin, line: str) -> tuple[str, str]:
    if due.in_error_listener:
        return "error-reporting", f"{line} comes from a listener for an uncaught error."
    if due.task.task and due.task.task.kind in _REJECTION_EVENTS:
        return "rejection-tracking", f"{line} comes from the task that reports a rejection."
    where = "a microtask" if due.microtask else f"the task {quote(due.task.label)}"
    return "every-task-runs", f"{line} comes from {where}, which nothing has cancelled."


def _within_a_task(
    due: WindowOrigin, due_line: str, got: WindowOrigin, got_line: str, has_begun: bool = False
) -> tuple[str, str]:
    """`has_begun`: the microtask that is due has printed already."""
    before = f"{due_line} comes before {got_line}"
    if due.in_error_listener != got.in_error_listener:
        return "error-reporting", f"One of them comes from an error listener, and {before}."
    if due.microtask is got.microtask:
        if due.stack == got.stack:
            return "run-to-completion", f"One piece of code prints both, and in it {before}."
        if due.kind == "mutation observer microtask":
            return "mutation-observers", f"Two observers print them, and {before}."
        if due.task.source == "rendering" and not due.in_listener:
            return "animation-frames", f"Two callbacks of one frame print them, and {before}."
        if due.task.task and due.task.task.kind == "fire unhandledrejection":
            return "rejection-tracking", f"One task reports both rejections, and in it {before}."
        if _runs_scripts(due.task) and not (due.in_listener and got.in_listener):
            return (
                "script-order",
                f"Two scripts print them, or a script and its event, and {before}.",
            )
        if due.task.source == "networking" and due.task.wait:
            return "network-events", f"One networking task prints both, and in it {before}."
        return "event-dispatch", f"Listeners are called at once, in an order in which {before}."
    if got.microtask is None:
        why = f"{due_line} comes from a microtask, which runs before the task's next callback."
        return "checkpoint-after-callback", why
    if due.microtask is None:
        why = f"{got_line} comes from a microtask, which waits for the code that prints {due_line}."
        return "checkpoint-needs-empty-stack" if len(due.stack) > 1 else "run-to-completion", why
    if due.kind == "mutation observer microtask":
        why = f"{got_line} comes from a later microtask than the one that calls the observers."
        return "checkpoint-flag" if has_begun else "mutation-observers", why
    if got.kind == "mutation observer microtask":
        return "mutation-observers", f"The observers' microtask is queued after that of {due_line}."
    why = f"The microtask that prints {due_line} is queued before the one that prints {got_line}."
    return "promise-ticks" if due.kind == got.kind == "promise job" else "microtask-order", why


def _between_tasks(
    log: Sequence[str], origins: Sequence[WindowOrigin], wrong: int, early: int
) -> tuple[str, str]:
    got, got_line = origins[early].task, quote(log[early])
    ahead = [index for index in range(wrong, early) if origins[index].loop == origins[early].loop]
    if _is_from_another_loop(got):  # Its entry is made only when it is the next to arrive.
        for index in ahead:
            if origins[index].task.label == got.label:
                why = f"The message that leads to {quote(log[index])} is posted first"
                return "source-order", f"{why}, and that of {got_line} cannot overtake it."
    elif got.lines_before - 1 in ahead:
        cause = quote(log[got.lines_before - 1])
        rule = "idle-callbacks" if got.source == "idle-task" else "cause-before-effect"
        return rule, f"The task that prints {got_line} is not scheduled until after {cause}."
    for index in ahead:
        if found := _must_wait(got, origins[index].task, quote(log[index]), got_line):
            return found
    if got.source in _SOURCE_RULES:
        return _SOURCE_RULES[got.source], f"The task that prints {got_line} cannot run yet."
    if got.task and got.task.kind == "queued callback" and got.task.document:
        return "first-runnable", f"The task that prints {got_line} is not runnable yet."
    return "cause-before-effect", f"The task that prints {got_line} waits for another task."


def _is_from_another_loop(entry: Entry) -> bool:
    return bool(entry.wait and entry.wait.sent)


def _is_of(entry: Entry, kinds: Sequence[str]) -> bool:
    return entry.task is not None and entry.task.kind in kinds


def _runs_scripts(entry: Entry) -> bool:
    """Whether it is a task in which script elements run."""
    is_a_file = entry.wait is not None and entry.wait.kind == "file"
    return is_a_file or _is_of(entry, ("parse the page", "module is ready"))


def _must_wait(got: Entry, other: Entry, line: str, got_line: str) -> tuple[str, str] | None:
    """If a rule has the task that leads to `got_line` wait for the one that prints `line`."""
    if isinstance(got.wait, TimedWait) and isinstance(other.wait, TimedWait):
        if got.wait.waits_for(got.wait, other.wait):
            why = f"The {other.label} that prints {line} was set before the {got.label}"
            return "timer-order", f"{why} that prints {got_line}."
    elif other.source == got.source and (other.serial < got.serial or got.source == "posted task"):
        why = f"{line} and {got_line} come from the same task source, {quote(got.source)}"
        return _SOURCE_RULES.get(got.source, "source-order"), f"{why}, where {line} is first."
    return None
