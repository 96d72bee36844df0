import json

import pytest

from midrib.formats.stored.axis import StoredAxis
from midrib.formats.stored.axis_conversion import from_stored, profile_of
from midrib.server.core.items.suggestions import default_suggestion
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.shape_analysis import analyse
from tests.support.geometry import vectors
from tests.support.shapes import rough, star

VECTORS = json.loads(vectors.PATH.read_text())


@pytest.mark.parametrize("name", VECTORS)
def test_a_stored_axis_gives_the_measures_that_the_browser_is_held_to(name):
    axis = from_stored(StoredAxis(**VECTORS[name]["axis"]))
    for tips, error, simplicity in VECTORS[name]["cases"]:
        skeleton = Skeleton(axis, tips)
        assert skeleton.reconstruction_error == pytest.approx(error, abs=1e-9)
        assert skeleton.simplicity == pytest.approx(simplicity, abs=1e-9)


def test_the_editor_opens_richer_than_the_best_rung_as_far_as_the_axis_allows():
    analysis = analyse(rough(star(5, 201)))
    ladder, profile = analysis.autoske, profile_of(analysis.axis, analysis.autoske)
    best, richer, whole = (default_suggestion(profile, "shape", extra) for extra in (0, 2, 10_000))
    assert best == sorted(ladder.pool[: ladder.rungs[ladder.best].stop])
    assert (set(best) < set(richer), len(richer)) == (True, len(best) + 2)
    assert len(whole) == analysis.axis.tip_count
