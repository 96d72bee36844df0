import csv
import json
from xml.etree import ElementTree

import morphio
import networkx
import numpy as np
import pytest

from tests.support.geometry.networks import crossed, lattice, plant
from tests.support.shapes import blobs, photograph, png, saved

ALL = "branches,graphml,svg,swc,rsml"
IN_MM = ("--pixel-size", "0.5", "--unit", "mm")


def rows_of(folder):
    with (folder / "branches.csv").open() as table:
        return list(csv.DictReader(table))


def length_of(rows):
    return sum(float(row["length"]) for row in rows)


@pytest.fixture
def midrib(command):
    return lambda *words: command(" ".join(map(str, words)))


@pytest.fixture
def skeletonized(midrib, tmp_path):
    def skeletonized(shape, *options):
        (tmp_path / "a.png").write_bytes(png(shape))
        out = tmp_path / f"gt{len(list(tmp_path.iterdir()))}"
        result = midrib(
            "skeletonize", tmp_path / "a.png", "--out", out, "--holes", "keep", *options
        )
        assert result.exit_code == 0, result.output
        return out

    return skeletonized


def test_a_tree_opens_in_outside_readers_with_the_same_lengths(skeletonized):
    out = skeletonized(plant(), "--structure", "tree", *IN_MM, "--include", ALL)
    rows = rows_of(out)
    assert ",".join(rows[0]) == (
        "name,target,branch,from,to,length,mean_width,min_width,max_width,tortuosity,unit,"
        "strand,parent,order,label,projected_length,measured_length"
    )
    assert {(row["unit"], row["parent"], row["order"]) for row in rows} == {
        ("mm", "", "0"),
        ("mm", "0", "1"),
    }
    assert length_of(row for row in rows if row["order"] == "0") == pytest.approx(237 / 2, abs=1.5)

    graph = networkx.read_graphml(out / "graphml/a.graphml")
    assert networkx.is_tree(graph)
    assert graph.size("length") == pytest.approx(length_of(rows))
    assert all({"x", "y", "radius"} <= node.keys() for _, node in graph.nodes(data=True))

    sections = morphio.Morphology(out / "swc/a.swc").sections
    lengths = [
        np.linalg.norm(np.diff(section.points, axis=0), axis=1).sum() for section in sections
    ]
    assert len(lengths) == len(rows)
    assert sum(lengths) / 1000 == pytest.approx(length_of(rows), rel=0.005)

    rsml = ElementTree.parse(out / "rsml/a.rsml")
    assert [len(main.findall("root")) for main in rsml.iterfind("scene/plant/root")] == [3]
    assert (rsml.findtext("metadata/unit"), rsml.findtext("metadata/resolution")) == ("mm", "2")
    assert float(rsml.findall("scene/plant/root/geometry/polyline/point")[-1].get("y")) > 245

    drawn = ElementTree.parse(out / "svg/a.svg").findall(".//{*}polyline")
    assert [line.get("data-length") for line in drawn] == [row["length"] for row in rows]
    settings = json.loads((out / "manifest.json").read_text())["settings"]
    assert settings.items() >= {"structure": "tree", "pixel_size": 0.5, "unit": "mm"}.items()


@pytest.mark.parametrize(("kind", "unit", "per_mm"), [("swc", "um", 1000), ("rsml", "mm", 1)])
def test_an_exported_tree_comes_back_as_a_tracing(
    skeletonized, midrib, tmp_path, kind, unit, per_mm
):
    out = skeletonized(plant(), "--structure", "tree", *IN_MM, "--include", ALL)
    (given := tmp_path / "given").mkdir()
    (given / "a.jpg").write_bytes(saved(photograph(plant().shape), "JPEG"))
    (given / f"a.{kind}").write_bytes((out / kind / f"a.{kind}").read_bytes())
    options = "--source", "image_and_shape", "--structure", "tree", "--include", "branches"
    assert midrib("skeletonize", given, "--out", tmp_path / "back", *options).exit_code == 0
    before, after = rows_of(out), rows_of(tmp_path / "back")
    assert len(after) == len(before)
    assert length_of(after) / per_mm == pytest.approx(length_of(before), rel=0.005)
    assert {row["unit"] for row in after} == {unit}


@pytest.mark.parametrize("shape", [lattice(), blobs(3, smoothness=0.8)], ids=["loop", "specks"])
def test_loops_and_loose_parts_still_give_a_file_of_trees(skeletonized, shape):
    out = skeletonized(shape, "--structure", "tree", "--include", ALL)
    paths = list(out.glob("swc_trees/a.*.swc")) or [out / "swc/a.swc"]
    assert sum(len(morphio.Morphology(path).root_sections) for path in paths)
    graph = networkx.read_graphml(out / "graphml/a.graphml")
    assert graph.number_of_edges() == len(rows_of(out))


def test_a_crossing_changes_the_graph_and_no_pixel(skeletonized):
    shape, network = (
        skeletonized(crossed(90), "--structure", structure, "--include", "branches")
        for structure in ("shape", "network")
    )
    assert (shape / "skeleton/a.png").read_bytes() == (network / "skeleton/a.png").read_bytes()
    assert len(rows_of(shape)) >= 4
    assert [(row["unit"], row["order"]) for row in rows_of(network)] == [("px", "")] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--include swc --structure network", "needs the structure tree"),
        ("--structure tree --method dce", "no --method"),
        ("--pixel-size 0.5", "go together"),
        ("--unit mm", "go together"),
        ("--pixel-size 0 --unit mm", "from 1e-9"),
        ("--pixel-size nan --unit mm", "from 1e-9"),
        ("--pixel-size 1 --unit =cmd", "16 letters"),
    ],
)
def test_options_that_do_not_fit_are_wrong_usage(midrib, tmp_path, options, message):
    (tmp_path / "a.png").write_bytes(png(lattice()))
    result = midrib("skeletonize", tmp_path / "a.png", "--out", tmp_path / "gt", *options.split())
    assert result.exit_code == 2
    assert message in " ".join(result.output.split())
    assert not (tmp_path / "gt").exists()
