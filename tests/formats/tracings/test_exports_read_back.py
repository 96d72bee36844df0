"""Our SWC and RSML give the same trees and lengths, in MorphIO and in our own import."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from midrib.formats.gt.length_units import micrometres_per
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.tracings.read_tracings import read_tracings
from midrib.formats.items.item_files import FinalTarget
from midrib.skeleton.target_axis import prepare_target
from tests.support.geometry.networks import plant, segment_at
from tests.support.geometry.tracings import Line, neuron, tracing_of
from tests.support.tracing_files import graph_in, swc
from tests.support.tree_exports import exported, length_by_morphio, mask_target, traced_target

both_formats = pytest.mark.parametrize("kind", ["swc", "rsml"])
SCALES = [None, Scale(0.05, "mm"), Scale(4, "nm", 2.5), Scale(0.329649, "µm", 0.5)]


def sizes_of(export, column):
    """The branches' sizes by order and label. A branch that is only an attachment is left out."""
    sizes, least = defaultdict(list), 0.02 * (export.scale or Scale()).pixel_size
    for row in export.rows:
        if row["length"] > least:
            sizes[row["order"], row["label"]].append(micrometres(row, column))
    return {key: sorted(each) for key, each in sizes.items()}


def micrometres(row, column):
    return (row[column] or 0) * (micrometres_per(row["unit"]) or 1)


def total_of(export):
    return sum(micrometres(row, "length") for row in export.rows)


def assert_same_branches(again, export, columns=("length", "projected_length"), rel=5e-3):
    for column in columns:
        expected = sizes_of(export, column).items()
        assert sizes_of(again, column) == {key: pytest.approx(each, rel) for key, each in expected}


def roots_of(export):
    points = export.points
    return np.array(sorted(points[points[:, 6] == -1, 2:5].tolist()))


@st.composite
def trees(draw):
    """They have somas, z, gaps, missing radii, labels that change, and perhaps other roots."""
    columns = count(3, 4)  # no two points are in one place
    lines, points = [], 0
    for _ in range(draw(st.integers(1, 7))):
        start = draw(st.none() | st.integers(0, points - 1)) if points else None
        is_attached = start is not None and draw(st.booleans())
        links = draw(st.integers(1, 3)) + is_attached
        place = st.tuples(st.integers(2, 150), st.sampled_from([0, 0, 7.5]))
        path = [(next(columns), *draw(place)) for _ in range(links + (start is None))]
        radii = st.lists(st.sampled_from([0.5, 2]), min_size=len(path), max_size=len(path))
        labels = st.lists(st.sampled_from(["", "axon", "b"]), min_size=links, max_size=links)
        lines.append(Line(path, start, draw(st.just(np.nan) | radii), draw(labels), is_attached))
        points += len(path)
    tracing = tracing_of(*lines)
    somas = [root for root in tracing.roots if tracing.radii[root] > 0 and draw(st.booleans())]
    target = traced_target(replace(tracing, somas=np.array(somas, np.int32)))
    axis, choice = target.drawn_from
    if draw(st.booleans()):
        choice = choice._replace(roots=(draw(st.integers(0, len(axis.nodes) - 1)),))
    return FinalTarget.of("", target.shape, axis, choice, is_network=True)


@both_formats
@settings(max_examples=25, deadline=None)
@given(trees(), st.sampled_from(SCALES))
def test_any_traced_trees_come_back(kind, target, scale):
    export = exported(target, scale=scale)
    again = export.imported(kind)
    assert_same_branches(again, export)
    assert roots_of(again) == pytest.approx(roots_of(export), rel=1e-3)
    excess = length_by_morphio(export) / (total_of(export) or 1) - 1
    if not target.drawn_from[0].lines.is_attachment.any():
        assert abs(excess) < 1e-3


@both_formats
@pytest.mark.parametrize("scale", SCALES, ids=str)
def test_a_neuron_comes_back_with_its_widths_and_scale(kind, scale):
    export = exported(traced_target(neuron()), scale=scale)
    again = export.imported(kind)
    assert_same_branches(again, export, ["length", "mean_width", "min_width", "max_width"])
    assert (again.scale or Scale()).agrees_with(scale or Scale())
    if kind == "swc":
        assert again.file("swc") == export.file("swc")


def test_a_second_soma_comes_back_with_its_radius():
    rows = [(1, 20, 50, 12, -1), (3, 50, 50, 1, 1), (1, 90, 50, 9, 2), (3, 150, 50, 1, 3)]
    export = exported(traced_target(graph_in(swc(*rows, (2, 90, 99, 2, 3)))))
    again = export.imported("swc")
    assert_same_branches(again, export, ["length", "mean_width", "max_width"])
    assert 9 in again.points[:, 5]


@pytest.fixture(scope="module")
def labelled_plant():
    shape = plant()
    axis, choice, _ = prepare_target(shape, "tree").suggestion
    labels = sorted([(segment_at(axis, 60, 40), "main"), (segment_at(axis, 130, 217), "side")])
    return FinalTarget.of("", shape, axis, choice._replace(labels=tuple(labels)), is_network=True)


@both_formats
@pytest.mark.parametrize("scale", SCALES[:3], ids=str)
def test_a_masks_tree_comes_back(labelled_plant, kind, scale):
    export = exported(labelled_plant, scale=scale)
    assert {row["label"] for row in export.rows} == {"", "main", "side"}
    assert_same_branches(export.imported(kind), export, rel=0.02, columns=["length"])
    assert length_by_morphio(export) == pytest.approx(total_of(export), rel=0.003)


def real_tracings(folder):
    """Yields each file with the size of its picture."""
    for path in sorted(folder.glob("networks/roots/valRSML/*.rsml")):
        with Image.open(path.parents[1] / "val" / f"{path.stem}.jpg") as picture:
            yield path, picture.size
    yield folder / "tracings/OP_1-gs.swc", (512, 512)
    yield folder / "tracings/TreeV.swc", (200, 200)
    yield folder / "tracings/2012_11_21_09h00_chl110_1_1.rsml", (3300, 2400)
    yield folder / "tracings/lupin.rsml", (1500, 3300)
    yield folder / "tracings/beetroot_0.rsml", (833, 1269)


def attached_length(export):
    """The length of the links that tie laterals to their parents, which only SWC has to draw."""
    comments = export.file("swc").decode().splitlines()
    points = export.points
    ends = points[[int(line.split()[2]) - 1 for line in comments if line.startswith("# attached")]]
    starts = points[ends[:, 6].astype(int) - 1]
    return np.linalg.norm((ends - starts)[starts[:, 1] != 1, 2:5], axis=1).sum()


@pytest.mark.real_data
def test_real_tracings_come_back(real_data):
    for path, size in real_tracings(real_data):
        read = read_tracings({path.suffix[1:]: path.read_bytes()}, size, [])
        targets = [traced_target(graph, size, label) for label, graph in read.targets]
        export = exported(*targets, scale=read.scale)
        drawn = total_of(export) + attached_length(export)
        assert length_by_morphio(export) == pytest.approx(drawn, rel=1e-4), path.name
        for kind in ("swc", "rsml"):
            assert_same_branches(export.imported(kind), export, ["length", "mean_width"])


@pytest.mark.real_data
def test_a_retinas_many_short_branches_keep_their_length(real_data):
    with Image.open(real_data / "networks/drive/training/1st_manual/21_manual1.gif") as picture:
        shape = np.array(picture) > 0
    export = exported(mask_target(shape))
    assert len(export.cells) > 1
    assert length_by_morphio(export) == pytest.approx(export.length, rel=0.01)
