"""A download holds all that people decided, an import gives it back, a release lists changes."""

import csv
import io
import json
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from midrib.cli.main import app
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.migrate import migrate
from tests.support.geometry.networks import (
    as_opened,
    axis_of,
    crossed,
    lattice,
    plant,
    segment_at,
    tip_at,
)
from tests.support.people import PASSWORD, Export, Person
from tests.support.shapes import photograph, png, saved, star
from tests.support.sites import run_all_jobs, serving_in_process

RELEASED = Path(__file__).parents[2] / "released/sites"
TREES = {"structure": "tree", "votes_needed": 1}
IN_MM = {"pixel_size": 0.5, "unit": "mm"}
on_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


def submit_untouched(person):
    while task := person.next_task():
        response = person.submit(task, targets=[as_opened(t) for t in task["targets"]])
        assert response.status_code == 200, response.text


def review(manager, index, **changes):
    """The decision, with those changes."""
    item = manager.item(index)
    (target,) = item["targets"]
    decided = target["decision"] or {"tips": target["opening"], **target["opening_markup"]}
    kept = {k: decided[k] for k in ("tips", "cuts", "crossings", "roots", "labels") if k in decided}
    targets = [{"id": target["id"], **kept, **changes}]
    manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": targets})


def axis(manager, index):
    return axis_of(manager.item(index)["targets"][0])


def bytes_of(export):
    return export.fp.getvalue()


def repacked(export, **changed):
    """With those files replaced, or left out if they are None."""
    files = {path: export.read(path) for path in export.namelist()} | changed
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path, data in files.items():
            if data is not None:
                archive.writestr(path, data)
    return buffer.getvalue()


def decided_in(read):
    """All that a folder with the part `branches` says of its items."""
    manifest = json.loads(read("manifest.json"))
    drawn = {path: digest for path, digest in manifest["files"].items() if "/" in path}
    return drawn, manifest["splits"], sorted(read("branches.csv").decode().splitlines())


def changes_of(manager):
    changed = manager.report("~/release-outlook")["changes"]["changed"]
    return {aspect: named["names"] for aspect, named in changed.items()}


@pytest.fixture
def trees(admin):
    """In each item, people have departed from the suggestion."""
    files = {"train/plant.png": png(plant()), "x/lattice.png": png(lattice())}
    manager = admin.with_dataset(files, **TREES, **IN_MM, labels=["main", "side  root"])
    first, second = axis(manager, 0), axis(manager, 1)
    labels = {"main": [segment_at(first, 60, 40)], "side  root": [segment_at(first, 130, 217)]}
    review(manager, 0, crossings=[], roots=[tip_at(first, 60, 250)], labels=labels)
    tips = sorted(set(range(second.tip_count)) - {tip_at(second, 300, 200)})
    review(manager, 1, tips=tips, cuts=[segment_at(second, 220, 130)], crossings=[])
    manager.ok("PUT", "/items/2/scale", {"pixel_size": 20, "unit": "µm"})
    manager.curate("split", [1], split="test")
    manager.curate("label", [2], label="")
    return manager


@on_sqlite
@pytest.mark.parametrize("source", ["shape", "skeleton"])
def test_a_default_download_imports_as_the_same_trees(admin, trees, source):
    download = trees.release("1")[1] if source == "shape" else trees.export()
    copy = admin.with_dataset({"gt.zip": bytes_of(download)}, **TREES, source=source)
    copy.ok("PATCH", "~", {"labels": ["main"]})  # Its strands keep the labels that they came with.
    submit_untouched(copy)
    review(copy, 0)  # The plant has a loop, which only a reviewer can accept.
    original, again = (each.export(include="branches") for each in (trees, copy))
    assert decided_in(again.read) == decided_in(original.read)
    rows = list(csv.DictReader(io.StringIO(again.text("branches.csv"))))
    assert {(row["name"], row["unit"]) for row in rows} == {
        ("train/plant", "mm"),
        ("x/lattice", "µm"),
    }
    assert {row["label"] for row in rows} == {"", "main", "side  root"}
    assert again.json("manifest.json")["splits"] == {"train/plant": "test"}


@on_sqlite
def test_skeletonize_gives_a_download_back_and_then_its_own_output(trees, tmp_path):
    (source := tmp_path / "gt.zip").write_bytes(bytes_of(trees.export()))
    expected = decided_in(trees.export(include="branches").read)
    for out in (tmp_path / "first", tmp_path / "second"):
        line = f"skeletonize {source} --out {out} --structure tree --include branches"
        assert CliRunner().invoke(app, line.split(), catch_exceptions=False).exit_code == 0
        assert decided_in(lambda path, out=out: (out / path).read_bytes()) == expected
        source = out


@on_sqlite
def test_each_of_several_targets_keeps_its_markup(admin):
    values = (crossed(60) + 2 * (lattice() & ~crossed(60, 15))).astype("uint8")
    settings = {"structure": "network", "votes_needed": 1}
    manager = admin.with_dataset(
        {"a.png": saved(Image.fromarray(values))}, **settings, masks="labels", labels=["v"]
    )
    task = manager.next_task()
    first, second = task["targets"]
    manager.submit(
        task, targets=[as_opened(first, crossings=[]), as_opened(second, labels={"v": [1]})]
    )
    copy = admin.with_dataset({"gt.zip": bytes_of(manager.export())}, **settings)
    submit_untouched(copy)
    original, again = (each.export(include="branches") for each in (manager, copy))
    assert decided_in(again.read) == decided_in(original.read)
    assert [t["network"]["labels"] for t in again.json("graph/a.json")["targets"]] == [
        {},
        {"v": [1]},
    ]


@on_sqlite
def test_an_import_says_what_it_changes_or_cannot_keep(admin, trees):
    files = {"gt.zip": bytes_of(trees.export())}
    shapes = admin.with_dataset(pixel_size=2, unit="mm")
    notes = [n["note"] for n in shapes.upload(files)["notes"] if n["file"] == "train/plant.json"]
    assert any("of 0.5 mm. The size that was set, 2 mm, is used" in note for note in notes)
    assert any("strand labels are left out" in note for note in notes)

    full = admin.with_dataset(files, structure="network", labels=["MAIN", *"abcdefgh"])
    assert "no room for 'side  root'" in full.items()["train/plant"]["failure"]
    full.ok("PATCH", "~", {"labels": ["MAIN"]})
    full.ok("POST", f"/items/{full.items()['train/plant']['id']}/prepare", {})
    markup = full.item()["targets"][0]["opening_markup"]
    assert (markup.keys(), list(markup["labels"])) == ({"labels"}, ["MAIN", "side  root"])


@on_sqlite
def test_a_mend_of_an_imported_network_keeps_its_markup_elsewhere(admin, trees):
    copy = admin.with_dataset({"gt.zip": bytes_of(trees.export())}, **TREES)
    item = copy.item()
    stroke = {"points": [[200, 235], [240, 245]], "radius": 3, "erases": False}
    mending = {"target_id": item["targets"][0]["id"], "strokes": [stroke]}
    copy.ok("POST", f"/items/{item['id']}/mendings", mending)
    (target,) = copy.item()["targets"]
    mended, markup = axis_of(target), target["opening_markup"]
    assert mended.tip_point(tip_at(mended, 240, 245))[0] > 230
    assert markup["roots"] == [tip_at(mended, 60, 250)]
    assert markup["labels"]["main"] == [segment_at(mended, 60, 40)]


@on_sqlite
def test_an_import_takes_edited_splits_and_labels_and_reports_a_stray_row(admin):
    manager = admin.with_dataset({f"{n}.png": png(star(n)) for n in (3, 4)}, votes_needed=1)
    table = "name,target,label,split\n3,0,three,test\n4,0,,\nnine,0,,train\n"
    edited = repacked(manager.finish(), **{"measures.csv": table, "measures.csv.1.bak": "old"})
    copy = admin.with_dataset()
    report = copy.upload({"gt.zip": edited})
    (note,) = report["notes"]
    assert (note["file"], "nine" in note["note"], report["rejected"]) == ("measures.csv", True, [])
    assert [item["split"] for item in copy.items().values()] == ["test", None]
    assert copy.item()["targets"][0]["label"] == "three"


def test_a_release_lists_each_kind_of_change_and_no_other(trees):
    trees.release("1")
    review(trees, 0), review(trees, 1)
    assert changes_of(trees) == {}
    first = axis(trees, 0)
    crossings = trees.item(0)["targets"][0]["opening_markup"]["crossings"]
    review(trees, 0, crossings=crossings, roots=[tip_at(first, 60, 15)])
    review(trees, 1, labels={"main": [segment_at(axis(trees, 1), 100, 130)]})
    trees.ok("PATCH", "~", {"pixel_size": 1})
    view, export = trees.release("2")
    assert export.text("changes.csv").splitlines()[1:] == [
        "train/plant,changed,crossings",
        "train/plant,changed,roots",
        "x/lattice,changed,strand labels",
        "train/plant,changed,scale",
    ]
    assert view["card"]["changes"]["changed"]["scale"]["names"] == ["train/plant"]
    assert changes_of(trees) == {}


@on_sqlite
def test_another_photograph_under_an_old_name_is_a_change(admin):
    def files(seed):
        return {"a.png": saved(photograph(star().shape, seed)), "a_mask.png": png(star())}

    manager = admin.with_dataset(files(1), source="image_and_shape", votes_needed=1)
    manager.finish(), manager.release("1", include=["image"])
    for seed, expected in [(1, {}), (2, {"picture": ["a"]})]:
        manager.curate("delete"), manager.upload(files(seed)), manager.finish()
        assert changes_of(manager) == expected


@pytest.fixture
def upgraded(tmp_path):
    """`tests/released/scripts/make_networks.py` tells its story."""
    with closing(Site(Settings(data_dir=tmp_path))) as site:
        restore_backup(site.database, site.storage, RELEASED / "backup-networks.zip")
        migrate(site.database)
        with serving_in_process(site) as http:
            yield replace(Person.signed_in(http, "admin", lambda _: run_all_jobs(site)), dataset=1)


def test_an_upgraded_site_downloads_its_markup_and_compares_with_its_old_release(upgraded):
    assert list(upgraded.export().json("graph/a.json")["targets"][0]["network"]["labels"]) == [
        "lateral"
    ]
    assert changes_of(upgraded) == {}
    review(upgraded, 0, labels={}), review(upgraded, 1)
    upgraded.ok("PUT", "/items/2/scale", {"pixel_size": None})
    expected = {"strand labels": ["a"], "scale": ["b"]}
    for name, changes in [("ann", expected), ("bo", {"scale": ["b"], "votes": ["a", "b"]})]:
        person = Person.signed_in(upgraded.http, name, upgraded.wait_for_jobs)
        person.ok("POST", "/me/erasure", {"votes": "delete", "password": PASSWORD})
        upgraded.progress()
        assert changes_of(upgraded) == changes


def test_an_old_release_imports_with_its_skeletons_and_scales(upgraded):
    old = Export(io.BytesIO(upgraded.call("GET", "/releases/1/download").content))
    parts = ("graphml", "swc", "rsml")
    for kept in parts:
        # `a` takes its scale from the manifest, and `b` from the one part that is left.
        gone = {f"{part}/{name}.{part}" for part in parts for name in "ab"} - {f"{kept}/b.{kept}"}
        files = {"gt.zip": repacked(old, **dict.fromkeys(gone))}
        copy = upgraded.with_dataset(files, **TREES, source="skeleton")
        submit_untouched(copy)
        export = copy.export()
        assert export.json("manifest.json")["scales"] == {
            "a": IN_MM,
            "b": {"pixel_size": 20, "unit": "µm"},
        }
    assert (export.mask("skeleton/a.png") == old.mask("skeleton/a.png")).all()

    # With `branches.csv` alone, `b` is known only not to have the folder's scale.
    table = upgraded.export(include="branches").read("branches.csv")
    files = {
        "gt.zip": repacked(old, **dict.fromkeys([*gone, "rsml/b.rsml"]), **{"branches.csv": table})
    }
    copy = upgraded.with_dataset(**TREES)
    (note,) = copy.upload(files)["notes"]
    assert (note["file"], "in µm" in note["note"]) == ("b.json", True)
    submit_untouched(copy)
    assert copy.export().json("manifest.json")["scales"] == {"a": IN_MM}


def test_new_releases_of_an_upgraded_site_have_todays_trees_and_the_old_one_stays(upgraded):
    stored = upgraded.call("GET", "/releases/1/download").content
    first, second = (upgraded.release(name, include=["swc", "rsml"])[1] for name in "23")
    download = upgraded.export(include="swc,rsml")
    for path in ("swc/a.swc", "rsml/b.rsml"):
        assert first.read(path) == second.read(path) == download.read(path)
    assert "# pixel_size 500 um\n# no soma 1\n# type 5 lateral\n" in first.text("swc/a.swc")
    assert "<unit>um</unit>" in first.text("rsml/b.rsml")
    assert upgraded.call("GET", "/releases/1/download").content == stored
    assert Export(io.BytesIO(stored)).text("swc/a.swc").startswith("# pixel_size 0.5 mm\n")


@on_sqlite
def test_a_download_with_a_file_for_each_tree_imports_as_the_same_item(admin):
    values = np.hstack([plant(), 2 * plant()]).astype("uint8")
    manager = admin.with_dataset({"a.png": saved(Image.fromarray(values))}, **TREES, masks="labels")
    submit_untouched(manager)
    download = manager.export(include="swc,rsml")
    copy = admin.with_dataset({"gt.zip": bytes_of(download)}, **TREES)
    submit_untouched(copy)
    again = copy.export(include="swc,rsml")
    assert list(copy.items()) == ["a"]
    for path in ("swc/a.swc", "swc_trees/a.0.swc", "swc_trees/a.1.swc", "rsml/a.rsml"):
        assert again.read(path) == download.read(path)
