"""A tracing goes through import, an untouched submission and export, and stays what it was."""

import pytest

from tests.support.geometry.tracings import NEURON_SWC
from tests.support.traced_items import (
    BLANK,
    TRACED,
    assert_same_strands,
    roots_in,
    rows_in,
    strands_in,
    submit_untouched,
)


def table_of(export):
    return rows_in(export.text("branches.csv"))


def test_a_neuron_keeps_its_depth_radii_and_types_through_export_and_import(admin):
    manager = admin.with_dataset({"a.png": BLANK, "a.swc": NEURON_SWC}, **TRACED)
    assert manager.item()["targets"][0]["axis"]["format_version"] == 3
    submit_untouched(manager)
    export = manager.export(include="branches,image")
    rows = {float(row["length"]): row for row in table_of(export)}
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


def labelled_plant(primary, *laterals):
    def root(label, *points, inside=""):
        line = "".join(f'<point x="{x}" y="{y}"/>' for x, y in points)
        return (
            f'<root label="{label}"><geometry><polyline>{line}</polyline></geometry>{inside}</root>'
        )

    places = zip(laterals, range(20, 140, 6), strict=False)
    inside = "".join(root(label, (104, y), (150, y + 5)) for label, y in places)
    main = root(primary, (100, 10), (100, 150), inside=inside)
    return f"<rsml><scene><plant>{main}</plant></scene></rsml>"


@pytest.mark.parametrize(
    ("labels", "listed"),
    [
        (["root_0", "lat_1", "lat_2", "lat_2"], set()),
        (["1", "1.1", "1.2", "diseased"], {"diseased"}),
        (["A", "B", "C", "D", "dead", "dead"], {"dead"}),
        (["tap", "order 2", "order 2"], {"tap", "order 2"}),
    ],
)
def test_names_of_single_roots_stay_on_them_and_off_the_list(admin, labels, listed):
    manager = admin.with_dataset({"a.png": BLANK, "a.rsml": labelled_plant(*labels)}, **TRACED)
    submit_untouched(manager)
    export = manager.export(include="branches")
    assert {row["label"] for row in table_of(export)} == set(labels)
    copy = admin.with_dataset({"gt.zip": export.fp.getvalue()}, **TRACED | {"source": "skeleton"})
    assert [set(each.ok("GET", "~")["labels"]) for each in (manager, copy)] == [listed] * 2


def test_labels_that_the_dataset_has_no_room_for_are_kept(admin):
    rsml = labelled_plant("Main", *(f"kind {number // 2}" for number in range(20)))
    manager = admin.with_dataset({"a.png": BLANK, "a.rsml": rsml}, **TRACED, labels=["MAIN"])
    labels = manager.ok("GET", "~")["labels"]
    assert (len(labels), labels[0]) == (9, "MAIN")
    submit_untouched(manager)
    expected = roots_in(rsml.replace("Main", "MAIN"))
    export = manager.export(include="branches")
    assert_same_strands(strands_in(table_of(export)), expected)

    # The file's labels do not keep a manager's own labels off the list.
    manager.ok("PATCH", "~", {"labels": ["diseased"]})
    assert table_of(manager.export(include="branches")) == table_of(export)

    copy = admin.with_dataset({"gt.zip": export.fp.getvalue()}, **TRACED | {"source": "skeleton"})
    submit_untouched(copy)
    assert table_of(copy.export(include="branches")) == table_of(export)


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
    rows = table_of(manager.export(include="branches"))
    assert len(plants) == 5
    for path in plants:
        expected = roots_in(path.read_bytes())
        assert_same_strands(strands_in(row for row in rows if row["name"] == path.stem), expected)
