"""A ladder is the series of skeletons that one method gives for a target. Each is a rung."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, TypeVar

from midrib.skeleton.arrays import Tips

_Parameter = TypeVar("_Parameter", int, float)


class Rung(NamedTuple):
    parameter: float  # AutoSke's number of tips, DCE's k, BPR's threshold or Grafting's branch cost
    start: int
    stop: int


@dataclass(frozen=True)
class Ladder:
    """Rungs run from complex to simple. Each is a slice of `pool`, so nested rungs share tips."""

    pool: Tips
    rungs: tuple[Rung, ...]
    best: int

    def tips(self, rung: int) -> Tips:
        return tuple(sorted(self.pool[self.rungs[rung].start : self.rungs[rung].stop]))


def nested_ladder(order: Sequence[int], min_tips: int, best: int) -> Ladder:
    """Makes a rung for each number of tips, from all of `order` down to its first `min_tips`."""
    sizes = range(len(order), min_tips - 1, -1)
    return Ladder(tuple(order), tuple(Rung(size, 0, size) for size in sizes), len(order) - best)


def ladder_of(skeletons: Mapping[_Parameter, Tips], best: _Parameter) -> Ladder:
    """Makes a ladder from the tips for each parameter, given from complex to simple.

    Equal skeletons in a row become one rung. `best` is the parameter of the best rung.
    """
    pool: list[int] = []
    rungs: list[Rung] = []
    for tips, run in groupby(skeletons, key=skeletons.__getitem__):
        parameters = list(run)
        parameter = best if best in parameters else parameters[-1]
        rungs.append(Rung(parameter, len(pool), len(pool) + len(tips)))
        pool += tips
    return Ladder(tuple(pool), tuple(rungs), [rung.parameter for rung in rungs].index(best))
