"""A width that a person only drew is never exported as measured."""

import io
import json
from pathlib import Path
from runpy import run_path

import networkx
import numpy as np
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from PIL import Image
from sqlalchemy import select, text

from midrib.formats.files.rle import Rle
from midrib.formats.predictions.coco_instances import SegmentedPhotograph, coco_instances
from midrib.formats.stored.outlines import Outline, Outlines, Proposal
from midrib.server.jobs.presence import announce_worker
from midrib.server.store.tables import Item
from tests.support.attaching import as_json, send
from tests.support.fixing import fix
from tests.support.shapes import photograph, png, saved
from tests.support.traced_items import PLANT_FILES, TRACED, rows_in, submit_untouched

MIGRATION = Path(__file__).parents[3] / "migrations/versions/0029_drawn_widths.py"
SIZE = 160, 200
PARTS = "branches,graphml,svg,swc,rsml,radius,image"


def bar(top, bottom, left, right):
    mask = np.zeros(SIZE, bool)
    mask[top:bottom, left:right] = True
    return mask


# A trunk of 5 px, which a brush of 9 px lengthens from row 100. One lateral is 3 px, one brushed.
MEASURED = bar(10, 100, 98, 103) | bar(39, 42, 30, 98)
BRUSHED = bar(100, 150, 96, 105) | bar(66, 75, 103, 170)


def outlined(admin, drawn=BRUSHED):
    files = {"a.png": saved(photograph(SIZE))}
    manager = admin.with_dataset(files, source="image", structure="tree", votes_needed=1)
    outline(manager, drawn)
    return manager


def outline(manager, drawn):
    given = {"shape": Rle.of(MEASURED | BRUSHED).model_dump()}
    given |= {} if drawn is None else {"drawn": Rle.of(drawn).model_dump()}
    manager.ok("PUT", f"/tasks/{manager.next_task()['id']}/submission", {"outlines": [given]})
    manager.progress()
    submit_untouched(manager)
    manager.progress()


def sizes_in(export):
    """Each branch's widest place and the share of it that is measured, the shortest first."""
    rows = sorted(rows_in(export.text("branches.csv")), key=lambda row: float(row["length"]))
    return [
        (
            round(float(row["max_width"])) if row["max_width"] else None,
            round(float(row["measured_length"]) / float(row["length"]), 1),
        )
        for row in rows
    ]


def sizes_of(manager):
    return sizes_in(manager.export(include="branches"))


SIZES = [(5, 1), (5, 1), (None, 0), (3, 1), (5, 0.3)]


def test_no_export_has_the_brushes_width_and_none_brings_it_back(admin):
    export = outlined(admin).export(include=PARTS)
    assert sizes_in(export) == SIZES

    (target,) = export.json("graph/a.json")["targets"]
    radii = {tuple(p): r for b in target["branches"] for p, r in zip(*b.values(), strict=True)}
    assert (radii[100, 20], radii[100, 120], radii[140, 70]) == (3, None, None)
    assert np.array_equal(Rle(**target["drawn"]).decode(), BRUSHED)
    radius_map = np.asarray(Image.open(io.BytesIO(export.read("radius/a.png"))))
    assert radius_map[20, 100] == 3
    assert not radius_map[BRUSHED].any()
    graph = networkx.parse_graphml(export.text("graphml/a.graphml"))
    assert not any("radius" in n for _, n in graph.nodes(data=True) if n["x"] > 110 or n["y"] > 110)
    assert sum("mean_width" not in edge for *_, edge in graph.edges(data=True)) == 1
    swc = np.loadtxt(io.StringIO(export.text("swc/a.swc")))
    assert swc[:, 5].max() == pytest.approx(2.5, abs=0.1)
    assert set(swc[(swc[:, 2] > 105) | (swc[:, 3] > 100), 5]) == {0.00001}

    folder = files_of(export)
    traced = (
        {"a.png": folder["image/a.png"], f"a.{k}": folder[f"{k}/a.{k}"]} for k in ("swc", "rsml")
    )
    for files in (folder, *traced):
        manager = admin.with_dataset(files, **TRACED)
        submit_untouched(manager)
        manager.progress()
        widths, shares = zip(*sizes_of(manager), strict=True)
        assert list(widths) == [width for width, _ in SIZES]
        assert shares == pytest.approx([share for _, share in SIZES], abs=0.11)


def test_the_same_shape_with_other_drawn_pixels_keeps_its_vote_and_not_its_rendering(admin):
    manager = outlined(admin, drawn=None)
    assert [width for width, _ in sizes_of(manager)].count(9) == 2
    assert "drawn" not in manager.export().json("graph/a.json")["targets"][0]
    manager.ok("POST", f"/items/{manager.item()['id']}/outline")
    outline(manager, BRUSHED)
    assert "drawn" in manager.export().json("graph/a.json")["targets"][0]
    assert sizes_of(manager) == SIZES


@pytest.mark.sql
def test_an_earlier_versions_outline_is_all_drawn(site, admin):
    manager = outlined(admin, drawn=None)
    manager.export()  # which caches a rendering
    old = Outlines(targets=[Outline(label="", shape=Rle.of(MEASURED | BRUSHED))])
    with site.write() as db:
        item = db.scalars(select(Item)).one()
        item.outlines = site.storage.put(old.model_dump_json().encode())
        db.flush()
        db.execute(text("ALTER TABLE targets DROP COLUMN drawn"))
        with Operations.context(MigrationContext.configure(db.connection())):
            run_path(str(MIGRATION))["upgrade"]()
    assert "drawn" in manager.export().json("graph/a.json")["targets"][0]
    manager.progress()
    assert set(sizes_of(manager)) == {(None, 0)}
    manager.ok("POST", f"/items/{item.id}/outline")
    (earlier,) = manager.next_task()["outlining"]["outlines"]
    assert earlier["drawn"] == earlier["shape"]


def test_drawn_pixels_of_another_size_are_refused(admin):
    manager = admin.with_dataset({"a.png": saved(photograph(SIZE))}, source="image")
    given = {"shape": Rle.of(MEASURED).model_dump(), "drawn": Rle.of(MEASURED.T).model_dump()}
    path = f"/tasks/{manager.next_task()['id']}/draft"
    assert manager.call("PUT", path, {"outlines": [given]}).status_code == 422


@pytest.mark.parametrize(
    ("stroke", "sizes"),
    [
        ({"radius": 5, "points": [[100, 105], [100, 140]]}, [(5, 0.6)]),
        ({"radius": 2, "erases": True, "points": [[104, 55], [104, 100]]}, [(5, 0.5)]),
    ],
)
def test_a_mend_gives_no_width_where_it_paints_or_reshapes_an_edge(admin, stroke, sizes):
    files = {"a.png": png(bar(10, 100, 98, 103))}
    manager = admin.with_dataset(files, structure="network", votes_needed=1)
    item = manager.item()
    body = {"target_id": item["targets"][0]["id"], "strokes": [stroke]}
    manager.ok("POST", f"/items/{item['id']}/mendings", body)
    manager.progress()
    submit_untouched(manager)
    manager.progress()
    assert sizes_of(manager) == sizes


@pytest.mark.parametrize(("read", "share"), [({}, 0.7), ({"radii": [2.5, 2.5]}, 1)])
def test_a_bridge_has_a_width_only_if_it_was_read_from_the_picture(site, admin, read, share):
    files = {"a.png": png(bar(10, 60, 98, 103) | bar(95, 150, 98, 103))}
    manager = admin.with_dataset(files, structure="network", votes_needed=1)
    bridge = {"tool": "bridge", "points": [[100, 57], [100, 97]], "radius": 2} | read
    with announce_worker(site.database, ["previews"]):
        task = fix(manager, manager.next_task(), 0, [bridge])
    assert bool(task["targets"][0]["drawn"]) == (share < 1)
    submit_untouched(manager)
    manager.progress()
    assert sizes_of(manager) == [(5, share)]


def test_a_tracing_gives_no_width_for_a_bridge_or_a_line_without_one(site, admin):
    manager = admin.with_dataset(PLANT_FILES, **TRACED)
    bridge = {"tool": "bridge", "points": [[130, 30], [190, 30]], "radius": 2}
    with announce_worker(site.database, ["previews"]):
        fix(manager, manager.next_task(), 0, [bridge])
    submit_untouched(manager)
    manager.progress()
    export = manager.export(include="branches,radius")
    (right,) = (row for row in rows_in(export.text("branches.csv")) if row["label"] == "right")
    lengths = float(right["length"]), float(right["measured_length"]), float(right["mean_width"])
    assert lengths == pytest.approx((132.8, 72.8, 4), abs=0.1)
    assert not np.asarray(Image.open(io.BytesIO(export.read("radius/a.png"))))[30, 135:].any()
    _, without_radii = json.loads(export.read("graph/a.json"))["targets"]
    assert {radius for branch in without_radii["branches"] for radius in branch["radii"]} == {None}


def uploaded_proposal(admin, files):
    manager = admin.with_dataset(
        {"a.png": saved(photograph(SIZE))}, source="image", structure="tree"
    )
    assert send(manager, "proposals", files)["imported"] == 1
    (proposal,) = manager.ok("GET", f"/tasks/{manager.next_task()['id']}/assistance")["proposals"]
    return proposal


def files_of(export):
    return {name: export.read(name) for name in export.namelist()}


def test_a_gt_folder_brings_its_drawn_pixels_to_a_proposal(admin):
    proposal = uploaded_proposal(admin, files_of(outlined(admin).export()))
    assert np.array_equal(Rle(**proposal["drawn"]).decode(), BRUSHED)


def test_a_tracing_with_no_radii_has_no_widths_as_a_replacement(admin):
    traced = admin.with_dataset(
        {"a.png": PLANT_FILES["a.png"], "a.swc": b"1 0 20 80 0 0 -1\n2 0 180 80 0 0 1\n"}, **TRACED
    )
    submit_untouched(traced)
    traced.progress()
    manager = outlined(admin, drawn=None)
    assert send(manager, "replacements", files_of(traced.export()))["imported"] == 1
    submit_untouched(manager)
    manager.progress()
    assert sizes_of(manager) == [(None, 0)]


def test_widths_that_a_model_only_repeats_stay_drawn_in_its_coco_file(admin):
    shape = Rle.of(MEASURED)
    found = [Proposal(label="", score=1, shape=shape, drawn=shape)]
    document = coco_instances([SegmentedPhotograph("a.png", SIZE[::-1], found)], "model.zip")
    files = {"found.json": as_json(document)}
    assert Rle(**uploaded_proposal(admin, files)["drawn"]) == shape
    manager = admin.with_dataset(files | {"a.png": saved(photograph(SIZE))}, **TRACED)
    submit_untouched(manager)
    manager.progress()
    assert set(sizes_of(manager)) == {(None, 0)}
