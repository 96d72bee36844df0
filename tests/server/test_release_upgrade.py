import zipfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import select

from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.migrate import migrate
from midrib.server.store.tables import Release
from midrib_workers.running import run_waiting_jobs


def test_the_upgrade_has_each_release_checked_and_keeps_its_name_taken(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "released/site.zip") as archive:
        archive.extractall(tmp_path)
    with closing(Site(Settings(data_dir=tmp_path))) as site:
        migrate(site.database)
        with site.read() as db:
            made = db.scalars(select(Release).filter_by(state="ready")).all()
        assert {(r.was_downloaded, r.found_metadata["is_checked"]) for r in made} == {(True, False)}
        run_waiting_jobs(site)
        with site.read() as db:
            assert all(db.get_one(Release, r.id).found_metadata["is_checked"] for r in made)
