"""A modulepreload link may get an error, in a task, if a script in the markup names the same file.
rule = "network-events"
features = ["modules"]
[seen."modules/preload-of-a-scripts-file-succeeds"]
firefox = { log = ["error"], times = 100 }
"""

from functools import partial

from ada_url import URL

from conformance.departures.notes import a_source_of_its_own, notes, this_time
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.fetching_modules import OnSingleFetchComplete
from spec_model.html.global_scope import Global
from spec_model.html.link_element import fetch_and_process_a_modulepreload_link
from spec_model.html.script_element import HTMLScriptElement, prepare_the_script_element


@step(prepare_the_script_element, "33.10")
def _(el: HTMLScriptElement, url: URL) -> None:
    if el.parser_inserted and el.type == "module":
        notes(el.global_.event_loop).modules_in_the_markup += (url.href,)
    as_written()


@step(fetch_and_process_a_modulepreload_link, "14")
def _(url: URL, settings_object: Global, on_complete: OnSingleFetchComplete) -> None:
    loop = settings_object.event_loop
    if url.href in notes(loop).modules_in_the_markup and this_time(settings_object, "link fails"):
        fail = partial(settings_object.realm.drive, on_complete(None))
        queue_a_global_task(
            a_source_of_its_own(loop), settings_object, fail, kind="module is ready"
        )
        return
    as_written()
