"""The upgrade corrects the wrong decisions in `tests/released/scripts/make_decisions.py`."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.migrate import migrate
from midrib_workers.runner import run_waiting_jobs
from tests.support.people import Person
from tests.support.sites import serving_in_process

BACKUP = Path(__file__).parents[2] / "released/sites/backup-7-decisions.zip"
# By dataset: its item's state, the rule that decides it, its votes and the votes that it wants.
EXPECTED = {
    "review dropped": ("final", "review", 3, 0),
    "stopped, then excluded": ("open", None, 1, 3),
    "stopped, then raised": ("open", None, 3, 5),
    "decided, then excluded": ("open", None, 1, 2),
    "decided": ("final", "hints", 2, 2),
    "excluded, then decided": ("final", "hints", 2, 2),
    "raised, then decided": ("final", "hints", 3, 3),
    "study": ("open", None, 0, 3),
    "flagged": ("open", None, 0, 3),
}


def status_of(manager):
    item = manager.item()
    decision = item["targets"][0]["decision"]
    assert manager.ok("GET", "~/progress")["final"] == (item["state"] == "final")
    return item["state"], decision and decision["rule"], item["votes"], item["votes_wanted"]


@pytest.mark.sql
def test_the_upgrade_mends_wrong_items_and_keeps_what_managers_decided(database_url, tmp_path):
    with closing(Site(Settings(data_dir=tmp_path, database_url=database_url))) as site:
        restore_backup(site.database, site.storage, BACKUP)
        migrate(site.database)
        with serving_in_process(site) as http:
            admin = Person.signed_in(http, "admin", lambda _: run_waiting_jobs(site))
            managers = {
                dataset["name"]: replace(admin, dataset=dataset["id"])
                for dataset in admin.ok("GET", "/datasets")
            }
            assert {name: status_of(manager) for name, manager in managers.items()} == EXPECTED
            assert len(managers["review dropped"].export().endpoints("star")) == 5
            assert managers["flagged"].vote()["kind"] == "prune"

            study = managers["study"]
            study.change_member("ada", is_excluded=False)
            lines = study.ok("GET", "~/study/report")["participants"]
            picks = [(line["participant"], line["username"], line["endpoints"]) for line in lines]
            assert picks == [(1, "bo", 6), (2, "cy", 6), (3, "ada", 6)]
            assert study.ok("GET", "~/progress")["outlining"] == 0
