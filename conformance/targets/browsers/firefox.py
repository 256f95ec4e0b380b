"""Headless Firefox, which takes WebDriver's commands itself and needs no driver."""

import json
from contextlib import suppress
from pathlib import Path

from conformance.targets.browsers.browser import HEIGHT, WIDTH, Browser
from conformance.targets.browsers.session import MarionetteSession

PREFERENCES = {
    "marionette.port": 0,
    # Nothing goes round the proxy, not even to another port of this machine.
    "network.proxy.type": 1,
    "network.proxy.allow_hijacking_localhost": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.webtransport.enabled": False,
    "media.peerconnection.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "app.normandy.enabled": False,
    # A quicker start.
    "browser.startup.page": 0,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Firefox(Browser[MarionetteSession]):
    name = "firefox"
    title = "Firefox"
    packages = "firefox-esr"

    def _launch(self, folder: Path) -> MarionetteSession:
        binary = self._find("LOOPSPEC_FIREFOX", "firefox", "firefox-esr")
        host, port = self.proxy.split(":")
        preferences: dict[str, object] = dict(PREFERENCES)
        for scheme in ("http", "ssl"):
            preferences |= {
                f"network.proxy.{scheme}": host,
                f"network.proxy.{scheme}_port": int(port),
            }
        profile = folder / "profile"
        profile.mkdir()
        (profile / "user.js").write_text(
            "".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items()),
            encoding="utf-8",
        )
        self._spawn(
            [binary, "--headless", "--no-remote", "--profile", profile, "--marionette"],
            MOZ_CRASHREPORTER_DISABLE="1",
            MOZ_HEADLESS_WIDTH=str(WIDTH),
            MOZ_HEADLESS_HEIGHT=str(HEIGHT),
        )
        announced = self._wait_for(lambda: _announced_port(profile))
        return self._starting(lambda: MarionetteSession(announced))


def _announced_port(profile: Path) -> int | None:
    with suppress(FileNotFoundError, ValueError):
        return int((profile / "MarionetteActivePort").read_bytes())
    return None
