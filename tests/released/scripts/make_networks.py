"""Has release 131b620 write a backup with a release of trees, whose graphs hold no markup.

    PYTHONPATH=OLD:OLD/backend:OLD/workers python tests/released/scripts/make_networks.py

All people and votes in it are made by this code.
"""

import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.networks import as_opened, axis_of, plant, segment_at

from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.writing import write_backup
from midrib.server.store.migrate import migrate
from tests.support.people import PASSWORD, Person
from tests.support.shapes import png
from tests.support.sites import run_all_jobs, serving_in_process

BACKUP = Path(__file__).parents[1] / "sites/backup-networks.zip"


def story(admin):
    """Three people label one lateral of `a` and of `b`, which has a scale of its own."""
    settings = {"structure": "tree", "labels": ["lateral"], "pixel_size": 0.5, "unit": "mm"}
    manager = admin.with_dataset({"a.png": png(plant()), "b.png": png(plant())}, **settings)
    manager.ok("PUT", "/items/2/scale", {"pixel_size": 20, "unit": "µm"})
    for person in map(manager.invite, ("ann", "bo", "cy")):
        while task := person.next_task():
            (target,) = task["targets"]
            labels = {"lateral": [segment_at(axis_of(target), 130, 217)]}
            assert person.submit(task, targets=[as_opened(target, labels=labels)]).is_success
    manager.release("1", include=["graphml", "swc", "rsml"])


def main(folder):
    with closing(Site(Settings(data_dir=folder, admin_password=PASSWORD))) as site:
        migrate(site.database)
        ensure_admin(site)
        with serving_in_process(site) as http:
            story(Person.signed_in(http, "admin", lambda _: run_all_jobs(site)))
        write_backup(site.database, site.storage, BACKUP)
    BACKUP.chmod(0o644)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
