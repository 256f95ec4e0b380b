"""One tab of a running browser, behind either of two forms of WebDriver."""

import itertools
import json
import socket
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.options import ArgOptions
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.remote.webdriver import WebDriver
from urllib3.exceptions import HTTPError

_TIMEOUTS = {"script": 2**31 - 1}


class SessionError(Exception):
    """The browser refused a command, or is gone."""


class BrowserSession(ABC):
    """Commands wait for as long as it takes. Killing the browser makes them raise."""

    version: str

    @abstractmethod
    def open(self, url: str) -> None:
        """Go to a page, and wait until it has loaded."""

    def call(self, function: str, argument: str) -> str:
        """Call a function of the page, and give the string that its promise is fulfilled with."""
        answer = self._execute(f"{function}(arguments[0]).then(arguments[1])", argument)
        if not isinstance(answer, str):
            raise SessionError("the harness page was interrupted")
        return answer

    @abstractmethod
    def _execute(self, script: str, argument: str) -> object:
        """WebDriver's Execute Async Script."""

    @abstractmethod
    def click(self, x: int, y: int) -> None:
        """Press and release the mouse button at a point of the viewport, as a user does."""

    @abstractmethod
    def close(self) -> None:
        """Drop the connection."""


def _mouse_click(x: int, y: int) -> list[dict[str, Any]]:
    steps = [
        {"type": "pointerMove", "x": x, "y": y, "duration": 0},
        {"type": "pointerDown", "button": 0},
        {"type": "pointerUp", "button": 0},
    ]
    return [{"type": "pointer", "id": "mouse", "actions": steps}]


@contextmanager
def _commands() -> Iterator[None]:
    try:
        yield
    except WebDriverException as error:
        raise SessionError(error.msg or type(error).__name__) from error
    except (HTTPError, OSError) as error:
        raise SessionError("the connection to it was lost") from error


class ClassicSession(BrowserSession):
    """WebDriver over HTTP, to a driver that is already listening.

    Selenium's per-browser classes are avoided: they run Selenium Manager, which downloads drivers
    and sends usage statistics.
    """

    def __init__(self, port: int, capabilities: dict[str, Any]) -> None:
        options = ArgOptions()
        for name, value in {**capabilities, "timeouts": _TIMEOUTS}.items():
            options.set_capability(name, value)
        self._connection = RemoteConnection(
            client_config=ClientConfig(
                f"http://127.0.0.1:{port}",
                proxy=Proxy({"proxyType": ProxyType.DIRECT}),
                init_args_for_pool_manager={"init_args_for_pool_manager": {"retries": False}},
            )
        )
        with _commands():
            self.driver = WebDriver(self._connection, options=options)
        self.version = self.driver.capabilities["browserVersion"]

    def open(self, url: str) -> None:
        with _commands():
            self.driver.get(url)

    def _execute(self, script: str, argument: str) -> object:
        with _commands():
            return self.driver.execute_async_script(script, argument)

    def click(self, x: int, y: int) -> None:
        with _commands():
            self.driver.execute(Command.W3C_ACTIONS, {"actions": _mouse_click(x, y)})

    def close(self) -> None:
        self._connection.close()  # type: ignore[no-untyped-call]


class MarionetteSession(BrowserSession):
    """Firefox's own form of the WebDriver commands, for which Selenium would need geckodriver.

    https://firefox-source-docs.mozilla.org/testing/marionette/Protocol.html

    Firefox also speaks WebDriver BiDi. But a session of that watches for new workers, and while
    anything does, `new Worker` in a worker sometimes never returns.
    """

    def __init__(self, port: int) -> None:
        self._ids = itertools.count(1)
        with _commands():
            self._socket = socket.create_connection(("127.0.0.1", port))
            self._answers = self._socket.makefile("rb")
            self._receive()  # A greeting.
        session = self._send("NewSession", timeouts=_TIMEOUTS)
        self.version = session["capabilities"]["browserVersion"]

    def open(self, url: str) -> None:
        self._send("Navigate", url=url)

    def _execute(self, script: str, argument: str) -> object:
        return self._send("ExecuteAsyncScript", script=script, args=[argument])["value"]

    def click(self, x: int, y: int) -> None:
        self._send("PerformActions", actions=_mouse_click(x, y))

    def close(self) -> None:
        self._answers.close()
        self._socket.close()

    def _send(self, command: str, **parameters: object) -> Any:
        message = json.dumps([0, next(self._ids), f"WebDriver:{command}", parameters]).encode()
        with _commands():
            self._socket.sendall(b"%d:%b" % (len(message), message))
            _, _, error, result = self._receive()
        if error:
            raise SessionError(error["message"])
        return result

    def _receive(self) -> Any:
        """A message is its length in bytes, a colon, and JSON."""
        digits = iter(partial(self._answers.read, 1), b":")
        try:
            return json.loads(self._answers.read(int(b"".join(itertools.takewhile(bool, digits)))))
        except ValueError as error:
            raise ConnectionError("It stopped in mid-message.") from error
