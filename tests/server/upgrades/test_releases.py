import json
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import delete, select

from midrib.server.features.releases.jobs import EVALUATION
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.migrate import migrate
from midrib.server.store.tables import Evaluation, Job, Release
from midrib_workers.runner import run_waiting_jobs

RELEASED = Path(__file__).parents[2] / "released/sites"


def test_the_upgrade_has_each_release_checked_and_keeps_its_name_taken(tmp_path):
    with zipfile.ZipFile(RELEASED / "site.zip") as archive:
        archive.extractall(tmp_path)
    with closing(Site(Settings(data_dir=tmp_path))) as site:
        migrate(site.database)
        with site.read() as db:
            made = db.scalars(select(Release).filter_by(state="ready")).all()
        assert {(r.was_downloaded, r.found_metadata["is_checked"]) for r in made} == {(True, False)}
        run_waiting_jobs(site)
        with site.read() as db:
            assert all(db.get_one(Release, r.id).found_metadata["is_checked"] for r in made)


@pytest.mark.sql
def test_a_finished_result_with_missing_predictions_is_scored_again(database_url, tmp_path):
    with (
        zipfile.ZipFile(RELEASED / "backup.zip") as old,
        zipfile.ZipFile(backup := tmp_path / "backup.zip", "w") as new,
    ):
        for name in old.namelist():
            data = old.read(name)
            if name == "tables/evaluations.jsonl":
                whole, other = map(json.loads, data.splitlines())
                whole["scores"] |= {"missing": ["star"], "aep": 9}
                data = f"{json.dumps(whole)}\n{json.dumps(other)}\n".encode()
            new.writestr(name, data)
    with closing(Site(Settings(data_dir=tmp_path, database_url=database_url))) as site:
        restore_backup(site.database, site.storage, backup)
        with site.write() as db:
            assert db.get_one(Evaluation, 1).scores["aep"] is None
            db.execute(delete(Job).where(~EVALUATION.is_about([1])))  # they would take a while
        run_waiting_jobs(site)
        with site.read() as db:
            result = db.get_one(Evaluation, 1)
        assert (result.state, result.scores["aep"]) == ("done", 0)
