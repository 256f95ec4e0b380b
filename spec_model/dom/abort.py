"""https://dom.spec.whatwg.org/#aborting-ongoing-activities"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps

from ..html.event_loop import queue_a_global_task
from ..html.timers import TIMER_TASK_SOURCE, run_steps_after_a_timeout
from .bridge import Value
from .events import Event, EventTarget, fire_an_event

if TYPE_CHECKING:
    from ..html.global_scope import Global


class AbortSignal(EventTarget):
    interface = "AbortSignal"

    def __init__(self, global_: Global, abort_reason: Value | None = None) -> None:
        super().__init__(global_)
        self.abort_reason = abort_reason
        self.abort_algorithms: list[Callable[[], Steps[None] | None]] = []
        self.dependent = False
        self.source_signals: dict[AbortSignal, None] = {}
        self.dependent_signals: dict[AbortSignal, None] = {}

    @property
    def aborted(self) -> bool:
        return self.abort_reason is not None


def signal_abort(signal: AbortSignal, reason: Value) -> Steps[None]:
    """https://dom.spec.whatwg.org/#abortsignal-signal-abort"""
    # 1. A signal aborts once.
    if signal.aborted:
        return
    # 2. It has its reason.
    signal.abort_reason = reason
    # 3-4. So do the signals that follow it, before any listener runs.
    dependent_signals_to_abort = [other for other in signal.dependent_signals if not other.aborted]
    for dependent_signal in dependent_signals_to_abort:
        dependent_signal.abort_reason = reason
    # 5. Its own listeners go first.
    yield from run_the_abort_steps(signal)
    # 6. Then theirs.
    for dependent_signal in dependent_signals_to_abort:
        yield from run_the_abort_steps(dependent_signal)


def run_the_abort_steps(signal: AbortSignal) -> Steps[None]:
    """https://dom.spec.whatwg.org/#run-the-abort-steps"""
    # 1. What the platform has tied to the signal stops first.
    for algorithm in signal.abort_algorithms:
        yield from algorithm() or ()
    # 2. Once only.
    signal.abort_algorithms = []
    # 3. Listeners are called at once, not in a later task.
    yield from fire_an_event(signal, Event("abort"))


def abort_signal_timeout(global_: Global, milliseconds: int, timeout_error: Value) -> AbortSignal:
    """https://dom.spec.whatwg.org/#dom-abortsignal-timeout"""
    # 1-2. A new signal.
    signal = AbortSignal(global_)

    def abort_the_signal() -> None:
        global_.realm.drive(signal_abort(signal, timeout_error))

    def completion_steps() -> None:
        # 3.1. It aborts in a timer task.
        queue_a_global_task(TIMER_TASK_SOURCE, global_, abort_the_signal, kind="abort the signal")

    # 3. This wait is of another kind than setTimeout's, so neither waits for the other.
    run_steps_after_a_timeout(global_, "AbortSignal-timeout", milliseconds, completion_steps)
    # 4. The script gets the signal.
    return signal


def create_a_dependent_abort_signal(global_: Global, signals: Sequence[AbortSignal]) -> AbortSignal:
    """https://dom.spec.whatwg.org/#create-a-dependent-abort-signal"""
    # 1. A new signal.
    result_signal = AbortSignal(global_)
    # 2. If one of them has aborted, so has this.
    for signal in signals:
        if signal.aborted:
            result_signal.abort_reason = signal.abort_reason
            return result_signal
    # 3. It follows others.
    result_signal.dependent = True
    # 4. It follows their sources directly, so there are no chains.
    for signal in signals:
        for source_signal in signal.source_signals if signal.dependent else [signal]:
            result_signal.source_signals[source_signal] = None
            source_signal.dependent_signals[result_signal] = None
    # 5. The script gets the signal.
    return result_signal
