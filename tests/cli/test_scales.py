import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import networkx
import numpy as np
import pytest
from PIL import Image
from pyarrow import parquet

from tests.support.calibrated import BAR, imagej, ome
from tests.support.shapes import saved

NETWORK = "--structure network --include branches"
SCAN = saved(Image.fromarray(BAR), dpi=(254, 254))


@pytest.fixture
def measure(command):
    def measure(source, options="", out="gt"):
        result = command(f"skeletonize {source} --out {out} {NETWORK}{options}")
        assert result.exit_code == 0, result.output
        with Path(out, "branches.csv").open() as table:
            rows = list(csv.DictReader(table))
        sizes = {
            row["name"]: (float(row["length"]), float(row["mean_width"]), row["unit"])
            for row in rows
        }
        return sizes, " ".join(result.output.split())

    return measure


def about(length, width, unit):
    return pytest.approx(length, rel=0.03), pytest.approx(width, rel=0.03), unit


def test_the_commands_size_comes_before_the_files_with_a_note(write, measure):
    write({"a.tif": imagej(BAR, 0.5)})
    assert measure("a.tif")[0] == {"a": about(60, 4.5, "um")}
    sizes, said = measure("a.tif", " --pixel-size 2 --pixel-height 3 --unit mm")
    assert sizes == {"a": about(240, 27, "mm")}
    assert "states a pixel size of 0.5 µm. The size that was set, 2 x 3 mm, is used" in said


def test_oblong_pixels_are_in_every_part_and_survive_a_second_import(write, measure):
    write({"in/flat.tif": ome(BAR, X=0.5, Y=1), "in/tall.tif": ome(BAR.T, X=0.5, Y=1)})
    sizes, _ = measure("in", ",graphml,svg,parquet")
    assert sizes == {"flat": about(60, 9, "um"), "tall": about(120, 4.5, "um")}
    stated = {"pixel_size": 0.5, "pixel_height": 1, "unit": "um"}
    assert json.loads(Path("gt/manifest.json").read_text())["scales"]["flat"] == stated
    assert networkx.read_graphml("gt/graphml/flat.graphml").graph.items() >= stated.items()
    table = parquet.read_table(next(Path("gt/data").iterdir()))
    assert table.select(list(stated)).to_pylist() == [stated, stated]
    line = ElementTree.parse("gt/svg/flat.svg").find(".//{*}polyline")
    assert float(line.get("stroke-width")) == pytest.approx(9, abs=0.3)
    assert measure("gt", " --source skeleton", out="again")[0] == sizes


def test_a_gt_folders_size_gives_way_unless_a_person_set_it_for_the_item(write, measure):
    write({"in/a.tif": imagej(BAR, 0.5), "in/b.tif": imagej(BAR[::-1], 0.5)})
    measure("in")
    manifest = json.loads(Path("gt/manifest.json").read_text())
    manifest["scales"]["b"]["set_for_item"] = True
    write({"gt/manifest.json": json.dumps(manifest).encode()})
    sizes, _ = measure("gt", " --pixel-size 1 --unit mm", out="again")
    assert sizes == {"a": about(120, 9, "mm"), "b": about(60, 4.5, "um")}
    assert json.loads(Path("again/manifest.json").read_text())["scales"]["b"]["set_for_item"]


def test_a_tracing_lies_on_the_projection_of_its_stack_and_takes_its_scale(write, measure):
    stack = np.random.default_rng(0).poisson(20, (5, *BAR.shape)).astype("u2")
    stack[2][BAR] += 700
    stack[2, 3, 3] = 65535
    tracing = b"1 1 20 34 0 4.5 -1\n2 3 140 34 0 4.5 1\n"
    write({"in/a.ome.tif": ome(stack, "ZYX", X=0.5), "in/a.swc": tracing})
    sizes, _ = measure("in", ",image --source image_and_shape")
    assert sizes == {"a.ome": about(60, 4.5, "um")}
    shown = np.asarray(Image.open("gt/image/a.ome.png"))
    assert shown[BAR].min() > 200 > 30 > np.median(shown)


def test_a_dpi_is_noted_and_not_assumed(write, measure):
    write({"a.png": SCAN})
    sizes, said = measure("a.png")
    assert (sizes["a"][2], "a pixel is 0.1 mm" in said) == ("px", True)
    sizes, said = measure("a.png", " --use-dpi")
    assert (sizes["a"], "dpi" in said) == (about(12, 0.9, "mm"), False)


def test_a_dry_run_shows_each_scale_and_where_it_is_from(write, command):
    write({"in/a.tif": imagej(BAR, 0.5), "in/b.png": SCAN})
    said = " ".join(command("import in --dry-run").output.split())
    assert "0.5 µm the picture's calibration 1" in said
    assert "a pixel is 0.1 mm. If they are scans, --use-dpi" in said
    found = json.loads(command("import in --dry-run --json --pixel-size 2 --unit mm").stdout)
    assert found["scales"] == [{"size": "2 mm", "origin": "dataset", "count": 2}]
    assert (found["dpi_scales"], len(found["notes"])) == ([], 1)
