"""Finds the strands of the trees in a mask, and the places at which they are in doubt."""

from itertools import zip_longest

from midrib.skeleton.arrays import Mask
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph, HalfEdge
from midrib.skeleton.network.splitting import SplitAxis
from midrib.skeleton.network.strands import components, rooted_components
from midrib.skeleton.network.untangling.flow import Run, StrandFlow
from midrib.skeleton.network.untangling.growth import Growth, main_strands
from midrib.skeleton.network.untangling.junctions import Junctions
from midrib.skeleton.network.untangling.markup import FoundStrand, marked_up
from midrib.skeleton.network.untangling.outline import Outline
from midrib.skeleton.network.untangling.pairing import Pairing
from midrib.skeleton.network.untangling.root_choice import likeliest_base
from midrib.skeleton.network.untangling.soma import find_soma

_ROOT_CERTAINTY, _HIDDEN_END_CERTAINTY = 0.8, 0.5


def untangle(graph: Graph, shape: Mask) -> tuple[Axis, Choice, list[int]]:
    """Returns the axis with the nodes that the strands need, their markup, and the doubts."""
    graph, somas = _with_somas(graph)
    junctions = Junctions(graph, somas)
    roots = [
        likeliest_base(junctions, nodes) if soma is None else soma
        for nodes, soma in rooted_components(graph)
    ]
    outline = Outline(junctions, shape)
    flow = StrandFlow(junctions, outline)
    growths = [Growth(junctions, main_strands(junctions, root)) for root in roots]
    for growth in growths:
        flow.add_tree(growth)
    sides = flow.runs()
    Pairing(junctions, outline).improve(sides)
    mains = [Run(arms, arms[-1].length) for growth in growths for arms in growth.mains]
    axis, choice = marked_up(graph, _attached(junctions, roots, mains, sides), roots)
    certainties = dict.fromkeys(roots, _ROOT_CERTAINTY) | _certainties(junctions, mains + sides)
    return axis, choice, sorted(certainties, key=certainties.__getitem__)


def _with_somas(graph: Graph) -> tuple[Graph, set[int]]:
    """Roots the graph at its somas and prunes their lumps. Also returns the nodes inside them."""
    somas = list(filter(None, (find_soma(graph, nodes) for nodes in components(graph))))
    if not somas:
        return graph, set()
    axis = SplitAxis(graph.axis, [soma.centre for soma in somas]).axis
    nodes = {(x, y): node for node, (x, y, _) in enumerate(axis.nodes.tolist())}
    roots = sorted(nodes[tuple(graph.axis.points[soma.centre])] for soma in somas)
    tips = set(graph.choice.tips).difference(*(soma.lumps for soma in somas))
    choice = Choice(tuple(sorted(tips)), roots=tuple(roots))
    return Graph(CrossingRouter(axis), choice), set(roots).union(*(soma.nodes for soma in somas))


def _attached(
    junctions: Junctions, roots: list[int], mains: list[Run], sides: list[Run]
) -> list[FoundStrand]:
    """Starts each strand at the root or on its parent, and gives it an end of its own."""
    runs = mains + sides
    paths = [junctions.path_along(run.arms) for run in runs]
    ranks = dict.fromkeys(roots, -1)  # of the first strand that passes each node
    for rank, path in enumerate(paths):
        for half_edge in path[:-1]:
            ranks.setdefault(half_edge.end, rank)
    strands, ends = [], set[tuple[HalfEdge, int]]()
    for run, path in zip(runs, paths, strict=True):
        _, links = min(
            junctions.paths_from(path[0].start), key=lambda way: ranks.get(way[0], len(runs))
        )
        path[:0] = [link.reverse for link in reversed(links)]
        # It stops just short of a junction, so that it does not close a loop there.
        last = path[-1]
        stop = min(run.stop, last.length - bool(last.successors))
        while stop > 1 and (last, stop) in ends:
            stop -= 1
        ends.add((last, stop))
        strands.append(FoundStrand(path, sum(edge.length for edge in path[:-1]) + stop))
    return strands


def _certainties(junctions: Junctions, runs: list[Run]) -> dict[int, float]:
    """Rates, from 0 to 1, each junction at which a strand meets an earlier one."""
    certainties: dict[int, float] = {}
    entered, reached = set[HalfEdge](), set[int]()
    for run in runs:
        for arm, onward in zip_longest(run.arms, run.arms[1:]):
            junction = junctions.at(arm.end)
            if junction in reached and arm not in entered:
                # A strand that ends on another is the likeliest mistake.
                is_hidden = run.arms[-1] in entered or bool(run.arms[-1].successors)
                turn = junctions.passages(arm)[onward].turn if onward else 0
                certainty = (_HIDDEN_END_CERTAINTY if is_hidden else 1) / (1 + turn)
                certainties[junction] = min(certainty, certainties.get(junction, 1))
            reached.add(junction)
            entered.add(arm)
    return certainties
