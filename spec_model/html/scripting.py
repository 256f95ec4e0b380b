"""https://html.spec.whatwg.org/multipage/webappapis.html#scripting-processing-model

An agent has one realm, so its global stands for its environment settings object.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias, cast

from spec_model.ecma262.script import Goal, Script
from spec_model.ecma262.values import JSObject, Steps, Thrown
from spec_model.errors import BadProgram

from .event_loop import perform_a_microtask_checkpoint, queue_a_microtask

if TYPE_CHECKING:
    from .global_scope import Global

ClassicScript: TypeAlias = Script | BadProgram
"""A `BadProgram` is a script with an error to rethrow."""


def prepare_to_run_script(settings: Global) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#prepare-to-run-script"""
    # 1. The stack is no longer empty.
    settings.javascript_execution_context_stack.append(object())
    # 2. Omitted: the task's set of settings objects serves long-task reports.


def clean_up_after_running_script(settings: Global) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#clean-up-after-running-script"""
    # 1-2. Take the script's context off the stack.
    settings.javascript_execution_context_stack.pop()
    # 3. If no script is left on it, microtasks run now, even in the middle of a task.
    if not settings.javascript_execution_context_stack:
        settings.event_loop.user_agent.stack_was_emptied()
        perform_a_microtask_checkpoint(settings.event_loop)


def create_a_classic_script(
    source: str, settings: Global, url: str, first_line: int | None = None, is_a_file: bool = False
) -> ClassicScript:
    """https://html.spec.whatwg.org/multipage/webappapis.html#creating-a-classic-script

    `first_line` is for a script that stands in the page's own markup.
    """
    # 1-9. Its line numbers say which URL it has.
    first_line = first_line or settings.session.sources.first_line(url, source, is_a_file)
    try:
        # 10. Parse it.
        goal: Goal = "worker" if settings.event_loop.worker_global_scope else "script"
        result = settings.session.compile(source, goal, first_line)
    except BadProgram as error:
        # 11. If that fails, the error is thrown whenever it is run.
        return error
    # 12-13. The caller gets the script.
    return result


def run_a_classic_script(
    script: ClassicScript, settings: Global, rethrow_errors: bool = False
) -> Steps[Thrown | None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#run-a-classic-script"""
    # 1-3. Omitted: scripting is always enabled, and timing is not reported.
    # 4. Put the script on the stack.
    prepare_to_run_script(settings)
    if isinstance(script, BadProgram):
        # 5-6. One that did not parse throws.
        evaluation_status: object = yield from throw_the_error_to_rethrow(script, settings)
    else:
        # 7. Any other runs to its end, or throws.
        evaluation_status = yield (script,)
    # 8. Did it throw?
    if isinstance(evaluation_status, Thrown):
        # 8.1. importScripts() passes the exception on.
        if rethrow_errors:
            clean_up_after_running_script(settings)
            return evaluation_status
        # 8.2. Omitted: no error is muted.
        # 8.3.1. Report the error while the script is still on the stack.
        yield from settings.report_an_exception(evaluation_status)
        # 8.3.2-8.3.3. Only then do its microtasks run.
        clean_up_after_running_script(settings)
        return None
    # 9-10. Its microtasks run.
    clean_up_after_running_script(settings)
    # 11. Omitted: only a terminated worker's script is aborted, and no step follows that.
    return None


def throw_the_error_to_rethrow(error: BadProgram, settings: Global) -> Steps[Thrown]:
    message = error.cause.removeprefix("SyntaxError: ")
    thrower = settings.bridge.binding(
        "html/js/error-info.js", "throwSyntaxError", message, error.line
    )
    return cast(Thrown, (yield thrower))


def host_enqueue_promise_job(job: JSObject, job_settings: Global) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#hostenqueuepromisejob"""

    def promise_job() -> None:
        # 2.1. Put the job on the stack.
        prepare_to_run_script(job_settings)
        # 2.2. Run it.
        result = job_settings.realm.call(job)
        if rest := job_settings.rest_of_the_job:
            job_settings.rest_of_the_job = None
            rest()
        job_settings.current_scheduling_state = None
        # 2.3. The stack is empty again, but the flag stops a second checkpoint.
        clean_up_after_running_script(job_settings)
        # 2.4. A handler's exception only rejects a promise, so this is rare.
        if isinstance(result, Thrown):
            job_settings.realm.drive(job_settings.report_an_exception(result))

    # 1. Omitted: there is one realm.
    # 2. A promise's job is a microtask like any other.
    queue_a_microtask(promise_job, job_settings.event_loop, kind="promise job")
