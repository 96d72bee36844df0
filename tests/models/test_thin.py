"""The model `thin`, below its commands."""

import numpy as np
import pytest
from PIL import Image

from midrib.demo.photographs import drawn_photograph
from midrib.errors import InputError
from midrib.evaluation.detection.centre_lines import score_masks
from midrib.evaluation.duplicates import fingerprint_of, key_of_pixels, picture_key
from midrib.formats.files.pictures import open_photograph, photograph_pixels
from midrib.formats.stored.model_card import RunSettings, TrainingSubject
from midrib.models.detectors.thin import masks, patches
from midrib.models.detectors.thin.masked_picture import MaskedPicture
from midrib.models.detectors.thin.masks import doubt_of, shape_of
from tests.support.shapes import saved

PICTURE, SHAPE = drawn_photograph(0, (300, 200))
UNSEEN, UNSEEN_SHAPE = drawn_photograph(1, (230, 190))


def train(folder, sample, start=None, **budget):
    import torch

    from midrib.models.detectors.detector import load_detector
    from midrib.models.detectors.runs import TrainingCallbacks, train_thin

    settings, cpu = RunSettings.of("thin", **budget), torch.device("cpu")
    train_thin(
        [lambda: sample],
        settings,
        folder,
        cpu,
        TrainingCallbacks(),
        subject=TrainingSubject(),
        start=start,
    )
    return load_detector(folder, cpu)[0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pytest.importorskip("torch", reason="the extra `models` is not installed")
    return tmp_path_factory.mktemp("thin")


@pytest.fixture(scope="module")
def detector(folder):
    """It has seen a picture of which only the left third is traced."""
    ignored = np.zeros_like(SHAPE)
    ignored[:, 100:] = True
    return train(folder, MaskedPicture("a", PICTURE, SHAPE & ~ignored, ignored), epochs=3)


def found_in(picture, detector):
    return shape_of(detector.detect(picture).soft, masks.THRESHOLD)


def test_part_of_one_picture_teaches_it_the_lines_and_widths_of_another(detector):
    found = found_in(UNSEEN, detector)
    assert score_masks(found, UNSEEN_SHAPE).f1 > 0.93
    assert found.sum() == pytest.approx(UNSEEN_SHAPE.sum(), rel=0.15)


def test_it_finds_the_same_in_a_grey_and_darker_copy(detector):
    grey = np.asarray(Image.fromarray(UNSEEN // 2).convert("L").convert("RGB"))
    assert score_masks(found_in(grey, detector), UNSEEN_SHAPE).f1 > 0.9


def test_tiles_leave_no_seams(detector, monkeypatch):
    from midrib.models.detectors import training
    from midrib.models.detectors.thin import tiles

    monkeypatch.setattr(training, "has_bfloat16", lambda _: False)  # its rounding would hide one
    whole, reports = detector.detect(UNSEEN).soft, []
    monkeypatch.setattr(tiles, "TILE", 80)
    tiled = detector.detect(UNSEEN, lambda *report: reports.append(report)).soft
    assert np.abs(tiled.astype(int) - whole).max() <= 1
    assert reports == [(done, 9) for done in range(9)]


def test_the_network_sees_no_further_than_the_tiles_overlap(torch):
    from midrib.models.detectors.architectures.thin import REACH, STRIDE, Thin

    picture = (255 * torch.rand(1, 4, 160, 160)).requires_grad_()
    Thin().eval()(picture)[0][..., 80 : 80 + STRIDE, 80 : 80 + STRIDE].sum().backward()
    seen = picture.grad[0].abs().sum(0).nonzero()
    assert 80 - REACH <= seen.min() < seen.max() < 80 + STRIDE + REACH


@pytest.mark.parametrize("extent", [(1, 1), (1, 700), (5, 3), (90, 90)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_of_any_size_has_no_shape(detector, extent, level):
    found = found_in(np.full((*extent, 3), level, np.uint8), detector)
    assert (found.shape, found.any()) == (extent, False)


def test_it_can_start_from_an_earlier_model(detector, folder, tmp_path):
    sample, one_step = MaskedPicture("a", PICTURE, SHAPE), 1e-9
    continued = train(tmp_path / "continued", sample, folder, minutes=one_step)
    fresh = train(tmp_path / "fresh", sample, minutes=one_step)
    assert score_masks(found_in(UNSEEN, continued), UNSEEN_SHAPE).f1 > 0.9
    assert score_masks(found_in(UNSEEN, fresh), UNSEEN_SHAPE).f1 < 0.5


def patches_of(*samples, steps=5):
    with patches.PatchSource(RunSettings.of("thin")) as source:
        source.fill([lambda each=each: each for each in samples], lambda *_: None)
        return [patch for step in range(steps) for patch in source.views(step)]


def test_what_is_drawn_in_an_ignore_region_changes_no_patch():
    ignored = np.zeros_like(SHAPE)
    ignored[:, 100:] = True
    drawn, left_out = (
        np.array([patch.truth for patch in patches_of(MaskedPicture("a", PICTURE, shape, ignored))])
        for shape in (SHAPE, SHAPE & ~ignored)
    )
    assert 0.2 < (drawn[..., 2] == 255).mean() < 0.9
    assert np.array_equal(drawn, left_out)


def test_a_large_picture_keeps_its_few_strands_when_there_is_little_room(monkeypatch):
    monkeypatch.setattr(patches, "_MAX_WINDOWS", 3)
    shape = np.zeros((2000, 2000), bool)
    shape[1500:1503, 1300:1350] = True
    sample = MaskedPicture("a", np.zeros((2000, 2000, 3), np.uint8), shape)
    assert 0.4 < np.mean([patch.truth[..., 0].any() for patch in patches_of(sample)]) < 1


def test_a_picture_smaller_than_a_patch_is_trained_on():
    sample = MaskedPicture("a", PICTURE[:3, :5], np.eye(3, 5, dtype=bool))
    assert all(patch.truth[..., 2].any() for patch in patches_of(sample))


@pytest.mark.parametrize(
    ("shape", "ignored", "reason"),
    [
        (np.zeros_like(SHAPE), None, "has a shape outside"),
        (SHAPE, np.ones_like(SHAPE), "has a shape outside"),
        (SHAPE.T, None, "of another size"),
    ],
)
def test_pictures_that_teach_nothing_are_refused(shape, ignored, reason):
    with pytest.raises(InputError, match=reason):
        patches_of(MaskedPicture("a", PICTURE, shape, ignored))


def test_specks_and_pinholes_go_while_loops_neighbours_and_long_faint_strands_stay(monkeypatch):
    soft = np.zeros((400, 60), np.uint8)
    soft[10:40, 10:13] = soft[10:40, 14:17] = 255  # neighbours
    soft[50:62, 10:22] = 255
    soft[53:59, 13:19] = 0  # a loop
    soft[5:395, 30] = 130
    wanted = soft > 0
    soft[20, 11] = 0  # a pinhole
    soft[100:104, 10:14] = 255
    soft[200:240, 10] = 130
    assert np.array_equal(shape_of(soft, 0.5), wanted)
    monkeypatch.setattr(masks, "_BAND_PIXELS", 7 * 60)
    assert np.array_equal(shape_of(soft, 0.5), wanted)


def test_doubt_grows_with_unsure_strands_and_not_with_the_background():
    sure = np.full((50, 50), 3, np.uint8)
    sure[10] = 250
    unsure = sure.copy()
    unsure[20] = 120
    assert doubt_of(sure) == doubt_of(np.pad(sure, 200, constant_values=3)) < 0.05
    assert 0.3 < doubt_of(unsure) < doubt_of(np.zeros_like(sure)) == 1


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "P", "1", "I;16"])
def test_a_picture_read_in_bands_has_the_pixels_and_the_key_of_one_read_whole(mode):
    values = np.random.default_rng(0).integers(0, 256, (600, 70, 4), np.uint8)
    picture = Image.fromarray(values).convert("L" if mode == "I;16" else mode).convert(mode)
    whole = open_photograph(data := saved(picture))
    assert np.array_equal(pixels := photograph_pixels(data), whole)
    assert key_of_pixels(pixels) == picture_key(fingerprint_of(whole))
