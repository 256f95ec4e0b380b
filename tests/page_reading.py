"""Questions to a page that is open in a `real_chromium` tab."""

from selenium.webdriver.support.wait import WebDriverWait


def texts(tab, selector):
    """The text of each visible element that matches."""
    return tab.run(
        """return [...document.querySelectorAll(arguments[0])]
            .filter((node) => node.checkVisibility())
            .map((node) => node.textContent.trim())""",
        selector,
    )


def texts_soon(tab, selector):
    """For what a `toggle` event builds, a moment after the click."""
    return WebDriverWait(tab.driver, 10, 0.02).until(lambda _: texts(tab, selector))


def is_unharmed(tab):
    """Whether the hostile text of `made_up_results` ran nothing, and made no element or link."""
    return tab.run(
        """const forged = document.querySelector("img, [href^='javascript' i]");
        return !window.broken && !forged"""
    )


def fits_a_phone(tab):
    tab.size(360, 700)
    return tab.run(
        "const page = document.documentElement; return page.scrollWidth <= page.clientWidth"
    )
