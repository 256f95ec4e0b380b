"""A deferred script may overtake a networking task that was queued before the parser resumed.
url = "https://html.spec.whatwg.org/multipage/webappapis.html#spin-the-event-loop"
step = "6"
rule = "source-order"
scripted = true
features = ["pages"]
[seen."script-elements/async-inline-module-precedes-deferred"]
chromium = { log = ["deferred", "async"], times = 100 }
firefox = { log = ["deferred", "async"], times = 100 }
webkit = { log = ["deferred", "async"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.page_load import PARSER_TASK_SOURCE, resume_the_parser


@step(resume_the_parser)
def _(source: str) -> None:
    source = PARSER_TASK_SOURCE
    as_written()
