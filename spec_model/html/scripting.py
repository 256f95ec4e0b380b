"""https://html.spec.whatwg.org/multipage/webappapis.html#scripting-processing-model

There is one realm, so its global stands for its environment settings object.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from spec_model.ecma262.values import JSObject, Thrown

from .event_loop import perform_a_microtask_checkpoint, queue_a_microtask

if TYPE_CHECKING:
    from spec_model.ecma262.script import Script

    from .window import Window


def prepare_to_run_script(settings: Window) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#prepare-to-run-script"""
    # 1. The stack is no longer empty.
    settings.javascript_execution_context_stack.append(object())
    # 2. Omitted: the task's set of settings objects serves long-task reports.


def clean_up_after_running_script(settings: Window) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#clean-up-after-running-script"""
    # 1-2. Take the script's context off the stack.
    settings.javascript_execution_context_stack.pop()
    # 3. If no script is left on it, microtasks run now, even in the middle of a task.
    if not settings.javascript_execution_context_stack:
        settings.event_loop.user_agent.stack_was_emptied()
        perform_a_microtask_checkpoint(settings.event_loop)


def run_a_classic_script(script: Script | Thrown, settings: Window) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#run-a-classic-script

    A `Thrown` is a script with an error to rethrow: one that did not parse.
    """
    # 1-3. Omitted: scripting is always enabled, and timing is not reported.
    # 4. Put the script on the stack.
    prepare_to_run_script(settings)
    # 5-7. It runs to its end, or throws.
    evaluation_status = script if isinstance(script, Thrown) else settings.realm.evaluate(script)
    # 8. Did it throw?
    if isinstance(evaluation_status, Thrown):
        # 8.1-8.2. Omitted: no caller asks for errors to be rethrown.
        # 8.3.1. Report the error while the script is still on the stack.
        settings.realm.drive(settings.report_an_exception(evaluation_status))
        # 8.3.2-8.3.3. Only then do its microtasks run.
        clean_up_after_running_script(settings)
        return
    # 9-10. Its microtasks run.
    clean_up_after_running_script(settings)
    # 11. Omitted: a script that runs too long is not aborted; the verdict is `undecided`.


def host_enqueue_promise_job(job: JSObject, job_settings: Window) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#hostenqueuepromisejob"""

    def promise_job() -> None:
        # 2.1. Put the job on the stack.
        prepare_to_run_script(job_settings)
        # 2.2. Run it.
        result = job_settings.realm.call(job)
        job_settings.current_scheduling_state = None
        # 2.3. The stack is empty again, but the flag stops a second checkpoint.
        clean_up_after_running_script(job_settings)
        # 2.4. A handler's exception only rejects a promise, so this is rare.
        if isinstance(result, Thrown):
            job_settings.realm.drive(job_settings.report_an_exception(result))

    # 1. Omitted: there is one realm.
    # 2. A promise's job is a microtask like any other.
    queue_a_microtask(promise_job, job_settings.event_loop, kind="promise job")
