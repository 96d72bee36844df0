import numpy as np
import pytest

from midrib.evaluation.detection.centre_lines import line_length, pooled, score_lines, score_masks


def row(y, start=0, stop=40, width=1):
    mask = np.zeros((30, 40), bool)
    mask[y - width // 2 : y + width // 2 + 1, start:stop] = True
    return mask


@pytest.mark.parametrize(("shift", "f1"), [(3, 1), (4, 0)])
def test_a_line_counts_within_three_pixels(shift, f1):
    assert score_masks(row(10 + shift), row(10)).f1 == f1


def test_width_does_not_count():
    assert score_masks(row(10, width=5), row(10)).f1 == 1


def test_half_a_line_is_precise_and_too_short():
    score = score_lines(row(10, stop=21), row(10))
    assert (score.precision, score.recall) == (1, 24 / 40)
    assert score.length_error == pytest.approx(20 / 39 - 1)


def test_nothing_is_wrong_or_missed_where_it_is_ignored():
    detected, truth = row(5) | row(20), row(5) | row(27)
    assert score_masks(detected, truth).f1 == 0.5
    assert score_masks(detected, truth, row(23, width=11)).f1 == 1


def test_empty_masks_are_right_only_together():
    empty = np.zeros((30, 40), bool)
    pairs = (empty, empty), (empty, row(3)), (row(3), empty)
    scores = [score_masks(*pair) for pair in pairs]
    assert [score.f1 for score in scores] == [1, 0, 0]
    assert pooled([*scores, score_masks(row(3), row(3))]).f1 == 0.5


def test_length_counts_a_slanted_step_only_where_there_is_no_corner():
    slanted = np.eye(5, dtype=bool)
    assert line_length(slanted) == line_length(slanted[::-1]) == pytest.approx(4 * 2**0.5)
    assert line_length(slanted | np.eye(5, k=1, dtype=bool)) == 8
