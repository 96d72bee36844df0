"""A tracing stays what it was through everything else that a dataset can do."""

import io
from contextlib import closing
from dataclasses import replace
from typing import get_args
from xml.etree import ElementTree

import networkx
import numpy as np
import pytest
from PIL import Image

from midrib.choices import Part
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.backups.writing import write_backup
from tests.support.geometry.networks import as_opened, axis_of, tip_at
from tests.support.people import answers_to
from tests.support.sites import run_all_jobs, serving_in_process
from tests.support.traced_items import (
    PLANT_FILES,
    PLANTS,
    TRACED,
    assert_same_strands,
    roots_in,
    rows_in,
    strands_in,
    submit_untouched,
)

STATED = roots_in(PLANTS)
LENGTH = sum(strand[2] for strand in STATED)
PARTS = [part for part in get_args(Part) if part != "history"]


def exported_strands(manager):
    return strands_in(rows_in(manager.export(include="branches").text("branches.csv")))


def without_diving(target):
    """Prunes that lateral, and names the root on the right."""
    axis = axis_of(target)
    if axis.tip_count < 5:
        return as_opened(target)
    labels = target["markup"]["labels"].copy()
    labels["diseased"] = labels.pop("right")
    tips = set(target["suggested"]) - {tip_at(axis, 60, 140)}
    return as_opened(target, tips=sorted(tips), labels=labels)


def test_every_part_of_a_release_has_the_files_own_strands_and_so_has_its_import(admin):
    manager = admin.with_dataset(PLANT_FILES, **TRACED)
    submit_untouched(manager)
    manager.progress()
    _, release = manager.release("1", include=PARTS)
    rows = rows_in(release.text("branches.csv"))
    assert_same_strands(strands_in(rows), STATED)
    widths = {"main": 6, "left": 4, "right": 4, "stepping": 2, "crossing": 3, "diving": 1.5}
    for row in rows:
        stated = {widths.get(row["label"]) if row["target"] == "0" else None}
        assert {float(row[n]) if row[n] else None for n in row if n.endswith("width")} == stated
    graph = networkx.parse_graphml(release.text("graphml/a.graphml"))
    assert_same_strands(strands_in({"label": ""} | e for *_, e in graph.edges(data=True)), STATED)
    drawn = ElementTree.fromstring(release.read("svg/a.svg")).iterfind(".//{*}polyline")
    assert [line.get("data-length") for line in drawn] == [row["length"] for row in rows]
    assert_same_strands(roots_in(release.read("rsml/a.rsml")), STATED)
    radii = np.asarray(Image.open(io.BytesIO(release.read("radius/a.png"))))
    assert [radii[30, 60], radii[35, 40], radii[30, 150], radii[110, 95]] == [3, 2, 0, 0]

    for source in ("image_and_shape", "shape", "skeleton"):
        copy = admin.with_dataset({"gt.zip": release.fp.getvalue()}, **TRACED | {"source": source})
        submit_untouched(copy)
        again = copy.export(include="branches,radius")
        for path in ("branches.csv", "graph/a.json", "skeleton/a.png", "radius/a.png"):
            assert again.read(path) == release.read(path)


def test_two_of_three_people_prune_and_relabel_it_and_the_rest_stays(admin):
    manager = admin.with_dataset(PLANT_FILES, **TRACED | {"votes_needed": 3}, labels=["diseased"])
    for name, choose in [("ann", without_diving), ("bo", as_opened), ("cy", without_diving)]:
        task = (person := manager.invite(name)).next_task()
        person.submit(task, targets=list(map(choose, task["targets"]))).raise_for_status()
        manager.progress()
    expected = [
        (order, label.replace("right", "diseased"), *lengths)
        for order, label, *lengths in STATED
        if label != "diving"
    ]
    assert_same_strands(exported_strands(manager), expected)


def test_as_gold_it_tells_a_pruned_branch_that_lies_under_its_parent(admin):
    manager = admin.with_dataset(PLANT_FILES, **TRACED, labels=["diseased"], training_items=1)
    item = manager.item()
    gold = [{"id": t["id"], "tips": t["opening"], **t["opening_markup"]} for t in item["targets"]]
    manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": gold, "is_gold": True})
    agreements = []

    def pruned(target):
        return without_diving(target) | {"labels": target["markup"]["labels"]}

    for name, choose in [("ann", as_opened), ("bo", pruned)]:
        task = (person := manager.invite(name)).next_task()
        person.submit(task, targets=list(map(choose, task["targets"]))).raise_for_status()
        manager.progress()
        agreements.append(person.ok("GET", f"/tasks/{task['id']}/feedback")["agreement"])
    assert agreements[0] == 1 > agreements[1]
    assert_same_strands(exported_strands(manager), STATED)


def test_no_setting_and_no_preparation_guesses_it_again(admin):
    manager = admin.with_dataset(PLANT_FILES, **TRACED)
    before = manager.item()
    manager.ok("PATCH", "~", {"strands_cross": False, "extra_tips": 0})
    manager.progress()
    manager.ok("POST", "~/prepare", {"holes": "fill"})
    assert manager.item()["targets"] == before["targets"]
    submit_untouched(manager)
    manager.progress()
    manager.ok("PATCH", "~", {"labels": []})
    manager.ok("POST", f"/items/{before['id']}/prepare", {"holes": "small"})
    assert (manager.item()["votes"], manager.ok("GET", "~")["labels"]) == (1, [])
    assert_same_strands(exported_strands(manager), STATED)


def test_it_cannot_be_sent_back_to_be_outlined(admin):
    manager = admin.with_dataset(PLANT_FILES, **TRACED)
    submit_untouched(manager)
    reply = manager.call("POST", f"/items/{manager.item()['id']}/outline")
    assert (reply.status_code, "Mend the tracing" in reply.text) == (409, True)
    assert_same_strands(exported_strands(manager), STATED)


def test_a_dropped_plant_comes_back_whole_and_so_does_a_backup(admin, site, tmp_path):
    manager = admin.with_dataset(PLANT_FILES, **TRACED)
    submit_untouched(manager)
    item = manager.item()
    manager.ok("DELETE", path := f"/items/{item['id']}/targets/{item['targets'][0]['id']}")
    assert_same_strands(exported_strands(manager), STATED[-2:])
    manager.ok("POST", f"{path}/restore")
    manager.progress()
    write_backup(site.database, site.storage, tmp_path / "backup.zip")
    with closing(Site(Settings(data_dir=tmp_path / "restored"))) as restored:
        restore_backup(restored.database, restored.storage, tmp_path / "backup.zip")
        with serving_in_process(restored) as http:
            copy = replace(manager, http=http, wait_for_jobs=lambda _: run_all_jobs(restored))
            assert_same_strands(exported_strands(copy), STATED)


def test_as_a_network_it_keeps_its_strands_and_labels(admin):
    manager = admin.with_dataset(**TRACED | {"structure": "network"})
    assert any("roots are left out" in n["note"] for n in manager.upload(PLANT_FILES)["notes"])
    submit_untouched(manager)
    export = manager.export(include="branches,image")
    rows = [row | {"order": 0} for row in rows_in(export.text("branches.csv"))]
    assert_same_strands(strands_in(rows), [(0, label, size, 0) for _, label, size, _ in STATED])
    copy = admin.with_dataset({"gt.zip": export.fp.getvalue()}, **TRACED)
    submit_untouched(copy)
    assert sum(strand[2] for strand in exported_strands(copy)) == pytest.approx(LENGTH, abs=0.03)


def test_as_shapes_it_opens_whole_in_the_grid_whatever_the_standard(admin):
    settings = TRACED | {"structure": "shape", "workspace": "grid", "extra_tips": 0}
    manager = admin.with_dataset(**settings)
    manager.ok("PUT", "~/standard", {"format_version": 1, "weight": 0.01})
    (note,) = [n for n in manager.upload(PLANT_FILES)["notes"] if "structure" in n["note"]]
    assert "Only a drawing" in note["note"]
    (task,) = manager.batch()
    assert [len(target["suggested"]) for target in task["targets"]] == [9, 3]
    assert manager.submit_all(answers_to([task]))[0]["status"] == 200
    manager.progress()
    _, release = manager.release("1", include=["mat"])
    assert [len(release.endpoints("a", target)) for target in (0, 1)] == [8, 3]  # one is outside


def test_a_study_offers_prunings_of_it(admin):
    study = admin.with_dataset(PLANT_FILES, source="image_and_shape", is_study=True)
    person = study.invite("ann")
    for line in person.ok("POST", "~/study/sheet")["lines"]:
        path = f"~/study/targets/{line['target_id']}"
        sizes = list(map(len, person.ok("GET", path)["candidates"]))
        person.ok("PUT", f"{path}/pick", {"round": 1, "endpoints": sizes[-1]})
    assert study.ok("GET", "~/study/report")["groups"][0]["endpoints"] == 12
