"""List the small changes to the oracle that no test notices. Exits 1 if one is not accounted for.

mutmut makes the mutants. Its own runner would rewrite the source that traces are read from, and
collect the tests again for each mutant. So here the tests run once, to learn which lines each
reaches, and then a fork of that process tries each mutant on the tests that reach it.

A mutant that was killed is not tried again until its function changes. Delete build/mutants.json
to start afresh, as you must after weakening a test. Code outside functions, decorated functions and
the copy of the transcription that traces run are not changed.
"""

import __future__

import argparse
import gc
import json
import os
import re
import resource
import signal
import sys
import time
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from itertools import accumulate, groupby, takewhile
from operator import eq
from pathlib import Path
from types import CodeType, FunctionType

import coverage
import libcst
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.configuration import config
from mutmut.mutation.file_mutation import Mutation, create_mutations

TESTS = ["tests/scenarios/test_orders.py", "tests/oracle", "tests/node"]
ACCOUNTED = Path(__file__).with_name("accounted.txt")
KILLERS = Path("build/mutants.json")


@dataclass
class Mutant:
    file: Path
    function: str
    lines: range
    """A test that runs none of these cannot notice it."""
    before: str
    after: str

    @cached_property
    def name(self):
        """Where it is, and its line with the change in braces."""
        old, new = (re.findall(r"\w+|\W", x) for x in (self.before, self.after))
        start = sum(takewhile(bool, map(eq, old, new)))
        end = sum(takewhile(bool, map(eq, reversed(old[start:]), reversed(new[start:]))))
        was, now = ("".join(words[start : len(words) - end]) for words in (old, new))
        left = "".join(old[:start]).rpartition("\n")[2]
        right = "".join(old[len(old) - end :]).partition("\n")[0]
        line = " ".join(f"{left}{{{was} => {now}}}{right}".split())
        return f"{self.file.relative_to('spec_model')} {self.function}: {line}"

    @property
    def key(self):
        return f"{self.file} {self.function} {zlib.crc32((self.before + self.after).encode())}"

    def apply(self, functions):
        """Change the function in place, and the closures among `functions` that it has made."""
        module = import_module(".".join(self.file.with_suffix("").parts))
        owner, _, name = self.function.rpartition(".")
        source = self.after
        if owner:
            source = f"class {owner}:\n" + re.sub(r"(?m)^", "    ", source)
        made = dict(vars(module))
        exec(compile(source, self.file, "exec", __future__.annotations.compiler_flag), made)
        old, new = (vars(x[owner])[name] if owner else x[name] for x in (vars(module), made))
        old, new = (getattr(each, "__func__", each) for each in (old, new))
        inner = [[x for x in f.__code__.co_consts if isinstance(x, CodeType)] for f in (old, new)]
        for was, now in zip(*inner, strict=False):
            if (was.co_name, was.co_freevars) == (now.co_name, now.co_freevars):
                for closure in functions.get(was, ()):
                    closure.__code__ = now
        # A change that drops the only call of super() must keep the cell that it used.
        old.__code__ = new.__code__.replace(co_freevars=old.__code__.co_freevars)
        old.__defaults__, old.__kwdefaults__ = new.__defaults__, new.__kwdefaults__


def mutants_of(file):
    module, mutations, *_ = create_mutations(str(file), file.read_text(encoding="utf-8"))
    places = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    statements = [
        at.start.line for node, at in places.items() if isinstance(node, libcst.BaseStatement)
    ]
    names = {node: node.name.value for node in module.body if isinstance(node, libcst.FunctionDef)}
    for owner in (node for node in module.body if isinstance(node, libcst.ClassDef)):
        methods = (node for node in owner.body.body if isinstance(node, libcst.FunctionDef))
        names |= {node: f"{owner.name.value}.{node.name.value}" for node in methods}

    def mutant(change: Mutation):
        function, span = change.contained_by_top_level_function, change.source_span
        first = max(line for line in statements if line <= span.start_line)
        is_a_default = first == places[function].start.line
        last = places[function].end.line if is_a_default else span.end_line
        changed = function.deep_replace(change.original_node, change.mutated_node)
        codes = map(module.code_for_node, (function, changed))
        return Mutant(file, names[function], range(first, last + 1), *codes)

    return [mutant(each) for each in mutations if each.contained_by_top_level_function in names]


def accounted_patterns():
    lines = ACCOUNTED.read_text(encoding="utf-8").splitlines()
    return {
        line: re.compile(".*".join(map(re.escape, line.split("*"))))
        for line in lines
        if line and not line.startswith("#")
    }


class Trial:
    """A pytest plugin, which takes over the running of the tests."""

    def __init__(self, mutants, killers, seconds):
        self.mutants, self.killers, self.seconds = mutants, killers, seconds
        self.cost = {}
        self.functions = defaultdict(list)
        self.reach = defaultdict(dict)
        """For each file, the lines that each test runs."""

    def pytest_runtestloop(self, session):
        self.session = session
        self.measure()
        if session.testsfailed:
            return True
        for each in gc.get_objects():
            if type(each) is FunctionType:
                self.functions[each.__code__].append(each)
        gc.freeze()
        for file, group in groupby(self.mutants, lambda mutant: mutant.file):
            print(file, file=sys.stderr, flush=True)
            self.try_each(list(group))
            KILLERS.write_text(json.dumps(self.killers), encoding="utf-8")
        return True

    def try_each(self, mutants):
        used = set()
        for mutant in mutants:
            if killer := self.first_to_fail(self.tests_for(mutant, used), [mutant]):
                self.killers[mutant.key] = killer.nodeid
                used.add(killer)
        unchanged = {each.function: replace(each, after=each.before) for each in mutants}
        if test := self.first_to_fail(list(used), unchanged.values()):
            raise RuntimeError(f"{test.nodeid} fails in a fork even with no change")

    def measure(self):
        files = {str(mutant.file.resolve()): mutant.file for mutant in self.mutants}
        tracer = coverage.Coverage(data_file=None, include=list(files), config_file=False)
        tests = {test.nodeid: test for test in self.session.items}
        with tracer.collect():
            for name, test in tests.items():
                tracer.switch_context(name)
                start = time.process_time()
                test.ihook.pytest_runtest_protocol(item=test, nextitem=None)
                self.cost[test] = time.process_time() - start
        for path, file in files.items():
            for line, names in tracer.get_data().contexts_by_lineno(path).items():
                for name in filter(None, names):
                    self.reach[file].setdefault(tests[name], set()).add(line)

    def tests_for(self, mutant, proven):
        """The quick ones first, favouring proven killers and new ways through the file."""
        reach, seen, rank = self.reach[mutant.file], Counter(), {}
        for test in sorted(reach, key=self.cost.get):
            if not reach[test].isdisjoint(mutant.lines):
                seen[way := frozenset(reach[test])] += 1
                rank[test] = self.cost[test] * (0.1 if test in proven else seen[way])
        tests = sorted(rank, key=rank.get)
        starts = accumulate(map(self.cost.get, tests), initial=0)
        return [test for test, start in zip(tests, starts, strict=False) if start < self.seconds]

    def first_to_fail(self, tests, mutants):
        """In a fork, which writes a byte before each test and one after the last."""
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                self.run_changed(tests, mutants, writing)
            finally:
                os._exit(0)
        os.close(writing)
        with open(reading, "rb") as pipe:
            begun = len(pipe.read())
        os.waitpid(child, 0)
        if not begun:
            raise RuntimeError(f"cannot apply {[mutant.name for mutant in mutants]}")
        return tests[begun - 1] if begun <= len(tests) else None

    def run_changed(self, tests, mutants, progress):
        """A test that fails, stalls or fills the memory ends this process."""
        for mutant in mutants:
            mutant.apply(self.functions)
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
        plugins = self.session.config.pluginmanager
        plugins.unregister(name="terminalreporter")
        plugins.register(StopAtAFailure())
        for test in tests:
            os.write(progress, b".")
            signal.setitimer(signal.ITIMER_PROF, 0.5 + 4 * self.cost[test])
            test.ihook.pytest_runtest_protocol(item=test, nextitem=None)
        os.write(progress, b".")


class StopAtAFailure:
    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=config().source_paths)
    parser.add_argument("--tests", nargs="+", default=TESTS, help="what pytest is to collect")
    parser.add_argument("--seconds", type=float, default=30, help="of tests, for one mutant")
    options = parser.parse_args()
    files = [file for path in options.paths for file in sorted(path.rglob("*.py")) or [path]]
    mutants = [mutant for file in files for mutant in mutants_of(file)]
    KILLERS.parent.mkdir(exist_ok=True)
    killers = json.loads(KILLERS.read_text(encoding="utf-8")) if KILLERS.exists() else {}
    patterns = accounted_patterns()

    def alive():
        return [mutant for mutant in mutants if mutant.key not in killers]

    def unaccounted():
        return [m for m in alive() if not any(p.fullmatch(m.name) for p in patterns.values())]

    if to_try := unaccounted():
        trial = Trial(to_try, killers, options.seconds)
        if pytest.main(["-q", *options.tests], plugins=[trial]):
            return 2
    survivors, names = [m.name for m in unaccounted()], [m.name for m in mutants]
    is_whole = options.paths == config().source_paths
    stale = [
        line
        for line, pattern in patterns.items()
        if is_whole or Path("spec_model", line.split()[0]) in files
        if not any(map(pattern.fullmatch, names))
    ]
    print("", *survivors, *(f"matches no mutant: {line}" for line in stale), sep="\n")
    print(
        f"{len(mutants)} mutants: {len(mutants) - len(alive())} killed, "
        f"{len(alive()) - len(survivors)} accounted for in {ACCOUNTED.name}, {len(survivors)} not"
    )
    return 1 if survivors or stale or not mutants else 0


if __name__ == "__main__":
    sys.exit(main())
