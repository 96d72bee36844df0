"""Every test here runs on SQLite and on PostgreSQL, with its jobs run in the test's own process."""

from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from midrib.server.accounts.actions import ensure_admin
from midrib.server.app import create_app
from midrib.server.migrate import migrate
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib_workers.interactive import Answerer
from midrib_workers.running import run_waiting_jobs
from tests.support.people import PASSWORD, Person
from tests.support.shapes import png, star


@pytest.fixture
def site(database_url, tmp_path):
    settings = Settings(data_dir=tmp_path, database_url=database_url, admin_password=PASSWORD)
    with closing(Site(settings)) as site:
        migrate(site.database)
        ensure_admin(site)
        yield site


class DirectLine:
    def __init__(self, site):
        self.answer = Answerer(site)

    async def ask(self, service, question):
        return self.answer(question)


@pytest.fixture
def http(site):
    with closing(TestClient(create_app(site, DirectLine(site)))) as client:
        yield client


@pytest.fixture
def admin(site, http):
    def settle(condition):
        run_waiting_jobs(site)
        assert condition()

    return Person.signed_in(http, "admin", settle)


@pytest.fixture
def manager(admin):
    """Of a dataset that has one item, a star with six arms, and needs three votes."""
    return admin.with_dataset({"star.png": png(star())})


@pytest.fixture
def voters(manager):
    return [manager.invite(name) for name in ("first", "second", "third")]
