"""What a detector does before and after its architecture runs. None of it needs PyTorch."""

import numpy as np
import pytest
from scipy import ndimage

import midrib
from midrib.formats.gt.graph import TargetTruth
from midrib.models.detectors.augmentation import random_view
from midrib.models.detectors.postprocessing import rank_shapes
from midrib.models.detectors.preprocessing import as_picture
from midrib.models.detectors.training_example import TrainingExample
from tests.support.shapes import star, strokes


def example_of(*shapes):
    targets = [TargetTruth.of("", shape, midrib.skeletonize(shape)) for shape in shapes]
    return TrainingExample.of(as_picture(np.any(shapes, axis=0)), targets, (0, 0, 0))


@pytest.mark.parametrize("seed", range(4))
def test_a_view_keeps_picture_shape_skeleton_and_radii_together(seed):
    example = example_of(np.pad(star(5, 81), 30)).resized((200, 200))
    view = random_view(example, 256, 180, np.random.default_rng(seed), recolour=False)
    assert np.array_equal(view.picture[..., 0], view.shape)
    on = view.radii > 0
    assert ndimage.label(on, np.ones((3, 3)))[1] == 1
    depths = ndimage.distance_transform_edt(view.shape > 127)
    assert np.abs(depths - view.radii)[on].mean() < 1.5 < view.radii.max() / 5


def test_objects_that_touch_are_kept_apart():
    left, right = np.zeros((2, 40, 60), bool)
    left[5:35, 5:30] = right[5:35, 30:50] = True
    assert ndimage.label(example_of(left, right).shape, np.ones((3, 3)))[1] == 2


def test_the_map_chooses_the_tips_and_a_lower_threshold_only_adds():
    body, sure, doubtful = (10, 60, 110, 60), (40, 60, 40, 10), (80, 60, 80, 110)
    shape = strokes(body, sure, doubtful).astype(np.float32)
    evidence = np.maximum(0.8 * strokes(body, sure, width=1), 0.1 * strokes(doubtful, width=1))
    ranked = rank_shapes(shape, evidence.astype(np.float32))
    ((_, strict),), ((_, lenient),) = ranked.targets(0.6), ranked.targets(0.15)
    assert (len(strict.endpoints), len(lenient.endpoints)) == (3, 4)
    assert max(y for _, y in strict.endpoints) < 70
    assert set(strict.endpoints) < set(lenient.endpoints)
    assert np.array_equal(ranked.soft >= 0.6, strict.mask)


def test_a_small_part_is_weak_and_no_shape_gives_no_skeleton():
    shape = strokes((10, 30, 110, 30), width=31) | strokes((50, 90, 60, 90), width=7)
    ranked = rank_shapes(shape.astype(np.float32), np.full(shape.shape, 0.5, np.float32))
    assert [len(ranked.targets(level)) for level in (0.5, 0.1)] == [1, 2]
    nothing = rank_shapes(*np.zeros((2, 9, 9), np.float32))
    assert (nothing.soft.any(), nothing.targets(0.1)) == (False, [])


@pytest.mark.parametrize(("inside", "found"), [(0.55, 1), (0.45, 0)])
def test_an_unsure_shape_is_found_if_it_is_likelier_than_not(inside, found):
    shape = np.where(strokes((10, 60, 110, 60)), inside, 0.3).astype(np.float32)
    assert len(rank_shapes(shape, np.full(shape.shape, 0.5, np.float32)).targets(0.5)) == found
