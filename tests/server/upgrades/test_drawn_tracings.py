"""Items that earlier versions drew from tracings keep their stored axes."""

import csv
import io
from contextlib import ExitStack

import numpy as np
import pytest

from midrib.formats.files.pictures import decode_mask
from tests.support.databases import new_database, postgres_server_url
from tests.support.drawn_items import item_named, recorded, stored_file, voters, with_drawn_items
from tests.support.fixing import fix

STROKES = [{"radius": 2, "points": [[100, 110], [112, 116]]}]


def stored(manager):
    """All that a new revision would change."""
    items = [item_named(manager, name) for name in manager.items()]
    return [(item["targets"], item["review"], item["is_gold"]) for item in items]


def strands(table):
    columns = ("name", "target", "from", "to", "strand", "parent", "order", "label")
    return [[row[name] for name in columns] for row in csv.DictReader(io.StringIO(table))]


@pytest.fixture
def managers(tmp_path):
    with with_drawn_items(tmp_path) as managers:
        yield managers


def test_a_line_that_was_drawn_at_the_default_width_has_none(managers):
    managers["tracings"].progress()
    table = managers["tracings"].export(include="branches").text("branches.csv")
    rows = csv.DictReader(io.StringIO(table))
    assert {row["name"] for row in rows if not row["mean_width"]} == {"mended", "dropped"}  # RSML


@pytest.mark.parametrize(("version", "is_postgres"), [(7, False), (22, True)])
def test_they_open_whole_and_no_preparation_changes_them(tmp_path, version, is_postgres):
    with ExitStack() as stack:
        url = stack.enter_context(new_database(postgres_server_url())) if is_postgres else None
        for name, manager in stack.enter_context(with_drawn_items(tmp_path, version, url)).items():
            old, before = recorded(version)[name], stored(manager)
            for item in manager.items().values():
                cleaning = {"holes": "keep" if item["name"] == "cleaned" else "fill"}
                manager.ok("POST", f"/items/{item['id']}/prepare", cleaning)
            assert stored(manager) == before
            assert {name: item["votes"] for name, item in manager.items().items()} == old["votes"]
            export = manager.export(include="branches")
            for path, digest in old["pictures"].items():  # their bytes depend on Pillow's version
                files = export.read(path), stored_file(digest, version)
                assert np.array_equal(*map(decode_mask, files)), path
            if name == "tracings":
                assert strands(export.text("branches.csv")) == strands(old["branches"])


def test_a_mend_leaves_the_other_target_and_an_undo_returns_to_the_first_revision(managers):
    manager = managers["tracings"]
    before = item_named(manager, "mended")
    path = f"/items/{before['id']}"
    mending = {"target_id": before["targets"][1]["id"], "strokes": STROKES}
    manager.ok("POST", f"{path}/mendings", mending)
    after = item_named(manager, "mended")
    assert after["targets"][0]["axis"] == before["targets"][0]["axis"]
    assert after["targets"][1]["axis"] != before["targets"][1]["axis"]
    assert voters(after) == [["ada", "bo"], ["ada", "bo"]]

    manager.ok("DELETE", f"{path}/repairs")
    undone = item_named(manager, "mended")
    assert undone["targets"][0]["sketch"]["box"][0] > before["targets"][0]["sketch"]["box"][0]
    assert undone["targets"][1]["axis"] == before["targets"][1]["axis"]
    assert undone["votes"] == 2


def test_an_undo_after_a_dropped_target_brings_back_the_stored_axes(managers):
    manager = managers["tracings"]
    before = item_named(manager, "dropped")
    path = f"/items/{before['id']}"
    manager.ok(
        "POST", f"{path}/mendings", {"target_id": before["targets"][1]["id"], "strokes": STROKES}
    )
    manager.progress()
    manager.ok("DELETE", f"{path}/targets/{item_named(manager, 'dropped')['targets'][0]['id']}")
    manager.ok("DELETE", f"{path}/repairs")
    (last,) = item_named(manager, "dropped")["targets"]
    assert last["axis"] == before["targets"][1]["axis"]
    assert (last["label"], len(last["votes"])) == ("barley", 2)


def test_a_managers_fix_and_its_undo_bring_back_the_review(managers):
    manager = managers["tracings"]
    before = item_named(manager, "neuron")
    opened = manager.ok("POST", f"/items/{before['id']}/review-task")
    task = manager.ok("GET", f"/tasks/{opened['id']}")
    task = fix(manager, task, 0, [{"tool": "knife", "points": [[50, 85], [70, 85]]}])
    assert not item_named(manager, "neuron")["is_reviewed"]
    fix(manager, task, 0, [], restores=True)
    after = item_named(manager, "neuron")
    assert after["targets"][0]["axis"] == before["targets"][0]["axis"]
    assert (after["is_reviewed"], after["votes"]) == (True, 2)
