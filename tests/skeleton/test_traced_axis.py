from math import dist, isnan

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.stored.axis import PackedAxis
from midrib.formats.stored.axis_conversion import from_stored, profile_of, to_stored
from midrib.skeleton.axis.from_skeleton import depths_in
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.pruned_skeleton import Skeleton
from tests.support.geometry.networks import tip_at
from tests.support.geometry.tracings import (
    SIZE,
    Line,
    measured_tracing,
    neuron,
    prepared,
    shape_of,
    tracing_of,
)


def skeleton_of(tracing):
    axis, choice, _ = prepared(tracing).suggestion
    return Skeleton(axis, choice.tips)


def lengths_of(network):
    lengths = [0.0] * len(network.strands)
    for branch in network.branches:
        lengths[branch.strand] += branch.length
    return lengths


@st.composite
def forests(draw):
    """Crowded lines, which cross, double back, share pixels and leave the picture."""
    reach = draw(st.sampled_from([2, 30, 230]))
    coordinate = st.integers(-2 * reach, 20 * reach).map(lambda twentieths: twentieths / 20)
    point = st.tuples(coordinate, coordinate, st.sampled_from([0, 0, 7.5]))
    lines, owners = [Line([(1, 1, 0), draw(point)], radius=1)], [0, 0]
    for strand in range(1, draw(st.integers(1, 9))):
        start = draw(st.none() | st.integers(0, len(owners) - 1))
        is_attached = start is not None and draw(st.booleans())
        points = draw(st.lists(point, min_size=1 + (start is None or is_attached), max_size=4))
        radius, label = (
            draw(st.sampled_from([np.nan, 0.3, 4])),
            draw(st.sampled_from(["", "a", "b"])),
        )
        lines.append(Line(points, start, radius, label, is_attached))
        owners += [strand] * len(points)
    return lines, owners


@settings(max_examples=60, deadline=None)
@given(forests(), st.sampled_from(["tree", "network"]))
def test_any_tracing_comes_out_as_it_went_in_and_again_from_its_stored_forms(forest, structure):
    lines, owners = forest
    tracing = tracing_of(*lines)
    expected = []
    for line in lines:
        is_child = line.start is not None and line.start not in tracing.roots
        shared = [] if line.start is None or line.is_attached else [tracing.points[line.start]]
        path = [tuple(map(float, point)) for point in (*shared, *line.points)]
        parent = expected[owners[line.start]] if is_child else None
        expected.append((path, line.label, (parent[2] + 1) if parent else 0, parent and parent[0]))

    framed, ladders, (axis, choice, doubts) = prepared(tracing, structure)
    assert not doubts
    stored = from_stored(PackedAxis.of(to_stored(axis, [], ladders)).unpack())
    record = NetworkRecord.model_validate_json(NetworkRecord.of(axis, choice).model_dump_json())
    record.check(*SIZE)
    assert record.choice == choice
    for each in (axis, stored, record.axis(depths_in(framed.shape))):
        assert np.array_equal(each.points, axis.points)
        network = measure_network(each, framed.shape, choice, structure)
        total = sum(sum(map(dist, path, path[1:])) for path, *_ in expected)
        assert sum(lengths_of(network)) == pytest.approx(total)
        assert len(network.strands) == len(lines)
        if structure == "tree":
            paths = [list(map(tuple, np.c_[s.line, s.z].tolist())) for s in network.strands]
            found = [
                (path, s.label, s.order, None if s.parent is None else paths[s.parent])
                for path, s in zip(paths, network.strands, strict=True)
            ]
            assert sorted(map(repr, found)) == sorted(map(repr, expected))
            roots = sorted(root[:3] for root in network.roots)
            assert roots == sorted(map(tuple, tracing.points[tracing.roots].tolist()))

    # Every rung of its ladder can be drawn.
    profile_of(axis, ladder := ladders["autoske"])
    for rung in range(len(ladder.rungs)):
        skeleton = Skeleton(axis, ladder.tips(rung))
        assert all(skeleton.mask[y, x] for x, y in skeleton.endpoints + skeleton.junctions)
        assert 0 <= skeleton.reconstruction_error <= 1
        assert np.array_equal(TargetTruth.of("", framed.shape, skeleton).skeleton, skeleton.mask)


def test_a_neuron_keeps_its_soma_its_depth_and_its_own_radii():
    network = measured_tracing(neuron())
    assert network.roots == [(100, 80, 0, 12, True)]
    by_tip = {tuple(branch.line[-1]): branch for branch in network.branches}
    trunk, top, attached = by_tip[100, 60], by_tip[100, 20], by_tip[190, 10]
    assert (trunk.length, trunk.widths.max()) == (20, 4)  # and not the soma's 24
    assert (top.length, top.projected_length, top.mean_width) == (50, 40, 3)
    assert (attached.length, attached.mean_width, attached.tortuosity) == (45, 1.5, 1)
    assert by_tip[100.2, 60.1].length == pytest.approx(25, abs=0.01)
    assert by_tip[100.2, 60.1].widths.tolist() == [1, 1]  # and not its parent's 4
    assert len(by_tip[20, 120].widths) == 0
    assert isnan(by_tip[20, 120].mean_width)

    (child,) = (strand for strand in network.strands if strand.is_attached)
    assert network.strands[child.parent].line[child.fork].tolist() == [150, 40]
    assert shape_of(neuron())[80, 89:112].all()


def test_lines_that_cross_or_share_pixels_make_no_junction_and_no_loop():
    skeleton = skeleton_of(neuron())
    assert skeleton.endpoints == [(20, 120), (70, 40), (100, 20), (100, 60), (190, 10)]
    assert np.allclose(skeleton.junctions, [(100, 60), (100, 80), (150, 40)], atol=1)
    assert not AxisTree(prepared(neuron()).suggestion.axis).loop_segments


def test_the_mean_width_goes_by_length_and_not_by_the_number_of_points():
    points = [(10, 10), (11, 10), (12, 10), (13, 10), (110, 10)]
    (branch,) = measured_tracing(tracing_of(Line(points, radius=[5, 5, 5, 1, 1]))).branches
    assert branch.mean_width == pytest.approx((2 * 10 + 6 + 97 * 2) / 100)


def test_oblong_pixels_stretch_only_the_rows():
    tracing = tracing_of(Line([(10, 10, 0), (30, 25, 60)]))
    (branch,) = measured_tracing(tracing, aspect=2).branches
    assert (branch.length, branch.projected_length) == pytest.approx((70, np.hypot(20, 30)))


def test_a_label_that_changes_along_a_path_divides_its_branch_but_not_its_strand():
    line = Line([(10, 10), (20, 10), (40, 10), (100, 10)], label=["dendrite", "dendrite", "axon"])
    network = measured_tracing(tracing_of(line))
    rows = [(branch.nodes, branch.label, branch.length) for branch in network.branches]
    assert rows == [((0, 1), "dendrite", 30), ((1, 2), "axon", 60)]
    (strand,) = network.strands
    assert (strand.label, strand.labels) == ("axon", ("dendrite", "dendrite", "dendrite", "axon"))


def test_what_is_outside_the_picture_is_measured_but_not_drawn():
    tracing = tracing_of(Line([(30, 20), (-30, 20), (-30, 100), (30, 100), (30, 200)]))
    network, skeleton = measured_tracing(tracing), skeleton_of(tracing)
    assert lengths_of(network) == [300]
    assert skeleton.mask[20, :31].all()
    assert skeleton.mask[102:, 30].all()
    assert not skeleton.mask[21:100].any()
    assert skeleton.endpoints == [(30, 20)]


def test_a_soma_with_no_dendrites_is_kept():
    tracing = tracing_of(Line([(50, 50)], radius=9), Line([(90, 20), (90, 60)]), somas=[0])
    network = measured_tracing(tracing)
    assert (50, 50, 0, 9, True) in network.roots
    assert sorted(lengths_of(network)) == [0, 40]
    assert skeleton_of(tracing).mask[50, 50]


def test_tips_that_were_traced_close_together_are_not_twins():
    tracing = tracing_of(Line([(20, 50), (80, 50), (86, 48)], radius=8), Line([(86, 52)], 1, 8))
    axis, choice, _ = prepared(tracing).suggestion
    assert not any(AxisTree(axis).twins(choice.tips).values())


def test_a_spine_of_one_pixel_is_among_the_graphs_branches():
    skeleton = skeleton_of(tracing_of(Line([(10, 20), (30, 20), (50, 20)]), Line([(30, 21)], 1)))
    drawn = {tuple(point) for branch in skeleton.branches for point in branch.points.tolist()}
    assert drawn == {(x, y) for y, x in np.argwhere(skeleton.mask).tolist()} > {(30, 21)}


def test_pruning_a_tracing_takes_off_exactly_that_branch():
    framed, _, (axis, choice, _) = prepared(neuron())
    tips = tuple(tip for tip in choice.tips if tip != tip_at(axis, 190, 10))
    before, after = (
        measure_network(axis, framed.shape, each, "tree")
        for each in (choice, choice._replace(tips=tips))
    )
    assert sum(lengths_of(before)) - sum(lengths_of(after)) == pytest.approx(45)


def test_a_strand_that_is_turned_round_takes_no_width_or_chord_from_its_attachment():
    main = Line([(50, 10), (50, 50), (50, 90)], radius=3, label="main")
    lateral = Line([(56, 42), (96, 72)], 1, 1, "lateral", is_attached=True)
    framed, _, (axis, choice, _) = prepared(tracing_of(main, lateral))
    turned = choice._replace(roots=(tip_at(axis, 96, 72),))
    rows = measure_network(axis, framed.shape, turned, "tree").branches
    assert [(b.label, b.length, b.tortuosity, b.mean_width, b.widths.min()) for b in rows] == [
        ("lateral", 50, 1, 2, 2),
        *[("main", 40, 1, 6, 6)] * 2,
    ]


def test_a_root_that_the_file_does_not_state_is_a_doubt():
    tracing = tracing_of(Line([(50, 150), (50, 10)]), is_rooted=False)
    axis, choice, doubts = prepared(tracing).suggestion
    assert list(choice.roots) == doubts == [tip_at(axis, 50, 10)]
    assert prepared(tracing, "shape").suggestion.choice.markup == {}


def test_a_tracing_with_no_root_is_not_rooted_beyond_a_side_line():
    main, side = Line([(20, 100), (90, 100), (180, 110)]), Line([(90, 60)], start=1)
    twigs = Line([(70, 20)], start=3), Line([(120, 30)], start=3)
    axis, choice, _ = prepared(tracing_of(main, side, *twigs, is_rooted=False)).suggestion
    assert axis.nodes[list(choice.roots), :2].tolist() == [[20, 100]]
