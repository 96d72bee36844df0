import io
from datetime import timedelta
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from PIL import ExifTags, Image
from sqlalchemy import select, update

from midrib.demo.photographs import drawn_photograph
from midrib.errors import InputError
from midrib.ridges.ridge_map import find_ridges
from midrib.server.core.item_jobs import ridge_map_job
from midrib.server.core.items.outlines import PROPOSALS
from midrib.server.jobs import claiming
from midrib.server.jobs.kinds import subjects
from midrib.server.jobs.presence import announce_worker
from midrib.server.periodic import forget_ridge_maps, recover_dropped_jobs
from midrib.server.store.database import now
from midrib.server.store.tables import CachedRidgeMap, Item, Job
from tests.support.shapes import png, saved
from tests.support.sites import run_all_jobs, run_delayed_jobs

MIGRATION = Path(__file__).parents[3] / "migrations/versions/0028_ridge_maps.py"
PICTURE, STRANDS = drawn_photograph(1, (160, 120))


def photographs(admin, count=1, picture=PICTURE, **settings):
    files = {f"{n}.png": saved(Image.fromarray(np.roll(picture, n, 0))) for n in range(count)}
    return admin.with_dataset(files, **{"source": "image", "structure": "network"} | settings)


def ask(person, task, **body):
    return person.ok("POST", f"/tasks/{task['id']}/ridges", body or None)


def fetch(person, task, ridges, part):
    return person.call("GET", f"/tasks/{task['id']}/ridges/{ridges['id']}/{part}")


def proposed(person, task):
    ridges = ask(person, task)["map"]
    plane = np.frombuffer(fetch(person, task, ridges, "proposal").content, np.uint8)
    plane = plane.reshape(ridges["height"], ridges["width"])
    return (plane > 0) & (plane <= ridges["sensitivity"])


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


def rows(site, column):
    with site.read() as db:
        return db.scalars(select(column)).all()


def test_the_tiles_and_the_proposal_are_the_filters_planes(admin):
    picture = drawn_photograph(2, (530, 90))[0]
    manager, expected = photographs(admin, picture=picture), find_ridges(picture)
    task = manager.next_task()
    ridges = ask(manager, task)["map"]
    assert (ridges["width"], ridges["height"], ridges["polarity"]) == (530, 90, "dark")
    assert fetch(manager, task, ridges, "proposal").content == expected.proposal.tobytes()
    for column, part in enumerate([np.s_[:, :512], np.s_[:, 512:]]):
        planes = expected.strength[part].tobytes() + expected.radius[part].tobytes()
        assert fetch(manager, task, ridges, f"tiles/{column}/0").content == planes
    for outside in ("2/0", "0/1", "-1/0"):
        assert fetch(manager, task, ridges, f"tiles/{outside}").status_code == 404


def test_the_map_lies_on_a_turned_or_deep_picture_as_that_is_shown(admin):
    exif, turned = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.rot90(PICTURE)).save(turned, "JPEG", quality=95, exif=exif)
    deep = saved(Image.fromarray(3000 - PICTURE[..., 1].astype(np.uint16) * 9), "TIFF")
    for name, data in {"a.jpg": turned.getvalue(), "a.tif": deep}.items():
        manager = admin.with_dataset({name: data}, source="image", structure="tree")
        assert overlap(proposed(manager, manager.next_task()), STRANDS) > 0.7


@pytest.mark.sql
def test_an_import_makes_only_the_first_maps_and_a_task_orders_its_own_once(site, admin):
    manager = photographs(admin, 4)
    assert len(rows(site, CachedRidgeMap.id)) == 2
    tasks = [(person := manager.invite(name), person.next_task()) for name in "abc"]
    assert [ask(*held)["state"] for held in tasks] == ["ready", "ready", "no_worker"]
    with announce_worker(site.database, ["cpu"]):
        assert ask(*tasks[2])["state"] == "waiting"
    assert rows(site, Job.kind) == ["ridge_map"]
    run_all_jobs(site)
    ridges = ask(*tasks[2])["map"]
    assert fetch(*tasks[2], ridges, "proposal").status_code == 200
    assert fetch(*tasks[0], ridges, "proposal").status_code == 404


def test_a_person_can_say_that_the_strands_are_light(site, admin):
    manager = photographs(admin)
    task = manager.next_task()
    ask(manager, task, polarity="light")
    run_all_jobs(site)
    assert ask(manager, task, polarity="light")["map"]["polarity"] == "light"
    assert ask(manager, task)["map"]["polarity"] == "dark"


def test_a_prune_task_has_a_map_if_it_has_a_photograph_of_strands(site, admin):
    files = {"images/a.png": saved(Image.fromarray(PICTURE)), "masks/a.png": png(STRANDS)}
    manager = admin.with_dataset(files, source="image_and_shape", structure="network")
    assert rows(site, CachedRidgeMap.id) == []
    ask(manager, task := manager.next_task())
    run_all_jobs(site)
    assert (task["kind"], overlap(proposed(manager, task), STRANDS) > 0.7) == ("prune", True)
    masks = admin.with_dataset({"a.png": png(STRANDS)}, structure="network")
    assert ask(masks, masks.next_task())["state"] == "no_photograph"
    shapes = photographs(admin, structure="shape")
    assert shapes.call("POST", f"/tasks/{shapes.next_task()['id']}/ridges", {}).status_code == 409


def test_the_general_model_is_not_asked_about_strands(site, admin):
    manager = photographs(admin, accept_score=0.5)
    path = f"/tasks/{manager.next_task()['id']}"
    assert rows(site, Job.kind) == []
    assert manager.ok("GET", "~/proposals")["waiting"] == 0
    with announce_worker(site.database, ["gpu", "clicks"]):
        assistance = manager.ok("GET", f"{path}/assistance")
        assert manager.call("POST", f"{path}/embedding").status_code == 409
    assert (assistance["state"], assistance["can_click"]) == ("ready", False)


@pytest.mark.sql
def test_the_upgrade_drops_the_general_models_proposals_for_strands_alone(site, admin):
    photographs(admin)
    photographs(admin, structure="shape")
    with site.write() as db:
        db.execute(update(Item).values(proposals="clock"))
        PROPOSALS.add(db, subjects([1]))
        CachedRidgeMap.__table__.drop(db.connection())
        with Operations.context(MigrationContext.configure(db.connection())):
            run_path(MIGRATION)["upgrade"]()
        assert db.scalars(select(Item.proposals).order_by(Item.id)).all() == [None, "clock"]
    assert rows(site, Job.subject_id) == [2]


def test_a_failed_map_says_why_and_can_be_tried_again(site, admin, monkeypatch):
    def fail(*_):
        raise InputError("It is damaged.")

    with monkeypatch.context() as patch:
        patch.setattr(ridge_map_job, "find_ridges", fail)
        manager = photographs(admin)
    task = manager.next_task()
    assert ask(manager, task) == {"state": "failed", "failure": "It is damaged.", "map": None}
    ask(manager, task, retry=True)
    run_all_jobs(site)
    assert (ask(manager, task)["state"], rows(site, Job.kind)) == ("ready", [])


def test_another_worker_makes_the_map_of_one_that_was_killed(site, admin):
    manager = photographs(admin)
    ask(manager, task := manager.next_task(), polarity="dark")
    assert claiming.claim(site.database, "cpu", now(), hold=timedelta()).kind == "ridge_map"
    recover_dropped_jobs(site)
    run_delayed_jobs(site)
    assert ask(manager, task, polarity="dark")["state"] == "ready"


@pytest.mark.sql
def test_a_deleted_item_leaves_no_map_file_or_job(site, admin):
    manager = photographs(admin)
    (file,) = rows(site, CachedRidgeMap.file)
    ask(manager, manager.next_task(), polarity="light")
    with site.write() as db:  # so that the deletion comes first
        db.execute(update(Job).filter_by(kind="ridge_map").values(due_at=now() + timedelta(1)))
    manager.curate("delete", filter={})
    run_all_jobs(site)
    assert (rows(site, CachedRidgeMap.id), rows(site, Job.kind)) == ([], [])
    assert file not in site.storage.digests()


@pytest.mark.sql
def test_a_map_that_nobody_uses_is_deleted_and_made_again_on_demand(site, admin):
    manager = photographs(admin, 2)
    used, unused = [(person := manager.invite(name), person.next_task()) for name in "ab"]
    old, files = ask(*unused)["map"], set(rows(site, CachedRidgeMap.file))
    with site.write() as db:
        db.execute(update(CachedRidgeMap).values(used_at=now() - timedelta(days=3)))
    kept = ask(*used)["map"]
    forget_ridge_maps(site)
    run_all_jobs(site)
    assert len(files.intersection(site.storage.digests())) == 1
    assert fetch(*used, kept, "proposal").status_code == 200
    assert fetch(*unused, old, "proposal").status_code == 404
    ask(*unused)
    run_all_jobs(site)
    assert ask(*unused)["state"] == "ready"
