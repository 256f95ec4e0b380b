"""A real Chromium, for tests of pages that are opened as local files."""

from contextlib import closing, contextmanager

from needs import require

from conformance.targets.browsers.browser import NotInstalled
from conformance.targets.browsers.chromium import Chromium
from conformance.targets.browsers.server import HarnessServer


class Tab:
    """`driver` is Selenium's WebDriver, for whatever is not here."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, path, fragment=""):
        """Load a file afresh, even if only the fragment differs from the last one."""
        self.driver.get("about:blank")
        self.driver.get(path.resolve().as_uri() + fragment)

    def run(self, body, *args):
        """Run a function body in the page, and give what it returns."""
        return self.driver.execute_script(body, *args)

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def keys(self, *keys):
        """Type on the focused element: text, or members of Selenium's `Keys`."""
        self.driver.switch_to.active_element.send_keys(*keys)

    def screenshot(self, path):
        path.write_bytes(self.driver.get_screenshot_as_png())

    def size(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self._devtools("Emulation.setDeviceMetricsOverride", metrics)

    def colour_scheme(self, scheme):
        """`light` or `dark`."""
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self._devtools("Emulation.setEmulatedMedia", {"features": features})

    def errors(self):
        """What the page's console showed as errors since the last call."""
        entries = self.driver.execute("getLog", {"type": "browser"})["value"]
        return [entry["message"] for entry in entries if entry["level"] == "SEVERE"]

    def _devtools(self, command, params):
        self.driver.execute("devtools", {"cmd": command, "params": params})


@contextmanager
def real_chromium():
    """Gives a `Tab` that has no network. Skips the test where Chromium is missing."""
    with closing(HarnessServer()) as proxy:
        browser = Chromium(proxy.address)
        try:
            browser.start("about:blank")
        except NotInstalled as error:
            require(False, str(error))
        try:
            driver = browser.session.driver
            driver.command_executor.add_command(
                "devtools", "POST", "/session/$sessionId/goog/cdp/execute"
            )
            yield Tab(driver)
        finally:
            browser.stop()
