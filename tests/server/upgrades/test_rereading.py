"""A manager reads the tracing of a drawn item again, after a preview of what that costs."""

import csv
import io

import pytest
from sqlalchemy import update

from midrib.server.features.rereading import reread_preview_job
from midrib.server.jobs.presence import announce_worker
from midrib.server.store.tables import Item
from tests.support.drawn_items import item_named, voters, with_drawn_items
from tests.support.fixing import fix
from tests.support.geometry.networks import as_opened
from tests.support.geometry.tracings import NEURON_SWC
from tests.support.people import PASSWORD
from tests.support.shapes import photograph, saved
from tests.support.traced_items import BLANK, TRACED


@pytest.fixture
def manager(tmp_path, database_url):
    with with_drawn_items(tmp_path / "site", database_url=database_url) as managers:
        yield managers["tracings"]


def preview(manager, **body):
    manager.ok("POST", "~/rereading/preview", body)
    manager.wait_for_jobs(lambda: True)
    found = manager.ok("GET", "~/rereading/preview")["result"]["items"]
    return {item["name"]: item for item in found}


def reread(manager, *items, **body):
    seen = [{"id": item["id"], "version": item["version"]} for item in items]
    count = manager.ok("POST", "~/rereading", {"items": seen, **body})["count"]
    assert manager.ok("GET", "~/rereading")["waiting"] == count
    manager.wait_for_jobs(lambda: True)
    return count


def branches(manager, name):
    table = manager.export(include="branches").text("branches.csv")
    return [row for row in csv.DictReader(io.StringIO(table)) if row["name"] == name]


@pytest.mark.sql
def test_the_preview_says_what_then_happens_and_an_undo_brings_all_back(manager):
    before = {name: item_named(manager, name) for name in manager.items()}
    found = preview(manager)
    costs = {name: (item["votes_kept"], item["votes_lost"]) for name, item in found.items()}
    assert costs == {
        "neuron": (2, 0),
        "micrometres": (0, 2),
        "mended": (0, 2),
        "dropped": (2, 0),
        "cleaned": (2, 0),
        "unitless": (0, 0),
    }
    assert [name for name, item in found.items() if item["is_moved"]] == ["micrometres"]
    assert [name for name, item in found.items() if item["ends_review"]] == ["neuron"]
    assert found["micrometres"]["notes"] == ["A pixel will be 0.5 µm."]
    assert [name for name, item in found.items() if item["repairs_lost"]] == ["mended"]
    assert found["unitless"]["needs_unit"]
    assert {name: item_named(manager, name) for name in before} == before

    readable = [item for item in found.values() if not item["refusal"]]
    assert reread(manager, *readable) == 5
    assert manager.ok("GET", "~/rereading").items() >= {"drawn": 1, "waiting": 0}.items()
    for outcome in readable:
        item = item_named(manager, outcome["name"])
        assert min(map(len, voters(item))) == outcome["votes_kept"]
        assert item["is_reread"]
        assert not item["is_drawn"]
        assert not item["is_reviewed"]
        assert {target["axis"]["format_version"] for target in item["targets"]} == {3}
        manager.ok("POST", f"/items/{item['id']}/prepare", {})
        assert item_named(manager, outcome["name"])["targets"] == item["targets"]
        manager.ok("DELETE", f"/items/{item['id']}/rereading")
        assert item_named(manager, outcome["name"]) == before[outcome["name"]]
    assert manager.call("DELETE", f"/items/{item['id']}/rereading").status_code == 409


def test_the_items_beyond_one_preview_are_in_the_next(manager, monkeypatch):
    everything = list(preview(manager))
    monkeypatch.setattr(reread_preview_job, "MOST_ITEMS", 4)
    first = preview(manager)
    assert manager.ok("GET", "~/rereading/preview")["result"]["later_items"] == 2
    second = preview(manager, after_id=first[everything[3]]["id"])
    assert manager.ok("GET", "~/rereading/preview")["result"]["later_items"] == 0
    assert [*first, *second] == everything


def test_votes_keep_their_edits_and_gain_the_files_root_and_labels(manager):
    reread(manager, item_named(manager, "neuron"))
    (target,) = item_named(manager, "neuron")["targets"]
    ada, bo = sorted(target["votes"], key=lambda vote: vote["voter"]["username"])
    assert (len(ada["tips"]), len(bo["tips"])) == (4, 3)
    assert ada["roots"] == bo["roots"] == target["opening_markup"]["roots"]
    assert ada["roots"][0] not in ada["tips"]
    assert "axon" in bo["labels"]


def test_a_tracing_in_micrometres_gets_its_right_length_only_when_it_is_read_again(manager):
    assert {row["unit"] for row in branches(manager, "micrometres")} == {"px"}
    reread(manager, item := item_named(manager, "micrometres"))
    (target,) = item_named(manager, "micrometres")["targets"]
    answer = {"id": target["id"], "tips": target["opening"], **target["opening_markup"]}
    manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": [answer]})
    axon = next(row for row in branches(manager, "micrometres") if row["label"] == "axon")
    assert (float(axon["length"]), axon["unit"]) == (25, "um")


@pytest.mark.parametrize(("unit", "is_moved"), [("px", False), ("um", True)])
def test_the_manager_chooses_the_unit_that_a_file_does_not_state(manager, unit, is_moved):
    item = item_named(manager, "unitless")
    (outcome,) = preview(manager, item_id=item["id"], tracing_unit=unit).values()
    assert (outcome["is_moved"], outcome["ends_gold"]) == (is_moved, True)
    reread(manager, outcome, tracing_unit=unit)
    (target,) = item_named(manager, "unitless")["targets"]
    assert target["sketch"]["box"] == outcome["sketches"][0]["box"]
    assert len(target["votes"]) == outcome["votes_kept"] == (not is_moved)


def test_a_dropped_target_and_a_label_stay_and_the_target_can_be_restored(manager):
    reread(manager, item_named(manager, "dropped"))
    item = item_named(manager, "dropped")
    manager.ok("POST", f"/items/{item['id']}/targets/{item['dropped_targets'][0]['id']}/restore")
    targets = item_named(manager, "dropped")["targets"]
    assert [target["axis"]["format_version"] for target in targets] == [3, 3, 3]
    assert (targets[2]["label"], len(targets[2]["votes"])) == ("barley", 2)


def test_an_item_that_is_refused_or_changes_after_its_preview_is_left_as_it_is(manager):
    found = preview(manager)
    manager.ok("POST", f"/items/{found['cleaned']['id']}/more-votes", {"count": 1})
    assert reread(manager, found["cleaned"]) == 0
    assert reread(manager, found["unitless"]) == 1  # its job finds no unit, and changes nothing
    manager.ok("POST", "~/rereading", {"items": [{"id": found["dropped"]["id"]}]})
    manager.ok("POST", f"/items/{found['dropped']['id']}/more-votes", {"count": 1})
    manager.wait_for_jobs(lambda: True)
    assert manager.ok("GET", "~/rereading") == {"drawn": 6, "waiting": 0}


@pytest.mark.sql
def test_a_second_rereading_takes_each_persons_latest_vote(manager):
    item = item_named(manager, "cleaned")
    path, cy, di = f"/items/{item['id']}", manager.invite("cy"), manager.invite("di")

    def hold(person):
        (target,) = item_named(manager, "cleaned")["targets"]
        while (task := person.next_task())["targets"][0]["id"] != target["id"]:
            person.ok("PUT", f"/tasks/{task['id']}/skip")
        return task

    def vote(person, task):
        assert person.submit(task, targets=[as_opened(task["targets"][0])]).is_success

    manager.ok("POST", f"{path}/more-votes", {"count": 2})
    on_drawing = hold(cy)
    draft = {"targets": [as_opened(on_drawing["targets"][0])]}
    cy.ok("PUT", f"/tasks/{on_drawing['id']}/draft", draft)
    reread(manager, item_named(manager, "cleaned"))
    assert cy.submit(on_drawing, **draft).status_code == 409  # from a tab that was left open
    manager.ok("POST", f"{path}/more-votes", {"count": 2})
    vote(di, hold(di))

    manager.ok("DELETE", f"{path}/rereading")
    manager.progress()
    vote(cy, hold(cy))
    assert voters(item_named(manager, "cleaned")) == [["ada", "bo", "cy"]]
    reread(manager, item_named(manager, "cleaned"))
    assert voters(item_named(manager, "cleaned")) == [["ada", "bo", "cy", "di"]]


def test_a_release_stays_as_it_was_and_an_erased_vote_does_not_return(manager):
    release, _ = manager.release("1")
    download = f"/releases/{release['id']}/download"
    before = manager.call("GET", download).content
    reread(manager, item := item_named(manager, "cleaned"))
    assert manager.call("GET", download).content == before

    user = next(user["id"] for user in manager.ok("GET", "/users") if user["username"] == "bo")
    manager.ok("POST", f"/users/{user}/erasure", {"votes": "delete"})
    assert voters(item_named(manager, "cleaned")) == [["ada"]]
    manager.ok("DELETE", f"/items/{item['id']}/rereading")
    assert voters(item_named(manager, "cleaned")) == [["ada"]]


def test_a_fix_that_waits_for_an_undo_is_in_its_authors_data_and_is_erased(admin, site):
    manager = admin.with_dataset({"a.png": BLANK, "a.swc": NEURON_SWC}, **TRACED)
    with site.write() as db:  # the stored sites have no fix that a volunteer made
        db.execute(update(Item).values(drawn_revision=1))
    ann = manager.invite("ann")
    with announce_worker(site.database, ["previews"]):
        fix(ann, ann.next_task(), 0, [{"tool": "knife", "points": [[90, 30], [110, 30]]}])
    reread(manager, item := manager.item())
    assert manager.item()["repair_count"] == 0
    assert len(ann.ok("GET", "/me/data")["fixes"]) == 1

    ann.ok("POST", "/me/erasure", {"password": PASSWORD, "votes": "delete"})
    manager.progress()
    manager.ok("DELETE", f"/items/{item['id']}/rereading")
    manager.progress()
    with site.read() as db:
        assert [repair["user_id"] for repair in db.get_one(Item, item["id"]).repairs] == [None]


def test_an_undo_takes_back_the_fixes_of_the_tracing_and_restores_gold(manager):
    before = item_named(manager, "unitless")
    path = f"/items/{before['id']}"
    reread(manager, before, tracing_unit="px")
    assert not item_named(manager, "unitless")["is_gold"]
    task = manager.ok("GET", f"/tasks/{manager.ok('POST', f'{path}/review-task')['id']}")
    seen = item_named(manager, "unitless")["version"]
    fix(manager, task, 0, [{"tool": "knife", "points": [[20, 60], [40, 60]]}])
    assert manager.call("DELETE", f"{path}/rereading?version={seen}").status_code == 409
    manager.ok("DELETE", f"{path}/rereading")
    assert item_named(manager, "unitless") == before


def test_in_a_study_the_picks_are_the_cost(site, admin):
    files = {"a.jpg": saved(photograph().resize((200, 160)), "JPEG"), "a.swc": NEURON_SWC}
    study = admin.with_dataset(files, source="image_and_shape", is_study=True)
    with site.write() as db:  # the stored sites have no study of tracings
        db.execute(update(Item).values(drawn_revision=1))

    def sheet_line():
        study.progress()
        return study.ok("POST", "~/study/sheet")["lines"][0]

    study.ok("PUT", "~/study/round", {"number": 2})
    path = f"~/study/targets/{sheet_line()['target_id']}"
    endpoints = len(study.ok("GET", path)["candidates"][0])
    study.ok("PUT", f"{path}/pick", {"round": 2, "endpoints": endpoints})
    (outcome,) = preview(study).values()
    assert (outcome["picks_lost"], outcome["votes_lost"]) == (1, 0)
    reread(study, outcome)
    assert sheet_line()["endpoints"] is None
