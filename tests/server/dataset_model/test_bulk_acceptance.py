"""A manager accepts the model's proposals for the remaining pictures."""

import csv
import io

import numpy as np
import pytest
from pyarrow.parquet import read_table
from sqlalchemy import func, select

from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.rle import Rle
from midrib.formats.gt.reader import read_gt
from midrib.server.core.items import lifecycle
from midrib.server.core.items.suggestions import FIT
from midrib.server.features.bulk_acceptance import bulk_acceptance_job
from midrib.server.jobs.kinds import subjects
from midrib.server.store.tables import BulkAcceptance, Dataset, Target
from midrib_workers.runner import run_waiting_jobs
from tests.support.given_models import model_proposes
from tests.support.proposals import propose
from tests.support.shapes import png, star
from tests.support.sites import expire_leases, run_all_jobs, run_delayed_jobs

STAR = star()
BAR = np.zeros_like(STAR)
BAR[2:9, 5:60] = True


def proposed(site, admin, masks_by_item, **settings):
    files = {f"p{n}.png": png(np.roll(STAR, n)) for n in range(len(masks_by_item))}
    manager = admin.with_dataset(files, source="image", **settings)
    model_proposes(site, manager, masks_by_item)
    return manager


def latest(manager):
    manager.wait_for_jobs(lambda: manager.ok("GET", "~/model/acceptances")[0]["progress"] is None)
    manager.progress()
    return manager.ok("GET", "~/model/acceptances")[0]


def accept(manager, **body):
    manager.ok("POST", "~/model/acceptances", body)
    return latest(manager)


def undo(manager):
    (acceptance, *_) = manager.ok("GET", "~/model/acceptances")
    manager.ok("POST", f"~/model/acceptances/{acceptance['id']}/undo")
    return latest(manager)


def states(manager):
    return [item["state"] for item in manager.items().values()]


@pytest.mark.sql
def test_the_rest_becomes_final_and_every_table_says_that_nobody_checked_it(site, admin):
    manager = proposed(
        site,
        admin,
        [[STAR], [STAR, BAR]],
        structure="network",
        votes_needed=1,
        outliner_prunes=True,
    )
    manager.outline(STAR)
    manager.progress()
    task = manager.next_task()
    targets = [{"id": t["id"], "tips": t["suggested"], **t["markup"]} for t in task["targets"]]
    assert manager.submit(task, targets=targets).status_code == 200

    assert accept(manager).items() >= {"state": "done", "accepted": 1, "unchecked": 1}.items()
    assert (states(manager), manager.next_task()) == (["final", "final"], None)
    assert list(manager.items(only="unchecked")) == ["p1"]
    assert manager.ok("GET", "~/dashboard")["reviewed"] == 0
    view, release = manager.release("1", include=["branches", "parquet"])
    assert release.json("manifest.json")["unchecked"] == ["p1"]
    assert np.array_equal(release.mask("shape/p1.png"), STAR | BAR)
    assert (release.rows["p1"]["rule"], release.rows["p1"]["votes"]) == ("suggested", "0")
    for path in ("measures.csv", "branches.csv"):
        rows = csv.DictReader(io.StringIO(release.text(path)))
        assert {(row["name"], row["unchecked"]) for row in rows} == {
            ("p0", "false"),
            ("p1", "true"),
        }
    for path in ("targets.parquet", "data/train.parquet"):
        rows = read_table(io.BytesIO(release.read(path))).to_pylist()
        assert {(row["name"], row["unchecked"]) for row in rows} == {("p0", False), ("p1", True)}
    assert (view["card"]["unchecked"], view["card"]["votes"], view["card"]["voters"]) == (1, 1, 1)
    assert "No person checked 1 of the 2 items" in release.text("README.md")
    entries = [FileEntry.of(path, release.read(path)) for path in release.namelist()]
    assert "A model made 1 of its 2 items" in read_gt(entries).warnings[0]


@pytest.mark.sql
def test_it_says_what_it_leaves_and_why(site, admin):
    manager = proposed(site, admin, [[STAR]] * 6 + [None, [], [STAR], [STAR]])
    people = [*(manager.invite(name) for name in "abcde"), manager]
    drafted, flagged, outlined, uploaded, *held = (person.next_task() for person in people)
    people[0].ok("PUT", f"/tasks/{drafted['id']}/draft", {"outlines": []})
    people[1].ok("PUT", f"/tasks/{flagged['id']}/flag", {"reason": "Blurred"})
    people[2].outline(STAR, task=outlined)
    manager.ok("POST", f"/items/{manager.item(2)['id']}/outline")
    propose(site, uploaded["id"], [BAR], "upload")
    expire_leases(site)
    for person, task in zip(people[4:], held, strict=True):
        person.ok("PUT", f"/tasks/{task['id']}/lease")
    manager.curate("give", [manager.item(9)["id"]], usernames=["a"])

    reasons = "drafted", "flagged", "sent_back", "uploaded", "open", "own", "unproposed", "empty"
    left = dict.fromkeys(reasons, 1)
    rest = manager.ok("GET", "~/model/rest")
    assert (rest["count"], rest["left"]) == (2, left)
    assert accept(manager).items() >= {"accepted": 2, "left": left}.items()
    assert states(manager) == ["outlining"] * 8 + ["final"] * 2
    assert accept(manager, accepts_own=True, accepts_empty=True)["accepted"] == 2
    manifest = manager.export().json("manifest.json")
    assert (manifest["unchecked"], manifest["without_targets"]) == (
        ["p5", "p7", "p8", "p9"],
        ["p7"],
    )
    assert manager.call("POST", "~/model/acceptances", {}).status_code == 409


def test_nothing_is_accepted_beyond_what_the_manager_saw(site, admin):
    manager = admin.with_dataset({"a.png": png(STAR), "b.png": png(BAR)}, source="image")
    assert manager.call("POST", "~/model/acceptances", {}).status_code == 409
    first = model_proposes(site, manager, [[STAR], None])
    second = model_proposes(site, manager, [[STAR], [BAR]])
    for seen in ({"model_id": first}, {"model_id": second, "count": 1}):
        assert manager.call("POST", "~/model/acceptances", seen).json()["code"] == "stale"
    manager.ok("POST", "~/model/acceptances", {"model_id": second, "count": 2})
    assert manager.call("POST", "~/model/acceptances", {}).status_code == 409
    assert latest(manager)["accepted"] == 2


def test_an_item_is_checked_by_a_review_or_by_votes(site, admin):
    manager = proposed(site, admin, [[STAR]] * 3, votes_needed=1)
    accept(manager)
    ids = [item["id"] for item in manager.items().values()]
    assert manager.call("PUT", f"/items/{ids[0]}/gold").status_code == 409
    manager.release("1")
    manager.review(2, index=0)
    manager.ok("POST", f"/items/{ids[1]}/more-votes", {"count": 1})
    assert list(manager.export().rows) == ["p0", "p2"]
    manager.vote()
    view, release = manager.release("2")
    assert release.json("manifest.json")["unchecked"] == ["p2"]
    assert view["card"]["changes"]["changed"]["checking"]["names"] == ["p0", "p1"]


def test_an_accepted_item_stays_final_when_it_is_prepared_again(site, admin):
    pierced = STAR.copy()
    pierced[len(STAR) // 2, len(STAR) // 2] = False
    manager = proposed(site, admin, [[pierced, BAR]], holes="keep")
    accept(manager)
    manager.ok("POST", "~/prepare", {"holes": "fill"})
    item = manager.item()
    manager.ok("DELETE", f"/items/{item['id']}/targets/{item['targets'][1]['id']}")
    export = manager.export()
    assert np.array_equal(export.mask("shape/p0.png"), STAR)
    assert export.rows["p0"]["unchecked"] == "true"


@pytest.mark.sql
def test_undoing_spares_what_people_have_done_since(site, admin):
    manager = proposed(site, admin, [[STAR], [STAR], [STAR, BAR]])
    before = manager.progress()
    accept(manager)
    assert undo(manager).items() >= {"state": "undone", "restored": 3, "can_undo": False}.items()
    assert manager.progress() == before

    accept(manager)
    manager.review(2, index=1)
    item = manager.item(2)
    manager.ok("DELETE", f"/items/{item['id']}/targets/{item['targets'][1]['id']}")
    assert undo(manager)["restored"] == 1
    assert states(manager) == ["outlining", "final", "final"]
    task = manager.next_task()
    assert task["outlining"]["outlines"] == []
    proposals = manager.ok("GET", f"/tasks/{task['id']}/assistance")["proposals"]
    assert proposals[0]["shape"] == Rle.of(STAR).model_dump(mode="json")
    manager.outline(STAR, task=task)  # the same shape as before, which now needs its votes
    assert (manager.item()["state"], manager.item()["is_unchecked"]) == ("open", False)


def test_it_can_be_undone_before_the_skeletons_are_computed(site, admin):
    manager = proposed(site, admin, [[STAR]])
    manager.ok("POST", "~/model/acceptances", {})
    run_waiting_jobs(site, "export")
    assert states(manager) == ["preparing"]
    assert (undo(manager)["restored"], states(manager)) == (1, ["outlining"])


def test_a_job_that_is_cut_short_goes_on_and_counts_each_picture_once(site, admin, monkeypatch):
    manager = proposed(site, admin, [[], [STAR], [STAR]])
    calls, outlined = [], lifecycle.outlined

    def fail_the_second(*arguments, **options):
        calls.append(arguments)
        if len(calls) == 2:
            raise OSError("The disk has gone.")
        outlined(*arguments, **options)

    monkeypatch.setattr(bulk_acceptance_job, "_CHUNK", 1)
    monkeypatch.setattr(lifecycle, "outlined", fail_the_second)
    manager.ok("POST", "~/model/acceptances", {})
    run_all_jobs(site)
    assert states(manager) == ["outlining", "final", "outlining"]
    run_delayed_jobs(site)
    assert latest(manager).items() >= {"accepted": 2, "left": {"empty": 1}}.items()


def test_a_suggestion_that_is_no_tree_waits_for_a_review(site, admin):
    ring = np.zeros_like(STAR)
    ring[10:60, 10:60], ring[15:55, 15:55], ring[60:80, 30:35] = True, False, True
    manager = proposed(site, admin, [[ring], [STAR | BAR]], structure="tree")
    assert accept(manager)["unchecked"] == 2
    assert list(manager.export(include="swc").rows) == ["p0", "p1"]
    item = manager.item()
    with site.write() as db:  # as if the suggestion had left the loop closed
        target = db.get_one(Target, item["targets"][0]["id"])
        target.network = target.network | {"markup": target.network["markup"] | {"cuts": []}}
        lifecycle.decisions_deleted(db, [item["id"]])
    assert (latest(manager)["no_tree"], states(manager)) == (1, ["reviewing", "final"])
    assert manager.ok("GET", "~/review")["items"][0]["name"] == "p0"
    assert manager.export().json("manifest.json")["unchecked"] == ["p1"]


def test_the_standard_learns_nothing_from_unchecked_items(site, admin):
    manager = proposed(site, admin, [[STAR], [BAR]])
    accept(manager)
    manager.review(2, index=0)
    manager.progress()
    with site.write() as db:
        FIT.add(db, subjects([manager.dataset]))
    run_all_jobs(site)
    with site.read() as db:
        assert db.get_one(Dataset, manager.dataset).fit["decisions"] == 1


@pytest.mark.sql
def test_a_dataset_can_be_purged_while_it_is_being_accepted(site, admin):
    manager = proposed(site, admin, [[STAR]])
    manager.ok("POST", "~/model/acceptances", {})
    manager.ok("DELETE", "~")
    manager.ok("DELETE", "~", params={"purge": True})
    run_delayed_jobs(site)
    with site.read() as db:
        assert db.scalar(select(func.count(BulkAcceptance.id))) == 0
