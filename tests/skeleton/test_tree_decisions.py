"""The decision on a tree is a tree whenever one of its votes is."""

import random

import networkx
import pytest

from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.voting.integration import as_tree, integrate
from tests.support.geometry.networks import ladder, lattice, plant, segment_at, suggested, tip_at
from tests.support.shapes import strokes


def mesh():
    lines = [(20, y, 300, y) for y in (50, 130, 210)]
    lines += [(x + y // 3, y, x + y // 3, y + 80) for x in (40, 130, 220) for y in (50, 130)]
    return strokes(*lines, size=(260, 320), width=5)


def loops_and_rootless_parts(axis, choice):
    """Counted by networkx, so as not to rest on the code that repairs."""
    graph = Graph(CrossingRouter(axis), choice)
    network = networkx.MultiGraph((branch.start, branch.end) for branch in graph.branches)
    parts = list(networkx.connected_components(network))
    rootless = [part for part in parts if not {graph.axis_nodes[n] for n in part} & {*choice.roots}]
    return network.number_of_edges() - len(network) + len(parts), len(rootless)


def random_tree(axis, suggestion, rng):
    """Reads the crossings at random, and then opens the loops at random places."""
    crossings = tuple(pair for pair in suggestion.crossings if rng.random() < 0.6)
    vote = suggestion._replace(roots=(rng.choice(suggestion.tips),), cuts=(), crossings=crossings)
    if loops_and_rootless_parts(axis, vote)[1]:
        vote = vote._replace(crossings=())
    loops, _ = loops_and_rootless_parts(axis, vote)
    for segment in rng.sample(range(len(axis.ends)), len(axis.ends)):
        cut = vote._replace(cuts=tuple(sorted((*vote.cuts, segment))))
        if loops and loops_and_rootless_parts(axis, cut) == (loops - 1, 0):
            vote, loops = cut, loops - 1
    return None if loops else vote


def decide(axis, suggestion, votes, rule="majority"):
    tree = AxisTree(axis)
    by_rule = integrate(tree, votes, suggestion.tips, rule, suggestion)
    return by_rule, as_tree(tree, by_rule, votes)


@pytest.mark.parametrize("rule", ["majority", "paper"])
@pytest.mark.parametrize("shape", [mesh, plant, ladder])
def test_generated_votes_that_are_trees_give_a_tree_in_any_order(shape, rule):
    axis, suggestion, _ = suggested(shape(), "tree")
    repaired = 0
    for rng in map(random.Random, range(12)):
        votes = [random_tree(axis, suggestion, rng) for _ in range(rng.randint(2, 5))]
        if not (votes := [vote for vote in votes if vote]):
            continue
        by_rule, decision = decide(axis, suggestion, votes, rule)
        assert (loops_and_rootless_parts(axis, decision.choice), decision.tree_faults) == (
            (0, 0),
            0,
        )
        assert decide(axis, suggestion, votes[::-1], rule)[1] == decision
        assert {*decision.choice.cuts} <= {cut for vote in votes for cut in vote.cuts}
        if loops_and_rootless_parts(axis, by_rule.choice) == (0, 0):
            assert decision == by_rule
        else:
            assert decision.rule == "repaired"
            repaired += 1
    assert repaired


def test_a_repair_leaves_the_majority_alone_where_it_made_no_fault():
    axis, suggestion, _ = suggested(mesh(), "network")
    rungs = [[segment_at(axis, x + y // 3, y + 40) for x in (40, 130, 220)] for y in (50, 130)]
    (a, b, c), (d, e, f) = rungs
    rooted = suggestion._replace(roots=(tip_at(axis, 20, 50),))
    cuts = (a, b, d, e), (b, c, d, e), (a, c, e, f)
    votes = [rooted._replace(cuts=tuple(sorted(each))) for each in cuts]
    by_rule, decision = decide(axis, suggestion, votes)
    assert {*by_rule.choice.cuts} == {a, b, c, d, e}  # which parts the top rail from the rest
    assert {*decision.choice.cuts} - {a, b, c} == {d, e}
    assert len({*decision.choice.cuts} & {a, b, c}) == 2


def test_a_loop_that_nobody_opened_is_reported_and_not_cut_by_guess():
    axis, suggestion, _ = suggested(lattice(), "network")
    looped = suggestion._replace(roots=suggestion.tips[:1])
    _, decision = decide(axis, suggestion, [looped, looped])
    assert (decision.choice, decision.rule, decision.tree_faults) == (looped, "majority", 1)
