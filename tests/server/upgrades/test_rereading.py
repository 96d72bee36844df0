"""A manager reads the tracing of a drawn item again, after a preview of what that costs."""

import csv
import io

import pytest

from tests.support.drawn_items import item_named, voters, with_drawn_items


@pytest.fixture
def manager(tmp_path):
    with with_drawn_items(tmp_path) as managers:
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
    assert found["micrometres"]["notes"] == ["A pixel will be 0.5 um."]
    assert "repairs" in found["mended"]["notes"][0]
    assert found["unitless"]["needs_unit"]
    assert {name: item_named(manager, name) for name in before} == before

    readable = [item for item in found.values() if not item["refusal"]]
    assert reread(manager, *readable) == 5
    assert manager.ok("GET", "~/rereading").items() >= {"drawn": 1, "waiting": 0}.items()
    for outcome in readable:
        item = item_named(manager, outcome["name"])
        assert min(map(len, voters(item))) == outcome["votes_kept"]
        assert item["is_reread"]
        assert not (item["is_drawn"])
        assert not (item["is_reviewed"])
        assert {target["axis"]["format_version"] for target in item["targets"]} == {3}
        manager.ok("POST", f"/items/{item['id']}/prepare", {})
        assert item_named(manager, outcome["name"])["targets"] == item["targets"]
        manager.ok("DELETE", f"/items/{item['id']}/rereading")
        assert item_named(manager, outcome["name"]) == before[outcome["name"]]
    assert manager.call("DELETE", f"/items/{item['id']}/rereading").status_code == 409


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


def test_an_item_that_changes_after_its_preview_is_left_as_it_is(manager):
    found = preview(manager)
    manager.ok("POST", f"/items/{found['cleaned']['id']}/more-votes", {"count": 1})
    assert reread(manager, found["cleaned"]) == 0
    manager.ok("POST", "~/rereading", {"items": [{"id": found["dropped"]["id"]}]})
    manager.ok("POST", f"/items/{found['dropped']['id']}/more-votes", {"count": 1})
    manager.wait_for_jobs(lambda: True)
    assert manager.ok("GET", "~/rereading")["drawn"] == 6
