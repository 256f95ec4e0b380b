"""Names the rule that a wrong line breaks, from where in Node's loop each line is printed."""

from collections.abc import Sequence
from typing import NamedTuple

from spec_model.node.callbacks import Immediate, LoopCallback, Read, Timeout
from spec_model.node.environment import MODULE, QueuedJob
from spec_model.oracle.wording import quote

_EVENT_RULES = {
    "uncaughtExceptionMonitor": "node-exceptions",
    "uncaughtException": "node-exceptions",
    "unhandledRejection": "node-rejections",
    "rejectionHandled": "node-rejections",
    "beforeExit": "node-exit",
    "exit": "node-exit",
}


class NodeOrigin(NamedTuple):
    callback: LoopCallback
    """The last that the loop called. The line may come from the drain after it."""
    job: QueuedJob | None
    event: str | None
    exceptions: int
    """How many uncaught exceptions there have been."""

    @property
    def source(self) -> str:
        if self.event:
            return f"a listener for {self.event}"
        if self.job and self.job.kind != "module":
            return "process.nextTick" if self.job.kind == "tick" else "a microtask"
        return f"the {self.callback.label}"


def blame(
    log: Sequence[str], origins: Sequence[NodeOrigin], wrong: int, early: int | None
) -> tuple[str, str]:
    """`log` is permitted. The wrong log has its line `early` in place of line `wrong`, or ends."""
    due, due_line = origins[wrong], quote(log[wrong])
    if early is None:
        rule = _EVENT_RULES.get(due.event or "", "node-exit")
        return rule, f"{due_line} comes from {due.source}, which runs before the process ends."
    got, got_line = origins[early], quote(log[early])
    if due == got:
        return "node-callbacks", f"One piece of code prints both, and in it {due_line} is first."
    why = f"{due_line} comes from {due.source}, and {got_line} from {got.source}."
    if event := due.event or got.event:
        return _EVENT_RULES[event], why
    before = origins[wrong - 1] if wrong else None
    if before and before.event == "uncaughtException" and (due.job or got.job):
        return "node-exceptions", f"{why} An uncaught exception has just changed the usual order."
    if got.callback is due.callback:
        return _within_a_drain(origins, wrong, early, why)
    if due.job or due == before or not due.callback.serial:
        if due.job and due.job.kind != "module":
            return "node-drain", f"{why} The first is queued before the loop moves on."
        return "node-callbacks", f"{why} The first has begun, and runs to its end."
    if got.callback.lines_before > wrong:
        cause = quote(log[got.callback.lines_before - 1])
        return "node-phases", f"{why} The second is not scheduled until after {cause}."
    if got.job:
        return "node-drain", f"{why} The second waits for the {got.callback.label} that queues it."
    return _between_callbacks(log, origins, wrong, early, why)


def _within_a_drain(
    origins: Sequence[NodeOrigin], wrong: int, early: int, why: str
) -> tuple[str, str]:
    due, got = origins[wrong].job, origins[early].job
    if due is None or due.kind == "module" or got is None:
        return "node-callbacks", f"{why} The second waits until the first has returned."
    if due.kind == got.kind == "tick":
        return "node-ticks", f"{why} The first of these ticks is queued first."
    if due.kind == "tick":
        return "node-ticks", f"{why} Here the whole tick queue runs before any microtask."
    if got.kind != "tick":
        rule = "promise-ticks" if due.kind == got.kind == "promise job" else "node-microtasks"
        return rule, f"{why} The first of these microtasks is queued first."
    if origins[wrong].callback.label == MODULE:
        return "node-module-entry", f"{why} The module itself runs in a microtask."
    return "node-ticks", f"{why} Microtasks are running already, and all of them go before a tick."


def _between_callbacks(
    log: Sequence[str], origins: Sequence[NodeOrigin], wrong: int, early: int, why: str
) -> tuple[str, str]:
    got, got_line = origins[early].callback, quote(log[early])
    for index in range(wrong, early):
        other, line = origins[index].callback, quote(log[index])
        if other.serial < got.serial:
            first = f"The {other.label} that leads to {line} is set before the {got.label}"
            if isinstance(got, Immediate) and isinstance(other, Immediate):
                return "node-immediates", f"{first} that prints {got_line}."
            if isinstance(got, Timeout) and isinstance(other, Timeout) and other.msecs <= got.msecs:
                return "node-timers", f"{first} that prints {got_line}."
    due = origins[wrong].callback
    if isinstance(got, Read):
        return "node-reads", f"{why} The read cannot have completed by then."
    if isinstance(got, Timeout) and isinstance(due, Timeout):
        return "node-timers", f"{why} Here the list of the first is run first."
    if isinstance(due, Immediate) and not isinstance(got, Immediate):
        return "node-phases", f"{why} From here the loop reaches the check phase first."
    if isinstance(due, Timeout):
        return "node-phases", f"{why} The timer is due by the next timers phase, which comes first."
    return "node-phases", f"{why} From here the loop reaches the first sooner."
