"""A GT folder's network records, and its items with no split."""

import io
import json
from pathlib import Path

import pytest
from pyarrow.parquet import read_table

from midrib.formats.gt.folder import GRAPH, FolderContents
from midrib.formats.gt.graph import decode_graph
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.scale import Scale
from midrib.formats.gt.writer import folder_files
from midrib.formats.importing.samples import decode_outlines
from midrib.formats.items.item_files import FinalTarget, ItemDetails, build_item
from midrib.skeleton.axis.from_skeleton import depths_in
from tests.support.reading import read

RELEASED = Path(__file__).parents[1] / "released/formats"
# ....###....   The upper arc is cut, the lower one is a vein,
# ...#...#...   and the right end is the root.
# ###.....###
# ...#...#...
# ....###....
RING = (RELEASED / "graph-network-1.json").read_bytes()


def item(name, split=None, contents=FolderContents(), scale=None):  # noqa: B008
    (ring,) = decode_graph(RING)
    axis, choice = ring.network.axis(depths_in(ring.shape)), ring.network.choice
    target = FinalTarget.of("", ring.shape, axis, choice, is_network=True)
    return build_item(ItemDetails(name, (11, 7), split, scale), [target], contents)


def with_network(**changes):
    document, made = json.loads(RING), item("a")
    document["targets"][0]["network"] |= changes
    made.files[GRAPH] = json.dumps(document).encode()
    return read(dict(folder_files([made], Manifest.new("automatic", {}, FolderContents()))))


def test_a_graph_and_stored_outlines_of_version_1_give_their_markup():
    stored = decode_outlines((RELEASED / "outlines-network-1.json").read_bytes())
    for (target,) in (stored, with_network().targets["a.json"]):
        segments, choice = target.network.segments, target.network.choice
        ((vein, label),) = choice.labels
        assert ((5, 5) in segments[vein].points, label, choice.roots) == (True, "vein", (1,))
        assert [(5, 1) in segments[cut].points for cut in choice.cuts] == [True]


def segment(first, last, *points):
    return {"nodes": [first, last], "points": points}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"segments": [segment(0, 1, (10, 3), (11, 3))]}, "leaves the picture"),
        ({"segments": [segment(0, 2, (0, 3), (1, 3))]}, "with no gap"),
        ({"segments": [segment(0, 1, (0, 3), (2, 3))]}, "must touch the next"),
        ({"segments": [segment(0, 1, (0, 3), (1, 3), (0, 3))]}, "share no point"),
        ({"segments": [segment(0, 0, (0, 3), (1, 3))]}, "meet at one point"),
        ({"tips": [0, 1, 2]}, "a tip that it does not have"),
        ({"cuts": [99]}, "on no loop"),
        ({"crossings": [[0, 99]]}, "a segment that it does not have"),
        ({"tips": [0]}, "not among its tips"),
        ({"labels": {"a": [0], "b": [0]}}, "two labels"),
        ({"labels": {"a\x00": [0]}}, "one short line"),
        ({"cuts": []}, "different skeletons"),
    ],
)
def test_a_network_that_cannot_be_is_refused_with_its_cause(changes, reason):
    assert reason in with_network(**changes).refusals["a.json"]


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        (None, {"train": ["a", "b"]}),
        ("train", {"train": ["b"], "unassigned": ["a"]}),
        ("test", {"test": ["b"], "unassigned": ["a"]}),
    ],
)
def test_an_item_with_no_split_is_in_train_only_if_none_has_one(split, expected):
    contents = FolderContents.parse("lists,parquet")
    items = [item("a", None, contents), item("b", split, contents, Scale(2, "mm"))]
    tables, lists, scales = {}, {}, {}
    for path, content in folder_files(items, Manifest.new("automatic", {}, contents)):
        if path.endswith(".parquet"):
            content.seek(0)
            rows = read_table(io.BytesIO(content.read())).to_pylist()
            tables[Path(path).stem] = [row["name"] for row in rows]
            scales |= {row["name"]: (row["pixel_size"], row["unit"]) for row in rows}
        elif path.endswith(".lst") and content:
            pictures = content.decode().split()[::2]
            lists[path.removesuffix("_pair.lst")] = [Path(picture).stem for picture in pictures]
    assert tables == lists == expected
    assert scales == {"a": (1, "px"), "b": (2, "mm")}
