"""WebKitGTK's MiniBrowser, through WebKitWebDriver, on a virtual display of its own."""

import glob
import re
import secrets
import subprocess
from pathlib import Path

from conformance.targets.browsers.browser import HEIGHT, WIDTH, Browser
from conformance.targets.browsers.session import ClassicSession

MINIBROWSER_PLACES = ["/usr/lib*/webkit*gtk-*/MiniBrowser", "/usr/lib/*/webkit*gtk-*/MiniBrowser"]


class WebKit(Browser[ClassicSession]):
    name = "webkit"
    title = "WebKitGTK"
    packages = "webkit2gtk-driver xvfb xauth"

    def _launch(self, folder: Path) -> ClassicSession:
        driver = self._find("LOOPSPEC_WEBKIT_DRIVER", "WebKitWebDriver")
        installed = sorted(path for place in MINIBROWSER_PLACES for path in glob.glob(place))
        binary = self._find("LOOPSPEC_WEBKIT", "MiniBrowser", *installed)
        port = self._spawn_driver(
            driver,
            **self._display(folder),
            GDK_BACKEND="x11",
            GIO_USE_PROXY_RESOLVER="dummy",
            GIO_USE_VFS="local",
            GSETTINGS_BACKEND="memory",
            # Painting through OpenGL is slow without a graphics card.
            WEBKIT_DISABLE_COMPOSITING_MODE="1",
        )
        capabilities = {
            "webkitgtk:browserOptions": {
                "binary": binary,
                "args": ["--automation", "--enable-webrtc=false"],
            },
            "proxy": {"proxyType": "manual", "httpProxy": self.proxy, "sslProxy": self.proxy},
        }
        return self._starting(lambda: ClassicSession(port, capabilities))

    def _display(self, folder: Path) -> dict[str, str]:
        """Start an X server that only holders of a secret may use, and give its variables."""
        xvfb = self._find("LOOPSPEC_XVFB", "Xvfb")
        xauth = self._find("LOOPSPEC_XAUTH", "xauth")
        authority = folder / "Xauthority"
        cookie = secrets.token_hex(16)

        def admit(display: str) -> None:
            entry = f"add {display} . {cookie}\n".encode()
            subprocess.run([xauth, "-f", authority], input=entry, capture_output=True)

        # The server reads only the secret. Its clients also need the number, which it picks.
        admit(":0")
        screen = f"{WIDTH}x{HEIGHT}x24"
        sockets = ["-nolisten", "tcp", "-nolisten", "unix"]  # Leaves one that has no file.
        server = self._spawn(
            [xvfb, "-displayfd", "1", "-auth", authority, "-screen", "0", screen, *sockets]
        )
        display = ":" + self._wait_for(lambda: re.search(r"(?m)^(\d+)\n", server.stderr))[1]
        admit(display)
        return {"DISPLAY": display, "XAUTHORITY": str(authority)}
