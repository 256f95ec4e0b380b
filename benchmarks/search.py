"""Programs with many silent tasks: all their orders, and the rejection of a log cut short."""

import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import tomli

import spec_model
from benchmarks.figure import Figure
from spec_model import Program

TABLE = tomli.loads(Path(__file__).with_name("search.toml").read_text(encoding="utf-8"))
PROGRAMS = {each["name"]: each for each in TABLE["program"]}
PAGES = {each["name"]: each for each in TABLE["page"]}


def program(name: str, size: int | None = None) -> Program:
    row = PROGRAMS[name]
    script = f"const size = {size or row['size']};\n{TABLE['prelude']}{row['script']}"
    return Program(script, network="fixed", host=row.get("host", "html"))


def page(name: str) -> Program:
    files = TABLE["files"] | PAGES[name]["files"]
    return Program(files["index.html"], page=True, files=files, network="fixed")


def _orders(subject: Program) -> tuple[list[list[str]], int, float]:
    started = time.process_time()
    found = spec_model.orders(subject)
    assert found.complete, found.reason
    return found.orders, found.cost.schedules, time.process_time() - started


def _rejection(subject: Program, logs: list[list[str]]) -> tuple[int, float]:
    started = time.process_time()
    judgement = spec_model.check(subject, logs[0][:-1])
    assert judgement.verdict == "fail", judgement.reason
    return judgement.cost.schedules, time.process_time() - started


def _before() -> float:
    started = time.process_time()
    found = spec_model.before(Program(TABLE["before"], network="fixed"), "head 3", "body 3")
    assert found.answer == "always", found.reason
    return time.process_time() - started


def figures() -> Iterator[Figure]:
    """Each question gets a new process, so that its time includes all that is loaded for it."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        for name, row in PROGRAMS.items():
            size = row["size"]
            small, large = program(name), program(name, 2 * size)
            logs, listed, listing = pool.submit(_orders, small).result()
            judged, judging = pool.submit(_rejection, small, logs).result()
            logs, _, more_listing = pool.submit(_orders, large).result()
            _, more_judging = pool.submit(_rejection, large, logs).result()
            growth = max(more_listing / listing, more_judging / judging)
            yield Figure(
                f"{name}, size {size}",
                f"`orders` {listed} schedules in {listing:.2f} s; `fail` {judged} in "
                f"{judging:.2f} s; twice the size, {growth:.1f} times as long",
            )
        for name in PAGES:
            logs, listed, listing = pool.submit(_orders, page(name)).result()
            judged, judging = pool.submit(_rejection, page(name), logs).result()
            yield Figure(
                f"A page with {len(logs)} orders: {name}",
                f"`orders` {listed} schedules in {listing:.2f} s; `fail` {judged} in "
                f"{judging:.2f} s",
            )
        seconds = pool.submit(_before).result()
        yield Figure("`before`, among 16 lines from 8 requests", f"{seconds:.2f} s")
