"""The least host that a realm can run under: one queue of jobs, and a clock that ticks."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from spec_model.ecma262 import thread
from spec_model.ecma262.lowering import lower
from spec_model.ecma262.realm import Realm
from spec_model.limits import Budget, Limits


@dataclass
class Run:
    log: list = field(default_factory=list)
    calls: dict = field(default_factory=lambda: defaultdict(list))
    """The arguments of every other call of a host function, by its name."""
    threw: bool = False

    @property
    def unfixed(self):
        return [cause for (cause,) in self.calls["unfixed"]]


def run(source, *, goal="script", native=False, limits=None, functions=None, **options):
    budget = Budget(limits or Limits())
    outcome = Run()
    jobs = deque()
    clock = iter(range(10**9))

    def record_line(text, fixed, stream):
        outcome.log.append(text)
        outcome.calls["print"].append((text, fixed, stream))

    known = {
        "enqueue_promise_job": lambda job, kind: jobs.append(job),
        "print": record_line,
        "read_clock": lambda: next(clock),
        **(functions or {}),
    }

    def host(name):
        return known.get(name) or (lambda *args: outcome.calls[name].append(args))

    def work():
        script = lower(source, budget, goal=goal, native=native)
        realm = Realm(host, budget, native=native, **{"globals": {}, **options})
        try:
            outcome.threw = realm.evaluate(script) is not None
            while jobs:
                realm.call(jobs.popleft())
            while native and realm.run_pending_job():
                pass
        finally:
            realm.close()
        return outcome

    return thread.run(work, budget)
