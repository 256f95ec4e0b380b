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
from .errors import report_an_exception
from .event_loop import (
    DOM_MANIPULATION_TASK_SOURCE,
    RENDERING_TASK_SOURCE,
    EventLoop,
    event_loop_processing_model,
    queue_a_global_task,
)
from .fetching_scripts import fetch_a_classic_worker_imported_script, fetch_a_classic_worker_script
from .global_scope import Global
from .globals import WORKER_GLOBALS
from .message_ports import MessagePort, entangle, start_a_port
from .module_scripts import ModuleScript, fetch_a_module_worker_script_graph, run_a_module_script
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
    would_benefit_from_rendering = False

    def __init__(
        self, event_loop: EventLoop, worker: Worker, url: str, type_: str, name: str
    ) -> None:
        owner = worker.global_
        super().__init__(event_loop, owner.session, url)
        event_loop.worker_global_scope = self
        self.worker, self.type, self.name = worker, type_, name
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

    def report_to_the_owner(self, description: str) -> None:
        self.queue_for_the_owner(report_a_workers_exception(self.worker, description))

    def update_the_rendering(self) -> None:
        self.would_benefit_from_rendering = False
        if not self.closing:
            run_the_animation_frame_callbacks(self, self.event_loop.user_agent.now())

    def wait_for_frames(self) -> InParallel:
        """A frame may follow any turn. A task that does nothing else brings one about."""

        def rendering_task() -> None:
            self.would_benefit_from_rendering = True

        while True:
            has_callbacks = partial(bool, self.map_of_animation_frame_callbacks)
            yield Wait("rendering", "frame", RENDERING_TASK_SOURCE, has_callbacks)
            self.event_loop.last_render_opportunity_time = self.event_loop.user_agent.now()
            queue_a_global_task(RENDERING_TASK_SOURCE, self, rendering_task, kind="rendering task")


def new_worker(outside_settings: Global, script_url: str, type_: str, name: str) -> Worker:
    """https://html.spec.whatwg.org/multipage/workers.html#dom-worker"""
    # 1-2. Omitted: there are no Trusted Types, and the caller's settings come as an argument.
    # 3-4. The URL must parse.
    worker_url = parse_a_url(script_url, outside_settings.url)
    if worker_url is None:
        raise ScriptError("SyntaxError")
    # 5. A new Worker object.
    worker = Worker(outside_settings)
    # 6-8. It has a hidden port, whose events it gets.
    worker.outside_port = MessagePort(outside_settings)
    worker.outside_port.message_event_target = worker
    # 9. The rest goes on in parallel.
    run_a_worker(worker, worker_url.href, type_, name)
    # 10. The script gets the object at once.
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
    # message that is posted before. Browsers keep it. They also treat both ports as shipped.
    inside_port = worker_global_scope.inside_port = MessagePort(worker_global_scope)
    inside_port.message_event_target = worker_global_scope
    entangle(outside_port, inside_port)
    outside_port.ship(f"message from {user_agent.name}")
    inside_port.ship("message from the owner")

    def on_complete(script: ClassicScript | ModuleScript | None) -> None:
        # 12.1. If it has not come or does not parse, the owner gets a plain event, and that is all.
        if (
            script is None
            or isinstance(script, BadProgram)
            or getattr(script, "has_an_error_to_rethrow", False)
        ):
            worker_global_scope.queue_for_the_owner(fire_an_event(worker, Event("error")))
            close_a_worker(worker_global_scope)
            return
        # 12.2-12.9. Omitted: the ports are entangled already, and no worker is suspended.
        # 12.10. The script runs, with its microtasks. A top-level await holds nothing up.
        if isinstance(script, ModuleScript):
            worker_global_scope.realm.drive(run_a_module_script(script, worker_global_scope))
        else:
            worker_global_scope.realm.drive(run_a_classic_script(script, worker_global_scope))
        # 12.11. Only now does the owner hear from it.
        start_a_port(outside_port)
        # 12.12. And it from the owner.
        start_a_port(inside_port)
        # 12.13-12.14. Omitted: there are no shared workers and no service workers.

    def run_the_event_loop() -> bool:
        # 12.15. The loop runs until it is destroyed. It is paused here while other loops go on.
        event_loop_processing_model(event_loop)
        if event_loop.is_destroyed:
            # 12.16-12.17. Its timers and its ports end with it.
            worker_global_scope.map_of_active_timers.clear()
            # 12.18. So do its own workers, which are orphans now.
            for orphan in worker_global_scope.workers:
                terminate_a_worker(orphan)
        return event_loop.is_destroyed

    user_agent.takes_turns(event_loop, run_the_event_loop)
    agent.create_a_new_realm(WORKER_GLOBALS)
    # 12. The script may come at any time. One of another origin never does.
    if url.startswith("http") and not url.startswith(f"{ORIGIN}/"):
        owner.session.steer("how a browser refuses a worker of another origin")
        on_complete(None)
    elif type_ == "classic":
        fetch_a_classic_worker_script(url, worker_global_scope, on_complete)
    else:
        steps = fetch_a_module_worker_script_graph(url, worker_global_scope, on_complete)
        worker_global_scope.realm.drive(steps)


def report_a_workers_exception(worker_object: Worker, description: str) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#report-an-exception

    These are the substeps of its step 7.2.
    """
    # 1. The event tells of the error, but does not hold it.
    event = Event("error", "ErrorEvent", {"description": description}, cancelable=True)
    not_handled = yield from fire_an_event(worker_object, event)
    # 2. If that is not cancelled either, it counts as the owner's own.
    if not_handled:
        yield from report_an_exception(worker_object.global_, description)


def close_a_worker(worker_global: WorkerGlobalScope) -> None:
    """https://html.spec.whatwg.org/multipage/workers.html#close-a-worker"""
    # 1. Its queued tasks are dropped. The running script and its microtasks go on.
    worker_global.event_loop.task_queues.clear()
    # 2. Any later task will be dropped too.
    worker_global.closing = True


def terminate(worker: Worker) -> None:
    terminate_a_worker(worker.global_scope)


def terminate_a_worker(worker_global: WorkerGlobalScope) -> None:
    """https://html.spec.whatwg.org/multipage/workers.html#terminate-a-worker"""
    # 1-3. In parallel with the worker: it is closed, and its script is aborted at any point.
    worker_global.event_loop.user_agent.abort(partial(close_a_worker, worker_global))
    # 4. The owner gets no more messages.
    # Ruling: the text does not say that this is done when terminate() returns. In browsers it is.
    worker_global.worker.outside_port.take_messages()
    worker_global.inside_port.entangled_with = worker_global.worker.outside_port.entangled_with = (
        None
    )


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
    # 6. One after the other.
    for url_record in filter(None, url_records):
        # 6.1. The worker waits for it.
        script = fetch_a_classic_worker_imported_script(url_record.href, worker_global_scope)
        # 6.2. It runs on a busy stack, so its microtasks wait. An exception goes to the caller.
        if thrown := (yield from run_a_classic_script(script, worker_global_scope, True)):
            return thrown
    return None
