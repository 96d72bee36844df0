import json

import numpy as np
import pytest
from PIL import Image

from midrib.evaluation import matching
from tests.support.shapes import disc, key, png, star, strokes


def variants(name, shape):
    """Turned, mirrored and enlarged, which must not matter to the matching of ends."""
    forms = [shape, np.rot90(shape), shape[:, ::-1].repeat(2, 0).repeat(2, 1)]
    return {f"in/{name}-{index}.png": png(form) for index, form in enumerate(forms)}


@pytest.fixture
def gt(write, command):
    """Trees, a loop with branches, a bare ring, and a shape in two parts."""
    parts = np.hstack([star(3, 121), strokes((20, 20, 100, 100))])
    classes = {"star": star(), "key": key(), "ring": disc(40, 25), "parts": parts}
    for name, shape in classes.items():
        write(variants(name, shape))
    assert command("skeletonize in --out gt --holes keep").exit_code == 0


@pytest.mark.parametrize("options", ["ps", "ho", "ps --context mg", "ho --context ct"])
def test_shapes_with_loops_and_parts_find_their_class(gt, command, options):
    result = json.loads(command(f"retrieve gt --json --method {options}").stdout)
    assert (result["top"], result["bulls_eye"]) == ([12] * 3 + [0] * 7, 100)


def test_distances_are_saved_and_used_again_only_for_the_same_skeletons(
    gt, write, command, monkeypatch, tmp_path
):
    first = command("retrieve gt --method sc --context ct --distances d.npz").stdout
    monkeypatch.delattr(matching, "row_by_ends")
    monkeypatch.delattr(matching, "row_by_context")
    assert command("retrieve gt --method sc --context ct --distances d.npz").stdout == first
    with np.load(tmp_path / "d.npz") as stored:
        assert (stored["names"][0], stored["ps"].shape) == ("key-0", (12, 12))
    command("skeletonize in --out gt --holes fill")
    assert "other skeletons" in command("retrieve gt --distances d.npz").stderr
    write({"notes.npz": b"mine"})
    assert command("retrieve gt --distances notes.npz").exit_code == 2
    assert (tmp_path / "notes.npz").read_bytes() == b"mine"


def test_a_match_is_drawn_and_mistakes_are_explained(gt, write, command, tmp_path):
    assert "6 pairs match" in command("match gt star-0 STAR-1 --out m.png --method ho").stdout
    assert Image.open(tmp_path / "m.png").width > 1000
    assert "no item 'moon'" in command("match gt star-0 moon --out m.png").stderr
    assert "not a GT folder" in command("retrieve in").stderr
    write({"gt/graph/key-0.json": b"{"})
    result = command("retrieve gt --json")
    assert (result.exit_code, json.loads(result.stdout)["shapes"]) == (1, 11)
    assert "Refused graph/key-0.json" in result.stderr


def test_retrieval_on_kimia216_is_as_good_as_it_was_measured(real_data, command):
    command(f"skeletonize {real_data}/kimia216 --out gt --holes fill")
    sums = {
        options: sum(
            json.loads(command(f"retrieve gt --json --distances d.npz {options}").stdout)["top"]
        )
        for options in ("--method ho", "", "--context mg", "--context ct", "--method sc")
    }
    assert min(sums.values()) == sums[""] > 1700
    assert sums["--method ho"] > 1900
