import socket

import pytest
from needs import require

from conformance.targets.browsers import BUILT_IN
from conformance.targets.browsers.browser import NotInstalled


def _start(target):
    try:
        target.start()
    except NotInstalled as error:
        require(False, str(error))
    return target


@pytest.fixture(scope="module", params=list(BUILT_IN))
def browser(request):
    """Started with a proxy in the environment, as in many offices. It must not be used."""
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("no_proxy", raising=False)
            for name in ("http_proxy", "https_proxy", "all_proxy"):
                patch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
            target = _start(BUILT_IN[request.param]())
        yield target
        target.stop()
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


@pytest.fixture
def started(request):
    """Starts a target for the length of one test."""

    def start(target):
        request.addfinalizer(target.stop)
        return _start(target)

    return start
