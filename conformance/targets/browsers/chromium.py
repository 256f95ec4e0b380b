"""Headless Chromium, through chromedriver."""

import os
import sys
from pathlib import Path

from conformance.targets.browsers.browser import HEIGHT, WIDTH, Browser
from conformance.targets.browsers.session import ClassicSession

FLAGS = [
    "--headless",
    f"--window-size={WIDTH},{HEIGHT}",
    "--remote-debugging-pipe",
    "--disable-gpu",
    # Timers and frames run as in a tab that the user is looking at.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    # Nothing goes round the proxy, not even to another port of this machine.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-extensions",
    # No search for devices to cast to, and no renderer for an address bar that nobody sees.
    "--disable-features=MediaRouter,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,"
    "WebUIOmniboxPopup,WebUIReloadButton",
]


class Chromium(Browser[ClassicSession]):
    name = "chromium"
    title = "Chromium"
    packages = "chromium chromium-driver"

    def _launch(self, folder: Path) -> ClassicSession:
        binary = self._find("LOOPSPEC_CHROMIUM", "chromium", "chromium-browser", "google-chrome")
        driver = self._find("LOOPSPEC_CHROMEDRIVER", "chromedriver")
        options = {"binary": binary, "args": self.flags(folder)}
        # A relative TMPDIR, since the path of the socket that Chromium puts there must be short.
        port = self._spawn_driver(driver, TMPDIR=".")
        return self._starting(lambda: ClassicSession(port, {"goog:chromeOptions": options}))

    def flags(self, folder: Path) -> list[str]:
        flags = [
            *FLAGS,
            f"--user-data-dir={folder / 'profile'}",
            f"--proxy-server=http://{self.proxy}",
            "--proxy-bypass-list=<-loopback>",
        ]
        if sys.platform != "win32" and os.geteuid() == 0:
            # Chromium refuses to start its sandbox as root.
            flags.append("--no-sandbox")
        return flags
