"""Roots at any node, continuations and breaks, and what keeps a choice from being a tree."""

import numpy as np
import pytest

from midrib.skeleton.axis.from_skeleton import axis_of_skeleton
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.strands import network_strands, tree_strands
from midrib.skeleton.network.tree_faults import tree_faults
from midrib.skeleton.pruned_skeleton import Skeleton
from tests.support.geometry.networks import lattice, segment_at, suggested, tip_at
from tests.support.shapes import strokes

# A stem with a side arm at (60, 100), which itself forks at (160, 100).
TOP, FOOT, ARM, END, TWIG = (60, 50), (60, 180), (110, 100), (220, 100), (190, 140)


def axis_of_lines(*lines):
    size = (260, 320)
    return axis_of_skeleton(strokes(*lines, size=size), strokes(*lines, size=size, width=1))


@pytest.fixture(scope="module")
def axis():
    return axis_of_lines((60, 20, 60, 220), (60, 100, 260, 100), (160, 100, 220, 180))


def node_at(axis, x, y):
    return int(np.hypot(*(axis.nodes[:, :2] - (x, y)).T).argmin())


def graph_of(axis, *, without=(), roots=((60, 20),), continuations=(), breaks=()):
    ends = {(60, 20), (60, 220), (260, 100), (220, 180)} - set(without)
    choice = Choice(
        tuple(sorted(tip_at(axis, *end) for end in ends)),
        roots=tuple(node_at(axis, *root) for root in roots),
        continuations=tuple(
            tuple(sorted(segment_at(axis, *place) for place in pair)) for pair in continuations
        ),
        breaks=tuple(node_at(axis, *place) for place in breaks),
    )
    return Graph(CrossingRouter(axis), choice)


def read(strands):
    """Each strand as the places that it passes, with its order."""
    axis = strands[0].half_edges[0].graph.axis
    names = {segment_at(axis, *place): place for place in (TOP, FOOT, ARM, END, TWIG)}
    return {
        tuple(names[s] for edge in strand.half_edges for s, _ in edge.steps): strand.order
        for strand in strands
    }


def test_the_straight_arm_continues_unless_a_continuation_names_another(axis):
    assert read(tree_strands(graph_of(axis))) == {(TOP, FOOT): 0, (ARM, END): 1, (TWIG,): 2}
    graph = graph_of(axis, continuations=[(TOP, ARM)])
    assert read(tree_strands(graph)) == {(TOP, ARM, END): 0, (FOOT,): 1, (TWIG,): 1}
    runs = set(map(frozenset, read(network_strands(graph))))
    assert runs == set(map(frozenset, [(TOP, ARM, END), (FOOT,), (TWIG,)]))


def test_every_arm_that_leaves_a_break_is_a_child(axis):
    graph = graph_of(axis, breaks=[(160, 100)])
    assert read(tree_strands(graph)) == {(TOP, FOOT): 0, (ARM,): 1, (END,): 2, (TWIG,): 2}
    assert len(network_strands(graph)) == 4


def test_a_continuation_wins_over_a_break_at_its_node(axis):
    graph = graph_of(axis, breaks=[(160, 100)], continuations=[(ARM, TWIG)])
    assert read(tree_strands(graph)) == {(TOP, FOOT): 0, (ARM, TWIG): 1, (END,): 2}


def test_a_continuation_is_found_once_and_only_at_its_node(axis):
    graph = graph_of(axis, continuations=[(TOP, ARM), (ARM, TWIG)])
    for node, places in (((60, 100), (TOP, ARM)), ((160, 100), (ARM, TWIG))):
        (pair,) = graph.continuations_at(node_at(axis, *node))
        assert {arm.steps[0][0] for arm in pair} == {segment_at(axis, *place) for place in places}
    assert graph.continuations_at(node_at(axis, 60, 20)) == []


def test_a_break_splits_a_branch_at_a_node_with_two_arms(axis):
    graph = graph_of(axis, without=[(220, 180)], breaks=[(160, 100)])
    assert read(tree_strands(graph)) == {(TOP, FOOT): 0, (ARM,): 1, (END,): 2}


def test_each_arm_of_a_root_starts_a_strand_of_order_0(axis):
    graph = graph_of(axis, roots=[(60, 100)])
    assert read(tree_strands(graph)) == {(TOP,): 0, (FOOT,): 0, (ARM, END): 0, (TWIG,): 1}
    graph = graph_of(axis, roots=[(60, 100)], without=[(60, 20)])
    assert read(tree_strands(graph)) == {(FOOT,): 0, (ARM, END): 0, (TWIG,): 1}


def test_pruning_stops_at_a_root(axis):
    graph = graph_of(axis, roots=[(60, 100)], without=[(60, 20), (60, 220)])
    assert read(tree_strands(graph)) == {(ARM, END): 0, (TWIG,): 1}
    assert Skeleton(axis, graph.choice.tips, (), graph.choice.roots).mask[95:105, 110].any()


def test_ids_that_the_skeleton_lacks_change_nothing(axis):
    plain = graph_of(axis, without=[(220, 180)])
    choice = graph_of(axis, without=[(220, 180)], continuations=[(ARM, TWIG), (TOP, END)]).choice
    choice = choice._replace(roots=(*choice.roots, tip_at(axis, 220, 180), 99), breaks=(99,))
    assert read(tree_strands(Graph(CrossingRouter(axis), choice))) == read(tree_strands(plain))


def starting_together(*further_lines):
    axis = axis_of_lines(
        (100, 20, 100, 100), (100, 100, 60, 220), (100, 100, 140, 220), *further_lines
    )
    shared, left, right = (segment_at(axis, *at) for at in ((100, 50), (85, 145), (115, 145)))
    crossings = tuple(sorted(tuple(sorted((shared, arm))) for arm in (left, right)))
    choice = Choice((0, 1, 2), crossings=crossings, roots=(tip_at(axis, 100, 20),))
    return Graph(CrossingRouter(axis), choice)


def test_strands_that_start_together_both_grow_from_the_root():
    graph = starting_together()
    starts = [graph.axis_nodes[strand.half_edges[0].start] for strand in tree_strands(graph)]
    assert (starts, tree_faults(graph).total) == ([*graph.choice.roots] * 2, 0)


def test_strands_that_start_together_and_meet_again_make_a_loop():
    assert len(tree_faults(starting_together((74, 180, 126, 180))).loops) == 1


@pytest.mark.parametrize(
    ("cuts", "roots", "loops", "loose"),
    [
        ([], [(20, 60)], 1, 0),
        ([(100, 130)], [(20, 60)], 0, 0),
        ([(100, 130)], [], 0, 0),
        ([(100, 130), (220, 130)], [(20, 60)], 0, 1),
        ([(100, 130), (220, 130)], [], 0, 1),
        ([(100, 130), (220, 130)], [(20, 60), (20, 200)], 0, 0),
    ],
)
def test_loops_and_loose_parts_are_counted(cuts, roots, loops, loose):
    axis, choice, _ = suggested(lattice(), "network")
    choice = choice._replace(
        cuts=tuple(segment_at(axis, *cut) for cut in cuts),
        roots=tuple(tip_at(axis, *root) for root in roots),
    )
    faults = tree_faults(Graph(CrossingRouter(axis), choice))
    assert (len(faults.loops), len(faults.loose_parts)) == (loops, loose)
