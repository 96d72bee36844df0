"""The knife, the bridge and the drop edit a tracing's own graph, and votes follow them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.tree_faults import tree_faults
from midrib.skeleton.shapes.brush import apply_brush
from midrib.skeleton.traced import graph_edits, relinking
from midrib.skeleton.traced.from_axis import tracing_of_lines
from midrib.skeleton.traced.segments import segments_of
from midrib.skeleton.voting.axis_mapping import AxisMapping
from tests.support.geometry.networks import segment_at, tip_at
from tests.support.geometry.tracings import (
    SIZE,
    Line,
    measured_tracing,
    neuron,
    prepared,
    tracing_of,
)


def seedling():
    """Two primaries from one seed. The left has a lateral, which crosses the right one."""
    return tracing_of(
        Line([(70, 10), (40, 40), (40, 70), (40, 150)], radius=3, label="primary"),
        Line([(100, 40, 10), (100, 150, 10)], 0, 3, "primary"),
        Line([(140, 70), (180, 100, 40)], 2, [1.5, 0.5], "lateral"),
    )


def cut(tracing, *path, radius=1):
    return relinking.cut(
        tracing, apply_brush(np.zeros(SIZE[::-1], bool), path, radius, erases=False)
    )


def bridged(tracing, *path):
    return relinking.bridged(tracing, path, 2)


def strands(tracing):
    """By its tip: each strand's base, its parent's tip, its order and its label."""
    found = measured_tracing(tracing).strands

    def place(strand, index):
        return tuple(np.rint(strand.line[index]).astype(int).tolist())

    return {
        place(s, -1): (
            place(s, 0),
            s.parent is not None and place(found[s.parent], -1),
            s.order,
            s.label,
        )
        for s in found
    }


def test_a_lateral_is_hung_on_another_parent_and_keeps_all_else():
    loose = cut(seedling(), (112, 60), (112, 80))
    assert strands(loose)[180, 100] == ((114, 70), False, 0, "lateral")
    hung = bridged(loose, (114, 70), (101, 62))
    assert strands(hung) == {
        (40, 150): ((70, 10), False, 0, "primary"),
        (100, 150): ((70, 10), False, 0, "primary"),
        (110, 70): ((40, 70), (40, 150), 1, "lateral"),
        (180, 100): ((100, 62), (100, 150), 1, "lateral"),
    }
    lateral = next(s for s in measured_tracing(hung).strands if s.line[-1, 0] == 180)
    assert (lateral.z.tolist(), lateral.widths.tolist()) == ([10, 0, 0, 40], [3, 3, 3, 1])
    assert strands(bridged(loose, (101, 62), (114, 70))) == strands(hung)


def test_a_bridge_over_a_cut_gives_the_same_strands_again():
    parted = cut(seedling(), (30, 110), (50, 110))
    assert len(parted.roots) == 2
    assert strands(bridged(parted, (40, 113), (40, 107))) == strands(seedling())


@pytest.mark.parametrize("y", [66, 67.5, 73, 74])
def test_a_primary_that_is_cut_and_bridged_beside_a_fork_is_one_strand_again(y):
    parted = cut(seedling(), (30, y), (50, y))
    assert strands(bridged(parted, (40, y - 3), (40, y + 3))) == strands(seedling())


def test_a_cut_beside_a_fork_leaves_no_stub():
    assert (45, 70) not in strands(left := cut(seedling(), (46, 60), (46, 80)))
    assert len(strands(left)) == 3
    assert len(strands(relinking.without_part(left, [(150, 79)], 1))) == 2


def test_a_bridge_extends_a_tip_or_a_base_and_can_start_a_lateral():
    longer = bridged(seedling(), (180, 101), (190, 140))
    assert strands(longer)[190, 140] == ((40, 70), (40, 150), 1, "lateral")
    assert longer.points[-1].tolist() == [190, 140, 40]
    assert longer.radii[-1] == 0.5
    assert strands(bridged(seedling(), (10, 120), (41, 110)))[10, 120][:3] == (
        (40, 110),
        (40, 150),
        1,
    )
    single = tracing_of(Line([(50, 50), (50, 100)], label="primary"))
    assert strands(bridged(single, (50, 50), (60, 10))) == {
        (50, 100): ((60, 10), False, 0, "primary")
    }


def test_a_soma_stays_the_root_when_its_axon_is_cut_off_and_joined_again():
    parted = cut(neuron(), (130, 50), (140, 62))
    joined = bridged(parted, (137, 53), (104, 84))
    (root,) = measured_tracing(joined).roots
    assert (root.x, root.y, root.radius, root.is_soma) == (100, 80, 12, True)
    assert strands(joined)[70, 40] == ((100, 80), False, 0, "axon")


def test_strokes_that_miss_or_repeat_a_link_change_nothing():
    tracing = seedling()
    assert cut(tracing, (5, 5), (20, 20)) is tracing
    assert bridged(tracing, (41, 90), (40, 130)) is tracing
    assert relinking.without_part(tracing, [(10, 100)], 3) is tracing


def test_an_axis_gives_back_the_tracing_that_it_was_built_from():
    ends, lines, choice = segments_of(neuron())
    again = segments_of(tracing_of_lines(ends, lines, choice))
    assert (again.choice, again.ends.tolist(), again.lines.somas) == (
        choice,
        ends.tolist(),
        lines.somas,
    )
    np.testing.assert_array_equal(again.lines.points, lines.points)
    np.testing.assert_array_equal(again.lines.radii, lines.radii)


def transferred(before, after, edit):
    (old, suggestion, _), (new, fresh, _) = prepared(before).suggestion, prepared(after).suggestion
    vote = suggestion._replace(**edit(old, suggestion))
    return new, fresh, *AxisMapping(old, new).transfer_vote(vote, suggestion, fresh)


def test_a_label_follows_its_segment_when_a_bridge_splits_it():
    def relabel(axis, choice):
        return {"labels": tuple((dict(choice.labels) | {segment_at(axis, 40, 120): "tap"}).items())}

    axis, _, choice, is_whole = transferred(
        seedling(), bridged(seedling(), (10, 120), (40, 110)), relabel
    )
    tapped = {segment for segment, label in choice.labels if label == "tap"}
    assert is_whole
    assert tapped == {segment_at(axis, 40, 90), segment_at(axis, 40, 130)}


def test_an_inner_root_and_a_continuation_follow_their_node():
    def reroot(axis, _):
        return {"roots": (axis.nodes[:, :2].tolist().index([40, 70]),)}

    def turn(axis, _):
        return {"continuations": ((segment_at(axis, 40, 55), segment_at(axis, 70, 70)),)}

    after = bridged(seedling(), (10, 40), (40, 55))
    axis, _, choice, is_whole = transferred(seedling(), after, reroot)
    assert is_whole
    assert axis.nodes[list(choice.roots), :2].tolist() == [[40, 70]]
    axis, fresh, choice, is_whole = transferred(seedling(), after, turn)
    new_pair = segment_at(axis, 40, 63), segment_at(axis, 70, 70)
    assert is_whole
    assert set(choice.continuations) - set(fresh.continuations) == {new_pair}
    assert len(choice.continuations) == len(fresh.continuations) == 2


def test_of_two_tips_in_one_pixel_the_pruned_one_stays_pruned():
    twins = tracing_of(
        Line([(20, 20), (60, 20), (60, 60), (60, 120)]),
        Line([(120, 20, 5)], 1),
        Line([(120, 20, -5)], 1),
    )

    def height(axis, tip):
        return axis.lines.points[axis.lines.offsets[1:][axis.ends[:, 1] == tip] - 1, 2].tolist()

    def prune(axis, choice):
        return {"tips": tuple(tip for tip in choice.tips if height(axis, tip) != [5])}

    axis, fresh, choice, is_whole = transferred(twins, bridged(twins, (20, 20), (150, 5)), prune)
    assert is_whole
    assert [height(axis, tip) for tip in {*fresh.tips} - {*choice.tips}] == [[5]]


@pytest.mark.parametrize(
    "after",
    [cut(seedling(), (150, 70), (150, 90)), bridged(seedling(), (180, 100), (190, 140))],
    ids=["cut off", "extended"],
)
def test_a_vote_is_lost_if_the_branch_that_it_pruned_has_changed(after):
    def prune(axis, choice):
        return {"tips": tuple(tip for tip in choice.tips if tip != tip_at(axis, 180, 100))}

    assert not transferred(seedling(), after, prune)[-1]


def test_a_vote_does_not_count_on_a_tree_that_has_gained_a_loop():
    assert not transferred(seedling(), bridged(seedling(), (40, 140), (100, 140)), lambda *_: {})[
        -1
    ]


_PLACES = st.tuples(st.integers(0, SIZE[0] - 1), st.integers(0, SIZE[1] - 1))


@settings(max_examples=60, deadline=None)
@given(st.sampled_from([seedling, neuron]), st.data())
def test_any_edits_leave_one_root_in_each_part_and_a_whole_vote_no_new_fault(make, data):
    before = tracing = make()
    near = st.sampled_from([tuple(point) for point in before.points[:, :2].tolist()]) | _PLACES
    for tool, *path in data.draw(
        st.lists(st.tuples(st.sampled_from([cut, bridged]), near, near), max_size=4)
    ):
        tracing = edited if len((edited := tool(tracing, *path)).points) else tracing
    parts = graph_edits.parts_of(tracing)
    assert sorted(parts[tracing.roots]) == list(range(parts.max() + 1))
    assert sum(len(s.line) > 0 for s in measured_tracing(tracing).strands) >= parts.max() + 1

    def edit(axis, choice):
        root = data.draw(st.integers(0, len(axis.nodes) - 1))
        breaks = data.draw(st.sets(st.integers(axis.tip_count, len(axis.nodes) - 1)))
        return {"roots": (root,), "breaks": tuple(sorted(breaks))}

    axis, _, choice, is_whole = transferred(before, tracing, edit)
    assert not (is_whole and tree_faults(Graph(CrossingRouter(axis), choice)).total)
