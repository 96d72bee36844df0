"""How well the suggestion for a tree does on masks that its constants were not chosen on."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import typer

from benchmarks.networks import count_in, read_plants, suggestion_for
from benchmarks.support.cells import cell
from benchmarks.support.root_systems import drawn, rearranged, root_system, tapering_tree
from midrib.skeleton.arrays import Floats, Mask, Tips
from midrib.skeleton.automatic import best_tips
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.network.suggestion import suggest
from midrib.skeleton.network.untangling import flow, growth, junctions, outline, pairing
from midrib.skeleton.pruning.shape_analysis import analyse

# The constants were chosen on seeds under 100.
_SEEDS = range(100, 120)
# those on which the result depends most
_CONSTANTS = [
    (flow, "_TWIN_COST"),
    (flow, "_FORK_COST"),
    (flow, "_SHOULDER_GAIN"),
    (growth, "_LOAD_WEIGHT"),
    (junctions, "_LINK_RADII"),
    (outline, "_WIDER"),
    (outline, "_MIN_SHOULDER"),
    (pairing, "_CROSSING_SHARE"),
]
_FACTORS = 1, 0.7, 1.4

_Traced = tuple[Mask, list[Floats]]


class Plant(NamedTuple):
    shape: Mask
    roots: list[Floats]
    axis: Axis
    tips: Tips

    @classmethod
    def of(cls, shape: Mask, roots: list[Floats]) -> "Plant":
        analysis = analyse(shape, "tree")
        return cls(shape, roots, analysis.axis, best_tips(analysis))

    def count_whole(self) -> int:
        axis, choice, _ = suggest(self.axis, self.shape, self.tips, "tree")
        return count_in(axis, self.shape, choice, self.roots)


def print_share(name: str, count: int, total: int) -> None:
    print(f"{name:52} {count} of {total}, {count / total:.1%}", flush=True)


def report_whole_roots(plants: list[_Traced]) -> None:
    tracings = [roots for _, roots in plants]
    sets: dict[str, Iterable[_Traced]] = {
        "The plants": plants,
        "The plants, mirrored": (
            (np.fliplr(shape).copy(), [root * (-1, 1) + (shape.shape[1] - 1, 0) for root in roots])
            for shape, roots in plants
        ),
        "The plants at half the size": (drawn([r / 2 for r in roots], 4) for roots in tracings),
        "The plants, 5 px wide with plain ends": (drawn(roots, 5, False) for roots in tracings),
        "The plants, 11 px wide with plain ends": (drawn(roots, 11, False) for roots in tracings),
        "The plants with their laterals moved": (
            drawn(rearranged(tracings[seed % len(tracings)], seed)) for seed in _SEEDS
        ),
        "Drawn root systems": (drawn(root_system(seed)) for seed in _SEEDS),
        "Drawn root systems whose laterals branch": (
            drawn(root_system(seed, 40, 0.6), 6, False) for seed in _SEEDS
        ),
    }
    for name, traced in sets.items():
        counts = [(Plant.of(shape, roots).count_whole(), len(roots)) for shape, roots in traced]
        print_share(name, *np.sum(counts, axis=0))


def is_rooted_at(shape: Mask, place: Floats, tolerance: float) -> bool:
    axis, choice, _ = suggestion_for(shape, "tree")
    return bool(np.hypot(*(axis.nodes[list(choice.roots), :2] - place).T).min() <= tolerance)


def report_bases() -> None:
    cells = (cell(seed, n, 0.4 * (seed % 2)) for seed in _SEEDS for n in (1, 2, 3, 5, 8))
    systems = (drawn(root_system(seed), marks_ends=seed % 2 == 0) for seed in _SEEDS)
    for name, found in {
        "Cells rooted at the soma": [is_rooted_at(s, at, radius / 2) for s, at, radius in cells],
        "Root systems rooted at the top": [
            is_rooted_at(s, roots[0][0], 15) for s, roots in systems
        ],
        "Tapering trees rooted at the trunk": [is_rooted_at(*tapering_tree(s), 15) for s in _SEEDS],
    }.items():
        print_share(name, sum(found), len(found))


def report_left_out(plants: list[_Traced]) -> None:
    """Sets each constant by the other plants and two rearrangements of each, and scores the one."""
    families = [
        [Plant.of(shape, roots), *(Plant.of(*drawn(rearranged(roots, seed))) for seed in (0, 1))]
        for shape, roots in plants
    ]

    def scores() -> list[int]:
        return [sum(plant.count_whole() for plant in family) for family in families]

    unchanged, tables = scores(), []
    for module, name in _CONSTANTS:
        table = [unchanged]
        for factor in _FACTORS[1:]:
            with patch.object(module, name, factor * getattr(module, name)):
                table.append(scores())
        tables.append(np.array(table))
    whole = 0
    for left_out, (plant, *_) in enumerate(families):
        with ExitStack() as stack:
            for (module, name), scored in zip(_CONSTANTS, tables, strict=True):
                factor = _FACTORS[np.delete(scored, left_out, axis=1).sum(axis=1).argmax()]
                stack.enter_context(patch.object(module, name, factor * getattr(module, name)))
            whole += plant.count_whole()
    print_share("Each plant, by constants from the others", whole, sum(len(r) for _, r in plants))


def main(roots: Path, leave_one_out: bool = True) -> None:
    """`roots` is RootNav 2's oilseed rape, with the folders valannot and valRSML."""
    plants = list(read_plants(roots))
    report_whole_roots(plants)
    report_bases()
    if leave_one_out:
        report_left_out(plants)


if __name__ == "__main__":
    typer.run(main)
