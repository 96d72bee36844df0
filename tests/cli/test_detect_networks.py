"""`detect --graphs` and `segment`, with a model of networks or trees."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageDraw
from pycocotools import mask as coco_mask

from midrib.formats.predictions.skeleton_maps import encode_shape_map
from midrib.formats.stored.model_card import CARD
from tests.support.shapes import png, saved, zipped

pytestmark = pytest.mark.usefixtures("torch")

RING = 2 * np.pi * 30


def strands():
    """A ring, and two lines of 100 px with a gap of 3 px between them."""
    drawing = ImageDraw.Draw(picture := Image.new("1", (140, 130)))
    drawing.ellipse((38, 8, 102, 72), outline=1, width=5)
    drawing.line((20, 100, 120, 100), 1, 3)
    drawing.line((20, 106, 120, 106), 1, 3)
    return np.asarray(picture.convert("L")) > 0


def photograph_of(shape):
    noise = np.random.default_rng(0).integers(0, 12, (*shape.shape, 3))
    return Image.fromarray((190 - 130 * shape[..., None] + noise).astype(np.uint8))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    torch = pytest.importorskip("torch", reason="the extra `models` is not installed")
    from midrib.formats.gt.scale import StatedScale
    from midrib.formats.stored.model_card import RunSettings, TrainingSubject
    from midrib.models.detectors.runs import TrainingCallbacks, train_thin
    from midrib.models.detectors.thin.masked_picture import MaskedPicture

    picture = MaskedPicture("a", np.asarray(photograph_of(strands())), strands())
    subject = TrainingSubject(structure="network", scale=StatedScale(pixel_size=0.5, unit="mm"))
    folder, settings = tmp_path_factory.mktemp("model"), RunSettings.of("thin", epochs=2)
    device, callbacks = torch.device("cpu"), TrainingCallbacks()
    train_thin([lambda: picture], settings, folder, device, callbacks, subject=subject)
    return folder


@pytest.fixture
def model(trained, write):
    write({f"model/{file.name}": file.read_bytes() for file in trained.iterdir()})
    write({"in/turned.png": saved(photograph_of(strands().T))})


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_photographs_become_a_table_of_lengths_with_loops_and_neighbours(model, command, write):
    write({"in/blank.png": saved(Image.new("RGB", (60, 40), "grey")), "in/bad.png": b"junk"})
    line = "detect model in --out gt --graphs --include branches,image --pixel-size 0.1 --unit mm"
    result = command(line)
    assert (result.exit_code, result.stdout) == (1, "Wrote 2 skeletons to gt\n")
    assert "blank.png: The model found nothing in it." in result.stderr

    rows = sorted(rows_of("gt/branches.csv"), key=lambda row: float(row["length"]))
    assert {(row["name"], row["target"], row["unit"]) for row in rows} == {("turned", "0", "mm")}
    assert [float(row["length"]) for row in rows] == pytest.approx([10, 10, RING / 10], rel=0.05)
    assert [float(row["mean_width"]) for row in rows] == pytest.approx([0.3, 0.3, 0.5], abs=0.1)
    assert rows[2]["from"] == rows[2]["to"]
    manifest = json.loads(Path("gt/manifest.json").read_text())
    assert (manifest["settings"]["structure"], manifest["without_targets"]) == (
        "network",
        ["blank"],
    )
    assert Image.open("gt/image/turned.png").size == (130, 140)

    assert command("skeletonize gt --out again --structure network --include branches").stdout
    assert rows_of("again/branches.csv") == rows_of("gt/branches.csv")


def test_a_files_scale_is_used_and_the_models_is_only_offered(model, command):
    pixels, tags = np.asarray(photograph_of(strands())), {"unit": "um"}
    tifffile.imwrite("in/scope.tif", pixels, imagej=True, resolution=(0.5, 0.5), metadata=tags)
    result = command("detect model in --out gt --graphs --include branches")
    units = {row["name"]: row["unit"] for row in rows_of("gt/branches.csv")}
    assert units == {"scope": "um", "turned": "px"}
    (note,) = (line for line in result.stderr.splitlines() if "measured in pixels" in line)
    assert note.startswith("turned.png")
    assert note.endswith("add --pixel-size 0.5 --unit mm.")


def test_a_model_of_trees_gives_trees(model, command):
    card = json.loads(Path("model", CARD).read_text())
    assert (
        "needs the structure tree"
        in command("detect model in --out t --graphs --include swc").stderr
    )
    Path("model", CARD).write_text(json.dumps(card | {"subject": {"structure": "tree"}}))
    assert command("detect model in --out t --graphs --include swc,branches").exit_code == 0
    assert all(row["order"] for row in rows_of("t/branches.csv"))
    assert Path("t/swc/turned.swc").exists()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--include branches", "add --graphs"),
        ("--graphs --pixel-size 2", "go together"),
        ("--graphs --include history", "Only a server"),
        ("--graphs --include lengths", "no part 'lengths'"),
    ],
)
def test_wrong_options_are_refused_before_anything_is_written(model, command, options, reason):
    result = command(f"detect model in --out gt {options}")
    assert (result.exit_code, reason in result.stderr, Path("gt").exists()) == (2, True, False)


def test_a_run_that_can_read_nothing_leaves_the_earlier_folder(model, command, write):
    command("detect model in --out gt --graphs")
    write({"in/turned.png": b"junk"})
    assert command("detect model in --out gt --graphs").exit_code == 1
    assert Path("gt/graph/turned.json").exists()


def test_the_map_of_a_shape_is_scored_by_its_centre_line(write, command):
    shape = np.kron(strands(), np.ones((4, 4), bool))
    soft = np.where(shape, np.random.default_rng(0).integers(200, 256, shape.shape), 5)
    write({"masks/a.png": png(shape), "maps/a.png": encode_shape_map(soft.astype(np.uint8))})
    command("skeletonize masks --structure network --out gt")
    assert json.loads(command("evaluate maps gt --json").stdout)["f1"] > 0.97
    assert json.loads(command("evaluate maps gt --json --metric aep").stdout)["aep"] < 1


def test_detect_says_that_its_map_is_of_a_shape(model, command):
    command("detect model in --out maps")
    assert Path("maps/turned.png").read_bytes() == encode_shape_map(
        np.asarray(Image.open("maps/turned.png"))
    )


def test_a_width_that_a_detector_of_skeletons_made_up_is_not_exported(model, command, monkeypatch):
    from midrib.evaluation.detection.scoring import ScoringProtocol
    from midrib.models.detectors.detector import Detector, DetectorOutput

    line = np.zeros((140, 130), np.uint8)
    line[70, 10:120] = 255
    output = DetectorOutput(line, lambda level: ScoringProtocol().targets(line / 255, level))
    monkeypatch.setattr(Detector, "detect", lambda *_: output)
    card = json.loads(Path("model", CARD).read_text())
    for structure in ("shape", "network"):
        Path("model", CARD).write_text(json.dumps(card | {"subject": {"structure": structure}}))
        command(f"detect model in --out {structure} --graphs --include branches,radius,graphml")
        (row,) = rows_of(f"{structure}/branches.csv")
        assert (float(row["length"]), row["mean_width"]) == (pytest.approx(110, abs=8), "")
        assert not np.asarray(Image.open(f"{structure}/radius/turned.png")).any()
        assert (
            '<data key="node_radius"' not in Path(structure, "graphml/turned.graphml").read_text()
        )


@pytest.mark.full
def test_thin_is_run_without_the_libraries_of_other_models_or_the_server(model):
    script = (
        "import sys; from midrib.cli.main import app;"
        "app('segment in --out found.json --model model'.split(), standalone_mode=False);"
        "app('detect model in --out maps'.split(), standalone_mode=False);"
        "assert not {'sqlalchemy', 'timm', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert Path("found.json").exists()


def test_a_channel_is_read_alone(model, command, write):
    grey = photograph_of(strands()).getchannel(0)
    other = Image.fromarray(np.asarray(grey)[::-1])
    write({"two/a.png": saved(Image.merge("RGB", (other, grey, other))), "one/a.png": saved(grey)})
    command("detect model two --out chosen --channel 2")
    command("detect model one --out plain")
    assert Path("chosen/a.png").read_bytes() == Path("plain/a.png").read_bytes()


def test_segment_takes_a_trained_model_or_its_zip(model, command, write):
    write({"model.zip": zipped({file.name: file.read_bytes() for file in Path("model").iterdir()})})
    for name in ("model", "model.zip"):
        assert command(f"segment in --out found.json --model {name}").exit_code == 0
        (annotation,) = json.loads(Path("found.json").read_text())["annotations"]
        found, truth = coco_mask.decode(annotation["segmentation"]) > 0, strands().T
        assert (found & truth).sum() / (found | truth).sum() > 0.85
        assert annotation["score"] > 0.5
    for name, reason in [("in", "could not be loaded"), ("lost.zip", "There is no file lost.zip")]:
        assert reason in command(f"segment in --out other.json --model {name}").stderr
