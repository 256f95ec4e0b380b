"""A window and its workers under the oracle's control."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

from spec_model.errors import BadProgram
from spec_model.oracle.choices import Shown
from spec_model.oracle.html.blame import WindowOrigin, blame, why_before
from spec_model.oracle.html.entry import Entry
from spec_model.oracle.html.sharing import SharingUserAgent
from spec_model.oracle.html.user_agent import OracleUserAgent
from spec_model.oracle.run import Run

if TYPE_CHECKING:
    from spec_model.html.event_loop import Task
    from spec_model.html.page import Page
    from spec_model.oracle.html.loops import Loops
    from spec_model.oracle.ordering import Ordering


def _watch(module: ModuleType) -> None:
    from spec_model.oracle.html.watching import watch

    watch(module)


class WindowHost:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.loops: Loops | None = None
        self.user_agent = SharingUserAgent(run, self._loops)
        if run.program.page:
            from spec_model.oracle.html.prompt_files import PromptFiles

            self.user_agent.prompt_files = PromptFiles(run)
        page_class = run.transcribed("html.page", _watch if run.has_footprints else None).Page
        self.page: Page = page_class(run, self.user_agent)
        self.user_agent.event_loop = self.page.event_loop

    def _loops(self) -> Loops:
        if not self.loops:
            from spec_model.oracle.html.loops import Loops

            self.loops = Loops(self.user_agent)
        return self.loops

    def execute(self) -> None:
        self.page.load()
        self.page.run()
        # Their steps hold the engine, which would otherwise wait for Python's collector.
        for user_agent in self._user_agents():
            for task in user_agent.entries:
                task.steps = tuple
        for entry in self.user_agent.waits:
            wait = entry.wait
            if wait and wait.kind == "user" and self.run.is_usual and not wait.can_end():
                raise BadProgram(f"the {entry.label} finds no such element in the page")

    def ordering(self) -> Ordering:
        from spec_model.oracle.html.ordering import WindowOrdering

        return WindowOrdering(self.page, self.user_agent)

    def origin(self) -> WindowOrigin:
        user_agent, loops = self.user_agent.running, self.loops
        if loops and loops.log.leaving:
            return cast(WindowOrigin, loops.log.leaving.origin)
        loop = user_agent.event_loop
        (global_,) = loop.global_objects
        assert user_agent.current is not None
        microtask = loop.currently_running_task if loop.performing_a_microtask_checkpoint else None
        stack = global_.javascript_execution_context_stack
        return WindowOrigin(
            user_agent.current,
            microtask,
            tuple(stack),
            global_.in_error_reporting_mode,
            global_.current_event is not None,
            user_agent.name,
        )

    def blame(self, origins: list[Any], wrong: int, early: int | None) -> tuple[str, str]:
        return blame(self.run.log, origins, wrong, early)

    def why_before(self, lines: list[str], origins: list[Any]) -> tuple[str, str]:
        return why_before(lines, origins)

    def snapshot(self) -> dict[str, object]:
        """Of the loop that is running."""
        return self._snapshot(self.user_agent.running)

    def snapshots(self) -> list[dict[str, object]]:
        """One for each loop, the window's first. A worker's agent is made before its loop."""
        return [self._snapshot(each) for each in self._user_agents() if hasattr(each, "event_loop")]

    def running_loop(self) -> str:
        return self.user_agent.running.name

    def _user_agents(self) -> list[SharingUserAgent]:
        return [*self.loops.of] if self.loops else [self.user_agent]

    def _snapshot(self, user_agent: OracleUserAgent) -> dict[str, object]:
        loop, excerpt = user_agent.event_loop, self.run.excerpt
        loops = self.loops.of.values() if self.loops else ()
        waits = (
            entry
            for entry in user_agent.waits
            if entry.wait
            and (entry.wait.kind != "parser" or "page-load" in self.run.question.used)
            and entry.wait.can_end()
        )
        running = loop.currently_running_task
        return {
            "loop": user_agent.name,
            "ended": any(each.is_over and each.user_agent is user_agent for each in loops),
            "queues": {
                source: excerpt(queue, self._task) for source, queue in loop.task_queues.items()
            },
            "microtasks": excerpt(loop.microtask_queue, self._task),
            "flag": loop.performing_a_microtask_checkpoint,
            "running": running and self._task(running),
            "parallel": [
                *excerpt(user_agent.timeouts.pending.values(), self._wait),
                *excerpt(waits, self._wait),
            ],
            "clock": round(user_agent.reading, 1),
            "contexts": len(loop.global_objects[0].javascript_execution_context_stack),
        }

    def _task(self, task: Task) -> Shown:
        entry = next((ua.entries[task] for ua in self._user_agents() if task in ua.entries), None)
        label = self.run.describe(entry or task, entry.label if entry else task.kind)
        label += "" if task.is_runnable() else ", not runnable"
        return {"id": self.run.identify(entry or task), "label": label}

    def _wait(self, entry: Entry) -> Shown:
        assert entry.wait is not None
        return {
            "id": self.run.identify(entry),
            "label": self.run.describe(entry, entry.label),
            "kind": entry.wait.kind,
            "due": round(entry.ready, 1) if entry.wait.kind == "timer" else None,
        }
