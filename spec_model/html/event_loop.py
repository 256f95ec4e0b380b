"""https://html.spec.whatwg.org/multipage/webappapis.html#event-loops"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from spec_model.user_agent import UserAgent

from .task_kinds import TaskKind

if TYPE_CHECKING:
    from .global_scope import Global
    from .window import Window
    from .workers import WorkerGlobalScope

# https://html.spec.whatwg.org/multipage/webappapis.html#generic-task-sources
DOM_MANIPULATION_TASK_SOURCE = "DOM manipulation"
USER_INTERACTION_TASK_SOURCE = "user interaction"
NETWORKING_TASK_SOURCE = "networking"
RENDERING_TASK_SOURCE = "rendering"
MICROTASK_TASK_SOURCE = "microtask"


class TaskDocument(Protocol):
    fully_active: bool


@dataclass(eq=False, slots=True)
class Task:
    """https://html.spec.whatwg.org/multipage/webappapis.html#concept-task

    Its script evaluation environment settings object set is omitted: it serves long-task reports.
    """

    steps: Callable[[], object]
    source: str
    document: TaskDocument | None
    kind: TaskKind
    timer_nesting_level: int | None = None

    def is_runnable(self) -> bool:
        """https://html.spec.whatwg.org/multipage/webappapis.html#concept-task-runnable"""
        return self.document is None or self.document.fully_active


class TaskQueue(deque[Task]):
    """https://html.spec.whatwg.org/multipage/webappapis.html#task-queue

    An ordered set, not a queue: what is taken from it need not be its head.
    """

    def first_runnable_task(self) -> Task | None:
        for task in self:
            if task.is_runnable():
                return task
        return None


class EventLoop:
    """https://html.spec.whatwg.org/multipage/webappapis.html#event-loop"""

    def __init__(self, user_agent: UserAgent) -> None:
        self.user_agent = user_agent
        # A queue for each source. Sources may share a queue, which only ever gives fewer orders.
        self.task_queues: dict[str, TaskQueue] = defaultdict(TaskQueue)
        self.currently_running_task: Task | None = None
        self.microtask_queue: deque[Task] = deque()
        self.performing_a_microtask_checkpoint = False
        self.last_render_opportunity_time = 0.0
        self.last_idle_period_start_time = 0.0
        self.global_objects: list[Global] = []
        self.same_loop_windows: list[Window] = []
        self.worker_global_scope: WorkerGlobalScope | None = None
        self.is_destroyed = False

    def queues_with_a_runnable_task(self) -> list[TaskQueue]:
        return [
            queue for queue in self.task_queues.values() if queue and queue.first_runnable_task()
        ]


def queue_a_task(
    source: str,
    steps: Callable[[], object],
    event_loop: EventLoop,
    document: TaskDocument | None,
    kind: TaskKind,
) -> Task:
    """https://html.spec.whatwg.org/multipage/webappapis.html#queue-a-task"""
    # 1-2. Omitted: every caller names the event loop and the document.
    # 3-7. A task is its steps, its source and its document.
    task = Task(steps, source, document, kind)
    # 8. The source decides the queue.
    queue = event_loop.task_queues[source]
    # 9. The task goes last. A worker that is closing drops it, unless a disabled port holds it.
    worker = event_loop.worker_global_scope
    if not (worker and worker.closing and task.is_runnable()):
        queue.append(task)
        event_loop.user_agent.task_was_queued(task)
    return task


def queue_a_global_task(
    source: str, global_: Global, steps: Callable[[], object], kind: TaskKind
) -> Task:
    """https://html.spec.whatwg.org/multipage/webappapis.html#queue-a-global-task"""
    # 1. The global's loop.
    event_loop = global_.event_loop
    # 2. The global's document. A worker has none.
    document = global_.associated_document
    # 3. Queue the task there.
    return queue_a_task(source, steps, event_loop, document, kind)


def queue_a_microtask(steps: Callable[[], object], event_loop: EventLoop, kind: TaskKind) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#queue-a-microtask"""
    # 1-3. Omitted: every caller is on the loop and names it; no step reads a microtask's document.
    # 4-8. A microtask is a task too.
    microtask = Task(steps, MICROTASK_TASK_SOURCE, None, kind)
    # 9. It joins the one microtask queue, which is not a task queue.
    event_loop.microtask_queue.append(microtask)
    event_loop.user_agent.microtask_was_queued(microtask)


def event_loop_processing_model(event_loop: EventLoop) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model

    The standard's loop never ends. This one ends when nothing more can happen.
    """
    user_agent = event_loop.user_agent
    while user_agent.takes_another_turn():
        # 1. A turn begins.
        oldest_task = None
        # 2. Is there anything to run?
        if queues := event_loop.queues_with_a_runnable_task():
            # 2.1. The browser picks any queue that has a runnable task.
            task_queue = user_agent.choose_task_queue(queues)
            # 2.2. Omitted: taskStartTime serves timing reports.
            # 2.3. Take its first runnable task, passing over any that are not.
            oldest_task = task_queue.first_runnable_task()
            assert oldest_task is not None
            task_queue.remove(oldest_task)
            # 2.4. Omitted: timing reports.
            # 2.5. That task is now the running one.
            event_loop.currently_running_task = oldest_task
            # 2.6. It runs to its end.
            oldest_task.steps()
            # 2.7. No task is running.
            event_loop.currently_running_task = None
            # 2.8. Microtasks go before any other task.
            perform_a_microtask_checkpoint(event_loop)
        # 3-4. Omitted: timing reports and long tasks.
        # 5. With nothing to run, a window's loop is idle.
        if event_loop.same_loop_windows and not event_loop.queues_with_a_runnable_task():
            # 5.1. Note when the idle period starts.
            event_loop.last_idle_period_start_time = user_agent.now()

            # 5.2. Its end is worked out whenever it is asked for.
            def compute_deadline() -> float:
                # 5.2.1. It lasts 50 ms at most.
                deadline = event_loop.last_idle_period_start_time + 50
                # 5.2.2. No frame is wanted, so far.
                has_pending_renders = False
                # 5.2.3. Each window may cut it short.
                for window in event_loop.same_loop_windows:
                    # 5.2.3.1. A frame callback wants a frame.
                    if window.map_of_animation_frame_callbacks:
                        has_pending_renders = True
                    # 5.2.3.2-5.2.3.3. It ends when a timer is due.
                    deadline = min([deadline, *window.map_of_active_timers.values()])
                # 5.2.4. Or when a wanted frame is due, here at 60 Hz.
                if has_pending_renders:
                    deadline = min(deadline, event_loop.last_render_opportunity_time + 1000 / 60)
                # 5.2.5. Whichever comes first.
                return deadline

            # 5.3. Idle callbacks get their chance.
            for window in event_loop.same_loop_windows:
                window.start_an_idle_period(compute_deadline)
        # 6. A window's turn is over. A worker, which is never idle, may yet render.
        if worker := event_loop.worker_global_scope:
            # 6.1. It may run frame callbacks after any turn, even its last.
            if worker.would_benefit_from_rendering():
                worker.update_the_rendering()
            # 6.2. It ends once it is closing and has no task left.
            if worker.closing and not event_loop.queues_with_a_runnable_task():
                event_loop.is_destroyed = True
                return
    # The part that runs in parallel and queues the rendering task is in rendering.py.


def perform_a_microtask_checkpoint(event_loop: EventLoop) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#perform-a-microtask-checkpoint"""
    # 1. A microtask that calls a script ends up here again. The flag sends it back.
    if event_loop.performing_a_microtask_checkpoint:
        return
    # 2. Raise the flag.
    event_loop.performing_a_microtask_checkpoint = True
    # 3. Drain the queue, including the microtasks that are queued along the way.
    while event_loop.microtask_queue:
        # 3.1. Take the oldest.
        oldest_microtask = event_loop.microtask_queue.popleft()
        # 3.2. It is the running task, so a timer that it sets inherits no nesting level.
        event_loop.currently_running_task = oldest_microtask
        # 3.3. It runs to its end.
        oldest_microtask.steps()
        # 3.4. No task is running: the outer one is not restored.
        event_loop.currently_running_task = None
    # 4. Rejections that still have no handler get a task that reports them.
    for global_ in event_loop.global_objects:
        global_.notify_about_rejected_promises()
    # 5-6. Omitted: there is no IndexedDB, and no WeakRef is ever cleared.
    # 7. Lower the flag.
    event_loop.performing_a_microtask_checkpoint = False
    # 8. Omitted: timing reports.
