"""How fast a report of 20,000 results is written, opened and filtered, in a real Chromium."""

import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from made_up_results import file, run, wrong_order
from real_chromium import real_chromium

from conformance.scenario import load_all
from reports import write_all

TARGETS, EACH = 10, 2000

# Each waits for the next frame to be painted, and gives the milliseconds that passed.
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
OPEN = f"return {PAINTED}.then(() => performance.now())"
ACT = f"const start = performance.now(); %s; return {PAINTED}.then(() => performance.now() - start)"
SEARCH = """const box = document.querySelector('[type=search]'); box.value = '%s';
    box.dispatchEvent(new Event('input', { bubbles: true }))"""
ACTIONS = {
    "the first search": SEARCH % "settimeou",
    "a later search": SEARCH % "settimeout",
    "filter to failures": "document.querySelector('[value=failures]').click()",
    "pick a cell": "document.querySelector('tr:not([hidden]) .cell').click()",
}


def results():
    """Every result has a program of its own, and one in five is a failure."""
    scenarios = load_all()

    def result(target, number):
        scenario = scenarios[number % len(scenarios)]
        keys = {
            "name": f"{scenario.name}-{number}",
            "title": scenario.title,
            "script": f"// {target} {number}\n{scenario.script}",
            "log": next(iter(scenario.permitted), []),
        }
        passed = {"verdict": "pass", "diagnosis": [], "rule": None, "nearest": [], "line": None}
        return wrong_order().model_copy(update=keys | (passed if number % 5 else {}))

    return file(
        *(run(*(result(t, n) for n in range(EACH)), target=f"target {t}") for t in range(TARGETS))
    )


def busy(tab):
    """Milliseconds of processor time in the page's main thread."""
    command = {"cmd": "Performance.getMetrics", "params": {}}
    metrics = tab.driver.execute("devtools", command)["value"]["metrics"]
    return 1000 * next(each["value"] for each in metrics if each["name"] == "ThreadTime")


def main():
    made = results()
    with tempfile.TemporaryDirectory() as folder, real_chromium() as tab:
        start = time.process_time()
        page = write_all(made, Path(folder))[1]
        print(f"all reports: {time.process_time() - start:.1f} s of processor time")
        print(f"report.html: {page.stat().st_size / 1e6:.1f} MB")
        times = defaultdict(list)
        tab.driver.execute("devtools", {"cmd": "Performance.enable", "params": {}})
        for _ in range(5):
            tab.open(page)
            times["open"].append((tab.run(OPEN), busy(tab)))
            assert tab.run("return byId('count').textContent") == f"{TARGETS * EACH:,} results"
            for name, action in ACTIONS.items():
                before = busy(tab)
                times[name].append((tab.run(ACT % action), busy(tab) - before))
        for name, taken in times.items():
            elapsed, worked = map(median, zip(*taken, strict=True))
            print(f"{name}: {elapsed:.0f} ms, {worked:.0f} ms of processor time (median of 5)")


if __name__ == "__main__":
    main()
