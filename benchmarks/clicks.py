"""How well the Trace tool follows strands, and how many clicks a picture takes. It needs Node."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from scipy.spatial import KDTree

from benchmarks.support.scripted_tracer import ScriptedTracer, is_near
from benchmarks.support.thin_sets import SETS, ThinPicture, read_set
from benchmarks.support.trace_tool import TraceTool, trace_tool
from midrib.evaluation.detection.centre_lines import score_masks
from midrib.formats.files.pictures import decode_mask
from midrib.ridges.ridge_map import RidgeMap, find_ridges
from midrib.skeleton.arrays import Floats, Mask

_SHORTEST_BRANCH = 20  # px
_SHARE = 0.9  # a path follows a branch if this share of each is near the other
_TRIES = 3  # of each branch, with other misses
_GOAL = 0.95
_SENSITIVITIES = range(10, 101, 10)

app = typer.Typer()


class Start(NamedTuple):
    mask: Mask
    clicks: int  # that it takes to begin with it


def follows(path: Floats, branch: Floats) -> bool:
    shares = is_near(path, KDTree(branch)).mean(), is_near(branch, KDTree(path)).mean()
    return bool(min(shares) >= _SHARE)


def two_clicks(tool: TraceTool, picture: ThinPicture, ridges: RidgeMap) -> list[list[bool]]:
    """For each try of a branch: whether the path follows it, and whether a straight line does."""
    tool.open(ridges, np.zeros_like(picture.mask))
    person, results = ScriptedTracer(tool, picture.mask, seed=0), []
    for pixels in person.truth.branches():
        branch = person.truth.points[pixels]
        if np.hypot(*np.diff(branch, axis=0).T).sum() < _SHORTEST_BRANCH:
            continue
        for _ in range(_TRIES):
            tool.click(person.beside(branch[0]))
            end = person.beside(branch[-1])
            results.append([follows(tool.aim(end, straight=key), branch) for key in (False, True)])
            tool.end()
    return results


@app.command()
def branches(networks: Path) -> None:
    """The share of the true branches that two clicks follow."""
    print("| Pictures | Branches | The path follows | A straight line follows |")
    with trace_tool() as tool:
        for name in SETS:
            results = [
                result
                for picture in read_set(networks, name)
                for result in two_clicks(tool, picture, find_ridges(picture.picture))
            ]
            path, straight = np.mean(results, axis=0)
            print(
                f"| {name} | {len(results) // _TRIES} | {path:.1%} | {straight:.1%} |", flush=True
            )


def starts_of(picture: ThinPicture, ridges: RidgeMap, models: Path | None) -> dict[str, Start]:
    """The filter takes two clicks: on the slider's best position, and to take its proposal."""
    proposals = map(ridges.proposed, _SENSITIVITIES)
    best = max(proposals, key=lambda proposal: score_masks(proposal, picture.mask).f1)
    starts = {"nothing": Start(np.zeros_like(picture.mask), 0), "filter": Start(best, 2)}
    for path in sorted(models.glob("*/proposal.png")) if models else []:
        starts[f"model of {path.parent.name}"] = Start(decode_mask(path.read_bytes()), 1)
    return starts


def clicks_for(tool: TraceTool, picture: ThinPicture, models: Path | None) -> dict[str, int]:
    ridges, counts = find_ridges(picture.picture), {}
    for name, start in starts_of(picture, ridges, models).items():
        tool.open(ridges, start.mask)
        done = ScriptedTracer(tool, picture.mask, seed=0).work(_GOAL)
        counts[name] = start.clicks + done.clicks
        print(
            f"{picture.name} from {name}: {counts[name]} clicks, of which {done.deletions} delete; "
            f"F1 {done.first_f1:.3f} to {done.f1:.3f}{'' if done.f1 >= _GOAL else ', NOT REACHED'}",
            flush=True,
        )
    return counts


@app.command()
def effort(networks: Path, name: str = "drive", models: Path | None = None) -> None:
    """The clicks that it takes to reach an F1 of 0.95.

    `--models` is a folder of `benchmarks.thin proposals`. Only the pictures for which it has
    proposals are then traced.
    """
    pictures = read_set(networks, name)
    tasks: list[tuple[ThinPicture, Path | None]] = [(picture, None) for picture in pictures]
    if models:
        # The models in `from-K` trained on four pictures from the Kth on, and propose for the next.
        tasks = [
            (pictures[(int(folder.name.removeprefix("from-")) + 4) % len(pictures)], folder)
            for folder in sorted(models.glob(f"{name}/from-*"))
        ]
    with trace_tool() as tool:
        counts = [clicks_for(tool, *task) for task in tasks]
    for start in counts[0]:
        print(f"Mean from {start}: {np.mean([each[start] for each in counts]):.0f} clicks")


if __name__ == "__main__":
    app()
