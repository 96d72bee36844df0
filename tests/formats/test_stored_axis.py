import json

import pytest

from midrib.formats.axis_conversion import from_stored
from midrib.formats.stored_axis import StoredAxis
from midrib.skeleton.pixels import Skeleton
from tests.support import vectors

VECTORS = json.loads(vectors.PATH.read_text())


@pytest.mark.parametrize("name", VECTORS)
def test_a_stored_axis_gives_the_measures_that_the_browser_is_held_to(name):
    axis = from_stored(StoredAxis(**VECTORS[name]["axis"]))
    for tips, error, simplicity in VECTORS[name]["cases"]:
        skeleton = Skeleton(axis, tips)
        assert skeleton.reconstruction_error == pytest.approx(error, abs=1e-9)
        assert skeleton.simplicity == pytest.approx(simplicity, abs=1e-9)


def test_the_editor_opens_richer_than_the_best_rung_as_far_as_the_axis_allows():
    stored = StoredAxis(**VECTORS["rough"]["axis"])
    best = stored.suggest(0)
    assert set(best) < set(stored.suggest(2))
    assert len(stored.suggest(2)) == len(best) + 2
    assert len(stored.suggest(10_000)) == stored.tip_count
