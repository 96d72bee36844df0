import csv
import json
import shutil
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from PIL import Image

from midrib.formats.stored.model_card import MODELS
from midrib.models import availability
from tests.support.detectors import QUICKLY, painted_stars
from tests.support.released_models import WITH_A_BACKBONE
from tests.support.shapes import files_in, png, saved, star, zipped
from tests.support.traced_items import PLANT_FILES

BRIEFLY = f"{QUICKLY} --model hed --epochs 3"


@pytest.fixture
def gt(write, command):
    write({f"in/{name}": data for name, data in painted_stars(train=4, val=1, test=2).items()})
    command("skeletonize in --source image_and_shape --include image --out gt")


def test_tracings_are_trained_on_and_scored_as_they_are_drawn(backbone, write, command):
    write({f"in/{n}{path}": data for n in range(4) for path, data in PLANT_FILES.items()})
    command("skeletonize in --source image_and_shape --structure tree --include image --out gt")
    assert json.loads(command("evaluate gt/skeleton gt --json").stdout)["f1"] == 1
    assert command(f"train gt --out m {QUICKLY} --model hed --epochs 1").exit_code == 0
    assert len(card_of("m")["progress"]["losses"]) == 1


def card_of(folder):
    return json.loads(Path(folder, "card.json").read_text())


def weights_of(folder):
    return Path(folder, "model.safetensors").read_bytes()


def set_splits(*splits):
    """As a spreadsheet saves it where the decimal mark is a comma."""
    names = json.loads(Path("gt/manifest.json").read_text())["splits"]
    rows = [("Name", "Split"), *zip(names, splits, strict=True)]
    Path("gt/measures.csv").write_text("".join(f"{';'.join(row)}\n" for row in rows), "utf-8-sig")


def check_that_it_learned(folder, command):
    losses = [point["loss"] for point in card_of(folder)["progress"]["losses"]]
    assert len(losses) == 16
    assert fmean(losses[-3:]) < 0.9 * fmean(losses[:3])

    maps = f"{folder}-maps"
    result = command(f"detect {folder} gt --out {maps} --split test")
    assert result.stdout == f"Wrote 2 maps to {maps}\n"
    result = command(f"evaluate {maps} gt --split test --json")
    assert result.exit_code == 0
    assert json.loads(result.stdout)["f1"] == card_of(folder)["scores"]["test"]["f1"] > 0.05


@pytest.mark.full
@pytest.mark.parametrize("model", WITH_A_BACKBONE)
def test_each_architecture_learns_and_its_saved_copy_gives_the_same_map(
    backbone, gt, command, monkeypatch, model
):
    from midrib.models.detectors import runs
    from midrib.models.detectors.detector import Detector

    trained = []
    monkeypatch.setattr(
        runs, "Detector", lambda *arguments: trained.append(Detector(*arguments)) or trained[0]
    )
    assert command(f"train gt --out m {QUICKLY} --model {model} --epochs 16").exit_code == 0
    assert sorted(files_in(Path("m"))) == ["card.json", "model.safetensors"]
    check_that_it_learned("m", command)

    soft = np.asarray(Image.open("m-maps/images/test/star0.png"))
    picture = Image.open(f"gt/{MODELS[model].reads}/images/test/star0.png").convert("RGB")
    assert soft.any()
    assert np.array_equal(soft, trained[0].detect(np.asarray(picture)).soft)


def test_a_killed_run_ends_as_one_that_was_not_and_the_test_split_has_no_say(
    backbone, gt, command, monkeypatch
):
    from midrib.cli.models.training_progress import ConsoleProgress
    from midrib.models.detectors import runs

    command(f"train gt --out whole {BRIEFLY}")
    shutil.copy("gt/image/images/val/star0.png", "gt/image/images/test/star0.png")
    with monkeypatch.context() as patch:
        patch.setattr(runs, "_SAVING_SECONDS", (0, 0))
        patch.setattr(ConsoleProgress, "on_checkpoint", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            command(f"train gt --out cut {BRIEFLY}")
    assert "not trained to the end" in command("detect cut gt --out maps").stderr
    assert "trained with --seed 0" in command(f"train gt --out cut {BRIEFLY} --seed 1").stderr
    assert "Resuming from step 1," in command(f"train gt --out cut {BRIEFLY}").stderr
    assert weights_of("cut") == weights_of("whole")
    cut, whole = card_of("cut"), card_of("whole")
    assert (cut["data"], cut["threshold"]) == (whole["data"], whole["threshold"])
    assert cut["scores"]["test"] != whole["scores"]["test"]

    set_splits("val", "test", *["train"] * 4, "val")
    command(f"train gt --out cut {BRIEFLY}")
    assert weights_of("cut") == weights_of("whole")
    assert [score["images"] for score in card_of("cut")["scores"].values()] == [2, 1]

    shutil.copy("gt/image/images/val/star0.png", "gt/image/images/train/star0.png")
    assert "trained on other data" in command(f"train gt --out cut {BRIEFLY}").stderr


def test_a_benchmark_writes_its_tables_and_its_models_give_graphs(backbone, gt, command, write):
    line = f"benchmark gt --out b --models HED,midrib {QUICKLY} --epochs 16"
    assert command(line).exit_code == 0
    for model in ("hed", "midrib"):
        check_that_it_learned(f"b/models/{model}", command)
    hed, midrib = csv.DictReader(Path("b/table.csv").read_text().splitlines())
    assert float(midrib["f1"]) == pytest.approx(
        card_of("b/models/midrib")["scores"]["test"]["f1"], abs=1e-3
    )
    best = max(hed["f1"], midrib["f1"])
    assert min(float(midrib[column]) for column in ("graph_f1", "turned", "flipped")) > 0.4
    assert f"| 16 | **{best}** |" in Path("b/table.md").read_text()
    assert rf"& 16 & \textbf{{{best}}} &" in Path("b/table.tex").read_text()
    assert all(Image.open(f"b/{name}.png").width > 600 for name in ("curves", "examples"))

    picture = Image.open("in/images/test/star0.png")
    upright = Image.Exif()
    upright[274] = 3
    write(
        {
            "model.zip": zipped(files_in(Path("b/models/midrib"))),
            "new/é1.png": saved(picture),
            "new/é2.tif": saved(picture.rotate(180), "TIFF", exif=upright),
            "new/é2.webp": saved(picture, "WEBP"),
            "new/dot1.png": saved(picture.resize((1, 1))),
            "new/broken.jpg": b"junk",
            "new/.DS_Store": b"junk",
        }
    )
    result = command("detect model.zip new --out found --graphs")
    assert (result.exit_code, result.stdout) == (1, "Wrote 3 skeletons to found\n")
    assert "Refused broken.jpg: It is not a PNG" in result.stderr
    assert "Refused é2.webp: é2.tif has the same name" in result.stderr
    assert Path("found/graph/é1.json").read_text() == Path("found/graph/é2.json").read_text()
    assert command("match found é1 é2 --out pair.png").exit_code == 0

    for out, reason in [("new", "write over the input"), ("gt/skeleton", "a part of a GT folder")]:
        assert reason in command(f"detect model.zip new --out {out}").stderr
    assert (
        "holds voted GT or other work" in command("detect model.zip new --out gt --graphs").stderr
    )


def test_a_model_is_only_data(backbone, gt, command, torch):
    command(f"train gt --out m {BRIEFLY}")
    card = card_of("m")
    for change, reason in [
        ({"backbone": "local-dir:m"}, "not valid as the card"),
        ({"model": "base"}, "not valid as the card"),
        ({"model": "srn"}, "not the network of its card"),
    ]:
        Path("m/card.json").write_text(json.dumps(card | {"settings": card["settings"] | change}))
        assert reason in command("detect m gt --out maps").stderr
    Path("m/card.json").write_text(json.dumps(card))
    torch.save({}, "m/model.safetensors")
    assert "is damaged" in command("detect m gt --out maps").stderr


def test_what_stands_in_the_way_is_named_with_its_remedy(torch, gt, command, write, monkeypatch):
    def refusal(line):
        result = command(f"{line} --out m")
        assert (result.exit_code, Path("m").exists()) == (2, False)
        return result.stderr

    assert "Give one of them" in refusal("train gt --minutes 1 --epochs 1")
    assert "minutes: Input should be greater than 0" in refusal("train gt --minutes 0")
    assert "no pretrained backbone called resnet19" in refusal("train gt --backbone resnet19")
    assert "feature maps in stages" in refusal("train gt --backbone vit_tiny_patch16_224")
    assert "There is no model 'sam'" in refusal("benchmark gt --models hed,sam")
    assert "`midrib skeletonize` makes one" in refusal("train in")
    write({"shapes/a.png": png(star())})
    command("skeletonize shapes --out plain")
    assert "`--include image`" in refusal("train plain")
    assert "This has 1. Give items" in refusal("train plain --model unet")
    set_splits(*["Training"] * 7)
    assert "No item is in the split val or test" in refusal("benchmark gt")
    set_splits("train", "train", *["test"] * 5)
    assert "at least 4 pictures in the split train" in refusal("train gt")
    monkeypatch.setattr(availability, "are_installed", lambda: False)
    for line in ("train gt", "detect gt gt", "benchmark gt"):
        assert "pip install '.[models]'" in refusal(line)
