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
    target = _start(BUILT_IN[request.param]())
    yield target
    target.stop()


@pytest.fixture
def started(request):
    """Starts a target for the length of one test."""

    def start(target):
        request.addfinalizer(target.stop)
        return _start(target)

    return start
