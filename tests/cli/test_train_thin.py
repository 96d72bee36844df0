"""`midrib train` and `benchmark` on a GT folder of networks or trees."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from midrib.demo.photographs import drawn_photograph
from midrib.formats.stored.model_card import TrainingSubject, read_model_card
from tests.support.shapes import png, saved
from tests.support.tracing_files import root, rsml

pytestmark = pytest.mark.usefixtures("torch")

ONE_STEP = "--minutes 1e-9"


@pytest.fixture
def make_gt(write, command):
    def make(*names, options="--structure network"):
        for seed, name in enumerate(names):
            picture, shape = drawn_photograph(seed, (150, 120))
            deep = Image.fromarray(picture[..., 1].astype(np.uint16) * 16)
            write({f"in/images/{name}.png": saved(deep), f"in/masks/{name}.png": png(shape)})
        command(f"skeletonize in --source image_and_shape --include image --out gt {options}")

    return make


def card_of(folder):
    return read_model_card(Path(folder, "card.json").read_bytes())


def test_one_picture_trains_thin_and_the_card_says_what_it_shows(make_gt, command):
    make_gt("a", options="--structure tree --no-crossings --pixel-size 0.2 --unit mm")
    result = command(f"train gt --out m {ONE_STEP} --size 640")
    assert result.exit_code == 0
    assert "Training Thin with 1 picture," in result.stderr
    assert "neither --backbone nor --size" in result.stderr
    card = card_of("m")
    assert (card.format_version, card.settings.backbone, card.settings.size) == (2, None, None)
    scale = {"pixel_size": 0.2, "unit": "mm"}
    assert card.subject == TrainingSubject(structure="tree", strands_cross=False, scale=scale)


def test_the_card_has_no_scale_unless_all_items_share_it(make_gt, command):
    make_gt("a", "b", options="--structure network --pixel-size 0.2 --unit mm")
    manifest = json.loads(Path("gt/manifest.json").read_text())
    scales = {name: {"pixel_size": 0.3, "unit": "mm"} for name in ("b", "images/b")}
    Path("gt/manifest.json").write_text(json.dumps(manifest | {"scales": scales}))
    command(f"train gt --out m {ONE_STEP}")
    assert card_of("m").subject == TrainingSubject(structure="network")


def test_with_no_split_train_it_trains_on_all_but_test(make_gt, command):
    make_gt("val/a", "b", "test/c")
    assert "trains on all but test" in command(f"train gt --out m {ONE_STEP}").stderr
    assert (card_of("m").data.pictures, list(card_of("m").scores)) == (2, ["test"])


def test_an_ignore_region_that_fits_no_item_is_named(make_gt, command, write):
    make_gt("a")
    everything = png(np.ones((120, 150), bool))
    write({"gt/ignore/a.png": everything, "gt/ignore/images/a.png": everything})
    said = command(f"train gt --out m {ONE_STEP}").stderr
    assert (said.count("is not used"), "ignore/a.png is not used" in said) == (1, True)
    assert "No picture to train on has a shape outside its ignore region" in said


def test_it_never_trains_on_test(make_gt, command):
    make_gt("test/a")
    assert "Every item is in the split test" in command(f"train gt --out m {ONE_STEP}").stderr
    assert not Path("m").exists()


def test_a_killed_run_ends_as_one_that_was_not_and_is_scored_by_centre_lines(
    make_gt, command, monkeypatch
):
    from midrib.cli.models.training_progress import ConsoleProgress
    from midrib.models.detectors import runs

    make_gt("train/a", "test/b")
    assert command("benchmark gt --out b --models thin --epochs 1").exit_code == 0
    [row] = csv.DictReader(Path("b/table.csv").read_text().splitlines())
    assert min(float(row[column]) for column in ("f1", "graph_f1", "flipped")) > 0.8

    with monkeypatch.context() as patch:
        patch.setattr(runs, "_SAVING_SECONDS", (0, 0))
        patch.setattr(ConsoleProgress, "on_checkpoint", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            command("train gt --out cut --epochs 1")
    result = command("train gt --out cut --epochs 1")
    assert "Resuming from step 1," in result.stderr
    cut, whole = (Path(folder, "model.safetensors") for folder in ("cut", "b/models/thin"))
    assert cut.read_bytes() == whole.read_bytes()
    score = card_of("cut").scores["test"]
    assert score.centre_line_f1 > 0.85
    assert f"{score.centre_line_f1:.4f}" in result.stdout


def test_a_model_of_tracings_with_no_radii_gives_lengths_and_no_widths(write, command):
    line = [(10, 20), (60, 45), (130, 50)]
    ImageDraw.Draw(picture := Image.new("L", (140, 70), 40)).line(line, 200, 2)
    write({"in/a.png": saved(picture), "in/a.rsml": rsml(root(line)).encode()})
    write({"new/b.png": saved(picture)})
    command("skeletonize in --source image_and_shape --structure tree --include image --out gt")
    command("train gt --out m --epochs 1")
    assert command("detect m new --out found --graphs --include branches").exit_code == 0
    [row] = csv.DictReader(Path("found/branches.csv").read_text().splitlines())
    assert (float(row["length"]), row["mean_width"]) == (pytest.approx(126, rel=0.1), "")
