import pytest

from tests.support.browsing import DESKTOP, chromium, find_chromium
from tests.support.people import PASSWORD
from tests.support.servers import serving


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not on PATH, and MIDRIB_TEST_CHROMIUM is not set")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="session")
def server(browser, data_dir):
    """Shared, so each test makes a dataset of its own."""
    with serving(data_dir, data_dir=data_dir) as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens a path in a browser of its own, and fails the test on any error in the page."""
    contexts, errors = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def visit(path, username=None, device=DESKTOP):
        context = browser.new_context(base_url=server.url, **device)
        contexts.append(context)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", note_violation)
        context.on("request", lambda r: r.url.startswith(server.url) or errors.append(r.url))
        if username:
            credentials = {"username": username, "password": PASSWORD}
            assert context.request.post("/api/v1/session", data=credentials).ok
        page = context.new_page()
        page.goto(path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
