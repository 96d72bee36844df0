"""How many edits a learned standard saves simulated annotators."""

import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import typer

from benchmarks.support.shapes import read_folder
from midrib.fitting import FitExample, learn_standard
from midrib.formats.stored.axis_conversion import profile_of
from midrib.formats.stored.standard import Standard
from midrib.skeleton.choice import Choice
from midrib.skeleton.pruning.shape_analysis import analyse
from midrib.skeleton.voting.integration import integrate
from tests.support.geometry.simulation import answer_by_length

_DECISIONS, _DRAWS, _VOTES = 50, 10, 3
THRESHOLDS = {"simple": 0.25, "rich": 0.03}  # of the diagonal


def mean_edits(standard: Standard | None, examples: Sequence[FitExample]) -> float:
    return fmean(e.edits(standard.choose(e.profile) if standard else e.default) for e in examples)


def report(name: str, decisions: list[FitExample], answers: list[FitExample]) -> None:
    rows = []
    for draw in range(_DRAWS):
        taught = set(random.Random(draw).sample(range(len(decisions)), _DECISIONS))
        result = learn_standard([decisions[index] for index in sorted(taught)])
        others = [answer for index, answer in enumerate(answers) if index not in taught]
        weight_alone = result.standard.model_copy(update={"tip_model": None})
        used = result.standard if result.beats_default else None
        rows.append([mean_edits(standard, others) for standard in (None, weight_alone, used)])
    default, by_weight, learned = map(fmean, zip(*rows, strict=True))
    tips, worst = fmean(len(a.decided) for a in answers), max(row[2] / row[0] for row in rows)
    figures = (
        f"{default:7.2f} {by_weight:7.2f} {learned:7.2f} {learned / default:6.2f} {worst:6.2f}"
    )
    print(f"{name:24} {tips:5.1f} {figures}", flush=True)


def main(mpeg7: Path) -> None:
    """A decision integrates three answers. Edits are counted against the first of them."""
    targets = []
    for shape in read_folder(mpeg7):
        analysis = analyse(shape)
        targets.append(
            (analysis.tree, analysis.autoske.pool, profile_of(analysis.axis, analysis.autoske))
        )
    print(f"AutoSke's best rung has {fmean(len(p.rung(p.best)) for *_, p in targets):.1f} tips.")
    print("Annotators                Tips Default  Weight Learned  Ratio  Worst")
    for shortest_first in (False, True):
        for taste, threshold in THRESHOLDS.items():
            rng, decisions, answers = random.Random(0), [], []
            for index, (tree, pool, profile) in enumerate(targets):
                votes = [
                    tuple(
                        answer_by_length(tree, pool, threshold, rng, shortest_first=shortest_first)
                    )
                    for _ in range(_VOTES)
                ]
                decided, default = (
                    integrate(
                        tree, list(map(Choice, votes)), pool, "paper", Choice(())
                    ).choice.tips,
                    profile.rung(profile.best),
                )
                decisions.append(FitExample(index, profile, decided, default))
                answers.append(FitExample(index, profile, votes[0], default))
            order = "shortest first" if shortest_first else "along the ladder"
            report(f"{taste}, {order}", decisions, answers)


if __name__ == "__main__":
    typer.run(main)
