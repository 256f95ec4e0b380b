"""One tab of a running browser, behind either of the two WebDriver protocols."""

import itertools
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.options import ArgOptions
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.remote.webdriver import WebDriver
from urllib3.exceptions import HTTPError
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect


class SessionError(Exception):
    """The browser refused a command, or is gone."""


class BrowserSession(ABC):
    """Commands wait for as long as it takes. Killing the browser makes them raise."""

    version: str

    @abstractmethod
    def open(self, url: str) -> None:
        """Go to a page, and wait until it has loaded."""

    @abstractmethod
    def call(self, function: str, argument: str) -> str:
        """Call a function of the page, and give the string that its promise is fulfilled with."""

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
    except (HTTPError, WebSocketException, OSError) as error:
        raise SessionError("the connection to it was lost") from error


class ClassicSession(BrowserSession):
    """WebDriver over HTTP, to a driver that is already listening.

    Selenium's per-browser classes are avoided: they run Selenium Manager, which downloads drivers
    and sends usage statistics.
    """

    def __init__(self, port: int, capabilities: dict[str, Any]) -> None:
        options = ArgOptions()
        for name, value in {**capabilities, "timeouts": {"script": 2**31 - 1}}.items():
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

    def call(self, function: str, argument: str) -> str:
        script = f"{function}(arguments[0]).then(arguments[1])"
        with _commands():
            answer = self.driver.execute_async_script(script, argument)
        if not isinstance(answer, str):
            raise SessionError("the harness page was interrupted")
        return answer

    def click(self, x: int, y: int) -> None:
        with _commands():
            self.driver.execute(Command.W3C_ACTIONS, {"actions": _mouse_click(x, y)})

    def close(self) -> None:
        self._connection.close()  # type: ignore[no-untyped-call]


class BidiSession(BrowserSession):
    """WebDriver BiDi, straight to the browser. Selenium would need a driver for that."""

    def __init__(self, port: int) -> None:
        self._ids = itertools.count(1)
        self._resources = ExitStack()
        with _commands():
            connection = connect(
                f"ws://127.0.0.1:{port}/session",
                proxy=None,
                open_timeout=None,
                ping_interval=None,
                close_timeout=0,
                max_size=None,
            )
            self._socket = self._resources.enter_context(connection)
        session = self._send("session.new", capabilities={})
        self.version = session["capabilities"]["browserVersion"]
        self._tab = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def open(self, url: str) -> None:
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def call(self, function: str, argument: str) -> str:
        answer = self._send(
            "script.callFunction",
            functionDeclaration=f"(argument) => {function}(argument)",
            arguments=[{"type": "string", "value": argument}],
            target={"context": self._tab},
            awaitPromise=True,
        )
        if answer["type"] != "success":
            raise SessionError(answer["exceptionDetails"]["text"])
        return str(answer["result"]["value"])

    def click(self, x: int, y: int) -> None:
        self._send("input.performActions", context=self._tab, actions=_mouse_click(x, y))

    def close(self) -> None:
        self._resources.close()

    def _send(self, method: str, **params: object) -> Any:
        """No event is subscribed to, so the next message is the answer."""
        with _commands():
            self._socket.send(
                json.dumps({"id": next(self._ids), "method": method, "params": params})
            )
            answer = json.loads(self._socket.recv())
        if answer["type"] == "error":
            raise SessionError(answer["message"])
        return answer["result"]
