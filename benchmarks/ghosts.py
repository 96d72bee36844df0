"""How often simulated annotators find the tips that they want among the ghosts."""

import random
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import fmean

import typer

from benchmarks.learning import THRESHOLDS
from benchmarks.support.shapes import read_folder, read_objects
from midrib.fitting import FitExample, learn_standard
from midrib.formats.stored.axis_conversion import profile_of
from midrib.formats.stored.standard import Standard
from midrib.server.core.items.guidance import guide
from midrib.skeleton.pruning.shape_analysis import analyse
from tests.support.geometry.simulation import answer_by_length

_TAUGHT = 100


def figures(standard: Standard | None, answers: Sequence[FitExample]) -> str:
    """The last two figures are of the targets that stay in the grid."""
    counts, tiles = [], []
    for answer in answers:
        suggested = standard.choose(answer.profile) if standard else answer.default
        guidance = guide(answer.profile, suggested, standard)
        counts.append(len(guidance["ghosts"]))
        if not guidance["needs_editor"]:
            tiles.append((set(answer.decided) - set(suggested), set(guidance["ghosts"])))
    found = sum(len(added & ghosts) for added, ghosts in tiles)
    in_editor = 1 - len(tiles) / len(answers)
    among_ghosts = found / max(sum(len(added) for added, _ in tiles), 1)
    enough = fmean(added <= ghosts for added, ghosts in tiles)
    return f"{fmean(counts):6.1f} {in_editor:6.0%} {among_ghosts:6.0%} {enough:6.0%}"


def main(mpeg7: Path, coco: Path) -> None:
    """A standard is learned from 100 answers, and all figures are of the other answers."""
    heading = "Ghosts Editor  Found Enough"
    print(f"{'':35}{'The default':30}Learned\n{'':35}{heading:30}{heading}")
    for name, shapes in (("MPEG-7", read_folder(mpeg7)), ("COCO", read_objects(coco))):
        targets = [
            (each.tree, each.autoske.pool, profile_of(each.axis, each.autoske))
            for each in map(analyse, shapes)
        ]
        random.Random(0).shuffle(targets)
        for shortest_first, (taste, threshold) in product((False, True), THRESHOLDS.items()):
            rng, answers = random.Random(0), []
            for index, (tree, pool, profile) in enumerate(targets):
                tips = answer_by_length(tree, pool, threshold, rng, shortest_first=shortest_first)
                answers.append(FitExample(index, profile, tips, profile.rung(profile.best)))
            learned, others = learn_standard(answers[:_TAUGHT]).standard, answers[_TAUGHT:]
            row = f"{name}, {taste}, {'shortest first' if shortest_first else 'along the ladder'}"
            print(f"{row:35}{figures(None, others):30}{figures(learned, others)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
