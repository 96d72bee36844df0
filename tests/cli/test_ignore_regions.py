"""Objects that have no GT, from an import to a score, and COCO's ids on the way."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import midrib
from tests.support.metadata import telling_jpeg
from tests.support.photographs import CATEGORIES, CROWD, STREET, street, street_pixels, summary_of
from tests.support.shapes import files_in, photograph, png, saved

PHOTOGRAPHS = "skeletonize --source image_and_shape --holes keep"


def mask(path):
    return np.asarray(Image.open(path)) == 255


def document(path):
    return json.loads(Path(path).read_text())


def in_folder(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


@pytest.fixture
def run(command):
    def run(line):
        result = command(line)
        assert result.exit_code == 0, result.output
        return result

    return run


@pytest.fixture
def scores(run):
    return lambda line: json.loads(run(f"evaluate {line} --json").stdout)


@pytest.fixture
def gt(write, run):
    """The street, less its bird and its crowd."""
    write(in_folder("in", street()))
    run(f"{PHOTOGRAPHS} in --out gt --min-area 400 --include coco,image")


@pytest.mark.parametrize(
    ("options", "ignored", "kept"),
    [
        ("", [CROWD], [502]),
        ("--min-area 400", [504, CROWD], [502]),
        ("--categories dog", [501, 503, 504, CROWD], [502]),
        ("--categories bird", [501, 502, 503, CROWD], []),
    ],
)
def test_what_is_left_out_is_ignored_except_under_a_target(write, run, options, ignored, kept):
    write(in_folder("in", street()))
    run(f"{PHOTOGRAPHS} in --out gt {options}")
    assert np.array_equal(mask("gt/ignore/street.png"), street_pixels(*ignored, less=kept))

    run(f"{PHOTOGRAPHS} in --out gt --crowds")
    assert not Path("gt/ignore/street.png").exists()
    run(f"{PHOTOGRAPHS} in --out gt --crowds --include ignore")
    assert not mask("gt/ignore/street.png").any()


@pytest.mark.parametrize("is_soft", [False, True])
def test_a_detector_loses_nothing_by_finding_the_ignored_objects(gt, write, run, scores, is_soft):
    run(f"{PHOTOGRAPHS} in --out all")
    found = mask("all/skeleton/street.png")
    found[3:117, 107] = True  # someone in the crowd
    strengths = found * np.where(np.arange(400) % 2 & is_soft, 250, 255).astype(np.uint8)
    write({"found/street.png": saved(Image.fromarray(strengths))})
    perfect = scores("found gt")
    assert (perfect["precision"], perfect["recall"] > 0.95) == (1, True)
    assert scores("found gt --metric aep")["aep"] == 0
    assert scores("found gt --graphs")["precision"] > 0.95
    assert "whole GT folder" in run("evaluate found gt/skeleton").output

    shutil.rmtree("gt/ignore")
    assert scores("found gt")["precision"] < 0.9
    assert scores("found gt --metric aep")["aep"] > 1


@pytest.fixture
def rod(write, run):
    """A rod with a small object on it, and a second outline of most of it. Both are ignored."""
    rod, on_top, twin = np.zeros((3, 120, 400), bool)
    rod[50:71, 20:380], on_top[40:61, 150:250], twin[50:71, 20:370] = True, True, True
    write(in_folder("in", street(objects={1: (1, rod), 2: (16, on_top), 3: (17, twin)})))
    run(f"{PHOTOGRAPHS} in --out gt --categories person")
    return on_top


def test_a_smaller_object_hides_a_target_but_a_second_outline_does_not(rod, run):
    assert np.array_equal(mask("gt/ignore/street.png"), rod)
    run("skeletonize gt --source skeleton --out again")
    assert np.array_equal(mask("again/ignore/street.png"), rod)


@pytest.mark.parametrize("edge", [60, 61])
def test_a_match_across_the_edge_of_a_region_is_neither_missed_nor_wrong(rod, write, scores, edge):
    """The truth is in row 60 and the detection in row 61, and the region has one of them."""
    true, region = np.zeros((2, 120, 400), bool)
    true[60, 30:370] = True
    region[slice(40, 61) if edge == 60 else slice(61, 80), 150:250] = True
    found = np.roll(true, 1, axis=0)
    write({"gt/skeleton/street.png": png(true), "gt/ignore/street.png": png(region)})
    write({"found/street.png": png(found)})
    result = scores("found gt --by size")
    assert (result["f1"], result["groups"]["medium"]["found_pixels"] < 250) == (1, True)
    distances = scores("found gt --metric aep")
    assert (distances["aep"], distances["aep_reverse"]) == (1, 1)

    write({"found/street.png": png(found & region if edge == 61 else true & region)})
    assert scores("found gt")["f1"] == 0  # the region earns nothing


def test_a_picture_of_nothing_but_a_crowd_counts_only_what_is_found_outside_it(write, run, scores):
    write(in_folder("in", street(objects={CROWD: STREET[CROWD]})))
    run(f"{PHOTOGRAPHS} in --out gt")
    line = np.zeros((120, 400), bool)
    line[60, 110:230] = True
    write({"inside/street.png": png(line), "outside/street.png": png(np.roll(line, 150))})
    assert (scores("inside gt")["f1"], scores("outside gt")["f1"]) == (1, 0)


def test_an_ignore_region_of_another_size_is_refused_by_name(gt, write, command):
    write({"gt/ignore/street.png": png(np.ones((5, 5), bool))})
    result = command("evaluate gt gt")
    assert (result.exit_code, "ignore/street.png: It is 5 x 5" in result.output) == (1, True)


def test_pycocotools_loads_the_ids_and_ignores_what_has_no_gt(gt):
    coco = COCO("gt/coco.json")
    assert summary_of(coco.dataset) == {
        number: (42, category, number not in (504, CROWD))
        for number, (category, _) in STREET.items()
    }
    assert coco.dataset["categories"] == CATEGORIES
    assert Path("gt", coco.imgs[42]["file_name"]).is_file()
    for number, (_, shape) in STREET.items():
        assert np.array_equal(coco.annToMask(coco.anns[number]), shape)
        assert coco.anns[number]["area"] == shape.sum()
    dog = document("gt/graph/street.json")["targets"][1]
    assert coco.anns[502]["medial_axis"] == {
        key: dog[key] for key in ("endpoints", "junctions", "branches")
    }
    fields = "image_id", "category_id", "segmentation"
    found = [
        {key: each[key] for key in fields} | {"score": each["id"]} for each in coco.anns.values()
    ]
    evaluation = COCOeval(coco, coco.loadRes(found), "segm")
    for step in (evaluation.evaluate, evaluation.accumulate, evaluation.summarize):
        step()
    assert evaluation.stats[0] == pytest.approx(1)


def test_ids_that_collide_or_are_missing_give_way_to_new_ones(write, run):
    swapped = [{"id": 1, "name": "dog"}, {"id": 18, "name": "horse"}]
    two = {501: (1, STREET[501][1]), 7: (18, STREET[503][1])}
    square = {"label": "kite", "shape_type": "rectangle", "points": [[5, 5], [50, 30]]}
    labelme = {"shapes": [square], "imagePath": "z.png"}
    write(in_folder("in", street("a") | street("bb", two, swapped)))
    write({"in/z.png": saved(photograph()), "in/z.json": json.dumps(labelme).encode()})
    run(f"{PHOTOGRAPHS} in --out gt --include coco")
    coco = COCO("gt/coco.json")
    assert {n: image["file_name"] for n, image in coco.imgs.items()} == {
        42: "a.png",
        43: "bb.png",
        44: "shape/z.png",
    }
    assert {n: each for n, each in summary_of(coco.dataset).items() if each[0] != 42} == {
        901: (43, 18, True),
        7: (43, 19, True),
        902: (44, 20, True),
    }
    assert [coco.cats[n]["name"] for n in (1, 18, 19, 20)] == ["person", "dog", "horse", "kite"]
    assert (coco.anns[901]["imported_id"], coco.imgs[43]["imported_id"]) == (501, 42)


def test_regions_and_ids_survive_another_import_and_pruning(gt, write, run):
    before = files_in(Path("gt"))
    shutil.copytree("gt/image", "plain/image")
    shutil.copy("gt/coco.json", "plain")
    box = {"label": "", "shape_type": "rectangle", "points": [[0, 0], [400, 120]]}
    write({"boxes/street.json": json.dumps({"shapes": [box]}).encode()})
    run("skeletonize gt --source skeleton --out again --include coco")
    run(f"{PHOTOGRAPHS} plain --out from_coco --include coco")
    run("prune gt boxes --out pruned --include coco")
    for folder, name in (("again", "street"), ("from_coco", "image/street"), ("pruned", "street")):
        assert Path(f"{folder}/ignore/{name}.png").read_bytes() == before["ignore/street.png"]
        assert summary_of(document(f"{folder}/coco.json")) == summary_of(document("gt/coco.json"))

    painted = street_pixels(504) | np.pad(np.ones((9, 9), bool), ((111, 0), (391, 0)))
    write({"gt/ignore/street.png": png(painted)})
    run("skeletonize gt --source skeleton --out again")
    assert np.array_equal(mask("again/ignore/street.png"), painted)


@pytest.mark.parametrize(
    ("options", "ignored"),
    [
        ("", [255]),
        ("--values 1", [2, 255]),
        ("--min-area 400", [2, 255]),
        ("--masks binary", [255]),
    ],
)
def test_a_label_maps_void_and_filtered_values_are_ignored(write, run, options, ignored):
    values = np.zeros((60, 80), np.uint8)
    values[5:40, 5:40], values[45:55, 5:25], values[10:30, 50:70] = 1, 2, 255
    write({"in/a.png": saved(photograph()), "in/a_mask.png": saved(Image.fromarray(values))})
    run(f"{PHOTOGRAPHS} in --out gt {options}")
    assert np.array_equal(mask("gt/ignore/a.png"), np.isin(values, ignored))


def test_labelmes_void_is_ignored_and_its_background_is_not(write, run):
    boxes = {"kite": [[5, 5], [50, 30]], "__ignore__": [[40, 20], [59, 39]]}
    boxes["_background_"] = [[0, 0], [9, 9]]
    shapes = [{"label": k, "shape_type": "rectangle", "points": v} for k, v in boxes.items()]
    write({"in/a.png": saved(photograph()), "in/a.json": json.dumps({"shapes": shapes}).encode()})
    run(f"{PHOTOGRAPHS} in --out gt")
    assert np.array_equal(mask("gt/ignore/a.png"), np.pad(np.ones((20, 20)), ((20, 20), (40, 20))))


def test_an_ignore_region_is_turned_and_resized_with_the_targets(write, run):
    files = street()
    large = np.asarray(photograph((240, 800)))
    write({"in/street.json": files["street.json"]})
    write({"in/street.jpg": telling_jpeg(Image.fromarray(large), orientation=6)})
    run(f"{PHOTOGRAPHS} in --out gt --categories bird")
    expected = np.rot90(street_pixels(501, 502, 503, CROWD).repeat(2, 0).repeat(2, 1), -1)
    assert (mask("gt/ignore/street.png") != expected).mean() < 0.005


def test_the_commands_count_the_small_objects_and_say_how_to_leave_them_out(write, run):
    write(in_folder("in", street()))
    dry_run = "import in --dry-run --source image_and_shape"
    for line in (dry_run, f"{PHOTOGRAPHS} in --out gt"):
        assert "worth a vote: 1. --min-area 400 leaves" in run(line).output
        assert "worth a vote" not in run(f"{line} --min-area 400").output
    assert "ignore regions: 2." in run(f"{dry_run} --min-area 400").output


def test_a_breakdown_gives_each_pixel_to_one_target_or_to_the_background(write, run, scores):
    write(in_folder("in", street()))
    run(f"{PHOTOGRAPHS} in --out gt")
    true = mask("gt/skeleton/street.png")
    found = true & ~STREET[502][1]  # the dog is missed
    found[100, 360:390] = True  # far from everything
    found[15, 360:390] = True  # a second line in the bird
    write({"found/street.png": png(found)})
    whole = scores("found gt --by label")
    groups = whole["groups"]
    assert {name: (g["targets"], g["recall"]) for name, g in groups.items()} == {
        "bird": (1, 1),
        "dog": (1, 0),
        "person": (2, 1),
    }
    assert (groups["person"]["precision"], groups["bird"]["precision"] < 0.7) == (1, True)
    assert whole["background_pixels"] == 30
    right, wrong = (
        sum(g[key] for g in groups.values()) for key in ("found_pixels", "wrong_pixels")
    )
    assert right / (right + wrong + 30) == whole["precision"]

    sizes = scores("found gt --by size")["groups"]
    assert {name: g["targets"] for name, g in sizes.items()} == {"small": 1, "medium": 3}
    assert sizes["small"] == groups["bird"]
    distances = scores("found gt --by label --metric aep")["groups"]
    assert (distances["person"]["aep"], distances["dog"]["aep"]) == (0, np.hypot(400, 120))
    assert "person 2 1.0000" in " ".join(run("evaluate found gt --by label").output.split())


def test_a_breakdown_says_what_the_truth_lacks(write, run, command):
    write({"in/a.png": png(STREET[501][1])})
    run("skeletonize in --out gt")
    for line, reason in (("gt/skeleton --by size", "GT folder"), ("gt --by label", "has a label")):
        result = command(f"evaluate gt {line}")
        assert (result.exit_code, reason in result.output) == (2, True)


def test_training_and_its_scores_get_the_region(gt):
    pytest.importorskip("torch")
    from midrib.formats.gt.reader import open_gt
    from midrib.models.detectors.dataset import labelled_pictures

    region = mask("gt/ignore/street.png")
    assert len(midrib.SkeletonDataset("gt")[0]) == 2
    assert np.array_equal(midrib.SkeletonDataset("gt", with_ignore=True)[0][2][0], region)
    with open_gt(Path("gt")) as folder:
        (sample,) = labelled_pictures(folder, "hed")["train"]
        assert np.array_equal(sample.read().ignored > 0, region)
        assert sample.pair.ignore == sample.item.ignore
