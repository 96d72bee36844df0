"""One browser and one server for all browser tests. Each test has its own pages and datasets."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.browsing import DESKTOP, EditorPage, chromium, find_chromium
from tests.support.people import PASSWORD
from tests.support.servers import serving
from tests.support.shapes import png

# A server delays each decision by a second, to make it in a batch with others. A test casts a few
# votes and then waits for them, so here the job is due at once. tests/server tests the delay.
_DECIDE_AT_ONCE = """
    CREATE TRIGGER decide_at_once AFTER INSERT ON jobs WHEN NEW.kind = 'integration'
    BEGIN UPDATE jobs SET due_at = datetime(due_at, '-1 second') WHERE id = NEW.id; END
"""


def _connect(data_dir):
    return closing(sqlite3.connect(data_dir / "midrib.db", isolation_level=None, timeout=30))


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
    """All tests share this server, so each test makes a dataset of its own."""
    with serving(data_dir, data_dir=data_dir) as server:
        with _connect(data_dir) as db:
            db.execute(_DECIDE_AT_ONCE)
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens a path with no cookies or storage from any other page.

    The test fails if the page throws an error, breaks the security policy or asks another host.
    """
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


@pytest.fixture
def open_editor(visit, server):
    """Opens the first of the shapes as a new annotator, whom the API calls `editor.person`."""

    def open_editor(*shapes, device=DESKTOP, prepare=lambda manager: None, **settings):
        files = {
            f"item{i}.png": s if isinstance(s, bytes) else png(s) for i, s in enumerate(shapes)
        }
        manager = server.admin().with_dataset(files, **{"votes_needed": 1} | settings)
        prepare(manager)
        name = f"person{manager.dataset}"
        person = manager.invite(name)
        task = person.next_task()
        editor = EditorPage(
            visit(f"/datasets/{manager.dataset}/prune", name, device), task["targets"][0]
        )
        editor.manager, editor.person, editor.task = manager, person, task
        editor.expect_item("item0")
        return editor

    return open_editor


@pytest.fixture
def database(server, data_dir):
    """Lets a test set up a state that would take minutes or days to arise."""
    with _connect(data_dir) as db:
        yield db
