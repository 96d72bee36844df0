"""The documented move to another database, by the real commands."""

from dataclasses import replace

import pytest

from tests.support.servers import run, serving, wait_until
from tests.support.shapes import stars


@pytest.mark.full
def test_after_a_move_only_the_new_database_has_the_store(tmp_path, postgres_url):
    new = {"database_url": postgres_url}

    def files():
        return {path.name for path in tmp_path.glob("midrib-data/files/??/*")}

    with serving(tmp_path) as old:
        manager = old.admin().with_dataset(stars(1))
        assert run(["backup", "site.zip"], tmp_path).returncode == 0
        assert run(["restore", "site.zip"], tmp_path, **new).returncode == 0
        assert old.process.wait(60) == 2  # it should have been stopped first
    with serving(tmp_path, **new) as server:
        moved = replace(manager, http=server.http)
        moved.upload(stars(2))
    of_both = files()

    refused = run(["serve", "--port", "0"], tmp_path)
    (line,) = refused.stderr.splitlines()
    assert (refused.returncode, "belongs to another database" in line) == (2, True)
    assert run(["claim-store", "--free-foreign"], tmp_path).returncode == 2

    # Moving back, with what the other database has added.
    assert "are kept" in run(["claim-store"], tmp_path).stdout
    with serving(tmp_path) as server:
        admin = replace(manager, http=server.http)
        admin.ok("POST", "/storage/sweep")
        wait_until(lambda: not admin.ok("GET", "/storage/sweep")["jobs"])
        assert files() == of_both
        assert run(["claim-store", "--free-foreign"], tmp_path).returncode == 0
        wait_until(lambda: not admin.ok("GET", "/storage/sweep")["jobs"])
        assert set() < files() < of_both
        assert admin.vote()
