"""A site whose jobs run in the test's own process.

Each test runs on SQLite. It also runs on PostgreSQL if it is marked `sql`, or with `--full`.
"""

import shutil
from contextlib import ExitStack, closing
from functools import cache

import pytest
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher
from sqlalchemy import create_engine, make_url

from midrib.server.core.access import passwords
from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store import database
from midrib.server.store.migrate import migrate
from midrib.server.store.ownership import claim_if_free
from tests.support.databases import new_database, postgres_server_url
from tests.support.people import PASSWORD, Person
from tests.support.shapes import png, star
from tests.support.sites import run_all_jobs, serving_in_process


def new_site(folder, database_url):
    return Site(Settings(data_dir=folder, database_url=database_url, admin_password=PASSWORD))


@pytest.fixture(autouse=True)
def _quick_hashes(monkeypatch):
    """The tests make thousands of accounts. Those that start a server hash at the real cost."""
    quick = Argon2Hasher(time_cost=1, memory_cost=8, parallelism=1)
    monkeypatch.setattr(passwords, "_ARGON", PasswordHash([quick]))


@pytest.fixture(scope="session", autouse=True)
def _statements_compiled_once():
    """Each new engine would compile them anew. SQLAlchemy keeps them by the dialect's instance."""
    dialects, compiled = {}, {}

    def create_sharing_engine(address, **options):
        engine = create_engine(address, execution_options={"compiled_cache": compiled}, **options)
        if (known := dialects.get(engine.name)) and known.server_version_info:  # it has connected
            engine.dialect = known
        dialects[engine.name] = engine.dialect
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "create_engine", create_sharing_engine)
        yield


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """Gives the URL of a new site's database. Copying that is many times as quick as migrating."""
    folder = tmp_path_factory.mktemp("migrated")
    with ExitStack() as stack:

        @cache
        def url_of(kind):
            url = f"sqlite:///{folder / 'test.db'}"
            if kind == "postgresql":
                url = stack.enter_context(new_database(postgres_server_url()))
            with closing(new_site(folder, url)) as site:
                migrate(site.database)
                ensure_admin(site)
            return url

        yield url_of


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, migrated, tmp_path):
    original = migrated(request.param)
    with ExitStack() as stack:
        if request.param == "sqlite":
            url = f"sqlite:///{shutil.copy(make_url(original).database, tmp_path)}"
        else:
            url = stack.enter_context(new_database(postgres_server_url(), copy_of=original))
        site = stack.enter_context(closing(new_site(tmp_path, url)))
        claim_if_free(site.database, site.storage)
        yield site


@pytest.fixture
def http(site):
    with serving_in_process(site) as client:
        yield client


@pytest.fixture
def admin(site, http):
    def settle(condition):
        run_all_jobs(site)
        assert condition()

    return Person.signed_in(http, "admin", settle)


@pytest.fixture
def manager(admin):
    """Of a dataset that has one item, a star with six arms, and needs three votes."""
    return admin.with_dataset({"star.png": png(star())})


@pytest.fixture
def voters(manager):
    return [manager.invite(name) for name in ("first", "second", "third")]
