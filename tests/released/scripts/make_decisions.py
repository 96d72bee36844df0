"""Has release 131b620 write a backup with the items that it left wrong, and some that were right.

    PYTHONPATH=OLD:OLD/backend:OLD/workers python tests/released/scripts/make_decisions.py

OLD is a clone of that release. Each dataset is named for its story, and its votes are made here.
"""

import tempfile
from contextlib import closing
from pathlib import Path

from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.writing import write_backup
from midrib.server.store.migrate import migrate
from tests.support.people import PASSWORD, Person, keeping
from tests.support.shapes import png, star
from tests.support.sites import run_all_jobs, serving_in_process

SHAPE = png(star(6, 61))
BACKUP = Path(__file__).parents[1] / "sites/backup-7-decisions.zip"


def voted(admin, name, *steps, votes=3):
    manager = admin.with_dataset({"star.png": SHAPE}, name=name)
    for voter in ("ada", "bo", "cy")[:votes]:
        manager.invite(voter).vote(keeping(3))
    for step in steps:
        path = f"/items/{manager.item()['id']}"
        if step == "review":
            manager.review(5)
        elif step == "raise":
            manager.ok("PATCH", "~", {"votes_needed": 5})
        elif step in ("more-votes", "decide"):
            manager.ok("POST", f"{path}/{step}", {})
        else:
            manager.change_member(step, is_excluded=True)
    manager.progress()


def study(admin):
    files = {"a.png": SHAPE, "a_mask.png": SHAPE}
    settings = {"source": "image_and_shape", "is_study": True, "study_groups": 1}
    manager = admin.with_dataset(files, name="study", **settings)
    for person in map(manager.invite, ("ada", "bo", "cy")):
        path = f"~/study/targets/{person.ok('POST', '~/study/sheet')['lines'][0]['target_id']}"
        person.ok("PUT", f"{path}/pick", {"round": 1, "endpoints": 6})
    manager.change_member("ada", is_excluded=True)
    manager.ok("POST", f"/items/{manager.item()['id']}/outline")


def flagged(admin):
    manager = admin.with_dataset({"a.png": SHAPE}, name="flagged", source="image")
    manager.outline(star(6, 61))
    manager.progress()
    manager.ok("PUT", f"/tasks/{manager.next_task()['id']}/flag", {"reason": "Odd"})
    manager.outline(star(6, 61))
    manager.progress()


def main(folder):
    with closing(Site(Settings(data_dir=folder, admin_password=PASSWORD))) as site:
        migrate(site.database)
        ensure_admin(site)
        with serving_in_process(site) as http:
            admin = Person.signed_in(http, "admin", lambda _: run_all_jobs(site))
            voted(admin, "review dropped", "review", "more-votes", "decide")
            voted(admin, "stopped, then excluded", "more-votes", "decide", "ada", "bo")
            voted(admin, "stopped, then raised", "more-votes", "decide", "raise")
            voted(admin, "decided, then excluded", "decide", "ada", votes=2)
            voted(admin, "decided", "decide", votes=2)
            voted(admin, "excluded, then decided", "ada", "decide")
            voted(admin, "raised, then decided", "raise", "decide")
            study(admin)
            flagged(admin)
        write_backup(site.database, site.storage, BACKUP)
    BACKUP.chmod(0o644)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
