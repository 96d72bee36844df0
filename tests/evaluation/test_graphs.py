import json

import cv2
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from typer.testing import CliRunner

from midrib.cli.main import app
from midrib.evaluation.detection.scoring import ScoringProtocol
from midrib.evaluation.kernels.thinning import thin
from midrib.formats.importing.pixels.masks import read_shape
from tests.support.shapes import png, saved, strokes

SIZE = 240, 320  # so that the diagonal is 400


def lines(*given):
    return strokes(*given, size=SIZE, width=1)


def skeletons(detection):
    return [target.skeleton for target in ScoringProtocol().targets(detection, 0.5)]


def near(points, expected, within=3):
    is_alike = np.shape(points) == np.shape(expected)
    return is_alike and np.abs(np.subtract(points, expected)).max() <= within


def test_gaps_are_bridged_and_spurs_and_clutter_go():
    trunk, limb = [(20, 100, 140, 100), (160, 100, 300, 100)], (220, 110, 220, 200)
    spur, speck, stray = (60, 100, 60, 94), (100, 120, 104, 120), (20, 220, 60, 220)
    (skeleton,) = skeletons(lines(*trunk, limb, spur, speck, stray))
    assert near(skeleton.endpoints, [(20, 100), (220, 200), (300, 100)])
    assert near(skeleton.junctions, [(220, 100)])


def test_objects_that_are_far_apart_stay_two_and_the_larger_is_first():
    long, short = skeletons(lines((20, 20, 200, 20), (20, 200, 300, 200)))
    assert near(long.endpoints + short.endpoints, [(20, 200), (300, 200), (20, 20), (200, 20)])


def test_a_bridge_follows_what_is_faint_in_the_map():
    strong = lines((20, 100, 140, 100), (170, 100, 300, 100))
    faint = lines((140, 100, 155, 110), (155, 110, 170, 100))
    (skeleton,) = skeletons(ndimage.gaussian_filter(np.maximum(strong, 0.3 * faint), 1.5))
    assert np.flatnonzero(skeleton.mask[:, 155]).min() >= 105


def test_an_eye_closes_and_a_loop_stays():
    drawn = lines((20, 100, 100, 100), (108, 100, 200, 100)).astype(np.uint8)
    cv2.circle(cv2.circle(drawn, (104, 100), 4, 1), (240, 100), 40, 1)
    (skeleton,) = skeletons(drawn > 0)
    assert ndimage.label(~skeleton.mask)[1] == 2
    assert (len(skeleton.endpoints), len(skeleton.junctions)) == (1, 1)


@pytest.mark.parametrize("extent", [(1, 1), (1, 9), (40, 3), (90, 120)])
def test_noise_of_any_size_gives_targets_that_are_each_one_piece(extent):
    noise = np.random.default_rng(0).random(extent) ** 4
    assert skeletons(np.zeros(extent)) == []
    assert all(
        ndimage.label(skeleton.mask, np.ones((3, 3)))[1] == 1 for skeleton in skeletons(noise)
    )


def test_anyones_maps_are_scored_as_graphs_and_written_as_a_gt_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    broken = lines((20, 100, 140, 100), (170, 100, 300, 100), (220, 110, 220, 200))
    soft = saved(Image.fromarray(np.uint8(600 * ndimage.gaussian_filter(1.0 * broken, 1.5))))
    for folder in ("maps", "truth"):
        (tmp_path / folder).mkdir()
    for name, data in {"a1": soft, "a2": png(broken), "b1": b"junk"}.items():
        (tmp_path / f"maps/{name}.png").write_bytes(data)
        (tmp_path / f"truth/{name}.png").write_bytes(
            png(lines((20, 100, 300, 100), (220, 100, 220, 200)))
        )

    def run(line):
        return CliRunner().invoke(app, line.split(), catch_exceptions=False)

    assert json.loads(run("evaluate maps truth --json").stdout)["recall"] < 0.63
    result = run("evaluate maps truth --json --graphs --out found")
    assert json.loads(result.stdout)["recall"] == pytest.approx(2 / 3, abs=0.015)
    assert "Of their 2 graphs, 2 are one component" in result.stderr
    assert (result.exit_code, "Refused b1.png" in result.stderr) == (1, True)
    assert json.loads(run("retrieve found --method ps --json").stdout)["top"][:2] == [2, 2]
    assert run("evaluate maps truth --out found").exit_code == 2


def test_a_long_bridge_in_a_large_picture_is_whole():
    broken = strokes((50, 100, 500, 100), (651, 173, 1250, 173), size=(900, 1300), width=1)
    (skeleton,) = skeletons(broken)
    assert near(skeleton.endpoints, [(50, 100), (1250, 173)], within=8)  # 0.5% of the diagonal


PARALLEL = [(20, 100, 300, 100), (20, 100, 20, 104), (20, 104, 300, 104)]
EYE, TWIG, PIECE = [(60, 100, 63, 96), (63, 96, 66, 100)], (200, 100, 200, 94), (20, 200, 40, 200)


def test_a_networks_own_gt_comes_back_pixel_for_pixel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.png").write_bytes(png(lines(*PARALLEL, *EYE, TWIG, PIECE)))
    for line in (
        "skeletonize a.png --structure network --holes keep --jobs 1 --out gt",
        "evaluate gt/skeleton gt --graphs --out found",
    ):
        assert CliRunner().invoke(app, line.split(), catch_exceptions=False).exit_code == 0
    true, found = (np.asarray(Image.open(f"{at}/skeleton/a.png")) for at in ("gt", "found"))
    assert true[[100, 104, 200], 30].all()
    assert np.array_equal(found, true)


def test_long_connected_lines_are_a_network_even_if_nothing_says_so():
    comb = lines((20, 20, 20, 60), *((20, y, 300, y) for y in range(20, 61, 4)))
    (skeleton,) = skeletons(comb)
    assert np.array_equal(skeleton.mask[:, 30:], comb[:, 30:])


def test_a_soft_network_is_bridged_only_where_its_map_shows_something():
    strong = lines((20, 100, 140, 100), (150, 100, 300, 100), (20, 106, 300, 106), (9, 9, 13, 9))
    soft = ndimage.gaussian_filter(np.maximum(strong, 0.35 * lines((140, 100, 150, 100))), 1)
    (target,) = ScoringProtocol().targets(soft, 0.5, is_network=True)
    assert near(sorted(target.skeleton.endpoints), [(20, 100), (20, 106), (300, 100), (300, 106)])


def test_a_real_retinas_skeleton_stays_the_same(real_data):
    path = next((real_data / "networks/drive/test/1st_manual").iterdir())
    true = thin(read_shape(path.read_bytes()))
    (skeleton,) = skeletons(true)
    assert (skeleton.mask != true).sum() < true.sum() / 100
