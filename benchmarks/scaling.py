"""How the cost of `check` grows with the program. Each size runs in a process of its own."""

import multiprocessing
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor

import spec_model
from benchmarks.figure import Figure

Case = tuple[str, list[str]]


def timers(n: int) -> Case:
    script = f"for (let i = 0; i < {n}; i++) setTimeout(() => console.log(i), (i * 7) % 1000);"
    return script, [str(i) for i in sorted(range(n), key=lambda i: i * 7 % 1000)]


def microtasks(n: int) -> Case:
    script = (
        f"let n = {n}; (function next() {{ n-- ? queueMicrotask(next) : console.log('end'); }})();"
    )
    return script, ["end"]


def racing_tasks(n: int) -> Case:
    """Three sources, drained one after another: as far as may be from the usual order."""
    script = f"for (let i = 0; i < {n}; i++) $loop.queueTask(i % 3, () => console.log(i));"
    return script, [str(i) for source in (2, 1, 0) for i in range(source, n, 3)]


def wrong_race(n: int) -> Case:
    """The worst case: all three sources are open at each line, and only the end is wrong."""
    log = [str(i) for i in range(n)]
    log[-1], log[-4] = log[-4], log[-1]
    return racing_tasks(n)[0], log


def wrong_stateful_race(n: int) -> Case:
    """With shared state, no task's first line is certain, so every option has to be run."""
    script, log = wrong_race(n)
    return "let runs = 0;" + script.replace("console.log(i)", "console.log((runs++, i))"), log


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _measure(case: Callable[[int], Case], n: int, verdict: str) -> tuple[float, float]:
    spec_model.check(*case(5))
    script, log = case(n)
    started = time.perf_counter()
    judgement = spec_model.check(script, log)
    assert judgement.verdict == verdict, judgement.reason
    return time.perf_counter() - started, peak_megabytes()


def measure(case: Callable[[int], Case], n: int, verdict: str = "pass") -> tuple[float, float]:
    # A spawned process would start with this one's peak of memory as its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measure, case, n, verdict).result()


def figures() -> Iterator[Figure]:
    for case, n in ((timers, 100_000), (microtasks, 1_000_000), (racing_tasks, 30_000)):
        (short, small), (long, large) = measure(case, n // 10), measure(case, n)
        yield Figure(
            f"{n:,} {case.__name__.replace('_', ' ')}, against a tenth as many",
            f"{long:.1f} s and {large:.0f} MB: {long / short:.1f} and {large / small:.1f} times",
        )
    for case, kind in ((wrong_race, "only print"), (wrong_stateful_race, "share a counter")):
        seconds, _ = measure(case, 300, "fail")
        what = f"Rejecting a log of 300 racing tasks that {kind}"
        yield Figure(what, f"{seconds:.2f} s")
