"""A tracing goes through import, an untouched submission and export, and stays what it was."""

import csv
import io
from collections import defaultdict
from math import dist
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.support.geometry.networks import as_opened
from tests.support.geometry.tracings import NEURON_SWC
from tests.support.shapes import png

TRACED = {"source": "image_and_shape", "structure": "tree", "votes_needed": 1}
BLANK = png(np.zeros((160, 200), bool))


def submit_untouched(manager):
    while task := manager.next_task():
        response = manager.submit(task, targets=list(map(as_opened, task["targets"])))
        assert response.status_code == 200, response.text
    manager.progress()


def rows_in(export):
    return list(csv.DictReader(io.StringIO(export.text("branches.csv"))))


def strands_in(rows):
    """Returns the order, label and length of each strand, and its parent's length."""
    lengths, strands = defaultdict(float), {}
    for row in rows:
        lengths[row["target"], row["strand"]] += float(row["length"])
        strands[row["target"], row["strand"]] = row
    return [
        (int(row["order"]), row["label"], lengths[key], lengths[key[0], row["parent"]])
        for key, row in strands.items()
    ]


def roots_in(parent, order=0, parent_length=0):
    """Returns the same of an RSML file."""
    for root in parent.findall("root"):
        points = root.find("geometry/polyline")
        line = [(float(point.get("x")), float(point.get("y"))) for point in points]
        length = sum(map(dist, line, line[1:]))
        yield order, root.get("label", ""), length, parent_length
        yield from roots_in(root, order + 1, length)


def assert_same_strands(found, expected):
    found, expected = (sorted(strands) for strands in (found, expected))
    assert [strand[:2] for strand in found] == [strand[:2] for strand in expected]
    for column in (2, 3):
        lengths, stated = (sorted(s[column] for s in strands) for strands in (found, expected))
        assert lengths == pytest.approx(stated, abs=0.03)


def test_a_neuron_keeps_its_depth_radii_and_types_through_export_and_import(admin):
    manager = admin.with_dataset({"a.png": BLANK, "a.swc": NEURON_SWC}, **TRACED)
    assert manager.item()["targets"][0]["axis"]["format_version"] == 3
    submit_untouched(manager)
    export = manager.export(include="branches,image")
    rows = {float(row["length"]): row for row in rows_in(export)}
    assert (float(rows[50]["projected_length"]), float(rows[50]["mean_width"])) == (40, 3)
    assert (rows[50]["order"], rows[25]["order"]) == ("0", "1")
    assert rows[75]["label"] == "axon" != rows[50]["label"]
    assert rows[75]["mean_width"] == rows[75]["max_width"] == ""
    (target,) = export.json("graph/a.json")["targets"]
    assert target["endpoints"] == [[100, 20], [125, 60], [160, 115]]

    copy = admin.with_dataset({"gt.zip": export.fp.getvalue()}, **TRACED | {"source": "skeleton"})
    submit_untouched(copy)
    again = copy.export(include="branches")
    for path in ("branches.csv", "graph/a.json", "skeleton/a.png"):
        assert again.read(path) == export.read(path)


def test_labels_that_the_dataset_has_no_room_for_are_kept(admin):
    def root(label, *points, inside=""):
        line = "".join(f'<point x="{x}" y="{y}"/>' for x, y in points)
        return (
            f'<root label="{label}"><geometry><polyline>{line}</polyline></geometry>{inside}</root>'
        )

    laterals = "".join(root(f"r{y}", (104, y), (150, y + 5)) for y in range(20, 140, 10))
    main = root("Main", (100, 10), (100, 150), inside=laterals)
    rsml = f"<rsml><scene><plant>{main}</plant></scene></rsml>"
    manager = admin.with_dataset({"a.png": BLANK, "a.rsml": rsml}, **TRACED, labels=["MAIN"])
    labels = manager.ok("GET", "~")["labels"]
    assert (len(labels), labels[0]) == (9, "MAIN")
    submit_untouched(manager)
    expected = roots_in(ElementTree.fromstring(rsml.replace("Main", "MAIN")).find("scene/plant"))
    export = manager.export(include="branches")
    assert_same_strands(strands_in(rows_in(export)), expected)

    # The file's names for its roots do not keep a manager's own labels off the list.
    manager.ok("PATCH", "~", {"labels": ["diseased"]})
    assert rows_in(manager.export(include="branches")) == rows_in(export)

    copy = admin.with_dataset({"gt.zip": export.fp.getvalue()}, **TRACED | {"source": "skeleton"})
    submit_untouched(copy)
    assert rows_in(copy.export(include="branches")) == rows_in(export)


def test_a_tracing_in_a_dataset_of_shapes_keeps_its_tips_and_adds_no_labels(admin):
    files = {"a.png": BLANK, "a.swc": NEURON_SWC}
    manager = admin.with_dataset(files, **TRACED | {"structure": "shape"})
    assert manager.ok("GET", "~")["labels"] == []
    manager.vote()
    manager.progress()
    (target,) = manager.export().json("graph/a.json")["targets"]
    assert target["endpoints"] == [[100, 20], [125, 60], [160, 115]]


@pytest.mark.real_data
def test_traced_plants_keep_every_root(admin, real_data):
    plants, files = sorted(real_data.glob("networks/roots/valRSML/*.rsml")), {}
    for path in plants:
        files[path.name] = path.read_bytes()
        files[f"{path.stem}.jpg"] = (path.parents[1] / "val" / f"{path.stem}.jpg").read_bytes()
    manager = admin.with_dataset(files, **TRACED)
    submit_untouched(manager)
    rows = rows_in(manager.export(include="branches"))
    assert len(plants) == 5
    for path in plants:
        expected = [r for plant in ElementTree.parse(path).iter("plant") for r in roots_in(plant)]
        assert_same_strands(strands_in(row for row in rows if row["name"] == path.stem), expected)
