"""Every test here runs on SQLite and on PostgreSQL, with its jobs run in the test's own process."""

from contextlib import closing

import pytest

from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.migrate import migrate
from midrib_workers.running import run_waiting_jobs
from tests.support.people import PASSWORD, Person
from tests.support.shapes import png, star
from tests.support.sites import serving_in_process


@pytest.fixture
def site(database_url, tmp_path):
    settings = Settings(data_dir=tmp_path, database_url=database_url, admin_password=PASSWORD)
    with closing(Site(settings)) as site:
        migrate(site.database)
        ensure_admin(site)
        yield site


@pytest.fixture
def http(site):
    with serving_in_process(site) as client:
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
