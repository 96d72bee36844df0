import csv
import io
import json

import numpy as np
import pytest
from matplotlib import colormaps
from PIL import Image
from scipy import ndimage
from scipy.io import savemat

from tests.support.shapes import png, saved, stars, zipped


def line(row, start=10, stop=30):
    """In a picture whose diagonal is 100, so that pixels match within 1."""
    mask = np.zeros((60, 80), bool)
    mask[row, start:stop] = True
    return mask


def mat(**variables):
    savemat(buffer := io.BytesIO(), variables)
    return buffer.getvalue()


@pytest.fixture
def scores(write, command):
    def scores(predictions, truths, options=""):
        write({f"p/{name}": data for name, data in predictions.items()})
        write({f"t/{name}": data for name, data in truths.items()})
        return json.loads(command(f"evaluate p t --json {options}").stdout)

    return scores


def test_f1_and_aep_worked_out_by_hand(scores):
    # Of a's 15 pixels, 10 are 1 from its truth of 20, and 5 are 4 from it. b is exact.
    predictions = {"a.png": png(line(21, 10, 20) | line(24, 25, 30)), "b.png": png(line(9))}
    truths = {"a.png": png(line(20)), "b.png": png(line(9))}
    f1 = scores(predictions, truths, "--metric f1")
    assert (f1["precision"], f1["recall"], len(f1["curve"])) == (30 / 35, 30 / 40, 1)
    assert f1["f1"] == pytest.approx(0.8)
    aep = scores({}, {}, "--metric aep")
    assert aep["aep"] == pytest.approx((10 * 1 + 5 * 4) / 15 / 2)
    gaps = np.hypot([1, 2, 3, 4], 1).sum() + np.hypot(1, 4)
    assert aep["aep_reverse"] == pytest.approx((10 + gaps + 5 * 4) / 20 / 2)


def test_a_true_pixel_matches_only_one_detection(scores):
    result = scores({"a.png": png(line(19) | line(21))}, {"a.png": png(line(20))})
    assert (result["precision"], result["recall"]) == (0.5, 1)


def test_a_soft_map_is_scaled_and_suppressed_and_its_best_threshold_is_found(scores):
    right, wrong = line(20, 0, 80), line(45, 0, 80)
    soft = ndimage.gaussian_filter(right + 0.4 * wrong, 2)
    result = scores({"a.mat": mat(anything=soft / 7)}, {"a.png": png(right)}, "--thresholds 3")
    assert [(p["threshold"], p["precision"], p["recall"]) for p in result["curve"]] == [
        (0.25, 0.5, 1),
        (0.5, 1, 1),
        (0.75, 1, 1),
    ]
    assert (result["f1"], result["threshold"]) == (1, 0.5)


def test_each_way_of_saving_a_skeleton_scores_the_same(scores):
    mask = line(20)
    forms = {
        "ones.png": saved(Image.fromarray(mask.astype(np.uint8))),
        "inverted.png": png(~mask),
        "deep.tif": saved(Image.fromarray(mask * np.uint16(65535)), "TIFF"),
        "alpha.png": saved(Image.fromarray(np.dstack([0 * mask, 255 * mask]).astype(np.uint8))),
        "logical.mat": mat(symmetry=mask, edge=~mask),
        "ZOE\u0308.GIF": saved(Image.fromarray(mask), "GIF"),
    }
    plain = {name.rpartition(".")[0] + ".png": png(mask) for name in list(forms)[:-1]}
    plain["Zo\u00eb.png"] = png(mask)
    result = scores(
        {f"as prediction/{n}": d for n, d in forms.items()} | plain | {"notes.txt": b"", ".x": b""},
        {f"as prediction/{n}": d for n, d in plain.items()} | forms,
    )
    assert (result["images"], result["f1"], result["refused"]) == (12, 1, [])


def test_missing_empty_and_refused_predictions_are_named(write, command, tmp_path):
    write({f"t/{name}.png": png(line(20)) for name in ("good", "=gone", "empty", "small", "logit")})
    predictions = {"good.png": png(line(20)), "empty.png": png(line(0, 0, 0)), "x.png": b""}
    predictions |= {"small.png": png(line(20)[:50]), "logit.mat": mat(x=line(20) - 0.5)}
    write({"p.zip": zipped({f"run 1/{name}": data for name, data in predictions.items()})})
    result = command("evaluate p.zip t --json --csv a.csv --plot a.svg --overlays worst")
    assert (result.exit_code, json.loads(result.stdout)["recall"]) == (1, 1 / 5)
    for words in ("=gone is missing", "empty is empty", "80 x 50 pixels", "negative", "x.png"):
        assert words in result.stderr
    rows = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert [(row["name"], row["state"], row["f1"]) for row in rows][:3] == [
        ("'=gone", "missing", "0.0"),
        ("empty", "empty", "0.0"),
        ("good", "scored", "1.0"),
    ]
    assert "<svg" in (tmp_path / "a.svg").read_text()
    assert [path.name for path in (tmp_path / "worst").iterdir()] == ["01-good.png"]
    aep = json.loads(command("evaluate p.zip t --metric aep --json --overlays far").stdout)
    assert aep["aep"] == aep["aep_reverse"] == pytest.approx(100 * (1 - 1 / aep["images"]))


@pytest.mark.parametrize("name", ["a_2.png", "train/a.png"])
def test_folders_with_no_name_in_common_are_wrong_usage(write, command, name):
    write({f"p/{name}": png(line(20)), "t/test/a.png": png(line(20))})
    result = command("evaluate p t")
    assert (result.exit_code, "such as test/a.png" in result.stderr) == (2, True)


CROSS = line(30, 10, 70) | (np.arange(80) == 41) & (np.abs(np.arange(60) - 30) < 22)[:, None]
SOFT = ndimage.gaussian_filter(CROSS * 1.0, 1.2)
SOFT = np.uint8(255 * SOFT / SOFT.max())


@pytest.mark.parametrize(
    "truth",
    [
        saved(Image.fromarray(SOFT)),
        saved(Image.fromarray(255 - SOFT)),
        *(
            saved(Image.open(io.BytesIO(saved(Image.fromarray(CROSS), "JPEG", quality=q))))
            for q in (50, 100)
        ),
        saved(Image.fromarray(~CROSS), "JPEG"),
        saved(Image.fromarray(CROSS * np.arange(80, dtype=np.uint8))),
        saved(
            Image.fromarray(
                np.uint8([[255, 255, 255], [255, 0, 0], [0, 0, 255]])[CROSS * (1 + line(30, 0, 80))]
            )
        ),
        mat(symmetry=CROSS * np.linspace(0.01, 9, 80)),
    ],
    ids=[
        "soft",
        "soft and dark",
        "once a jpeg",
        "once a fine jpeg",
        "dark jpeg",
        "radii",
        "colours",
        "scales",
    ],
)
def test_each_way_of_saving_a_truth_gives_the_same_skeleton(scores, truth):
    assert scores({"a.png": png(CROSS)}, {"a.png": truth})["f1"] > 0.97


@pytest.mark.parametrize(
    ("prediction", "words"),
    [
        (np.uint8(255 * colormaps["jet"](SOFT)), "heat map"),
        (np.uint8(255 * colormaps["viridis"](SOFT)), "heat map"),
        (np.uint8(255 * colormaps["hot"](SOFT)), "heat map"),
        (200 - SOFT // 2, "Invert it"),
    ],
    ids=["jet", "viridis", "hot", "dark on grey"],
)
def test_a_map_whose_values_cannot_be_read_is_refused_by_name(scores, prediction, words):
    result = scores({"a.png": saved(Image.fromarray(prediction))}, {"a.png": png(CROSS)})
    assert [(refused["file"], words in refused["reason"]) for refused in result["refused"]] == [
        ("a.png", True)
    ]


@pytest.mark.parametrize(
    ("predictions", "truths", "options"),
    [
        (["a_fuse.png", "a_b_fuse.png"], ["a.png", "a_b.png"], ""),
        (["out/a.jpg.png", "out/b.JPEG.png"], ["a.png", "b.png"], ""),
        (["a.png", "b.png"], ["a_gt.png", "b_gt.png"], ""),
        (["a.png", "b.png"], ["train/a.png", "test/b.png"], ""),
        (["val/a.png", "train/a.png"], ["images/val/a.png", "images/train/a.png"], ""),
        (["a.png"], ["images/val/a.png", "images/train/a.png"], "--split val"),
        (["a.png", "x/a.png"], ["set/a.png", "set/x/a.png"], ""),
        (["run/cat/1.png", "run/dog/1.png"], ["test/cat/1.png", "test/dog/1.png"], ""),
    ],
)
def test_a_prediction_finds_its_truth(scores, predictions, truths, options):
    maps = [png(line(10)), png(line(40))]
    result = scores(
        dict(zip(predictions, maps, strict=False)), dict(zip(truths, maps, strict=True)), options
    )
    assert (result["f1"], result["images"], result["unmatched"]) == (1, len(predictions), [])


def test_what_could_pair_two_ways_is_never_scored_silently(scores, write, command):
    one = png(line(10))
    result = scores({"a_fuse.png": one, "a_side.png": one}, {"test/a.png": one, "train/b.png": one})
    assert "a_side.png stands for the same picture" in result["refused"][0]["reason"]
    assert "--split test" in result["notes"][-1]
    write({"t/train/a.png": one})
    assert "could be the prediction of test/a or of train/a" in command("evaluate p t").stderr


def test_a_truth_scores_exactly_1_against_itself(scores):
    maps = {"dot.png": png(line(9, 5, 6) | line(30)), "none.png": png(line(0, 0, 0))}
    result = scores(maps, maps)
    assert (result["f1"], result["empty"], result["missing"]) == (1, [], [])
    assert scores({"dot.png": png(line(9, 5, 6) | line(30) | line(50, 5, 6))}, {})["f1"] == 1


def test_a_split_that_was_edited_in_measures_csv_is_the_one_scored(write, command, tmp_path):
    write({f"in/{split}/{n}": d for split in ("train", "test") for n, d in stars(2).items()})
    command("skeletonize in --out gt")
    table, line = tmp_path / "gt/measures.csv", "evaluate gt gt --split test --json"
    table.write_text(table.read_text().replace(",train", ",test", 1))
    assert json.loads(command(line).stdout)["images"] == 3

    table.write_text(table.read_text().replace(",train", ",later"))
    result = command(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "measures.csv: Row 5: 'later' is not train, val or test." in result.stderr


def test_methods_are_compared_with_a_gt_folder(write, command, tmp_path):
    write({f"in/{split}/{n}": d for split in ("train", "test") for n, d in stars(2).items()})
    command("skeletonize in --out dce --method dce --k 3")
    command("skeletonize in --out autoske")
    table = json.loads(command("compare autoske --json").stdout)
    assert (table["targets"], table["autoske"], table["gt"]["aep"]) == (4, table["gt"], 0)
    table = json.loads(command("compare dce --json").stdout)
    scored = json.loads(command("evaluate autoske dce --metric aep --json --split test").stdout)
    assert (scored["images"], scored["aep"]) == (2, pytest.approx(table["autoske"]["aep"]))
    assert table["autoske"]["aep"] > 1 > table["autoske"]["aep_reverse"]
    rows = csv.DictReader((tmp_path / "dce/measures.csv").read_text().splitlines())
    errors = [float(row["reconstruction_error"]) for row in rows]
    assert table["gt"]["reconstruction_error"] == pytest.approx(np.mean(errors), abs=1e-6)


def test_f1_reproduces_the_bsds500_benchmark(real_data, command):
    folder = real_data / "bsds-bench"
    line = f"evaluate {folder}/png {folder}/groundTruth --raw --thresholds 5 --tolerance 0.0075"
    output = command(f"{line} --json").stdout
    assert command(f"{line} --json --jobs 1").stdout == output
    ours = [[p["recall"], p["precision"], p["f1"]] for p in json.loads(output)["curve"]]
    theirs = np.loadtxt(folder / "test_2/eval_bdry_thr.txt")[:, 1:]
    assert (np.abs(ours - theirs) <= [0.002, 0.01, 0.002]).all()


def test_no_prediction_has_a_worse_aep_than_one_that_is_left_out(scores, tmp_path):
    truths = {"easy.png": png(line(9)), "hard.png": png(line(0, 0, 3))}
    far = scores(
        {"easy.png": png(line(9)), "hard.png": png(line(59, 77, 80))}, truths, "--metric aep"
    )
    assert 47 < far["aep"] < 50
    speck = np.uint8(255 * line(30, 40, 41) + 9 * line(50))
    for dodge in (png(line(0, 0, 0)), b"junk", saved(Image.fromarray(speck))):
        dodged = scores({"hard.png": dodge}, {}, "--metric aep")
        assert (dodged["aep"], dodged["aep_reverse"]) == (50, 50)
    (tmp_path / "p/hard.png").unlink()
    assert scores({}, {}, "--metric aep")["aep"] == 50
