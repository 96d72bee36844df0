"""Uploads whose files become the proposals of existing items."""

import pytest

from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Proposals
from midrib.server.core.items.lifecycle import lock_item
from midrib.server.core.items.proposals import set_proposals, store_proposals
from tests.support.attaching import as_json, carry_out, preview, reasons_in, result, send, star_at
from tests.support.photographs import STREET, street
from tests.support.shapes import photograph, png, saved, zipped

LEFT, RIGHT = star_at(0), star_at(2, 6)
PHOTOGRAPHS = {f"{name}.jpg": saved(photograph(LEFT.shape, n)) for n, name in enumerate("ab")}


@pytest.fixture
def manager(admin):
    return admin.with_dataset(PHOTOGRAPHS, source="image")


def assistance(person, task=None):
    return person.ok("GET", f"/tasks/{(task or person.next_task())['id']}/assistance")


def test_masks_become_proposals_and_never_items(manager, site):
    files = {"out/A_pred.png": png(LEFT), "out/b.png": png(LEFT[1:]), "out/c.png": png(LEFT)}
    report = send(manager, "proposals", {"run.zip": zipped(files)})
    assert (report["as"], report["imported"], report["cost"]) == ("proposals", 1, None)
    assert list(reasons_in(report)) == ["out/b.png", "out/c.png"]
    assert {name: item["state"] for name, item in manager.items().items()} == dict.fromkeys(
        "ab", "outlining"
    )
    again = send(manager, "proposals", {"a.png": png(LEFT)})
    assert (again["imported"], again["unchanged"]) == (0, 1)

    with site.write() as db:  # as the model's job would, which was queued before the upload
        models = store_proposals(site.storage, Proposals(proposals=[]))
        assert not set_proposals(db, lock_item(db, manager.items()["a"]["id"]), models)
    shown = assistance(manager)
    assert (shown["state"], shown["made_by"]) == ("ready", "upload")
    assert [Rle(**each["shape"]) for each in shown["proposals"]] == [Rle.of(LEFT)]


def test_someone_at_work_is_only_offered_the_new_proposals(manager):
    send(manager, "proposals", {"a.png": png(LEFT)})
    before = assistance(manager, task := manager.next_task())
    send(manager, "proposals", {"a.png": png(RIGHT)})
    after = assistance(manager, task)
    assert after["proposals"] == before["proposals"]
    assert Rle(**after["newer"]["proposals"][0]["shape"]) == Rle.of(RIGHT)


def test_a_task_that_had_no_proposals_gets_them_unless_work_has_begun(manager):
    drafter = manager.invite("drafter")
    held, drafted = manager.next_task(), drafter.next_task()
    draft = {"outlines": [{"shape": Rle.of(RIGHT).model_dump()}]}
    drafter.ok("PUT", f"/tasks/{drafted['id']}/draft", draft)
    send(manager, "proposals", {"a.png": png(LEFT), "b.png": png(LEFT)})
    given, offered = assistance(manager, held), assistance(drafter, drafted)
    assert (len(given["proposals"]), given["newer"]) == (1, None)
    assert (offered["proposals"], len(offered["newer"]["proposals"])) == ([], 1)


def test_the_score_to_accept_applies_and_an_outlined_item_stays(manager):
    manager.ok("PATCH", "~", {"accept_score": 0.8})
    results = as_json([result("a", LEFT), result("a", RIGHT, 0.3), result("b", LEFT, 0.3)])
    path, shown = preview(manager, "proposals", {"results.json": results})
    assert (shown["items"], shown["targets"], shown["accepted"], len(shown["sheet"])) == (
        2,
        3,
        1,
        2,
    )
    assert manager.progress()["outlining"] == 2
    carry_out(manager, path)
    accepted = manager.item()
    assert (len(accepted["targets"]), accepted["is_outlined_by_model"]) == (1, True)
    assert manager.item(1)["state"] == "outlining"

    report = send(manager, "proposals", {"a.png": png(RIGHT)})
    assert (report["imported"], report["unchanged"]) == (0, 1)
    assert "has its outline already" in report["notes"][0]["note"]
    assert manager.item()["targets"] == accepted["targets"]

    undone = carry_out(manager, path, "undo")
    assert [note["file"] for note in undone["notes"]] == ["results.json: image_id a"]
    manager.curate("delete", [accepted["id"]])
    assert assistance(manager)["proposals"] == []


def test_proposals_may_come_before_their_photographs_are_prepared(admin, site):
    manager = admin.with_dataset(source="image", accept_score=0.5)
    manager.ok("POST", "~/uploads", files=[("files", ("a.jpg", PHOTOGRAPHS["a.jpg"]))])
    report = send(manager, "proposals", {"a.png": png(LEFT)})  # it runs ahead of the axis job
    assert (report["imported"], manager.item()["is_outlined_by_model"]) == (1, True)


def test_results_use_the_ids_and_categories_that_an_item_came_with(admin):
    manager = admin.with_dataset(street(), source="image_and_shape")
    manager.ok("POST", f"/items/{manager.item()['id']}/outline")
    send(manager, "proposals", {"r.json": as_json([result(42, STREET[502][1], category_id=18)])})
    assert [each["label"] for each in assistance(manager)["proposals"]] == ["dog"]


def test_changing_a_previews_options_keeps_what_its_files_are_for(manager):
    path, _ = preview(manager, "proposals", {"a.png": png(LEFT)})
    assert manager.ok("PUT", f"{path}/options", {"threshold": 0.3})["options"]["as"] == "proposals"
    manager.ok("PUT", f"{path}/options", {"as": "replacements"})
    manager.wait_for_jobs(lambda: manager.ok("GET", path)["state"] == "previewed")
    assert len(manager.ok("GET", f"{path}/replacements")) == 1
    manager.ok("DELETE", path)
    assert manager.progress()["outlining"] == 2


@pytest.mark.parametrize("fields", [{"as": "guesses"}, {"as": "proposals", "annotations": "{x}"}])
def test_options_that_make_no_sense_are_refused_at_once(manager, fields):
    response = manager.call("POST", "~/uploads", files={"files": ("a.png", png(LEFT))}, data=fields)
    assert (response.status_code, len(manager.ok("GET", "~/uploads"))) == (422, 1)
