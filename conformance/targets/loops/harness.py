"""From a job and a way to make a loop, to an outcome."""

import importlib
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import spec_model
from conformance.departures import CATALOGUE
from conformance.targets.base import Job, Outcome
from conformance.targets.loops.abilities import Abilities
from conformance.targets.loops.driver import Breach, Driver, LoopError
from spec_model.ecma262.engine import thread
from spec_model.errors import Undecided, Unsupported
from spec_model.limits import Budget
from spec_model.overrides import Override
from spec_model.session import Session

_HARNESS = Path(__file__).parent
_MOST_ORDERS, _MOST_WORK = 300, 300_000
"""Beyond either, a program is taken to need checkpoint(), and the rest are not compared."""
_SPARE_TASKS = 10_000
_NEEDS_CHECKPOINT = (
    "The program needs microtasks in the middle of a task, and the loop has no checkpoint()."
)


class LoopSession(Session):
    """Stops a program that turns out to need more than the loop has."""

    available: frozenset[str]

    def uses(self, feature: str) -> None:
        super().uses(feature)
        if feature not in self.available:
            raise Unsupported(f"In this order the program needs {feature}, which the loop lacks.")


class Harness:
    driver = Driver
    session = LoopSession

    def __init__(self, make_loop: Callable[[], object], abilities: Abilities) -> None:
        self.make_loop = make_loop
        self.abilities = abilities
        self._tasks_run = 0

    def run(self, job: Job) -> Outcome:
        """Run the program with calls of checkpoint(), and without them if it is the same program.

        The calls would hide a loop that performs no checkpoint of its own after a task.
        """
        if lacking := sorted(job.features - self.abilities.features):
            reason = f"The target declares {', '.join(lacking)}, which this loop cannot give."
            return Outcome([], "fail", reason)
        helped, limits = None, job.limits
        if "checkpoint" in self.abilities.methods:
            helped, mattered = self.once(job, checkpoints=True)
            if helped.status != "ok" or not mattered:
                return helped
            # The same loop has just ended, so far more tasks than that mean that it never will.
            limits = replace(limits, tasks=min(limits.tasks, _SPARE_TASKS + 100 * self._tasks_run))
        alone, mattered = self.once(replace(job, limits=limits), checkpoints=False)
        if helped and alone == helped:
            return helped
        if mattered and not self._is_a_fair_test(job, alone, has_other_run=helped is not None):
            return helped or Outcome([], "unsupported", _NEEDS_CHECKPOINT)
        if helped and alone.status == "unsupported":
            return helped
        if helped and alone.status == "ok" and alone.log != helped.log:
            return replace(helped, other_logs=[alone.log])
        return alone

    def _is_a_fair_test(self, job: Job, alone: Outcome, has_other_run: bool) -> bool:
        """Whether the run without the calls is worth judging, and can be held against the loop."""
        slack = 0 if self.abilities.clock == "virtual" else 20
        # This is how a conforming loop behaves when its checkpoint() is never called.
        without_the_calls = CATALOGUE["no-checkpoint-after-callback"].overrides

        def passes(overrides: tuple[Override, ...]) -> bool:
            answer = spec_model.check(
                job.program, alone.log, slack, limits=job.limits, overrides=overrides
            )
            return answer.verdict == "pass"

        # Listing all orders is slow, and needed only for a log that no conforming loop gives.
        if alone.status == "ok":
            if not has_other_run and passes(()):
                return True
            if passes(without_the_calls):
                return False
        found, limits = [], replace(job.limits, work=min(job.limits.work, _MOST_WORK))
        for overrides in ((), without_the_calls):
            answer = spec_model.orders(
                job.program, slack, limit=_MOST_ORDERS, limits=limits, overrides=overrides
            )
            if not answer.complete:
                return False
            found.append(sorted(answer.orders))
        return found[0] == found[1]

    def once(self, job: Job, checkpoints: bool) -> tuple[Outcome, bool]:
        """One run, and whether making the calls, or leaving them out, may have changed it."""
        limits = replace(job.limits, seconds=patience_for(job, self.abilities))
        budget = Budget(limits, counts_waiting=True)
        session = self.session(job.program, budget)
        session.available = self.abilities.features
        busy: list[int] = []
        mattered = False

        def work() -> None:
            nonlocal mattered
            busy.append(threading.get_ident())
            try:
                loop = self.make_loop()
            except BaseException as error:
                raise LoopError("__init__") from error
            driver = self.driver(loop, self.abilities, session, checkpoints)
            try:
                driver.run()
            finally:
                mattered = driver.was_helped if checkpoints else driver.needed_a_checkpoint
                self._tasks_run = driver.tasks_run
                session.close()
                busy.clear()

        try:
            thread.run(work, budget)
        except Breach as error:
            return Outcome(session.log, "fail", str(error), rule=error.rule), False
        except LoopError as error:
            return self.crashed(error, session.log), False
        except Unsupported as error:
            return Outcome([], "unsupported", str(error).removesuffix(".") + "."), False
        except Undecided:
            return _unfinished(job, session.log[: job.lines + 100], busy[:]), mattered
        return Outcome(session.log, captured=True), mattered

    def crashed(self, error: LoopError, log: list[str]) -> Outcome:
        assert error.__cause__ is not None
        summary, trace = describe_exception(error.__cause__)
        return Outcome(log, "crash", f"The loop's {error}() raised {summary}", trace)


def patience_for(job: Job, abilities: Abilities) -> float:
    """Seconds for one run. Even a loop that claims a virtual clock may sleep through its timers."""
    waiting = job.horizon / 1000
    return job.timeout + (waiting if abilities.clock == "real" else min(waiting, job.timeout))


def describe_exception(error: BaseException) -> tuple[str, str]:
    """One line about an exception of the loop's, and its traceback without the harness."""
    summary = traceback.format_exception_only(error)[-1].strip()
    return summary, _format(traceback.extract_tb(error.__traceback__)) + summary


def _format(frames: traceback.StackSummary) -> str:
    ours = (_HARNESS, Path(spec_model.__file__).parent, threading.__file__, importlib.__file__)
    theirs = [
        frame
        for frame in frames
        if not frame.filename.startswith("<frozen")
        and not any(Path(frame.filename).is_relative_to(place) for place in ours)
    ]
    return "".join(traceback.format_list(theirs[-10:]))


def _unfinished(job: Job, log: list[str], busy: list[int]) -> Outcome:
    """A limit was passed. `busy` holds the loop's thread if run() has still not returned."""
    if busy:
        frame = sys._current_frames().get(busy[0])
        where = _format(traceback.extract_stack(frame)) if frame else ""
        return Outcome(log, "timeout", "The loop's run() did not return in time.", where)
    if spec_model.orders(job.program, limit=_MOST_ORDERS, limits=job.limits).complete:
        return Outcome(log, "timeout", "On this loop the program did not end in time.")
    reason = "The program may end only on a fair loop, and the standard requires no fairness."
    return Outcome([], "unsupported", reason)
