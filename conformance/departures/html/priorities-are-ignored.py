"""Posted tasks run in the order of posting, whatever their priorities.
url = "https://wicg.github.io/scheduling-apis/#select-the-next-scheduler-task-queue-from-all-schedulers"
rule = "task-priority"
features = ["scheduler"]
"""

from conformance.departures.writing import step
from spec_model.html.scheduler import TaskHandle


@step(TaskHandle.effective_priority)
def _() -> int:
    return 0
