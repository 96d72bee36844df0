"""How well the Trace tool follows strands, and how many clicks a picture takes. It needs Node."""

from pathlib import Path

import numpy as np
import typer
from scipy.spatial import KDTree

from benchmarks.support.scripted_tracer import ScriptedTracer, is_near
from benchmarks.support.thin_sets import SETS, ThinPicture, read_set
from benchmarks.support.trace_tool import TraceTool, trace_tool
from midrib.evaluation.detection.centre_lines import score_masks
from midrib.ridges.ridge_map import RidgeMap, find_ridges
from midrib.skeleton.arrays import Floats, Mask

_SHORTEST_BRANCH = 20  # px
_SHARE = 0.9  # a path follows a branch if this share of each is near the other
_TRIES = 3  # of each branch, with other misses
_GOAL = 0.95
_SENSITIVITIES = range(10, 101, 10)

app = typer.Typer()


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
def branches(networks: Path, sets: list[str] = list(SETS)) -> None:  # noqa: B006
    """The share of the true branches that two clicks follow."""
    print("| Pictures | Branches | The path follows | A straight line follows |")
    with trace_tool() as tool:
        for name in sets:
            results = [
                result
                for picture in read_set(networks, name)
                for result in two_clicks(tool, picture, find_ridges(picture.picture))
            ]
            path, straight = np.mean(results, axis=0)
            print(
                f"| {name} | {len(results) // _TRIES} | {path:.1%} | {straight:.1%} |", flush=True
            )


def starts_of(picture: ThinPicture, ridges: RidgeMap) -> dict[str, tuple[Mask, int]]:
    """What the person starts from, and the clicks that take it."""
    proposals = map(ridges.proposed, _SENSITIVITIES)
    best = max(proposals, key=lambda proposal: score_masks(proposal, picture.mask).f1)
    return {"nothing": (np.zeros_like(picture.mask), 0), "filter": (best, 2)}


def proposed_by_models(models: Path, picture: ThinPicture, index: int) -> dict[str, Mask]:
    return {}


@app.command()
def effort(networks: Path, sets: list[str] = list(SETS), models: Path | None = None) -> None:  # noqa: B006
    """The clicks that it takes to reach an F1 of 0.95."""
    with trace_tool() as tool:
        for name in sets:
            for picture in read_set(networks, name):
                ridges = find_ridges(picture.picture)
                starts = starts_of(picture, ridges)
                if picture.second is not None: starts["second"] = picture.second, 1
                for start, (mask, clicks) in starts.items():
                    tool.open(ridges, mask)
                    print(picture.name, start, ScriptedTracer(tool, picture.mask, 0).work(_GOAL), flush=True)


if __name__ == "__main__":
    app()
