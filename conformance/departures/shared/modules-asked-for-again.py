"""Notes that a module has been asked for twice, so that two elements may be ready together."""

from conformance.departures.notes import notes
from conformance.departures.writing import as_written, step
from spec_model.html.fetching_modules import fetch_a_single_module_script
from spec_model.html.global_scope import Global


@step(fetch_a_single_module_script, "5")
def _(settings_object: Global, entry: object) -> None:
    if entry:
        notes(settings_object.event_loop).has_a_shared_module = True
    as_written()
