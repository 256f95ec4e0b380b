"""What the oracle is asked about: a script, and the page and network around it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

HostName = Literal["html", "node"]
BrowserName = Literal["chromium", "firefox", "webkit"]


@dataclass(frozen=True)
class Response:
    """What the network answers to a request."""

    status: int = 200
    body: str = ""
    network_error: bool = False


@dataclass(frozen=True)
class Program:
    """One script, or a whole page.

    Under the HTML host, a script is an inline classic script at the end of the body.
    """

    script: str
    """The JavaScript. With `page`, the page's markup."""
    html: str = ""
    """The markup of the body, before the script."""
    clicks: tuple[str, ...] = ()
    """Selectors that a user clicks, in this order, at any time after the script."""
    responses: Mapping[str, Response] = field(default_factory=dict, hash=False)
    """Answers by URL path, such as `/data`."""
    host: HostName = "html"
    module: bool = False
    """Under the Node host: the entry is an ES module, not CommonJS."""
    network: Literal["open", "fixed"] = "open"
    """Whether a request that `responses` lacks may get any answer, or gets an empty 200."""
    browser: BrowserName | None = None
    """Give the window only the globals that this browser has."""
    page: bool = False
    files: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The texts that it can load, by names such as `lib/a.js`. A `Folder` reads them from disk."""
    path: str = ""
    """The page's own name among the files, from which relative URLs start."""
