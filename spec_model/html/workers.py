"""Dedicated workers: https://html.spec.whatwg.org/multipage/workers.html"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from spec_model.ecma262.values import Steps, Thrown
from spec_model.errors import BadProgram
from spec_model.user_agent import InParallel, Wait

from ..dom.bridge import ScriptError
from ..dom.events import Event, EventTarget, fire_an_event
from .agent import Agent
from .animation_frames import run_the_animation_frame_callbacks
from .crossing import Crossing
from .event_loop import (
    DOM_MANIPULATION_TASK_SOURCE,
    RENDERING_TASK_SOURCE,
    EventLoop,
    event_loop_processing_model,
    queue_a_global_task,
)
from .fetching_modules import fetch_a_module_worker_script_graph
from .fetching_scripts import fetch_a_classic_worker_imported_script, fetch_a_classic_worker_script
from .files import file_at
from .global_scope import Global
from .globals import WORKER_GLOBALS
from .message_ports import MessagePort, entangle, start_a_port
from .module_scripts import ModuleScript, run_a_module_script
from .scripting import ClassicScript, run_a_classic_script
from .urls import ORIGIN, parse_a_url, short_name


class Worker(EventTarget):
    interface = "Worker"

    outside_port: MessagePort
    global_scope: WorkerGlobalScope


class WorkerGlobalScope(Global):
    interface = "DedicatedWorkerGlobalScope"

    inside_port: MessagePort
    closing = False
    _is_time_for_a_frame = False

    def __init__(
        self, event_loop: EventLoop, worker: Worker, url: str, type_: str, name: str
    ) -> None:
        owner = worker.global_
        super().__init__(event_loop, owner.session, url)
        event_loop.worker_global_scope = self
        self.worker, self.type, self.name = worker, type_, name
        self.blob_url_store = owner.blob_url_store
        if not url.startswith("data:"):  # That has an origin of its own.
            self.broadcast_channels, self.broadcasts = owner.broadcast_channels, owner.broadcasts
        self._errors: Crossing[Callable[[], object]] = Crossing(
            owner,
            DOM_MANIPULATION_TASK_SOURCE,
            f"error of {event_loop.user_agent.name}",
            lambda steps: queue_a_global_task(
                DOM_MANIPULATION_TASK_SOURCE, owner, steps, kind="fire worker error"
            ),
        )

    def queue_for_the_owner(self, steps: Steps[object]) -> None:
        drive = self.worker.global_.realm.drive
        self._errors.send(partial(drive, steps), self.event_loop.user_agent.stamp())

    def would_benefit_from_rendering(self) -> bool:
        if self.closing and self.map_of_animation_frame_callbacks:
            return self.event_loop.user_agent.renders_a_last_frame()
        return self._is_time_for_a_frame

    def update_the_rendering(self) -> None:
        self._is_time_for_a_frame = False
        run_the_animation_frame_callbacks(self, self.event_loop.user_agent.now())

    def wait_for_frames(self) -> InParallel:
        """Ruling: a turn may have no task, so a frame may come at any time. Here a task that does
        nothing else brings that turn about."""

        def rendering_task() -> None:
            self._is_time_for_a_frame = True

        while True:
            has_callbacks = partial(bool, self.map_of_animation_frame_callbacks)
            yield Wait("rendering", "frame", RENDERING_TASK_SOURCE, has_callbacks)
            self.event_loop.last_render_opportunity_time = self.event_loop.user_agent.now()
            queue_a_global_task(RENDERING_TASK_SOURCE, self, rendering_task, kind="rendering task")


def new_worker(outside_settings: Global, script_url: str, type_: str, name: str) -> Worker:
    """https://html.spec.whatwg.org/multipage/workers.html#dom-worker"""
    # 1-2. Omitted: there are no Trusted Types, and the caller's settings come as an argument.
    # 3-4. The URL must parse.
    worker_url = parse_a_url(script_url, outside_settings.api_base_url)
    if worker_url is None:
        raise ScriptError("SyntaxError")
    # 5-8. The new object has a hidden port, whose events it gets.
    worker = Worker(outside_settings)
    worker.outside_port = MessagePort(outside_settings)
    worker.outside_port.message_event_target = worker
    # 9. The rest goes on in parallel, so the script gets the object at once.
    run_a_worker(worker, worker_url.href, type_, name)
    return worker


def run_a_worker(worker: Worker, url: str, type_: str, name: str) -> None:
    """https://html.spec.whatwg.org/multipage/workers.html#run-a-worker"""
    owner, outside_port = worker.global_, worker.outside_port
    # 1-3. Omitted: no worker is shared, and timing is not reported.
    # 4. A new agent, with an event loop and a microtask queue of its own.
    user_agent = owner.event_loop.user_agent.obtain_an_agent(name or short_name(url))
    event_loop = EventLoop(user_agent)
    # 5-9. It has a realm and a global, which belongs to the one that made it.
    worker_global_scope = worker.global_scope = WorkerGlobalScope(
        event_loop, worker, url, type_, name
    )
    agent = Agent(worker_global_scope)
    owner.workers.append(worker_global_scope)
    # 10-11. Omitted: no worker is shared, and a request is only its URL.
    # Ruling: the text entangles the ports only once the script has come, and so would lose a
    # message that is posted before. Browsers keep it, so 12.3-12.5 come here. Nor does the text
    # ship these ports, but browsers keep no order between their messages and a local channel's.
    inside_port = worker_global_scope.inside_port = MessagePort(worker_global_scope)
    inside_port.message_event_target = worker_global_scope
    entangle(outside_port, inside_port)
    outside_port.ship(f"message from {user_agent.name}")
    inside_port.ship("message from the owner")

    def on_complete(script: ClassicScript | ModuleScript | None) -> None:
        # 12.1. It may not have come, or not parse. The numbers after 12 are those of onComplete.
        if (
            script is None
            or isinstance(script, BadProgram)
            or (isinstance(script, ModuleScript) and script.error_to_rethrow)
        ):
            # 12.1.1. The Worker object gets a plain event, and no exception is reported.
            worker_global_scope.queue_for_the_owner(fire_an_event(worker, Event("error")))
            # 12.1.2-12.1.3. The worker is discarded. Its ports are never enabled.
            close_a_worker(worker_global_scope)
            return
        # 12.2-12.9. Omitted: the ports are entangled already, and only 12.18 makes orphans.
        # Ruling: 12.11 comes here. To the letter, the owner would never hear from a script that
        # does not end, such as the standard's own search for primes. In browsers it does.
        start_a_port(outside_port)
        # 12.10. The script runs. A top-level await holds nothing up.
        if isinstance(script, ModuleScript):
            worker_global_scope.realm.drive(run_a_module_script(script, worker_global_scope))
        else:
            worker_global_scope.realm.drive(run_a_classic_script(script, worker_global_scope))
        # 12.11. Omitted: the owner hears from it already.
        # 12.12. Only now does it hear from the owner.
        start_a_port(inside_port)
        # 12.13-12.14. Omitted: there are no shared workers and no service workers.

    def run_the_event_loop() -> bool:
        # 12.15. The loop runs until it is destroyed. It is paused here while other loops go on.
        event_loop_processing_model(event_loop)
        if event_loop.is_destroyed:
            # 12.16. Its timers end with it.
            worker_global_scope.map_of_active_timers.clear()
            # 12.17. Omitted: what is posted to its ports is never delivered anyway.
            # 12.18. It has no owner now, so nothing needs its own workers.
            # Ruling: 12.7 and 12.8 close them or suspend them for good, which is like terminating.
            for orphan in worker_global_scope.workers:
                terminate_a_worker(orphan)
        return event_loop.is_destroyed

    user_agent.takes_turns(event_loop, run_the_event_loop)
    agent.create_a_new_realm(WORKER_GLOBALS)
    # 12. The script may come at any time. One of another origin never does.
    # Ruling: the text runs it in this agent, but in no task. Here the loop is already running, and
    # the fetch completes in its tasks. The script's first run still precedes all that it queues.
    if not url.startswith((f"{ORIGIN}/", "blob:", "data:")):
        owner.session.steer("how a browser refuses a worker of another origin")
        on_complete(None)
    elif type_ == "classic":
        fetch_a_classic_worker_script(url, worker_global_scope, on_complete)
    else:
        steps = fetch_a_module_worker_script_graph(url, worker_global_scope, on_complete)
        worker_global_scope.realm.drive(steps)


def close_a_worker(worker_global: WorkerGlobalScope) -> None:
    """https://html.spec.whatwg.org/multipage/workers.html#close-a-worker"""
    # 1. Its queued tasks are dropped. The running script and its microtasks go on.
    for queue in worker_global.event_loop.task_queues.values():
        # A port that is not enabled is no task source, so it keeps its messages.
        for task in [task for task in queue if task.is_runnable()]:
            queue.remove(task)
    # 2. Any later task will be dropped too.
    worker_global.closing = True


def terminate(worker: Worker) -> None:
    terminate_a_worker(worker.global_scope)


def terminate_a_worker(worker_global: WorkerGlobalScope) -> None:
    """https://html.spec.whatwg.org/multipage/workers.html#terminate-a-worker"""
    # 1-3. In parallel with the worker: it is closing, its tasks go, and its script is aborted.
    worker_global.event_loop.user_agent.abort(partial(close_a_worker, worker_global))
    # 4. The owner gets no more messages, and sends none.
    # Ruling: the text does not say that this is done when terminate() returns. In browsers it is.
    worker_global.worker.outside_port.shut()


def import_scripts_into_worker_global_scope(
    worker_global_scope: WorkerGlobalScope, urls: Sequence[str]
) -> Steps[Thrown | None]:
    """https://html.spec.whatwg.org/multipage/workers.html#import-scripts-into-worker-global-scope"""
    # 1. A module has import instead.
    if worker_global_scope.type == "module":
        raise ScriptError("TypeError")
    # 2-5. Every URL must parse before any is fetched.
    url_records = [parse_a_url(url, worker_global_scope.url) for url in urls]
    if None in url_records:
        raise ScriptError("SyntaxError")
    # A blob is looked up as its URL is parsed, so an earlier script cannot revoke it.
    hrefs = [url_record.href for url_record in filter(None, url_records)]
    blobs = {url: file_at(worker_global_scope, url) for url in hrefs if url.startswith("blob:")}
    # 6. One after the other.
    for url in hrefs:
        # 6.1. The worker waits for it.
        script = fetch_a_classic_worker_imported_script(url, worker_global_scope, blobs.get(url))
        # 6.2. It runs on a busy stack, so its microtasks wait. An exception goes to the caller.
        if thrown := (yield from run_a_classic_script(script, worker_global_scope, True)):
            return thrown
    return None
