"""Notes which modules have been asked for twice, and which elements wait for them."""

from ada_url import URL

from conformance.departures.notes import notes
from conformance.departures.writing import as_written, step
from spec_model.html.fetching_modules import fetch_a_single_module_script, host_load_imported_module
from spec_model.html.global_scope import Global
from spec_model.html.script_element import HTMLScriptElement, prepare_the_script_element


@step(fetch_a_single_module_script, "5")
def _(url: str, settings_object: Global, entry: object) -> None:
    if entry:
        notes(settings_object.event_loop).modules_asked_for_again.add(url)
    as_written()


@step(host_load_imported_module, "14")
def _(settings_object: Global, referrer: str, graph: int | None, url: str) -> None:
    if graph is not None:
        imports = notes(settings_object.event_loop).imports
        imports[referrer] = (*imports.get(referrer, ()), url)
    as_written()


@step(prepare_the_script_element, "33.10")
def _(el: HTMLScriptElement, url: URL) -> None:
    notes(el.global_.event_loop).imports[el] = (url.href,)
    as_written()


@step(prepare_the_script_element, "34.2")
def _(el: HTMLScriptElement) -> None:
    as_written()
    # An inline module imports under the page's URL.
    imports = notes(el.global_.event_loop).imports
    imports[el] = imports.pop(el.global_.api_base_url, ())
