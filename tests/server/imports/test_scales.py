"""Where an item's scale comes from."""

import csv
import io

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import select, update

from midrib.formats.stored.calibration import CALIBRATION
from midrib.server.features.imports.jobs import STORED_SCALES
from midrib.server.jobs.kinds import subjects
from midrib.server.store.tables import Dataset, Item
from tests.server.imports.test_previews import preview, send
from tests.support.calibrated import BAR, imagej, ome, tiff
from tests.support.shapes import photograph, png, saved
from tests.support.sites import run_all_jobs

NETWORK = {"structure": "network", "votes_needed": 1}
IN_MM = {"pixel_size": 2, "unit": "mm"}
RSML = b"""<rsml><metadata><unit>cm</unit><resolution>100</resolution></metadata><scene><plant>
<root><geometry><polyline><point x="20" y="30"/><point x="140" y="30"/></polyline></geometry>
</root></plant></scene></rsml>"""
TRACED = {"a.png": saved(photograph(BAR.shape)), "a.rsml": RSML}


def scale_of(manager, index=0):
    scale = manager.item(index)["scale"]
    return scale["pixel_size"], scale["unit"], scale["source"]


def first_branch(manager):
    table = manager.export(include="branches").text("branches.csv")
    row = next(csv.DictReader(io.StringIO(table)))
    return float(row["length"]), float(row["mean_width"]), row["unit"]


def about(length, width, unit):
    return pytest.approx(length, rel=0.03), pytest.approx(width, rel=0.03), unit


def zipped(manager):
    return {"gt.zip": manager.finish().fp.getvalue()}


def as_an_earlier_version_stored_them(site, **columns):
    with site.write() as db:
        for item in db.scalars(select(Item)):
            item.files = {role: each for role, each in item.files.items() if role != CALIBRATION}
        db.execute(update(Item).values(stated_scale=None, **columns))


def upgrade(site):
    with site.write() as db:
        STORED_SCALES.add(db, subjects(db.scalars(select(Dataset.id))))
    run_all_jobs(site)


@pytest.mark.sql
def test_each_size_takes_over_when_the_one_before_it_is_cleared(admin):
    manager = admin.with_dataset(**NETWORK, **IN_MM)
    (note,) = manager.upload({"a.tif": ome(BAR, X=0.5, Y=1)})["notes"]
    assert "0.5 x 1 µm" in note["note"]
    task, path = manager.vote(), f"/items/{manager.item()['id']}/scale"
    manager.ok("PUT", path, {"pixel_size": 1, "pixel_height": 3, "unit": "cm"})
    assert (first_branch(manager), scale_of(manager)[2]) == (about(120, 27, "cm"), "item")
    manager.ok("PUT", path, {"pixel_size": None})
    assert (first_branch(manager), scale_of(manager)[2]) == (about(240, 18, "mm"), "dataset")
    manager.ok("PATCH", "~", {"pixel_height": 1})
    assert first_branch(manager) == about(240, 9, "mm")
    manager.ok("PATCH", "~", {"pixel_size": None})
    assert manager.ok("GET", "~")["pixel_height"] is None
    assert (first_branch(manager), scale_of(manager)[2]) == (about(60, 9, "um"), "file")
    in_editor = manager.ok("GET", f"/tasks/{task['id']}")
    assert (in_editor["pixel_size"], in_editor["aspect"], in_editor["unit"]) == (0.5, 2, "um")
    assert manager.call("PATCH", "~", {"pixel_height": 1}).status_code == 422
    assert manager.call("PUT", path, {"pixel_size": None, "pixel_height": 1}).status_code == 422


def test_a_datasets_size_comes_before_a_tracings(admin):
    manager = admin.with_dataset(**NETWORK, **IN_MM, source="image_and_shape")
    notes = [note["note"] for note in manager.upload(TRACED)["notes"]]
    assert any("0.01 cm" in note and "2 mm" in note for note in notes)
    assert scale_of(manager) == (2, "mm", "dataset")
    manager.ok("PATCH", "~", {"pixel_size": None})
    assert scale_of(manager) == (0.01, "cm", "file")


def test_a_gt_folder_remembers_which_sizes_a_person_set_for_an_item(admin):
    manager = admin.with_dataset({"a.png": png(BAR), "b.png": png(BAR.T)}, **NETWORK, **IN_MM)
    manager.ok("PUT", f"/items/{manager.item(1)['id']}/scale", IN_MM)
    copy = admin.with_dataset(zipped(manager), **NETWORK, pixel_size=5, unit="um")
    assert [scale_of(copy, 0), scale_of(copy, 1)] == [(5, "um", "dataset"), (2, "mm", "item")]
    copy.ok("PATCH", "~", {"pixel_size": None})
    assert scale_of(copy, 0) == (2, "mm", "file")


def test_the_preview_shows_the_scales_and_offers_the_dpi(admin):
    manager = admin.with_dataset(**NETWORK)
    scan = saved(Image.fromarray(BAR.T), dpi=(254, 254))
    upload = send(manager, {"a.tif": imagej(BAR, 0.5), "b.png": scan})
    found = preview(manager, upload)
    assert [(each["size"], each["origin"]) for each in found["scales"] + found["dpi_scales"]] == [
        ("0.5 µm", "picture"),
        ("1 px", "none"),
        ("0.1 mm", "dpi"),
    ]
    manager.ok("PUT", f"{upload}/options", {"use_dpi": True})
    assert preview(manager, upload)["dpi_scales"] == []
    manager.ok("POST", f"{upload}/confirm")
    manager.progress()
    assert scale_of(manager, 1) == (0.1, "mm", "file")


@pytest.mark.sql
def test_a_second_upload_adds_nothing_but_the_scale_that_pages_had_lost(admin, site):
    files = {"a.tif": imagej(np.stack([BAR, BAR[::-1]]), 0.5, metadata={"axes": "TYX"})}
    manager = admin.with_dataset(files, **NETWORK)
    as_an_earlier_version_stored_them(site)
    assert scale_of(manager)[2] == "none"
    report = manager.upload(files)
    assert (report["imported"], report["unchanged"]) == (0, 2)
    assert [scale_of(manager, 0), scale_of(manager, 1)] == [(0.5, "um", "file")] * 2


@pytest.mark.sql
def test_an_upgrade_finds_the_scale_of_a_page_in_its_upload(admin, site):
    pages, series = np.stack([BAR, BAR[::-1]]), {"metadata": {"axes": "TYX"}}
    files = {
        "near/a.tif": imagej(pages, 0.5, **series),
        "far/a.tif": imagej(pages[:, :, 1:], 2, **series),
        "plain/a.tif": tiff(pages[:, ::-1], **series),
        "b.tif": ome(BAR.T * 1.0, X=3),  # Pillow cannot read it, so it is stored anew
    }
    manager = admin.with_dataset(files, **NETWORK)
    as_an_earlier_version_stored_them(site)
    upgrade(site)
    sizes = {
        each["name"]: scale_of(manager, n)[0] for n, each in enumerate(manager.ok("GET", "~/items"))
    }
    wanted = {"near": 0.5, "far": 2, "plain": 1}
    assert sizes == {"b": 3} | {f"{at}/a_page{n}": wanted[at] for at in wanted for n in (1, 2)}


@pytest.mark.sql
def test_an_upgrade_reads_stored_tiffs_and_keeps_a_size_that_a_person_typed(admin, site):
    manager = admin.with_dataset({"a.tif": imagej(BAR, 0.5), "b.tif": imagej(BAR.T, 0.5)})
    as_an_earlier_version_stored_them(site)
    manager.ok("PUT", f"/items/{manager.item(1)['id']}/scale", {"pixel_size": 0.5, "unit": "um"})
    upgrade(site)
    assert [scale_of(manager, 0), scale_of(manager, 1)] == [
        (0.5, "um", "file"),
        (0.5, "um", "item"),
    ]


def test_an_upgrade_reads_only_the_items_that_can_state_a_scale(admin, site, monkeypatch):
    picture = saved(photograph(BAR.shape), "JPEG")
    files = {"a.jpg": picture, "a_mask.png": png(BAR)}
    files |= {"b.png": saved(photograph(BAR.shape)), "b_mask.tif": imagej(BAR, 0.5)}
    manager = admin.with_dataset(files, source="image_and_shape")
    as_an_earlier_version_stored_them(site)
    with site.read() as db:
        stored = {item.name: set(item.files.values()) for item in db.scalars(select(Item))}
    digests, read = set(), site.storage.read
    monkeypatch.setattr(site.storage, "read", lambda digest: digests.add(digest) or read(digest))
    upgrade(site)
    assert digests == stored["b"]
    assert scale_of(manager, 1) == (0.5, "um", "file")


@pytest.mark.parametrize(("size", "source"), [(0.01, "dataset"), (0.02, "item")])
@pytest.mark.parametrize("kind", ["tracing", "gt_folder"])
def test_an_upgrade_tells_a_files_size_from_a_persons(admin, site, kind, size, source):
    files = TRACED
    if kind == "gt_folder":
        files = zipped(
            admin.with_dataset({"a.png": png(BAR)}, **NETWORK, pixel_size=0.01, unit="cm")
        )
    manager = admin.with_dataset(files, **NETWORK, **IN_MM, source="image_and_shape")
    as_an_earlier_version_stored_them(site, pixel_size=size, unit="cm")
    upgrade(site)
    assert (scale_of(manager)[2], manager.item()["stated_scale"]["origin"]) == (source, kind)
