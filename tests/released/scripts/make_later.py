"""Has an earlier commit write a backup, and what it exports from it.

The database is version 2 in e3a49a6, 3 in 942e455, and 4 in 487836a. Versions 5, which has a packed
axis, 6, 7 and 14 are from the commits that added their backups. OLD is a clone of one of them:

    PYTHONPATH=OLD:OLD/backend:OLD/workers python tests/released/scripts/make_later.py VERSION

All people and votes in them are made by this code.
"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from midrib_workers.running import run_waiting_jobs

from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.writing import write_backup
from midrib.server.store.migrate import migrate
from tests.support.people import PASSWORD, Person, answer, keeping, rung
from tests.support.shapes import png, star
from tests.support.sites import serving_in_process

SITES, VERSION = Path(__file__).parents[1] / "sites", sys.argv[1]


def story(admin):
    """One item is decided by two votes, one is gold, and one is decided early on one vote."""
    manager = admin.with_dataset({f"{n}.png": png(star(n)) for n in (6, 7, 8)}, votes_needed=2)
    ada, bo = manager.invite("ada"), manager.invite("bo")
    tasks = [ada.vote(keeping(4)) for _ in range(3)]
    bo.vote(keeping(5))
    manager.review(3, 1, is_gold=True)
    manager.ok("POST", f"/items/{manager.item(2)['id']}/decide")
    correction = rung(tasks[0]["targets"][0], 2)
    ada.ok("PUT", f"/tasks/{tasks[0]['id']}/draft", answer(tasks[0], correction))
    return {
        "token": manager.token,
        "dataset": manager.dataset,
        "files": manager.export(include="history").json("manifest.json")["files"],
        "correction": {"token": ada.token, "task": tasks[0]["id"], "tips": correction},
    }


def network_story(admin):
    """A tree in millimetres, with a cut and a label, whose vote was carried over a mend."""
    from tests.support.networks import as_opened, axis_of, plant, segment_at

    settings = {"structure": "tree", "labels": ["lateral"], "pixel_size": 0.5, "unit": "mm"}
    manager = admin.with_dataset({"a.png": png(plant())}, votes_needed=1, **settings)
    task = manager.next_task()
    axis = axis_of(target := task["targets"][0])
    markup = {
        "cuts": [segment_at(axis, 106, 140)],
        "labels": {"lateral": [segment_at(axis, 244, 80)]},
    }
    manager.submit(task, targets=[as_opened(target, **markup)]).raise_for_status()
    mending = {
        "target_id": target["id"],
        "strokes": [{"radius": 3, "points": [[200, 235], [230, 240]]}],
    }
    manager.ok("POST", f"/items/{manager.item()['id']}/mendings", mending)
    export = manager.export(include="branches")
    return {"dataset": manager.dataset, "branches": export.text("branches.csv")}


def curation_story(admin):
    """A participant's vote, a dropped target, a label that can be undone, and a release."""
    from tests.support.photographs import with_three_targets

    manager = with_three_targets(admin, votes_needed=1)
    code = manager.ok("POST", "~/invites", {"consent": "Agreed?", "completion_code": "C0DE"})[
        "code"
    ]
    participant = manager.participate(code, "id-1", agrees=True)
    participant.vote(keeping(3))
    item = manager.item()
    manager.ok("DELETE", f"/items/{item['id']}/targets/{item['targets'][0]['id']}")
    curation = manager.curate("label", label="star")
    manager.report("~/duplicates")
    release, _ = manager.release("1", licence="CC0-1.0", authors=[{"name": "Midrib's tests"}])
    release = manager.ok("GET", f"/releases/{release['id']}")  # it has been downloaded since
    found = {"dataset": manager.dataset, "participant": participant.token}
    return found | {"curation": curation, "release": release}


def baseline_story(admin, site):
    """A baseline that waits for a worker."""
    from midrib.server.jobs.presence import present

    splits = ["train"] * 4 + ["val"]
    files = {f"{split}/{n}.png": png(star(3 + n, 61)) for n, split in enumerate(splits)}
    manager = admin.with_dataset(files, votes_needed=1)
    manager.finish()
    path = f"/releases/{manager.release('1')[0]['id']}"
    with present(site.database, ["gpu"]):
        return {"release": path, "result": manager.ok("POST", f"{path}/baselines", {})}


def run_jobs(site):
    for queue in ("cpu", "export"):
        run_waiting_jobs(site, queue)


def main(folder):
    with closing(Site(Settings(data_dir=folder, admin_password=PASSWORD))) as site:
        migrate(site.database)
        ensure_admin(site)
        with serving_in_process(site) as http:
            admin = Person.signed_in(http, "admin", lambda _: run_jobs(site))
            kept = story(admin) | ({"network": network_story(admin)} if int(VERSION) >= 5 else {})
            kept |= {"curated": curation_story(admin)} if int(VERSION) >= 6 else {}
            kept |= {"baseline": baseline_story(admin, site)} if int(VERSION) >= 7 else {}
        write_backup(site.database, site.storage, SITES / f"backup-{VERSION}.zip")
    (SITES / f"backup-{VERSION}.zip").chmod(0o644)
    (SITES / f"answers-{VERSION}.json").write_text(
        json.dumps(kept, indent=1, sort_keys=True) + "\n"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
