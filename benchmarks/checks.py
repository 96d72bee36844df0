"""How often an attention check fails simulated annotators, and whom the rule then moves."""

import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import typer

from benchmarks.learning import THRESHOLDS
from benchmarks.support.shapes import read_folder
from midrib.formats.stored.axis_conversion import profile_of
from midrib.server.core.tasks.check_record import LATEST, has_missed_too_many
from midrib.skeleton.pruning.limbs import find_plain_limb
from midrib.skeleton.pruning.shape_analysis import analyse
from tests.support.geometry.simulation import answer_by_length


def chance_of_being_moved(miss_rate: float, checks: int) -> float:
    """It is exact, for misses that are independent of each other."""
    chances: dict[tuple[bool, ...], float] = {(): 1.0}
    for _ in range(checks):
        after = defaultdict[tuple[bool, ...], float](float)
        for results, chance in chances.items():
            for has_passed, rate in ((True, 1 - miss_rate), (False, miss_rate)):
                if not has_missed_too_many(latest := (*results, has_passed)[-LATEST:]):
                    after[latest] += chance * rate
        chances = after
    return 1 - sum(chances.values())


def main(mpeg7: Path) -> None:
    """An annotator leaves a limb out if their own skeleton has no tip that mends it."""
    shapes, rng, left_out = read_folder(mpeg7), random.Random(0), defaultdict(list)
    for analysis in map(analyse, shapes):
        tree, profile = analysis.tree, profile_of(analysis.axis, analysis.autoske)
        if not (limb := find_plain_limb(tree, tuple(profile.rung(profile.best)))):
            continue
        for taste, threshold in THRESHOLDS.items():
            for order, shortest_first in (("along the ladder", False), ("shortest first", True)):
                pool = analysis.autoske.pool
                tips = answer_by_length(tree, pool, threshold, rng, shortest_first=shortest_first)
                left_out[f"{taste}, {order}"].append(set(tips).isdisjoint(limb.mends))
    for name, results in left_out.items():
        print(f"{name:24} leave out {fmean(results):.1%} of {len(results)} limbs")
    counts = (3, 10, 100, 1000)
    print(f"{len(shapes)} shapes. Moved within so many checks: {counts}")
    for rate in (1, 0.8, 0.5, 0.1, 0.05, 0.02):
        chances = (f"{chance_of_being_moved(rate, count):9.3%}" for count in counts)
        print(f"misses {rate:4.0%}", *chances)


if __name__ == "__main__":
    typer.run(main)
