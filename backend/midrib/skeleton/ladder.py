"""A ladder: one method's skeletons for a target."""

from dataclasses import dataclass
from typing import NamedTuple

from midrib.skeleton.arrays import Tips


class Rung(NamedTuple):
    parameter: float  # AutoSke's number of tips, DCE's k or BPR's threshold
    start: int
    stop: int


@dataclass(frozen=True)
class Ladder:
    """Rungs run from complex to simple. Each is a slice of `pool`, so nested ones share it."""

    pool: Tips
    rungs: tuple[Rung, ...]
    best: int

    def tips(self, rung: int) -> Tips:
        return tuple(sorted(self.pool[self.rungs[rung].start : self.rungs[rung].stop]))
