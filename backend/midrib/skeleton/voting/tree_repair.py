"""Makes a tree of a decision that has a loop or a loose part, by what the voters marked.

Majorities are counted for each mark alone, so even votes that are all trees can give no tree: three
people may open one loop at three different segments.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.tree_faults import tree_faults

# Each trial builds a graph of all the segments, so a larger axis gets fewer trials.
_SEGMENTS_IN_TRIALS = 400_000
_SETS = ("cuts", "crossings", "roots")  # no other markup can close a loop or loosen a part

_Mark = tuple[str, Any]  # the name of a set, and an id in it
_Marks = frozenset[_Mark]


class RepairedTree(NamedTuple):
    choice: Choice
    faults: int  # the loops and loose parts that are left


def repair_tree(axis: Axis, decided: Choice, votes: Sequence[Choice]) -> RepairedTree:
    """The result is a tree whenever a vote is one. The votes' order never matters."""
    search = _Search(axis, decided, votes)
    choice, faults = search.adopt_marks(decided)
    if faults and (tree := search.nearest_tree()):
        choice, faults = search.back_to_decided(tree), 0
    return RepairedTree(choice, faults)


class _Search:
    def __init__(self, axis: Axis, decided: Choice, votes: Sequence[Choice]) -> None:
        self._router, self._decided, self._votes = CrossingRouter(axis), decided, sorted(votes)
        self._trials = _SEGMENTS_IN_TRIALS // max(len(axis.ends), 1)
        self._support = Counter(mark for vote in votes for mark in _marks_of(vote))

    def faults_of(self, choice: Choice) -> int:
        graph = Graph(self._router, choice)
        return tree_faults(graph).total if graph.branches else 1

    def adopt_marks(self, choice: Choice) -> tuple[Choice, int]:
        """Follows one voter at one place at a time, wherever that leaves fewer faults."""
        if not (faults := self.faults_of(choice)):
            return choice, faults
        marks = _marks_of(choice)
        places = {place for vote in self._votes for place in self._places(marks ^ _marks_of(vote))}
        singles = {frozenset([mark]) for place in places for mark in place}
        # A voter's whole reading of a place comes before a part of it.
        changes = [*self._by_support(places, marks), *self._by_support(singles - places, marks)]
        for change in changes[: self._trials]:
            if (current := _marks_of(choice)) & change != marks & change:
                continue  # another voter's reading of this place has been adopted
            changed = self._with_marks(choice, current ^ change)
            if (fewer := self.faults_of(changed)) < faults:
                choice, faults = changed, fewer
            if not faults:
                break
        return choice, faults

    def nearest_tree(self) -> Choice | None:
        """The marks of the nearest vote that is a tree, on the decided tips if they fit."""
        decided, marks = self._decided, _marks_of(self._decided)
        votes = sorted(self._votes, key=lambda vote: len(marks ^ _marks_of(vote)))
        starts = [(decided, vote) for vote in votes]
        starts += [(decided._replace(tips=vote.tips), vote) for vote in votes]
        choices = (self._with_marks(start, _marks_of(vote)) for start, vote in starts)
        return next((choice for choice in choices if not self.faults_of(choice)), None)

    def back_to_decided(self, tree: Choice) -> Choice:
        """Returns to the decision at each place where that leaves a tree."""
        places = self._places(_marks_of(tree) ^ _marks_of(self._decided))
        for place in sorted(places, key=sorted)[: self._trials]:
            if not self.faults_of(changed := self._with_marks(tree, _marks_of(tree) ^ place)):
                tree = changed
        return tree

    def _by_support(self, changes: Iterable[_Marks], marks: _Marks) -> list[_Marks]:
        """First come the changes whose least supported part has the most voters behind it."""

        def voters_for(mark: _Mark) -> int:
            return len(self._votes) - self._support[mark] if mark in marks else self._support[mark]

        return sorted(changes, key=lambda c: (-min(map(voters_for, c)), len(c), sorted(c)))

    def _places(self, marks: _Marks) -> Iterator[_Marks]:
        """Groups the marks that share a node, since together they are one reading of a place."""
        places, at_node = DisjointSet(marks), defaultdict[int, list[_Mark]](list)
        for mark in marks:
            for node in self._nodes_of(mark):
                at_node[node].append(mark)
                places.merge(at_node[node][0], mark)
        return map(frozenset, places.subsets())

    def _nodes_of(self, mark: _Mark) -> list[int]:
        name, id_ = mark
        if name == "roots":
            return [id_]
        if name == "cuts":
            return self._router.ends[id_]
        route = self._router.route(id_)
        steps = [route.first, *route.shared, route.last] if route else []
        return [self._router.ends[segment][side] for segment, side in steps]

    def _with_marks(self, choice: Choice, marks: _Marks) -> Choice:
        sets = {name: tuple(sorted(id_ for of, id_ in marks if of == name)) for name in _SETS}
        tips = {root for root in sets["roots"] if root < self._router.axis.tip_count}
        return choice._replace(tips=tuple(sorted(tips.union(choice.tips))), **sets)


def _marks_of(choice: Choice) -> _Marks:
    return frozenset((name, id_) for name in _SETS for id_ in getattr(choice, name))
