import os
import uuid
from contextlib import contextmanager

import psycopg
import pytest
from sqlalchemy import make_url


@contextmanager
def new_database(server, copy_of=None):
    """The URL of a PostgreSQL database, empty or a copy, for as long as the block runs."""
    template = make_url(copy_of).database if copy_of else "template1"
    name = f"midrib_test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def postgres_server_url():
    reason = "MIDRIB_TEST_POSTGRES does not give the URL of a PostgreSQL server"
    return os.environ.get("MIDRIB_TEST_POSTGRES") or pytest.skip(reason)
