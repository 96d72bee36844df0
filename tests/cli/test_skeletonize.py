import csv
import hashlib
import json

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import midrib
from midrib.cli.main import app
from tests.support.shapes import disc, files_in, photograph, png, saved, star, stars, zipped


def skeletonize(line):
    return CliRunner().invoke(app, ["skeletonize", *line.split()], catch_exceptions=False)


def rows(folder):
    return list(csv.DictReader((folder / "measures.csv").read_text().splitlines()))


def test_one_file_gives_a_gt_folder_with_the_functions_skeleton(tmp_path, write):
    write({"star.png": png(star())})
    result = skeletonize("star.png --out gt --include thumb")
    assert (result.exit_code, result.stdout) == (0, "Wrote 1 skeleton to gt\n")
    files = files_in(tmp_path / "gt")
    listed = json.loads(files.pop("manifest.json"))["files"]
    assert listed == {path: hashlib.sha256(data).hexdigest() for path, data in files.items()}
    assert "thumb/star.png" in listed
    written = np.asarray(Image.open(tmp_path / "gt/skeleton/star.png"))
    assert np.array_equal(written, midrib.skeletonize(star()).mask * 255)


def test_a_folder_and_its_zip_give_the_same_bytes_on_any_number_of_cores(tmp_path, write):
    files = {f"sky/{name}": data for name, data in stars(20).items()}
    write({f"in/{name}": data for name, data in files.items()} | {"in.zip": zipped(files)})
    assert skeletonize("in --out one --jobs 1").exit_code == 0
    assert skeletonize("in.zip --out two --jobs 2").exit_code == 0
    assert len(rows(tmp_path / "one")) == 20
    assert files_in(tmp_path / "one") == files_in(tmp_path / "two")


def test_each_refusal_is_named_and_the_rest_is_done(tmp_path, write):
    good = png(star())
    write({"in/a.png": good, "in/A.gif": good, "in/[red].png": b"", "in/.DS_Store": b"junk"})
    result = skeletonize("in --out gt")
    assert result.exit_code == 1
    assert result.stderr.splitlines() == [
        "Refused [red].png: The file is empty.",
        "Refused a.png: Its name, less the extension, is taken by A.gif.",
    ]
    assert [row["name"] for row in rows(tmp_path / "gt")] == ["A"]


@pytest.mark.parametrize(("holes", "endpoints"), [("small", "0"), ("fill", "2")])
def test_holes_are_kept_or_filled(tmp_path, write, holes, endpoints):
    write({"ring.png": png(disc(30, hole=10))})
    skeletonize(f"ring.png --out gt --holes {holes}")
    assert rows(tmp_path / "gt")[0]["endpoints"] == endpoints


@pytest.mark.parametrize(
    "line",
    [
        "missing --out gt",
        "in --out gt --k 5",
        "in --out gt --method thinning",
        "in --out gt --include pictures",
        "in --out gt --zip-encoding nonsense",
        "in --out in",
        "in --out gt --include history",
        "shape --out .",
    ],
)
def test_wrong_usage_changes_nothing(tmp_path, write, line):
    write({"in/a.png": png(star()), "shape/a.png": png(~star())})
    before = files_in(tmp_path)
    assert skeletonize(line).exit_code == 2
    assert files_in(tmp_path) == before


def test_a_second_run_replaces_the_first_and_does_not_read_it(tmp_path, write):
    write({"in/a.png": png(star()), "in/gt/notes.txt": b"mine"})
    assert skeletonize("in --out in/gt --include thumb").exit_code == 0
    assert skeletonize("in --out in/gt").exit_code == 0
    made = {"shape/a.png", "skeleton/a.png", "graph/a.json", "measures.csv", "manifest.json"}
    assert files_in(tmp_path / "in/gt").keys() == made | {"notes.txt"}


def test_voted_gt_is_never_written_over(tmp_path, write):
    write({"a.png": png(star()), "gt/manifest.json": b'{"origin": "voted", "files": {}}'})
    result = skeletonize("a.png --out gt")
    assert (result.exit_code, "voted GT" in result.stderr) == (2, True)
    assert list(files_in(tmp_path / "gt")) == ["manifest.json"]


def test_a_standard_sets_the_level_of_detail_and_the_output_is_still_automatic(write, tmp_path):
    write({"in/star.png": png(star()), "bad.json": b'{"format_version": 2, "weight": 1}'})
    for name, weight in (("simple", 0.2), ("usual", 9)):
        standard = json.dumps({"format_version": 1, "weight": weight})
        write({f"{name}.json": standard.encode("utf-16")})
        assert skeletonize(f"in --out {name} --standard {name}.json").exit_code == 0
    assert [rows(tmp_path / name)[0]["endpoints"] for name in ("simple", "usual")] == ["2", "6"]
    manifest = json.loads((tmp_path / "simple/manifest.json").read_text())
    assert (manifest["origin"], manifest["settings"]["standard"]["weight"]) == ("automatic", 0.2)
    refused = skeletonize("in --out other --standard bad.json")
    assert (refused.exit_code, "format_version" in refused.stderr) == (2, True)
    assert skeletonize("in --out other --standard usual.json --method dce").exit_code == 2


def test_a_label_map_gives_a_skeleton_for_each_value(tmp_path, write):
    labels = np.hstack([star(5, 61) * 100, star(6, 61) * 200]).astype(np.uint8)
    write({"a.png": saved(Image.fromarray(labels))})
    result = skeletonize("a.png --out gt")
    assert [(row["target"], row["endpoints"]) for row in rows(tmp_path / "gt")] == [
        ("0", "5"),
        ("1", "6"),
    ]
    assert "--masks binary" in result.stderr
    assert skeletonize("a.png --out gt --values 200").stdout == "Wrote 1 skeleton to gt\n"
    assert json.loads((tmp_path / "gt/manifest.json").read_text())["settings"]["values"] == "200"


def test_photographs_with_annotations_give_a_folder_to_train_on(tmp_path, write):
    photo = saved(photograph((161, 161)), "JPEG")
    write(
        {"in/val/a.jpg": photo, "in/val/a_one.png": png(star(5)), "in/val/a_two.png": png(star())}
    )
    line = "in --out gt --source image_and_shape --include image"
    assert "--annotations" in skeletonize(line).stderr
    assert (
        skeletonize(f"{line} --pictures {{name}}.jpg --annotations {{name}}_one.png").exit_code == 0
    )
    assert [(row["name"], row["split"], row["endpoints"]) for row in rows(tmp_path / "gt")] == [
        ("val/a", "val", "5")
    ]
    assert (tmp_path / "gt/image/val/a.jpg").read_bytes() == photo


def test_a_photograph_is_not_thresholded_into_a_network(tmp_path, write):
    write({"in/a.png": saved(photograph()), "in/b.png": png(star())})
    result = skeletonize("in --out gt --structure network")
    assert "Refused a.png: It looks like a photograph" in result.stderr
    assert [row["name"] for row in rows(tmp_path / "gt")] == ["b"]
