"""How long the Trace tool takes to answer, in Chromium, against a real server on loopback."""

import io
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import typer
from PIL import Image
from playwright.sync_api import Browser, Page, expect
from scipy import ndimage
from skimage.morphology import skeletonize

from benchmarks.editor import open_dataset, report
from benchmarks.support.thin_sets import read_set
from midrib.skeleton.arrays import Bytes, Floats, Mask
from tests.support.browsing import EditorPage, chromium
from tests.support.servers import serving

_STRANDS, _MOVES, _LARGEST_SIDE = 12, 15, 8000

# Until an input's frame has been produced, and no click still waits for its path. One time runs
# from the input's arrival in the page. The other runs from the input itself, and so includes the
# wait for the display's next tick, until which Chromium may hold back a move of the pointer.
_STOPWATCH = """() => {
    const time = ({timeStamp}) => window.painted = new Promise(done => {
        const [arrival, channel] = [performance.now(), new MessageChannel()];
        channel.port1.onmessage = () => {
            if (document.querySelector(".canvas").dataset.cursor === "busy") return watch();
            for (const canvas of document.querySelectorAll("canvas"))
                canvas.getContext("2d").getImageData(0, 0, 1, 1);
            done([arrival, timeStamp].map(start => performance.now() - start));
        };
        const watch = () => requestAnimationFrame(() => channel.port2.postMessage(0));
        watch();
    });
    for (const type of ["pointermove", "pointerup", "keydown"]) addEventListener(type, time, true);
}"""


def longest_strands(mask: Mask) -> list[Floats]:
    """Points along each of the longest lines between two junctions, as x and y."""
    lines, around = skeletonize(mask), np.ones((3, 3), np.uint8)
    labels, _ = ndimage.label(
        lines & (ndimage.convolve(lines.astype(np.uint8), around) < 4), around
    )
    strands = []
    for label in np.argsort(-np.bincount(labels.ravel()))[1 : _STRANDS + 1]:
        points = np.argwhere(labels == label)[:, ::-1]
        points = points[np.argsort(points[:, np.ptp(points, axis=0).argmax()])]
        strands.append(points[np.linspace(0, len(points) - 1, _MOVES + 1).astype(int)])
    return strands


def time_inputs(page: Page, strands: list[Floats], times: dict[str, list[float]]) -> None:
    editor, rng = EditorPage(page, None), random.Random(0)
    mouse, press = page.mouse, page.keyboard.press

    def timed(name: str, act: Callable[[], None]) -> None:
        act()
        from_arrival, from_input = page.evaluate("window.painted")
        times[name].append(from_arrival)
        times[f"{name}, from the input"].append(from_input)
        page.wait_for_timeout(rng.uniform(40, 80))

    page.evaluate(_STOPWATCH)
    places = [[editor.on_screen(point) for point in strand] for strand in strands]
    for first, *others in places:
        mouse.click(*first)
        for place in others:
            timed("The live path", partial(mouse.move, *place))
        mouse.down()
        timed("Keeping a path", mouse.up)
        press("Escape")
    press("a")
    for key in "]]]]]][[[[[[[[[[]]]]":
        timed("Moving the slider", partial(press, key))
    press("d")
    for strand in places:
        for place in strand[2::3]:
            timed("Marking a strand", partial(mouse.move, *place))
        mouse.down()
        timed("Deleting a strand", mouse.up)
    mouse.down(button="right")
    for step in range(20):
        timed("Moving the picture", partial(mouse.move, 500 + 5 * step, 400))
    mouse.up(button="right")


def report_set(
    browser: Browser, server: Any, name: str, pictures: list[tuple[Bytes, Mask]]
) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    waits = []
    for picture, mask in pictures:
        file = io.BytesIO()
        Image.fromarray(picture).save(file, "JPEG", quality=95)
        manager = server.admin().with_dataset(
            {"picture.jpg": file.getvalue()}, source="image", structure="network"
        )
        start = time.perf_counter()
        page = open_dataset(browser, server, manager.dataset)
        expect(page.get_by_role("slider", name="Sensitivity")).to_be_visible(timeout=600_000)
        waits.append(time.perf_counter() - start)
        time_inputs(page, longest_strands(mask), times)
        page.close()
    print(f"{name}: the proposal shows {np.median(waits):.1f} s after signing in")
    for action, measured in times.items():
        report(f"  {action}", measured)


def main(networks: Path, each: int = 5, largest: bool = True) -> None:
    """`networks` holds drive, cracks and roots. The largest picture is one of roots, repeated."""
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server, chromium() as browser:
        for name in ("drive", "roots"):
            pictures = [(one.picture, one.mask) for one in read_set(networks, name)[:each]]
            report_set(browser, server, name, pictures)
        if largest:
            picture, mask = pictures[0]
            more = [(0, _LARGEST_SIDE - side) for side in mask.shape]
            repeated = np.pad(picture, [*more, (0, 0)], "symmetric")
            report_set(browser, server, "64 megapixels", [(repeated, mask)])


if __name__ == "__main__":
    typer.run(main)
