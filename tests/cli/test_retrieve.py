import json

import numpy as np
import pytest
from PIL import Image

from midrib.evaluation.retrieval import distances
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


@pytest.mark.parametrize("options", ["ps", "ho", "ps --context mg", "ho --context ct", "midrib"])
def test_shapes_with_loops_and_parts_find_their_class(gt, command, options):
    result = json.loads(command(f"retrieve gt --json --method {options}").stdout)
    assert (result["top"], result["bulls_eye"]) == ([12] * 3 + [0] * 7, 100)


def test_distances_are_saved_and_used_again_only_for_the_same_skeletons(
    gt, write, command, monkeypatch, tmp_path
):
    first = command("retrieve gt --method sc --context ct --distances d.npz").stdout
    monkeypatch.delattr(distances, "row_by_ends")
    monkeypatch.delattr(distances, "row_by_context")
    assert command("retrieve gt --method sc --context ct --distances d.npz").stdout == first
    with np.load(tmp_path / "d.npz") as stored:
        assert (stored["names"][0], stored["ps"].shape) == ("key-0", (12, 12))
    command("skeletonize in --out gt --holes fill")
    assert "other skeletons" in command("retrieve gt --distances d.npz").stderr
    write({"notes.npz": b"mine"})
    assert command("retrieve gt --distances notes.npz").exit_code == 2
    assert (tmp_path / "notes.npz").read_bytes() == b"mine"


def test_our_method_adds_its_distances_to_a_file_that_lacks_them(
    gt, command, monkeypatch, tmp_path
):
    command("retrieve gt --method ho --distances d.npz")
    monkeypatch.delattr(distances, "row_by_ends")
    for context in ("mg", "ct"):
        result = command(
            f"retrieve gt --json --method midrib --context {context} --distances d.npz"
        )
        assert json.loads(result.stdout)["bulls_eye"] == 100
    with np.load(tmp_path / "d.npz") as stored:
        assert (stored["format_version"], stored["dc"].shape) == (1, (12, 12))


def test_two_copies_are_enough_and_an_empty_skeleton_is_refused(write, command, tmp_path):
    write({f"in/star-{index}.png": png(star()) for index in range(3)})
    command("skeletonize in --out gt")
    graph = json.loads((tmp_path / "gt/graph/star-2.json").read_text())
    graph["targets"][0] |= {"branches": [], "endpoints": [], "junctions": []}
    write({"gt/graph/star-2.json": json.dumps(graph).encode()})
    result = command("retrieve gt --json --method midrib")
    assert (result.exit_code, json.loads(result.stdout)["top"][:3]) == (1, [2, 2, 0])
    assert "Refused graph/star-2.json" in result.stderr
    drawn = command("match gt star-0 star-1 --out m.png --method midrib").stdout
    assert "0.0000 by HO and 0.0000 by DC" in drawn


def test_a_match_is_drawn_and_mistakes_are_explained(gt, write, command, tmp_path):
    assert "6 pairs match" in command("match gt star-0 STAR-1 --out m.png --method ho").stdout
    assert Image.open(tmp_path / "m.png").width > 1000
    assert "no item 'moon'" in command("match gt star-0 moon --out m.png").stderr
    assert "such as 'star-1'" in command("match gt star-0 in/star-1.png --out m.png").stderr
    assert "not a GT folder" in command("retrieve in").stderr
    write({"gt/graph/key-0.json": b"{"})
    result = command("retrieve gt --json")
    assert (result.exit_code, json.loads(result.stdout)["shapes"]) == (1, 11)
    assert "Refused graph/key-0.json" in result.stderr


@pytest.mark.full
def test_retrieval_on_kimia216_is_as_good_as_it_was_measured(real_data, command):
    command(f"skeletonize {real_data}/kimia216 --out gt --holes fill")
    ours = "--method midrib"
    sums = {
        options: sum(
            json.loads(command(f"retrieve gt --json --distances d.npz {options}").stdout)["top"]
        )
        for options in (ours, "--method ho", "", "--context mg", "--context ct", "--method sc")
    }
    assert min(sums.values()) == sums[""] > 1700
    assert sums["--method ho"] > 1900
    assert max(sums.values()) == sums[ours] > 2130
