"""The model with some departures, as a target: an implementation whose faults are known exactly."""

import spec_model
from conformance.departures import CATALOGUE
from conformance.departures.catalogue import combined_overrides
from conformance.targets.base import Outcome, Target
from spec_model.features import FEATURES, WITH_FILES


class DepartedModel(Target):
    """Prints its usual order. With more `schedules`, each order that they give has to pass.

    Like most simulators it runs one script, unless it is made for `pages`.
    """

    name = "departed"
    clock = "virtual"
    features = frozenset(FEATURES.keys() - {"node"} - WITH_FILES)

    def __init__(self, *departures, schedules=1, pages=False):
        if pages:
            self.features |= WITH_FILES
        self.overrides = combined_overrides(CATALOGUE[name] for name in departures)
        self.needs = [CATALOGUE[name].features for name in departures]
        if any(CATALOGUE[name].hosts == ("node",) for name in departures):
            self.hosts = frozenset({"node"})
        self.limits = spec_model.Limits(schedules=schedules, tasks=5_000, microtasks=100_000)

    def start(self):
        pass

    def run(self, job):
        if self.needs and not any(needs <= job.features for needs in self.needs):
            return Outcome([], "unsupported", "No departure can show, so a run would be wasted.")
        answer = spec_model.orders(job.program, overrides=self.overrides, limits=self.limits)
        if not answer.orders:
            return Outcome([], "unsupported", answer.reason)
        return Outcome(answer.orders[0], other_logs=answer.orders[1:])

    def stop(self):
        pass
