"""What the three browsers share: finding their programs, a scratch folder, and leaving no trace."""

import atexit
import os
import shutil
import socket
import tempfile
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from conformance.targets.base import TargetError
from conformance.targets.browsers.session import BrowserSession, SessionError
from conformance.targets.process import Child, Ended, Hung, describe_exit
from spec_model.ecma262.engine import address_space

START_SECONDS = 90
WIDTH, HEIGHT = 800, 600

S = TypeVar("S", bound=BrowserSession)
T = TypeVar("T")


class NotInstalled(TargetError):
    """A program that the browser needs is not on this machine."""


class Browser(ABC, Generic[S]):
    """One start of a browser, with a new profile. All of its traffic goes to one proxy."""

    name: ClassVar[str]
    title: ClassVar[str]
    packages: ClassVar[str]
    """What to install on Debian."""

    session: S

    def __init__(self, proxy: str) -> None:
        """`proxy` is the `host:port` of a server on loopback."""
        self.proxy = proxy
        self._children: list[Child] = []
        self._folder: Path | None = None

    @abstractmethod
    def _launch(self, folder: Path) -> S:
        """Start the processes, and connect."""

    def start(self, url: str) -> None:
        """Start on a page, or raise `TargetError`."""
        if "-v" in address_space.CAPS and address_space.IS_TIGHT:
            # None of the three can, and WebKit hangs as it tries.
            raise TargetError(f"{self.title} cannot start. {address_space.MESSAGE}")
        atexit.register(self.stop)
        try:
            self._folder = Path(tempfile.mkdtemp(prefix="loopspec-"))
            self.session = self._launch(self._folder)
            self._starting(lambda: self.session.open(url))
        except (Hung, Ended, SessionError) as error:
            self.stop()
            cause = f"{error}\n{self.output}".strip()
            if address_space.CAPS:
                cause += "\nA browser reserves many gigabytes: try without ulimit -v or -d."
            raise TargetError(f"{self.title} did not start: {cause}") from error
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Kill every process, and delete the profile."""
        if self._folder is None:
            return
        for child in reversed(self._children):
            child.stop()
        for _ in range(3):  # A process that was just killed may still finish making a file.
            shutil.rmtree(self._folder, ignore_errors=True)
            time.sleep(0.01)
        self._folder = None
        atexit.unregister(self.stop)
        if hasattr(self, "session"):
            self.session.close()

    @property
    def alive(self) -> bool:
        return all(child.returncode is None for child in self._children)

    @property
    def output(self) -> str:
        """The end of what the browser and its driver printed."""
        return self._children[-1].stderr if self._children else ""

    def clear_output(self) -> None:
        self._children[-1].clear_stderr()

    def within(self, deadline: float, command: Callable[[], T]) -> T:
        """Give a command until a `time.monotonic()` deadline. Raises `Hung` or `Ended`."""
        answer: Future[T] = Future()

        def work() -> None:
            try:
                answer.set_result(command())
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        while True:
            with suppress(TimeoutError):
                return answer.result(0.1)
            self._check(deadline)

    def _starting(self, command: Callable[[], T]) -> T:
        return self.within(time.monotonic() + START_SECONDS, command)

    def _check(self, deadline: float) -> None:
        for child in self._children:
            if child.returncode is not None:
                raise Ended(describe_exit(child.returncode))
        if time.monotonic() > deadline:
            raise Hung("did not answer in time")

    def _wait_for(self, look: Callable[[], T | None]) -> T:
        deadline = time.monotonic() + START_SECONDS
        while not (found := look()):
            self._check(deadline)
            time.sleep(0.02)
        return found

    def _find(self, setting: str, *names: str) -> str:
        return self._find_all(setting, *names)[0]

    def _find_all(self, setting: str, *names: str) -> list[str]:
        """The program that the environment variable `setting` names, or else each one found."""
        if chosen := os.environ.get(setting):
            if path := shutil.which(os.path.expanduser(chosen)):
                return [os.path.abspath(path)]
            raise TargetError(f"{setting} is {chosen!r}, which is not a program that can be run.")
        found: dict[str, str] = {}
        for path in filter(None, map(shutil.which, names)):
            found.setdefault(os.path.realpath(path), os.path.abspath(path))
        if found:
            return list(found.values())
        raise NotInstalled(
            f"Cannot find {Path(names[0]).name}. Install it (on Debian: apt install "
            f"{self.packages}), or set {setting} to its path."
        )

    def _spawn(self, command: Sequence[str | Path], **env: str) -> Child:
        """Run a program with the scratch folder for its home, and no desktop to talk to."""
        places = ["HOME", "TMPDIR", "XDG_RUNTIME_DIR"]
        places += [f"XDG_{kind}_HOME" for kind in ("CACHE", "CONFIG", "DATA", "STATE")]
        private = dict.fromkeys(places, str(self._folder))
        quiet = {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "NO_AT_BRIDGE": "1"}
        # The user's own proxy is not to come between a driver and its browser.
        direct = {name: "" for name in os.environ if name.lower().endswith("_proxy")}
        child = Child(command, cwd=self._folder, env=private | quiet | direct | env, talks=False)
        self._children.append(child)
        return child

    def _spawn_driver(self, driver: str, *flags: str, **env: str) -> int:
        """Run a WebDriver server on loopback, and give its port once it listens."""
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port: int = spare.getsockname()[1]
        self._spawn([driver, f"--port={port}", *flags], **env)

        def listens() -> bool:
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        self._wait_for(listens)
        return port
