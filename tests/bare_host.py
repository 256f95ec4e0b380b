"""The least host that a realm can run under: one queue of jobs, and a clock that ticks."""

import json
from collections import defaultdict, deque
from dataclasses import dataclass, field
from pathlib import Path

from spec_model.ecma262.engine import thread
from spec_model.ecma262.engine.realm import Realm
from spec_model.ecma262.lowering.lower import lower
from spec_model.limits import Budget, Limits
from spec_model.printed import Printed

IMPORTER = Path(__file__).with_name("bare-importer.js")


@dataclass
class Run:
    log: list = field(default_factory=list)
    calls: dict = field(default_factory=lambda: defaultdict(list))
    """The arguments of every other call of a host function, by its name."""
    threw: bool = False

    @property
    def steering(self):
        return [cause for cause, _ in self.calls["steer"]]


def run(
    source,
    *,
    goal="script",
    native=False,
    mode="plain",
    limits=None,
    functions=None,
    files=None,
    **options,
):
    """`files` are modules by specifier. With them, `source` may import."""
    budget = Budget(limits or Limits())
    outcome = Run()
    jobs = deque()
    clock = iter(range(10**9))

    def print_entry(document):
        entry = Printed(json.loads(document))
        outcome.log += [] if entry.text is None else [entry.text]
        outcome.calls["print_entry"].append(entry)

    known = {
        "enqueue_promise_job": lambda job, kind: jobs.append(job),
        "print": outcome.log.append,
        "print_entry": print_entry,
        "read_clock": lambda: next(clock),
        **(functions or {}),
    }

    def host(name):
        if name == "specifier":
            return lambda: known[name]()
        return known.get(name) or (lambda *args: outcome.calls[name].append(args))

    def work():
        marks = options.get("tracing", False)
        script = lower(source, budget, goal=goal, native=native, mode=mode, marks=marks)
        importer = {"import": IMPORTER} if files is not None else {}
        realm = Realm(host, budget, native=native, **{"globals": importer, **options})
        try:
            for name, text in (files or {}).items():
                known["specifier"] = lambda name=name: name
                realm.evaluate(lower(text, budget, goal="module", native=native, mode=mode))
            known["specifier"] = lambda: None
            outcome.threw = realm.evaluate(script) is not None
            while jobs:
                realm.call(jobs.popleft())
            while native and realm.run_pending_job():
                pass
        finally:
            realm.close()
        return outcome

    return thread.run(work, budget)
