from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from midrib.errors import InputError
from midrib.server.store.database import BaseTable, Database
from midrib.server.store.migrate import migrate

pytestmark = pytest.mark.sql


def test_the_migrations_make_the_schema_that_the_code_expects(site):
    with site.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), BaseTable.metadata) == []


def test_several_processes_can_start_at_once(database_url):
    databases = [Database(database_url) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(migrate, databases))
    assert set(BaseTable.metadata.tables) < set(inspect(databases[0].engine).get_table_names())
    for database in databases:
        database.engine.dispose()


def test_a_database_from_a_newer_version_is_refused(site):
    with site.write() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer Midrib"):
        migrate(site.database)
