"""How well and how quickly the models find objects. Needs the extra `models`."""

import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import typer
from PIL import Image
from pycocotools import mask as coco_mask
from scipy import ndimage

from midrib.formats.files.pictures import open_photograph
from midrib.formats.files.rle import Rle
from midrib.formats.importing.paths.path_words import pairing_key, role_of
from midrib.formats.importing.pixels.masks import read_shape
from midrib.formats.importing.targets import resize_mask
from midrib.formats.stored.outlines import Prompt, Proposal
from midrib.models.segmentation import model_cache, runtime
from midrib.models.settings import ModelSettings
from midrib.skeleton.arrays import Mask
from tests.support.servers import serving, wait_until

_CORRECTIONS = 2
_GOOD_ENOUGH = 0.92  # the simulated person stops correcting here


def iou(first: Mask, second: Mask) -> float:
    return float(np.count_nonzero(first & second) / np.count_nonzero(first | second))


def read_horses(folder: Path) -> dict[Path, Mask]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    names = {path: path.relative_to(folder).as_posix() for path in files}
    masks = {pairing_key(name): path for path, name in names.items() if role_of(name) == "mask"}
    return {
        path: resize_mask(read_shape(masks[pairing_key(name)].read_bytes()), Image.open(path).size)
        for path, name in names.items()
        if role_of(name) != "mask"
    }


def propose(paths: list[Path]) -> Iterator[list[Proposal]]:
    settings = ModelSettings()
    proposer = model_cache.proposer(settings.proposal_model, settings.sam_model)
    start = time.perf_counter()
    for first in range(0, len(paths), runtime.BATCH):
        batch = paths[first : first + runtime.BATCH]
        yield from proposer.propose([open_photograph(path.read_bytes()) for path in batch])
    rate = len(paths) / (time.perf_counter() - start)
    print(f"{len(paths)} photographs at {rate:.2f} a second, on {runtime.DEVICE.type}", flush=True)


def score_coco(folder: Path) -> None:
    document = json.loads(next(folder.glob("annotations/*.json")).read_bytes())
    paths = [next(folder.rglob(image["file_name"])) for image in document["images"]]
    hits = []
    for proposals, image in zip(propose(paths), document["images"], strict=True):
        size, offered = (image["height"], image["width"]), [p.shape.model_dump() for p in proposals]
        for annotation in document["annotations"]:
            if (
                annotation["image_id"] == image["id"]
                and not annotation["iscrowd"]
                and annotation["area"] > 32 * 32
            ):
                truth = coco_mask.merge(coco_mask.frPyObjects(annotation["segmentation"], *size))
                hits.append(bool(offered) and coco_mask.iou(offered, [truth], [0]).max() >= 0.5)
    print(f"Of {len(hits)} objects over 32 x 32 px, found at IoU 0.5: {np.mean(hits):.1%}")


def deepest(region: Mask) -> tuple[float, tuple[int, int]]:
    depth = ndimage.distance_transform_edt(np.pad(region, 1))[1:-1, 1:-1]
    y, x = np.unravel_index(depth.argmax(), depth.shape)
    return float(depth.max()), (int(x), int(y))


def click_on(person: Any, task: int, truth: Mask) -> tuple[list[float], list[float]]:
    """Each click is on the deepest pixel that is wrong. Returns each one's IoU and seconds."""
    path = f"/tasks/{task}"
    prompt, overlaps, seconds = Prompt(inside=[deepest(truth)[1]]), list[float](), []
    person.ok("POST", f"{path}/clicks", prompt.model_dump())  # waits for the embedding
    while len(overlaps) <= _CORRECTIONS and max(overlaps, default=0) < _GOOD_ENOUGH:
        start = time.perf_counter()
        reply = person.ok("POST", f"{path}/clicks", prompt.model_dump())
        seconds.append(time.perf_counter() - start)
        shape = Rle(**reply["shape"]).decode()
        overlaps.append(iou(shape, truth))
        missed, extra = deepest(truth & ~shape), deepest(shape & ~truth)
        (prompt.inside if missed > extra else prompt.outside).append(max(missed, extra)[1])
    return overlaps, seconds


def score_horses(horses: dict[Path, Mask]) -> None:
    """Through the API. The first ten are clicked beside the dataset's backlog of proposals."""
    files = {f"{number:03}{path.suffix}": path.read_bytes() for number, path in enumerate(horses)}
    with tempfile.TemporaryDirectory() as folder, serving(folder, models=True) as server:
        person, cases = server.admin().with_dataset(files, source="image"), []
        while task := person.next_task():
            cases.append((task["id"], list(horses.values())[int(task["item"]["name"])]))
            person.ok("PUT", f"/tasks/{task['id']}/skip")

        def waiting() -> int:
            time.sleep(0.5)
            return int(person.ok("GET", "~/proposals")["waiting"])

        wait_until(lambda: waiting() < len(files), 600)
        busy = [click_on(person, *case) for case in cases[:10]]
        left, start = waiting(), time.perf_counter()
        wait_until(lambda: not waiting(), 3600)
        print(f"{left} horses at {left / (time.perf_counter() - start):.2f} a second")
        alone = [click_on(person, *case) for case in cases[10:]]
        overlaps = [
            [iou(Rle(**proposal["shape"]).decode(), truth) for proposal in offered["proposals"]]
            or [0]
            for task, truth in cases
            for offered in [person.ok("GET", f"/tasks/{task}/assistance")]
        ]
    print(f"Mean IoU of the best proposal: {statistics.fmean(map(max, overlaps)):.3f}")
    print(f"Mean IoU of the most confident: {statistics.fmean(ious[0] for ious in overlaps):.3f}")
    for name, index in (("after one click", 0), (f"with up to {_CORRECTIONS} corrections", -1)):
        print(f"Mean IoU {name}: {statistics.fmean(ious[index] for ious, _ in busy + alone):.3f}")
    for name, trials in (("alone", alone), ("beside the backlog", busy)):
        median = statistics.median(time for _, seconds in trials for time in seconds)
        print(f"A click, {name}: {1000 * median:.0f} ms at the median")


def main(horses: Path, coco: Path) -> None:
    score_horses(read_horses(horses))
    score_coco(coco)


if __name__ == "__main__":
    typer.run(main)
