"""A body that has already arrived is read at once, not in a networking task.
rule = "network-events"
features = ["fetch"]
[seen."networking/reading-the-body-takes-another-task"]
webkit = { log = ["body: hello", "first reaction", "second reaction"], times = 88 }
"""

from conformance.departures.notes import this_time
from conformance.departures.writing import as_written, step
from spec_model.dom.bridge import Callback
from spec_model.ecma262.values import Steps
from spec_model.html.fetch import ResponseObject, consume_body
from spec_model.html.window import Window


@step(consume_body, "6")
def _(global_: Window, response: ResponseObject, success_steps: Callback) -> Steps[None]:
    if not response.signal.aborted and this_time(global_, "has arrived", response.url):
        yield from global_.bridge.settle(success_steps, response.body)
        return
    as_written()
