"""How long a grid of 24 tiles takes to answer, in Chromium, against a real server on loopback."""

import random
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.editor import report
from benchmarks.effort import public_datasets
from benchmarks.support.annotators import Annotator, careless
from tests.support.browsing import chromium
from tests.support.servers import serving

_TILES, _SCREENS, _CLICKS = 24, 10, 24

# From the release of a button, or the press of a key, until the frame that shows its result.
_STOPWATCH = """() => {
    const first = () => document.querySelector(".grid-tile")?.dataset.target;
    const time = (isDone) => ({timeStamp}) => {
        const before = first();
        window.painted = new Promise(done => {
            const channel = new MessageChannel();
            const watch = () => requestAnimationFrame(() => channel.port2.postMessage(0));
            channel.port1.onmessage = () =>
                isDone(before) ? done(performance.now() - timeStamp) : watch();
            watch();
        });
    };
    const isDrawn = () => !document.querySelector(".grid-tile[data-state=loading]");
    const hasChanged = before => document.querySelector(".canvas")
        || first() && first() !== before && isDrawn();
    addEventListener("pointerup", time(() => true), true);
    addEventListener("keydown", time(hasChanged), true);
}"""


def time_screens(annotator: Annotator) -> tuple[list[float], list[float]]:
    """Returns the times of clicks on endpoints and ghosts, and from Enter to a full next screen."""
    page, rng = annotator.page, random.Random(0)
    page.evaluate(_STOPWATCH)
    clicks, screens = list[float](), list[float]()
    while len(screens) < _SCREENS and (screen := annotator.screen()) != "nothing":
        tiles = annotator.tiles() if screen == "grid" else []
        with_tips = [target for target in tiles if target["suggested"]]
        for target in rng.choices(with_tips, k=_CLICKS) if len(tiles) == _TILES else []:
            tip = rng.choice(target["suggested"] + target["ghosts"])
            page.mouse.move(*annotator.in_tile(target, tip))
            page.wait_for_timeout(rng.uniform(60, 120))
            page.mouse.down()
            page.mouse.up()
            clicks.append(page.evaluate("window.painted"))
        if not tiles:
            page.wait_for_timeout(1000)
        page.keyboard.press("Enter")
        if not annotator.page.evaluate("document.querySelector('main.centred')"):
            time = page.evaluate("Promise.race([painted, new Promise(r => setTimeout(r, 5000))])")
            if time and annotator.screen() == "grid" and len(annotator.tiles()) == _TILES:
                screens.append(time)
    return clicks, screens


def main(
    data: Annotated[Path, typer.Argument(help="A folder with `mpeg7` and `coco` in it.")],
) -> None:
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server, chromium() as browser:
        for name, files, settings in public_datasets(data, every=4):
            manager = server.admin().with_dataset(files, workspace="grid", **settings)
            annotator = Annotator.at_work(browser, server.url, manager.dataset, "admin", careless)
            clicks, screens = time_screens(annotator)
            report(f"A click, {name}", clicks)
            report(f"From Enter to the next screen, {name}", screens)
            annotator.page.context.close()


if __name__ == "__main__":
    typer.run(main)
