"""Every schedule of the transcription, with none of the oracle's shortcuts.

A wait ends as a move of its own, between tasks or in the middle of one. Cleared timers and empty
frames still get their tasks, and time is a plain number that moves a millisecond at a time.
"""

from spec_model import Limits, Program
from spec_model.ecma262.engine import thread
from spec_model.html.page import Page
from spec_model.limits import Budget
from spec_model.session import Session
from spec_model.user_agent import TimedWait, UserAgent


class TooMany(Exception):
    pass


class PlainUserAgent(UserAgent):
    def __init__(self, answers, padding, page_load):
        self.answers, self.widths = answers, []
        self.padding, self.page_load = padding, page_load
        self.time = self.started = 0
        self.empty_frames = 1
        self.waits = {}
        self.ending = False

    def pick(self, moves):
        index = len(self.widths)
        self.widths.append(len(moves))
        return moves[self.answers[index] if index < len(self.answers) else 0]

    def now(self):
        return self.time

    read_clock = now

    def in_parallel(self, steps):
        wait = next(steps, None)
        if isinstance(wait, TimedWait):
            self.started = wait.started = self.started + 1
            self.waits[wait] = (steps, self.time + wait.milliseconds)
        elif wait and (self.page_load or wait.kind != "parser"):
            self.waits[wait] = (steps, None)

    def forget(self, wait):
        """The wait goes on, as the text says."""

    def ignore(self, *news):
        pass

    microtask_was_queued = timer_was_requested = stack_was_emptied = ignore

    def is_wanted(self, wait):
        if wait.kind == "rendering" and self.page.event_loop.task_queues["rendering"]:
            return False
        return wait.can_end()

    def can_end(self, wait):
        if not isinstance(wait, TimedWait):
            return self.is_wanted(wait) or (wait.kind == "rendering" and self.empty_frames)
        others = [other for other in self.waits if isinstance(other, TimedWait)]
        if any(wait.waits_for(wait, other) for other in others):
            return False
        return self.padding or self.waits[wait][1] == self.time

    def end(self, wait):
        self.empty_frames -= not self.is_wanted(wait)
        self.ending = True
        self.in_parallel(self.waits.pop(wait)[0])
        self.ending = False

    def task_was_queued(self, task):
        if self.ending:
            return
        queue = self.page.event_loop.task_queues[task.source]
        queue.pop()
        while wait := self.pick(
            [None, *(w for w in self.waits if w.source == task.source and self.can_end(w))]
        ):
            self.end(wait)
        queue.append(task)

    def takes_another_turn(self):
        while True:
            queues = self.page.event_loop.queues_with_a_runnable_task()
            deadlines = [due for _, due in self.waits.values() if due is not None]
            if not queues and not any(map(self.is_wanted, self.waits)):
                return False
            moves = [("end", wait) for wait in self.waits if self.can_end(wait)]
            moves += [("run", queue) for queue in queues]
            if not self.padding and not queues and deadlines and self.time < min(deadlines):
                moves.append(("tick", None))
            move, self.chosen = self.pick(moves)
            if move == "run":
                return True
            if move == "end":
                self.end(self.chosen)
            else:
                self.time += 1

    def choose_task_queue(self, queues):
        return self.chosen

    def keeps_the_timer_task_current(self):
        return self.pick([True, False])


def plain_orders(script, *, padding, page_load=False, most_runs=3000):
    """With `padding` a timer may wait any extra time; without it, none."""
    budget = Budget(Limits(seconds=120))

    def work():
        logs, answers = set(), []
        for _ in range(most_runs):
            session = Session(Program(script), budget)
            agent = PlainUserAgent(answers, padding, page_load)
            agent.page = Page(session, agent)
            try:
                agent.page.load()
                agent.page.run()
            finally:
                session.close()
            logs.add(tuple(session.log))
            answers = answers + [0] * (len(agent.widths) - len(answers))
            while answers and answers[-1] + 1 == agent.widths[len(answers) - 1]:
                answers.pop()
            if not answers:
                return logs
            answers[-1] += 1
        raise TooMany

    return thread.run(work, budget)
