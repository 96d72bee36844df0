import csv
import json

import pytest
from typer.testing import CliRunner

from midrib.cli.main import app
from tests.support.shapes import png, star


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def endpoints(path):
    return json.loads(path.read_text())["targets"][0]["endpoints"]


def draw_boxes(path, points, scale=1):
    shapes = [
        {
            "label": "keep",
            "shape_type": "rectangle",
            "points": [[scale * (x + 3), scale * (y + 3)], [scale * (x - 3), scale * (y - 3)]],
        }
        for x, y in points
    ]
    size = {"imageWidth": round(161 * scale), "imageHeight": round(161 * scale)}
    path.write_text(json.dumps({"shapes": shapes, **size}))


@pytest.mark.parametrize(("part", "scale"), [("skeleton", 1), ("thumb", 256 / 161)])
def test_rectangles_keep_their_endpoints(tmp_path, monkeypatch, part, scale):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name in "abc":
        (tmp_path / f"in/{name}.png").write_bytes(png(star()))
    run("skeletonize in --out rich --method dce --k 50 --include thumb")
    rich = endpoints(tmp_path / "rich/graph/a.json")
    draw_boxes(tmp_path / f"rich/{part}/a.json", rich[::2], scale)
    draw_boxes(tmp_path / f"rich/{part}/b.json", rich[:1], scale)
    draw_boxes(tmp_path / f"rich/{part}/z.json", rich, scale)
    result = run("prune rich rich --out gt")
    assert (result.exit_code, result.stdout) == (1, "Wrote 1 skeleton to gt\n")
    assert result.stderr.splitlines() == [
        "Items that have no boxes, and are left out: 2",
        f"Refused {part}/b.json: Its rectangles hold 1 of a target's endpoints. Box at least two.",
        f"Refused {part}/z.json: rich has no item of its name.",
    ]
    assert endpoints(tmp_path / "gt/graph/a.json") == rich[::2]
    assert run("skeletonize in --out gt").exit_code == 2


def test_a_pruned_tree_has_its_network_parts(tmp_path, write):
    write({"in/a.png": png(star())})
    run("skeletonize in --out rich --structure tree --pixel-size 2 --unit mm")
    kept = endpoints(tmp_path / "rich/graph/a.json")[:3]
    draw_boxes(tmp_path / "rich/skeleton/a.json", kept)
    assert run("prune rich rich --out gt --include branches,graphml,svg,swc,rsml").exit_code == 0
    with (tmp_path / "gt/branches.csv").open() as table:
        rows = list(csv.DictReader(table))
    assert {(row["name"], row["unit"]) for row in rows} == {("a", "mm")}
    assert (tmp_path / "gt/svg/a.svg").read_text().count("<polyline") == len(rows) == 3
    assert all((tmp_path / f"gt/{part}/a.{part}").exists() for part in ("graphml", "swc", "rsml"))


def test_a_part_for_trees_is_refused_for_shapes(tmp_path, write):
    write({"in/a.png": png(star())})
    run("skeletonize in --out rich")
    result = run("prune rich rich --out gt --include swc")
    assert (result.exit_code, "needs the structure tree" in result.stderr) == (2, True)
    assert not (tmp_path / "gt").exists()
