"""A window under the oracle's control."""

from __future__ import annotations

from itertools import islice
from types import ModuleType
from typing import TYPE_CHECKING, Any

from spec_model.errors import BadProgram
from spec_model.oracle.choices import MOST_SHOWN
from spec_model.oracle.html.blame import WindowOrigin, blame, why_before
from spec_model.oracle.html.user_agent import OracleUserAgent
from spec_model.oracle.ordering import Ordering
from spec_model.oracle.run import Run

if TYPE_CHECKING:
    from spec_model.html.event_loop import Task
    from spec_model.html.page import Page


def _watch(module: ModuleType) -> None:
    from spec_model.oracle.html.watching import watch

    watch(module)


class WindowHost:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.user_agent = OracleUserAgent(run)
        page_class = run.transcribed("html.page", _watch if run.has_footprints else None).Page
        self.page: Page = page_class(run, self.user_agent)
        self.user_agent.event_loop = self.page.event_loop

    def execute(self) -> None:
        self.page.load()
        self.page.run()
        # Their steps hold the engine, which would otherwise wait for Python's collector.
        for task in self.user_agent.entries:
            task.steps = tuple
        for entry in self.user_agent.waits:
            wait = entry.wait
            if wait and wait.kind == "user" and self.run.is_usual and not wait.can_end():
                raise BadProgram(f"the {entry.label} finds no such element in the page")

    def ordering(self) -> Ordering:
        from spec_model.oracle.html.ordering import WindowOrdering

        return WindowOrdering(self.page, self.user_agent)

    def origin(self) -> WindowOrigin:
        loop, window = self.page.event_loop, self.page.window
        assert self.user_agent.current is not None
        microtask = loop.currently_running_task if loop.performing_a_microtask_checkpoint else None
        stack = window.javascript_execution_context_stack
        return WindowOrigin(
            self.user_agent.current,
            microtask,
            tuple(stack),
            window.in_error_reporting_mode,
            window.current_event is not None,
        )

    def blame(self, origins: list[Any], wrong: int, early: int | None) -> tuple[str, str]:
        return blame(self.run.log, origins, wrong, early)

    def why_before(self, lines: list[str], origins: list[Any]) -> tuple[str, str]:
        return why_before(lines, origins)

    def snapshot(self) -> dict[str, object]:
        loop, user_agent, name = self.page.event_loop, self.user_agent, self._name
        waits = [
            *islice(user_agent.timeouts.pending.values(), MOST_SHOWN),
            *user_agent.waits[:MOST_SHOWN],
        ]
        running = loop.currently_running_task
        return {
            "queues": {
                source: [name(task) for task in islice(queue, MOST_SHOWN)]
                for source, queue in loop.task_queues.items()
            },
            "microtasks": [name(task) for task in islice(loop.microtask_queue, MOST_SHOWN)],
            "flag": loop.performing_a_microtask_checkpoint,
            "running": running and name(running),
            "parallel": [
                {
                    "kind": entry.wait.kind,
                    "label": self.run.describe(entry, entry.label),
                    "due": round(entry.ready, 1) if entry.wait.kind == "timer" else None,
                }
                for entry in waits
                if entry.wait
                and (entry.wait.kind != "parser" or "page-load" in self.run.question.used)
                and entry.wait.can_end()
            ],
            "clock": round(user_agent.reading, 1),
            "contexts": len(self.page.window.javascript_execution_context_stack),
        }

    def _name(self, task: Task) -> str:
        entry = self.user_agent.entries.get(task)
        if entry is None:
            return self.run.describe(task, task.kind)
        return self.run.describe(entry, entry.label) + (
            "" if task.is_runnable() else ", not runnable"
        )
