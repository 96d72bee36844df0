"""How well the model `thin` finds vessels, cracks and roots, and the memory that it needs.

Each figure comes from the commands that a user would run. The memory needs Linux.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

import numpy as np
import typer
from PIL import Image
from scipy.spatial import KDTree

from benchmarks.support.thin_sets import SETS, ThinPicture, read_set
from midrib.demo.photographs import drawn_photograph
from midrib.evaluation.detection.centre_lines import TOLERANCE, pooled, score_lines, score_masks
from midrib.evaluation.kernels.thinning import thin
from midrib.formats.files.pictures import decode_mask, encode_mask
from midrib.formats.stored.model_card import CARD, read_model_card
from midrib.skeleton.arrays import Mask

app = typer.Typer()


def midrib(*arguments: object) -> float:
    """Runs a command, and returns its peak memory in MB."""
    with tempfile.TemporaryFile() as log:
        line = [str(Path(sys.executable).with_name("midrib")), *map(str, arguments)]
        _, status, usage = os.wait4(subprocess.Popen(line, stdout=log, stderr=log).pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode())
    return usage.ru_maxrss / 1024


def make_gt(pictures: list[ThinPicture], folder: Path) -> Path:
    for part in ("images", "masks"):
        (folder / "in" / part).mkdir(parents=True)
    for each in pictures:
        shutil.copy(each.path, folder / "in/images")
        (folder / f"in/masks/{each.name}.png").write_bytes(encode_mask(each.mask))
    options = "--source", "image_and_shape", "--structure", "network", "--include", "image"
    midrib("skeletonize", folder / "in", *options, "--out", folder / "gt")
    return folder / "gt"


def train(gt: Path, pictures: list[ThinPicture], model: Path, minutes: float, epochs: int) -> str:
    """Trains on those pictures alone, and says what that took."""
    chosen = {each.name for each in pictures}
    names = (path.relative_to(gt / "graph").with_suffix("") for path in gt.glob("graph/**/*.json"))
    rows = (f"{name},{'train' if name.name in chosen else ''}\n" for name in names)
    (gt / "measures.csv").write_text("name,split\n" + "".join(rows))
    start = time.monotonic()
    budget = ("--epochs", epochs) if epochs else ("--minutes", minutes)
    midrib("train", gt, "--out", model, *budget)
    card = read_model_card((model / CARD).read_bytes())
    assert card.data.pictures == len(pictures)
    return f"{card.progress.steps} steps, {time.monotonic() - start:.0f} s in all"


def detect(model: Path, pictures: list[ThinPicture]) -> list[tuple[Mask, Mask]]:
    """Returns the shape and the skeleton of each picture."""
    with tempfile.TemporaryDirectory() as given, tempfile.TemporaryDirectory() as out:
        for each in pictures:
            shutil.copy(each.path, given)
        midrib("detect", model, given, "--out", out, "--graphs")

        def read(part: str, name: str) -> Mask:
            return decode_mask(Path(out, part, f"{name}.png").read_bytes())

        return [(read("shape", each.name), read("skeleton", each.name)) for each in pictures]


def width_error(shape: Mask, truth: Mask) -> float:
    """Compares the area for each pixel of centre line, on the strands that both masks have."""
    lines = [KDTree(np.argwhere(thin(mask))) for mask in (shape, truth)]

    def width(mask: Mask, its_line: KDTree, other: KDTree) -> float:
        is_shared = other.query(its_line.data)[0] <= TOLERANCE
        return float(is_shared[its_line.query(np.argwhere(mask))[1]].sum() / is_shared.sum())

    return width(shape, *lines) / width(truth, *lines[::-1]) - 1


@app.command()
def scores(
    data: Path, sets: str = ",".join(SETS), minutes: float = 2, epochs: int = 0, folds: int = 12
) -> None:
    """Scores each picture with a model of the others, or of the other folds if there are fewer."""
    for name in sets.split(","):
        pictures, of_shapes, of_skeletons, widths = read_set(data, name), [], [], []
        with tempfile.TemporaryDirectory() as folder:
            gt = make_gt(pictures, Path(folder))
            for fold in range(min(folds, len(pictures))):
                unseen, model = pictures[fold::folds], Path(folder, f"model-{fold}")
                others = [each for at, each in enumerate(pictures) if at % folds != fold]
                effort = train(gt, others, model, minutes, epochs)
                for each, (shape, skeleton) in zip(unseen, detect(model, unseen), strict=True):
                    of_shapes.append(score := score_masks(shape, each.mask))
                    of_skeletons.append(score_lines(skeleton, thin(each.mask)))
                    widths.append(width_error(shape, each.mask))
                    second = ""
                    if each.second is not None:
                        second = f", second observer {score_masks(each.second, each.mask).f1:.3f}"
                    print(
                        f"  {each.name}: F1 {score.f1:.3f}{second}, length "
                        f"{score.length_error:+.1%}, width {widths[-1]:+.1%} ({effort})",
                        flush=True,
                    )
        for part, found in (("shapes", of_shapes), ("skeletons", of_skeletons)):
            print(
                f"{name}, {part}: mean F1 {fmean(score.f1 for score in found):.3f}, length "
                f"{pooled(found).length_error:+.1%} in all and "
                f"{fmean(abs(score.length_error) for score in found):.1%} a picture"
            )
        print(f"{name}: width {fmean(widths):+.1%}", flush=True)


@app.command()
def proposals(
    data: Path,
    out: Path,
    name: str = "drive",
    first: int = 0,
    minutes: float = 2,
    epochs: int = 0,
) -> None:
    """Keeps models of 1, 2 and 4 pictures, from the `first` on, with their shapes of the next."""
    pictures = read_set(data, name)
    *seen, unseen = (pictures[first:] + pictures[:first])[:5]
    with tempfile.TemporaryDirectory() as folder:
        gt = make_gt(seen, Path(folder))
        for count in (1, 2, 4):
            model = out / name / f"from-{first}" / str(count)
            effort = train(gt, seen[:count], model, minutes, epochs)
            [(shape, _)] = detect(model, [unseen])
            (model / "proposal.png").write_bytes(encode_mask(shape))
            (model / "trained.txt").write_text("".join(f"{each.name}\n" for each in seen[:count]))
            f1 = score_masks(shape, unseen.mask).f1
            print(f"{count} pictures: F1 {f1:.3f} on {unseen.name} ({effort})", flush=True)


@app.command()
def memory(side: int = 8000) -> None:
    """Measures the peaks on a drawn photograph of 500 px, and on one that repeats it to `side`."""
    picture, mask = drawn_photograph(0, 500)
    for repeats in (1, side // 500):
        with tempfile.TemporaryDirectory() as name:
            folder, whole = Path(name), np.zeros((500 * repeats,) * 2, np.bool_)
            whole[:500, :500] = mask  # only a corner, so that the GT is quickly made
            path = folder / "drawn.jpg"
            Image.fromarray(np.tile(picture, (repeats, repeats, 1))).save(path, quality=92)
            gt = make_gt([ThinPicture("drawn", path, picture, whole)], folder)
            training = midrib("train", gt, "--out", folder / "model", "--epochs", 2)
            detecting = midrib("detect", folder / "model", path, "--out", folder / "maps")
        print(f"{whole.size / 1e6:g} MP: train {training:.0f} MB, detect {detecting:.0f} MB")


if __name__ == "__main__":
    app()
