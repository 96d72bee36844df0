import os
import uuid
from contextlib import contextmanager

import psycopg
import pytest
from sqlalchemy import make_url


@contextmanager
def new_database(server):
    """The URL of an empty PostgreSQL database, for as long as the block runs."""
    name = f"midrib_test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def postgres_server_url():
    reason = "MIDRIB_TEST_POSTGRES does not give the URL of a PostgreSQL server"
    return os.environ.get("MIDRIB_TEST_POSTGRES") or pytest.skip(reason)
