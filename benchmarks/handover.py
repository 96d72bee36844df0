"""How long it takes from Enter on a traced network until its editor is painted, in Chromium.

The published masks of the retinas and of the plant roots stand in for a person's tracing.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import typer
from playwright.sync_api import Browser

from benchmarks.support.thin_sets import ThinPicture, read_set
from midrib.formats.files.pictures import encode_mask
from midrib.formats.files.rle import Rle
from tests.support.browsing import DESKTOP, button, chromium, enter_credentials, ready_for_input
from tests.support.geometry.networks import as_opened
from tests.support.servers import serving, wait_until

_STRUCTURES = {"drive": "network", "roots": "tree"}
_STOPWATCH = """() => addEventListener("keydown", ({timeStamp}) => {
    window.painted = new Promise(done => {
        let blank = 0;
        const watch = () => {
            blank += !document.querySelector(".canvas");
            if (!document.querySelector(".panel.network")) return requestAnimationFrame(watch);
            for (const canvas of document.querySelectorAll("canvas"))
                canvas.getContext("2d").getImageData(0, 0, 1, 1);
            done([performance.now() - timeStamp, blank]);
        };
        watch();
    });
}, true)"""


def with_photographs(server: Any, name: str, pictures: list[ThinPicture], **settings: Any) -> Any:
    files = {picture.path.name: picture.path.read_bytes() for picture in pictures}
    settings |= {"source": "image", "votes_needed": 1, "outliner_prunes": True}
    return server.admin().with_dataset(files, structure=_STRUCTURES[name], **settings)


def trace_next(manager: Any, pictures: list[ThinPicture], step: str) -> None:
    task = manager.next_task()
    (mask,) = (picture.mask for picture in pictures if picture.name == task["item"]["name"])
    outlines = [{"shape": Rle.of(mask).model_dump()}]
    manager.ok("PUT", f"/tasks/{task['id']}/{step}", {"outlines": outlines})


def prune_next(manager: Any) -> None:
    task = manager.next_task()
    manager.submit(task, targets=[as_opened(target) for target in task["targets"]])


def time_handovers(
    browser: Browser, server: Any, manager: Any, pictures: list[ThinPicture]
) -> Iterator[tuple[float, int]]:
    """Yields the milliseconds, and the frames in which no picture was on screen."""
    for _ in pictures:
        trace_next(manager, pictures, "draft")
        page = browser.new_page(**DESKTOP)
        page.goto(f"{server.url}/datasets/{manager.dataset}/prune")
        enter_credentials(page, "admin", "Sign in")
        button(page, "Trace").wait_for(timeout=120_000)
        page.wait_for_timeout(3000)  # far less than anyone takes to trace
        if button(page, "Hide it").count():
            page.keyboard.press("q")
        ready_for_input(page).evaluate(_STOPWATCH)
        page.keyboard.press("Enter")
        yield tuple(page.evaluate("window.painted"))
        page.close()
        prune_next(manager)


def start_import(server: Any, masks: list[ThinPicture]) -> Any:
    """It keeps the job worker busy for minutes."""
    importer = server.admin().with_dataset(structure="network")
    shifted = (np.roll(masks[n % len(masks)].mask, n, axis=0) for n in range(900))
    files = [("files", (f"{n}.png", encode_mask(mask))) for n, mask in enumerate(shifted)]
    importer.ok("POST", "~/uploads", files=files)
    return importer


def start_training(server: Any, retinas: list[ThinPicture]) -> Any:
    trainer = with_photographs(server, "drive", retinas, trains_model=True)
    trace_next(trainer, retinas, "submission")
    wait_until(lambda: trainer.ok("GET", "~/model")["state"] == "training")
    return trainer


def main(
    networks: Path, count: int = 3, training: bool = False, source: Path | None = None
) -> None:
    """NETWORKS holds `drive` and `roots`. SOURCE is another checkout, with its pages built."""
    sets = {name: read_set(networks, name)[:count] for name in _STRUCTURES}
    loads = {"just started": None, "during an import": start_import}
    for condition, start_load in (
        {"during a training": start_training} if training else loads
    ).items():
        for name, pictures in sets.items():
            with (
                tempfile.TemporaryDirectory() as folder,
                serving(folder, data_dir=folder, source=source, models=training) as server,
                chromium() as browser,
            ):
                manager = with_photographs(server, name, pictures)
                if start_load:
                    start_load(server, sets["drive"])
                times, blanks = zip(
                    *time_handovers(browser, server, manager, pictures), strict=True
                )
            print(
                f"{name}, {condition}: first {times[0]:.0f} ms, median {median(times):.0f} ms, "
                f"most {max(times):.0f} ms, {sum(blanks)} frames with no picture",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
