"""A site whose items an earlier version drew from tracings: see `make_tracings.py`."""

import json
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

from midrib.server.jobs.presence import announce_worker
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.migrate import migrate
from tests.support.people import Person
from tests.support.sites import run_all_jobs, serving_in_process

_SITES = Path(__file__).parents[1] / "released/sites"


def recorded(version=22):
    return json.loads((_SITES / f"answers-tracings-{version}.json").read_text())


def stored_file(digest, version=22):
    with ZipFile(_SITES / f"backup-tracings-{version}.zip") as backup:
        return backup.read(next(name for name in backup.namelist() if name.endswith(digest)))


def restore_drawn_items(site, version=22):
    restore_backup(site.database, site.storage, _SITES / f"backup-tracings-{version}.zip")
    migrate(site.database)


@contextmanager
def with_drawn_items(folder, version=22, database_url=None):
    """Gives the manager of each dataset, by the names that `recorded` has."""
    with closing(Site(Settings(data_dir=folder, database_url=database_url))) as site:
        restore_drawn_items(site, version)
        with serving_in_process(site) as http, announce_worker(site.database, ["previews"]):
            admin = Person.signed_in(http, "admin", lambda _: run_all_jobs(site))
            yield {
                name: replace(admin, dataset=old["dataset"])
                for name, old in recorded(version).items()
            }


def item_named(manager, name):
    manager.progress()
    return manager.ok("GET", f"/items/{manager.items()[name]['id']}")


def voters(item):
    """For each target, who has a vote on it."""
    return [
        sorted(vote["voter"]["username"] for vote in target["votes"]) for target in item["targets"]
    ]
