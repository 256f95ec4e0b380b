"""Promise jobs of the kind "import" wait for a task, or for the next module to arrive."""

from functools import partial

from conformance.departures.notes import notes, release_the_imports
from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import JSObject
from spec_model.html.agent import Agent
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.fetching_modules import fetch_a_single_module_script
from spec_model.html.global_scope import Global


@step(Agent.enqueue_promise_job)
def _(self: Agent, job: JSObject, kind: str) -> None:
    if kind == "import":
        kept = notes(self.event_loop)
        if not kept.waiting_imports:
            release = partial(release_the_imports, self.event_loop)
            queue_a_global_task("loaded modules", self.global_, release, kind="module is ready")
        kept.waiting_imports += (partial(self.enqueue_promise_job, job, "reaction"),)
        return
    as_written()


@step(fetch_a_single_module_script, "13.10")
def _(settings_object: Global) -> None:
    as_written()
    release_the_imports(settings_object.event_loop)
