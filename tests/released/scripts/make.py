"""Has release 09558e9 write a site, a backup of it, and what it answers about them.

A later release never makes these three files again. OLD is a clone of that release:

    PYTHONPATH=OLD:OLD/backend:OLD/workers python tests/released/scripts/make.py

All people and votes in them are made by this code.
"""

import json
import tempfile
import zipfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import numpy as np
from fastapi.testclient import TestClient
from sqlalchemy import update

from midrib.server.accounts.actions import ensure_admin
from midrib.server.app import create_app
from midrib.server.backups.writing import write_backup
from midrib.server.invites.tables import Invite
from midrib.server.migrate import migrate
from midrib.server.releases.tables import ReleaseToken
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib_workers.running import run_waiting_jobs
from tests.support.people import PASSWORD, Person, answer, keeping, rung
from tests.support.shapes import burr, files_in, photograph, png, saved, star, zipped

SITES = Path(__file__).parents[1] / "sites"
FOREVER = datetime(2200, 1, 1, tzinfo=UTC)
FIFTY_YEARS = 50 * 365 * 86400
DRAWINGS = {"axis", "sketch", "sketches", "flaws"}  # large, and the exports vouch for them

STAR = star(8)
PIERCED = STAR.copy()
PIERCED[77:83, 77:83] = False
HOLE = {"target": 0, "kind": "hole", "point": [80, 80]}


class Team:
    """A dataset that gains one item at a time, so that each has a story of its own."""

    def __init__(self, admin, name, **settings):
        self.manager = admin.with_dataset(name=name, **settings)
        self.people = {}

    def __getitem__(self, name):
        if name not in self.people:
            self.people[name] = self.manager.invite(name)
        return self.people[name]

    def add(self, name, shape=STAR, **votes):
        self.manager.upload({f"{name}.png": png(shape)})
        self.name, self.path = name, f"/items/{self.manager.item(-1)['id']}"
        for voter, size in votes.items():
            self.vote(voter, size)

    def task(self, voter):
        while (task := self[voter].next_task())["item"]["name"] != self.name:
            self[voter].ok("PUT", f"/tasks/{task['id']}/skip")
        return task

    def vote(self, voter, size, task=None):
        task = task or self.task(voter)
        body = answer(task, rung(task["targets"][0], size)) | {"active_ms": 1000 * size}
        self[voter].ok("PUT", f"/tasks/{task['id']}/submission", body)
        self.manager.progress()
        return task

    def review(self, size, **fields):
        self.manager.review(size, -1, **fields)
        self.manager.progress()

    def order(self, method, route, body=None):
        self.manager.ok(method, f"{self.path}/{route}", body)
        self.manager.progress()


def ordinary(admin, kept):
    team = Team(admin, "ordinary", votes_needed=2, holes="keep")
    manager = team.manager
    picture = manager.ok("POST", "~/illustrations", content=png(star(5, 41)))["path"]
    manager.ok("PATCH", "~", {"guidelines": f"Keep the long arms: ![Like so]({picture})"})
    manager.ok("PUT", "~/standard", {"format_version": 1, "weight": 0.2})
    team.add("train/agreed", ada=4, bo=4)
    team.add("test/merged", ada=3, bo=5)
    team.add("corrected")
    task = team.vote("ada", 2)
    team.vote("bo", 6)
    team.vote("ada", 6, task)
    team.add("replaced", careless=2, ada=5)
    manager.change_member("careless", is_excluded=True)
    team.vote("bo", 5)
    team.add("reviewed", ada=3, bo=3)
    team.review(7)
    team.add("repaired", PIERCED, ada=3, bo=3)
    team.order("POST", "repairs", HOLE)
    team.vote("ada", 4)
    team.vote("bo", 4)
    team.add("early", ada=5)
    team.order("POST", "decide")
    team.add("asked", ada=4, bo=4)
    team.order("POST", "more-votes", {"count": 2})
    team.add("flagged", ada=4)
    team["bo"].ok("PUT", f"/tasks/{team.task('bo')['id']}/flag", {"reason": "An arm is cut off"})
    team.add("dismissed")
    team["bo"].ok("PUT", f"/tasks/{team.task('bo')['id']}/flag", {"reason": "Too pointed"})
    team.order("DELETE", "flags")
    team.add("drafted", bo=3)
    task = team.task("ada")
    team["ada"].ok("PUT", f"/tasks/{task['id']}/draft", answer(task, rung(task["targets"][0], 3)))
    team.add("untouched")

    release = manager.ok("POST", "~/releases", {"name": "1.0", "include": ["history"]})["id"]
    export = manager.export()
    run = {f"{name}.png": export.read(f"skeleton/{name}.png") for name in export.rows}
    manager.ok("POST", f"/releases/{release}/evaluations", files={"files": ("A.zip", zipped(run))})
    manager.progress()
    kept |= {
        "illustration": picture,
        "draft": {
            "token": team["ada"].token,
            "task": team["ada"].ok("GET", f"/tasks/{task['id']}"),
        },
        "shared": {"id": release, **manager.ok("POST", f"/releases/{release}/tokens", {})},
        "invite": manager.ok("POST", "~/invites", {})["code"],
    }
    del kept["shared"]["url"], kept["shared"]["expires_at"]


def qualifying(admin, name):
    """One person is trained on one gold item, and is then tested on the other."""
    team = Team(admin, name, training_items=1, pass_agreement=0.5, gold_share=0.5)
    for item in ("gold0", "gold1"):
        team.add(item)
        team.review(4, is_gold=True)
    team.add("real")
    with patch("random.random", lambda: 0.1):
        for size in (4, 3):
            team["learner"].vote(keeping(size))
            team.manager.progress()
    return team


def photographs(admin):
    files = {f"photo{n}.png": saved(photograph((61, 61), n).quantize(8)) for n in range(3)}
    manager = admin.with_dataset(files, name="photographs", source="image", votes_needed=1)
    bar = np.zeros((61, 61), bool)
    bar[1:6, 2:22] = True
    manager.outline(star(5, 61), bar, label="thing")
    manager.outline(task=manager.next_task())
    manager.progress()
    manager.invite("ada").vote()


def study(admin):
    files = {"a.jpg": saved(photograph((101, 101)), "JPEG"), "a_mask.png": png(burr(0))}
    manager = admin.with_dataset(files, name="study", source="image_and_shape", is_study=True)
    for place, name in enumerate(("ada", "bo")):
        person = manager.invite(name)
        path = f"~/study/targets/{person.ok('POST', '~/study/sheet')['lines'][0]['target_id']}"
        endpoints = len(person.ok("GET", path)["candidates"][place])
        person.ok("PUT", f"{path}/pick", {"round": 1, "endpoints": endpoints})


def disputed(admin):
    team = Team(admin, "disputed", extra_votes=2)
    team.add("settled", ada=2, bo=6, cy=7, di=2, ed=8)
    team.add("waiting", ada=2, bo=6, cy=7)


def left_wrong(admin, kept):
    for name, excluded, change in [
        ("one excluded", ["ada"], {}),
        ("both excluded", ["ada", "di"], {}),
        ("rule changed", ["ada", "di"], {"rule": "majority"}),
    ]:
        team = Team(admin, name, extra_votes=2)
        team.add("star", ada=2, bo=6, cy=7, di=2, ed=8)
        for person in excluded:
            team.manager.change_member(person, is_excluded=True)
        team.manager.ok("PATCH", "~", change)
        team.manager.ok("POST", "~/releases", {"name": "wrong"})
        team.manager.progress()

    for name, votes in [("review dropped", {"bo": 3}), ("review and decision dropped", {})]:
        team = Team(admin, name, votes_needed=2)
        team.add("star", ada=3, **votes)
        team.review(5)
        team.order("POST", "more-votes", {"count": 2})

    team = Team(admin, "vote ignored", votes_needed=2)
    team.add("star", ada=3, bo=5)
    team.order("POST", "more-votes", {"count": 2})
    team.vote("cy", 3)

    team = Team(admin, "repair undone", votes_needed=2, holes="keep")
    team.add("star", PIERCED, ada=3, bo=3)
    team.review(5)
    kept["before_repair"] = {
        "item": team.manager.item(),
        "files": team.manager.export().json("manifest.json")["files"],
    }
    team.order("POST", "repairs", HOLE)
    team.order("DELETE", "repairs")

    team = qualifying(admin, "gold corrected")
    for index in range(2):
        team.manager.review(3, index)
    team.manager.progress()


def deleted(admin):
    team = Team(admin, "deleted", votes_needed=1)
    team.add("star", ada=4)
    team.manager.ok("DELETE", "~")


def queued(admin, kept):
    """Leaves a job of each of six kinds waiting. The photographs' proposals wait too."""
    frozen = Team(admin, "frozen", votes_needed=1)
    frozen.add("star", ada=4)
    busy = Team(admin, "busy", votes_needed=1, holes="keep", gold_share=0.5)
    busy.add("gold")
    busy.review(4, is_gold=True)
    busy.add("repaired", PIERCED, bo=4)
    pierced = busy.path
    busy.add("voted")

    kept["building"] = frozen.manager.ok("POST", "~/releases", {"name": "late"})["id"]
    for chance in (0.1, 0.9):
        with patch("random.random", lambda chance=chance: chance):
            busy["ada"].vote(keeping(3))
    busy.manager.ok("POST", f"{pierced}/repairs", HOLE)
    busy.manager.ok("POST", "~/uploads", files={"files": ("uploaded.png", png(STAR))})
    run = zipped({"early.png": png(STAR)})
    admin.ok(
        "POST", f"/releases/{kept['shared']['id']}/evaluations", files={"files": ("B.zip", run)}
    )


def answers_about(manager):
    dataset = manager.ok("GET", "~")
    routes = ["~", "~/members", "~/uploads", "~/releases"]
    routes += [f"/releases/{row['id']}/evaluations" for row in manager.ok("GET", "~/releases")]
    routes += ["~/study/report"] if dataset["is_study"] else []
    routes += ["~/standard"] if manager.call("GET", "~/standard").is_success else []
    items = [manager.ok("GET", f"/items/{row['id']}") for row in manager.ok("GET", "~/items")]
    return {
        "id": dataset["id"],
        "routes": {route: manager.ok("GET", route) for route in routes},
        "items": {item["name"]: item for item in items},
        "manifest": manager.export(include="history").json("manifest.json"),
    }


def without_drawings(value):
    if isinstance(value, dict):
        return {key: without_drawings(part) for key, part in value.items() if key not in DRAWINGS}
    return [without_drawings(part) for part in value] if isinstance(value, list) else value


def write_site(site, folder):
    with site.write() as db:  # no route makes these outlast the tests
        for table in (ReleaseToken, Invite):
            db.execute(update(table).values(expires_at=FOREVER))
    write_backup(site, SITES / "backup.zip")
    (SITES / "backup.zip").chmod(0o644)
    site.database.engine.dispose()  # which empties the write-ahead log into the database
    with zipfile.ZipFile(SITES / "site.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files_in(folder).items():
            archive.writestr(name, data)


def main(folder):
    settings = Settings(data_dir=folder, admin_password=PASSWORD, lease_seconds=FIFTY_YEARS)
    with closing(Site(settings)) as site, closing(TestClient(create_app(site))) as http:
        migrate(site.database)
        ensure_admin(site)

        def settle(condition):
            run_waiting_jobs(site)
            assert condition()

        admin = Person.signed_in(http, "admin", settle)
        kept = {"token": admin.token}
        ordinary(admin, kept)
        qualifying(admin, "qualifying")
        photographs(admin)
        study(admin)
        disputed(admin)
        left_wrong(admin, kept)
        deleted(admin)
        queued(admin, kept)
        write_site(site, folder)

        # The answers are those that it gives once the waiting jobs have run.
        run_waiting_jobs(site)
        (hidden,) = admin.ok("GET", "/datasets", params={"deleted": True})
        admin.ok("POST", f"/datasets/{hidden['id']}/restore")
        kept["users"] = admin.ok("GET", "/users")
        kept["datasets"] = {
            dataset["name"]: answers_about(Person(http, admin.token, settle, dataset["id"]))
            for dataset in reversed(admin.ok("GET", "/datasets"))
        }
    (SITES / "answers.json").write_text(json.dumps(without_drawings(kept), sort_keys=True) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
