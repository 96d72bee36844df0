import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from midrib.cli.main import app
from tests.support.shapes import files_in, png, star


def test_a_dry_run_reports_items_and_refusals_and_writes_only_its_sheet(write, command, tmp_path):
    files = {"in/train/bird/a.png": png(star()[:150]), "in/val/camel/b.png": b""}
    write(files)
    result = command("import --dry-run in --json")
    target = {"label": "bird", "area": star().sum()}
    assert result.exit_code == 1
    assert json.loads(result.stdout) == {
        "items": [
            {
                "name": "train/bird/a",
                "split": "train",
                "width": 161,
                "height": 150,
                "targets": [target],
            }
        ],
        "rejected": [{"file": "val/camel/b.png", "reason": "The file is empty."}],
        "notes": [],
        "pairings": [],
        "split_sources": {"train": ["folder names"]},
        "label_sources": {"bird": ["folder names"]},
        "small_targets": 0,
        "ignored": 0,
        "scales": [{"size": "1 px", "origin": "none", "count": 1}],
        "dpi_scales": [],
    }
    assert files_in(tmp_path) == files
    result = command("import --dry-run in/train --sheet sheet.png")
    assert (result.exit_code, result.stdout.split()[:4]) == (0, ["Split", "Items", "train", "1"])
    assert Image.open(tmp_path / "sheet.png").width > 100


def test_a_label_that_the_output_cannot_encode_is_escaped(write):
    write({"in/鳥/a.png": png(star()), "in/camel/b.png": png(star(3))})
    result = CliRunner(charset="cp1252").invoke(app, ["import", "--dry-run", "in"])
    assert result.exit_code == 0
    assert r"\u9ce5" in result.stdout


@pytest.mark.parametrize("options", ["", "--dry-run --values x", "--dry-run --annotations x"])
def test_wrong_usage_is_said_before_anything_is_read(write, command, options):
    write({"a.png": png(star())})
    result = command(f"import a.png {options}")
    assert (result.exit_code, result.stdout) == (2, "")


PAIRS = "--source image_and_shape"
LABELME = "labelme/instance_segmentation"
DRIVE = "--pictures {split}/images/{name}_*.tif --annotations {split}/1st_manual/{name}_manual1.gif"
ROOTS = "--pictures {split}/{name}.jpg --annotations {split}RSML/{name}.rsml"
CRACKS = "--pictures image/{name}.jpg --annotations groundTruth/{name}.mat --variable Segmentation"


@pytest.mark.parametrize(
    ("folder", "options", "targets", "left_out", "refused"),
    [
        pytest.param("mpeg7", "", [1] * 1400, 0, 0, marks=pytest.mark.full),
        ("mpeg7-gif", "", [1] * 3, 0, 0),
        ("kimia216", "", [1] * 216, 0, 0),
        ("tetrapod120", "", [1] * 120, 0, 0),
        ("horses", PAIRS, [1] * 60, 0, 0),
        (f"{LABELME}/data_annotated", PAIRS, [3, 6, 3], 0, 0),
        (f"{LABELME}/data_dataset_coco", PAIRS, [3, 6, 3], 0, 0),
        (f"{LABELME}/data_dataset_voc", PAIRS, [3, 6, 3], 0, 0),
        ("labelme/primitives", PAIRS, [5], 3, 0),
        ("labelme/tutorial", PAIRS, [4], 0, 0),
        ("networks/drive", PAIRS, [], 0, 5),
        ("networks/drive", DRIVE, [1] * 5, 3, 0),
        ("networks/cracks", f"{CRACKS} --values 2", [1] * 12, 1, 2),
        ("networks/cracks/image", "", [], 0, 14),
        ("networks/roots", f"{PAIRS} --masks binary", [1] * 5, 0, 0),
        ("networks/roots", f"{PAIRS} {ROOTS}", [1] * 5, 1, 0),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_public_dataset_is_read_from_its_own_layout(
    real_data, command, folder, options, targets, left_out, refused
):
    report = json.loads(command(f"import --dry-run {real_data / folder} --json {options}").stdout)
    assert [len(item["targets"]) for item in report["items"]] == targets
    assert sum("left out" in note for note in report["notes"]) == left_out
    assert len(report["rejected"]) == refused


def test_coco_is_read_with_its_crowds_reported(real_data, command):
    report = json.loads(command(f"import --dry-run {real_data}/coco --json {PAIRS}").stdout)
    assert (len(report["items"]), sum(len(item["targets"]) for item in report["items"])) == (
        50,
        377,
    )
    assert ["crowd" in note for note in report["notes"]] == [True] * 5
