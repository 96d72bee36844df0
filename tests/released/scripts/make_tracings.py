"""Has an earlier commit write a backup of items that it drew from tracings, and their exports.

The database is version 7 in release 131b620, and 22 in a6e51ac. OLD is a clone of one of them:

    PYTHONPATH=OLD:OLD/backend:OLD/workers python tests/released/scripts/make_tracings.py VERSION

All tracings, people and votes in them are made by this code.
"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.writing import write_backup
from midrib.server.store.migrate import migrate
from tests.support.people import PASSWORD, Person
from tests.support.shapes import png, saved
from tests.support.sites import run_all_jobs, serving_in_process

SITES, VERSION = Path(__file__).parents[1] / "sites", sys.argv[1]
if VERSION == "7":
    from tests.support.networks import as_opened, axis_of, segment_at, tip_at
else:
    from tests.support.geometry.networks import as_opened, axis_of, segment_at, tip_at

SLOPE = Image.fromarray(np.add.outer(np.arange(120), np.arange(160)).clip(0, 255).astype(np.uint8))
# A soma with an axon and two dendrites, of which one forks.
NEURON = """\
1 1 60 50 0 6 -1
2 2 60 100 0 2 1
3 3 20 30 0 2 1
4 3 100 40 0 2 1
5 3 140 15 0 2 4
6 3 140 70 0 2 4
"""
IN_MICROMETRES = """\
# Exported from SNT v4.2.1
# All positions and radii in µm
# Voxel separation (x,y,z): 0.5, 0.5, 1.0
1 1 30 25 0 3 -1
2 2 30 50 0 1 1
3 3 10 15 0 1 1
4 3 70 20 0 1 1
"""
# Two dendrites cross, and so enclose a hole.
CROSSING = """\
1 1 20 60 0 3 -1
2 3 40 60 0 2 1
3 3 70 30 0 2 2
4 3 140 100 0 2 3
5 3 70 90 0 2 2
6 3 140 20 0 2 5
"""


def root(points, *laterals):
    line = "".join(f'<point x="{x}" y="{y}"/>' for x, y in points)
    return f"<root><geometry><polyline>{line}</polyline></geometry>{''.join(laterals)}</root>"


def plants(*lefts):
    found = (
        root([(x, 10), (x, 110)], root([(x, 40), (x + 35, 55)]), root([(x, 75), (x + 35, 95)]))
        for x in lefts
    )
    scene = "".join(f'<plant id="{n}">{plant}</plant>' for n, plant in enumerate(found))
    return f"<rsml><metadata/><scene>{scene}</scene></rsml>"


def vote(person, prunes=None, labels=None):
    """Accepts the suggestion, except near those two places of the first target."""
    task = person.next_task()
    answers = [as_opened(target) for target in task["targets"]]
    axis = axis_of(task["targets"][0])
    if prunes:
        answers[0]["tips"] = [t for t in answers[0]["tips"] if t != tip_at(axis, *prunes)]
    if labels:
        answers[0]["labels"] = {"lateral": [segment_at(axis, *labels)]}
    person.submit(task, targets=answers).raise_for_status()
    return answers


def tracings_story(admin):
    settings = {"structure": "tree", "source": "image_and_shape", "labels": ["lateral"]}
    manager = admin.with_dataset(votes_needed=2, **settings)
    ada, bo = manager.invite("ada"), manager.invite("bo")

    def add(name, tracing, picture=None):
        stem, picture = name.partition(".")[0], picture or {"png": saved(SLOPE)}
        files = {f"{stem}.{extension}": data for extension, data in picture.items()}
        assert manager.upload(files | {name: tracing.encode()})["imported"] == 1
        return f"/items/{manager.item(-1)['id']}"

    def target_id(position):
        return manager.item(-1)["targets"][position]["id"]

    path = add("neuron.swc", NEURON)
    vote(ada)
    answers = vote(bo, prunes=(140, 15))
    manager.progress()
    manager.ok("POST", f"{path}/reviews", {"targets": answers})

    add("micrometres.swc", IN_MICROMETRES)
    vote(ada)
    vote(bo)

    path = add("mended.rsml", plants(20, 100))
    vote(ada, prunes=(55, 95))
    vote(bo, labels=(40, 49))
    strokes = [{"radius": 2, "points": [[20, 110], [8, 116]]}]
    manager.ok("POST", f"{path}/mendings", {"target_id": target_id(0), "strokes": strokes})

    path = add("dropped.rsml", plants(10, 60, 110))
    manager.ok("PUT", f"{path}/targets/{target_id(2)}/label", {"label": "barley"})
    manager.ok("DELETE", f"{path}/targets/{target_id(1)}")
    vote(ada)
    vote(bo)

    path = add("cleaned.swc", CROSSING)
    manager.ok("POST", f"{path}/prepare", {"holes": "fill"})
    manager.progress()
    vote(ada)
    vote(bo)

    # Its picture is calibrated, and its tracing names no unit.
    tags = {"description": "ImageJ=1.54f\nunit=micron\n"}
    tags |= {"x_resolution": 1.25, "y_resolution": 1.25, "resolution_unit": 1}
    unitless = "1 1 30 25 0 3 -1\n2 2 30 80 0 2 1\n3 3 100 20 0 2 1\n"
    path = add("unitless.swc", unitless, {"tif": saved(SLOPE, "TIFF", **tags)})
    answers = vote(ada)
    manager.ok("POST", f"{path}/reviews", {"targets": answers, "is_gold": True})
    return manager


def skeleton_story(admin):
    """An imported skeleton with a gap. One mend has changed its shape, and one has not."""
    shape, skeleton = np.zeros((2, 40, 120), bool)
    shape[12:29, 10:110], skeleton[20, 18:50], skeleton[20, 70:102] = True, True, True
    files = {"shapes/bar.png": png(shape), "skeletons/bar.png": png(skeleton)}
    manager = admin.with_dataset(files, source="skeleton", votes_needed=1)
    for points in ([[101, 20], [115, 20]], [[49, 20], [55, 20]]):
        item, strokes = manager.item(), [{"radius": 2, "points": points}]
        mending = {"target_id": item["targets"][0]["id"], "strokes": strokes}
        manager.ok("POST", f"/items/{item['id']}/mendings", mending)
    manager.progress()
    manager.vote()
    return manager


def record(manager):
    export = manager.export(include="branches")
    files = export.json("manifest.json")["files"]
    return {
        "dataset": manager.dataset,
        "pictures": {p: d for p, d in files.items() if p.startswith(("shape/", "skeleton/"))},
        "branches": export.text("branches.csv") if "branches.csv" in files else None,
        "votes": {name: item["votes"] for name, item in manager.items().items()},
    }


def main(folder):
    backup = SITES / f"backup-tracings-{VERSION}.zip"
    with closing(Site(Settings(data_dir=folder, admin_password=PASSWORD))) as site:
        migrate(site.database)
        ensure_admin(site)
        with serving_in_process(site) as http:
            admin = Person.signed_in(http, "admin", lambda _: run_all_jobs(site))
            kept = {"tracings": record(tracings_story(admin))}
            kept |= {"skeleton": record(skeleton_story(admin))}
        write_backup(site.database, site.storage, backup)
    backup.chmod(0o644)
    answers = SITES / f"answers-tracings-{VERSION}.json"
    answers.write_text(json.dumps(kept, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
