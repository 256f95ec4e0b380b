"""A browser as a target."""

import json
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from conformance.targets.base import Job, Outcome, Target, TargetError, uses_files
from conformance.targets.browsers import pages
from conformance.targets.browsers.browser import START_SECONDS, Browser
from conformance.targets.browsers.files import JAVASCRIPT
from conformance.targets.browsers.server import HTML, HarnessServer
from conformance.targets.browsers.session import SessionError
from conformance.targets.process import MAX_OUTPUT, ChildError
from spec_model.program import Program

GRACE_SECONDS = 2
"""How long past its deadline a page has to report that itself, which saves a restart."""


class BrowserTarget(Target):
    """Runs each program in a new frame of one tab, after the `preload` scripts."""

    takes_files = True

    def __init__(self, kind: type[Browser[Any]], preload: Sequence[Path] = ()) -> None:
        self.name = kind.name
        self.description = f"{kind.title}, driven by WebDriver"
        self._kind = kind
        self._preload = preload
        self._preload_urls: list[str] = []
        self._server: HarnessServer | None = None
        self._browser: Browser[Any] | None = None

    def start(self) -> None:
        try:
            self._server = server = HarnessServer()
            self._preload_urls = [
                server.publish(f"preload-{index}", JAVASCRIPT, _read_preload(file))
                for index, file in enumerate(self._preload)
            ]
            self._start_browser(server)
            probe = Program(pages.source("features.js"))
            outcome = self.run(Job(probe, frozenset(), horizon=0, lines=0, timeout=START_SECONDS))
            if outcome.status != "ok":
                raise TargetError(f"{self._kind.title} cannot run programs. {outcome.reason}")
        except BaseException:
            self.stop()
            raise
        self.features = frozenset(outcome.log)

    def run(self, job: Job) -> Outcome:
        return self._run(job, is_the_first_try=True)

    def _run(self, job: Job, is_the_first_try: bool) -> Outcome:
        assert self._server, "start() comes first"
        browser = self._browser
        if not browser or not browser.alive:
            try:
                browser = self._start_browser(self._server)
            except TargetError as error:
                return Outcome([], "crash", "The browser could not be restarted.", str(error))
        browser.clear_output()
        seconds = job.horizon / 1000 + job.timeout * job.patience
        deadline = time.monotonic() + seconds + GRACE_SECONDS
        request = self._publish(self._server, job, seconds)
        try:
            answer = browser.within(deadline, partial(_converse, browser, request))
        except ChildError as error:
            self._stop_browser()
            return Outcome([], error.status, f"The browser {error}.", browser.output)
        except SessionError as error:
            self._stop_browser()
            cause = str(error).partition("\n")[0].rstrip(".")
            return Outcome([], "crash", f"The browser died: {cause}.", browser.output)
        # About once in 1,000 times, Chromium fails to start a worker whose script it has fetched.
        if answer["aWorkerFailed"] and is_the_first_try:
            return self._run(job, is_the_first_try=False)
        if refusal := self._server.visit.refusal:
            return Outcome([], "unsupported", refusal)
        return Outcome(answer["log"], answer["status"], answer["reason"], captured=True)

    def stop(self) -> None:
        self._stop_browser()
        if self._server:
            self._server.close()
            self._server = None

    def _start_browser(self, server: HarnessServer) -> Browser[Any]:
        self._stop_browser()
        browser = self._kind(server.address)
        browser.start(server.publish("harness", HTML, pages.harness_page()))
        self._browser = browser
        self.version = browser.session.version
        return browser

    def _stop_browser(self) -> None:
        if self._browser:
            self._browser.stop()
            self._browser = None

    def _publish(self, server: HarnessServer, job: Job, seconds: float) -> dict[str, object]:
        """Put the program on the server, and give what the harness page must know of it."""
        program = job.program
        page = pages.program_page(program, self._preload_urls)
        return {
            "url": server.admit(program, page),
            "origin": server.origin,
            "meter": server.meter,
            "mark": pages.MARK,
            "workerStart": pages.WORKER_START,
            "mayLoad": _may_load(job),
            "swap": {"standIn": pages.STAND_IN, "script": program.script}
            if pages.needs_stand_in(program)
            else None,
            "preload": dict(zip(self._preload_urls, map(str, self._preload), strict=True)),
            "clicks": program.clicks,
            "seesRejections": "rejection-events" in job.features
            or any("rejection" in text for text in (program.script, *program.files.values())),
            "horizon": job.horizon,
            "lines": job.lines,
            "patience": job.patience,
            "timeout": seconds * 1000,
            "maxOutput": MAX_OUTPUT,
        }


def _may_load(job: Job) -> bool:
    """Whether to look out for scripts on their way, which costs a few requests.

    The features are those of the usual order, so a retry or an unknown program does so too.
    """
    return uses_files(job.program, job.features) or job.patience > 1 or bool(job.cutoff)


def _converse(browser: Browser[Any], request: dict[str, object]) -> Any:
    """Start a program, and click wherever the page asks until it gives an outcome."""
    answer = json.loads(browser.session.call("harness.start", json.dumps(request)))
    while "click" in answer:
        browser.session.click(*answer["click"])
        answer = json.loads(browser.session.call("harness.resume", ""))
    return answer


def _read_preload(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        cause = getattr(error, "strerror", None) or "it is not UTF-8 text"
        raise TargetError(f"Cannot read the preload file {str(file)!r}: {cause}.") from error
