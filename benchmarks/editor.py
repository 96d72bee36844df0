"""How long the editor takes to answer, in Chromium, against a real server on loopback."""

import random
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import typer
from playwright.sync_api import Browser, Page

from benchmarks.networks import read_plants
from benchmarks.support.shapes import dense_network, read_folder, root
from midrib.formats.files.pictures import encode_mask
from midrib.skeleton.arrays import Mask
from tests.support.browsing import DESKTOP, chromium, enter_credentials, ready_for_input
from tests.support.servers import serving

# From a key's press until its frame has been produced and the canvases' pixels can be read.
STOPWATCH = """() => addEventListener("keydown", ({timeStamp}) => {
    const heading = () => document.querySelector(".canvas") && document.title;
    const before = heading();
    window.painted = new Promise(done => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => {
            if (window.awaitsNextItem && (!heading() || heading() === before)) return watch();
            for (const canvas of document.querySelectorAll("canvas"))
                canvas.getContext("2d").getImageData(0, 0, 1, 1);
            done(performance.now() - timeStamp);
        };
        const watch = () => requestAnimationFrame(() => channel.port2.postMessage(0));
        watch();
    });
}, true)"""


def timed(page: Page, key: str) -> float:
    page.keyboard.press(key)
    return float(page.evaluate("window.painted"))


def open_editor(browser: Browser, server: Any, shapes: list[Mask], **settings: Any) -> Page:
    files = {f"{index:03}.png": encode_mask(shape) for index, shape in enumerate(shapes)}
    return open_dataset(browser, server, server.admin().with_dataset(files, **settings).dataset)


def open_dataset(browser: Browser, server: Any, dataset: int) -> Page:
    page = browser.new_page(**DESKTOP)
    page.goto(f"{server.url}/datasets/{dataset}/prune")
    enter_credentials(page, "admin", "Sign in")
    page.wait_for_selector(".canvas", timeout=120_000)
    page.evaluate(STOPWATCH)
    ready_for_input(page)
    return page


def time_edits(page: Page, tips: int | None = None) -> list[float]:
    """Selecting, pruning, undoing, stepping the ladder and growing, at a person's fastest pace."""
    if tips:
        page.get_by_role("slider", name="Level of detail").fill(str(tips - 2))
        page.evaluate("document.activeElement.blur()")
    rng, times = random.Random(0), []
    for _ in range(16):
        moves = ["ArrowRight"] * rng.randint(1, 3)
        for key in [*moves, "Delete", "z", "-", "+", "ArrowDown", "g", "z"]:
            times.append(timed(page, key))
            page.wait_for_timeout(rng.uniform(40, 80))
    return times


def time_network_edits(page: Page) -> list[float]:
    """Labelling, cutting or pruning, undoing, and reading a junction another way, all in sight."""
    rng, times = random.Random(0), []
    for _ in range(16):
        moves = ["ArrowRight"] * rng.randint(1, 3)
        for key in ["v", *moves, "1", *moves, "Delete", "z", "c", *moves, " ", " ", "z", "z"]:
            times.append(timed(page, key))
            page.wait_for_timeout(rng.uniform(40, 80))
    return times


def time_submissions(page: Page, count: int) -> list[float]:
    page.evaluate("window.awaitsNextItem = true")
    times = []
    for _ in range(count):
        page.wait_for_timeout(700)
        times.append(timed(page, "Enter"))
    return times


def report(name: str, times: list[float]) -> None:
    median, p95 = np.percentile(times, [50, 95])
    print(f"{name:46} median {median:5.1f} ms   p95 {p95:5.1f} ms   ({len(times)} times)")


def report_opening(page: Page) -> None:
    start = time.perf_counter()
    with page.expect_response("**/tasks/next") as asked:
        page.reload()
    page.wait_for_selector(".canvas", timeout=120_000)
    seconds, size = time.perf_counter() - start, len(asked.value.body())
    page.evaluate(STOPWATCH)
    page.request_gc()
    heap = page.context.new_cdp_session(page).send("Runtime.getHeapUsage")["usedSize"]
    print(
        f"A dense network: {size / 1e6:.1f} MB of JSON, {seconds:.1f} s, heap {heap / 1e6:.0f} MB"
    )
    page.wait_for_timeout(700)


def report_plants(browser: Browser, server: Any, roots: Path) -> None:
    """Every plant is timed, because the one with most pixels need not have most segments."""
    names = [path.stem for path in sorted(roots.glob("valannot/*.png"))]
    for name, (shape, _) in zip(names, read_plants(roots), strict=True):
        picture = {f"val/{name}.jpg": (roots / f"val/{name}.jpg").read_bytes()}
        annotations = {
            "mask": {f"masks/{name}.png": encode_mask(shape)},
            "tracing": {f"tracings/{name}.rsml": (roots / f"valRSML/{name}.rsml").read_bytes()},
        }
        for kind, annotation in annotations.items():
            manager = server.admin().with_dataset(
                source="image_and_shape", structure="tree", labels=["lateral"]
            )
            (path,) = annotation
            manager.upload(
                picture | annotation,
                pictures="val/{name}.jpg",
                annotations=path.replace(name, "{name}"),
            )
            page = open_dataset(browser, server, manager.dataset)
            report(f"An edit of a tree, {name} as a {kind}", time_network_edits(page))
            page.close()


def main(mpeg7: Path, roots: Path, only_plants: bool = False) -> None:
    """`roots` is RootNav 2's oilseed rape, with the folders val, valannot and valRSML."""
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server, chromium() as browser:
        report_plants(browser, server, roots)
        if not only_plants:
            report_others(browser, server, mpeg7)


def report_others(browser: Browser, server: Any, mpeg7: Path) -> None:
    shapes = read_folder(mpeg7)
    largest = max(shapes, key=lambda shape: int(shape.sum()))
    page = open_editor(browser, server, [largest], extra_tips=10)
    report("An edit, largest shape ({} x {})".format(*largest.shape[::-1]), time_edits(page))
    scripts = page.evaluate("[...document.scripts].map(script => script.src)")
    page.close()
    page = open_editor(browser, server, [root()[0]])
    report("An edit, root with 2,000 tips", time_edits(page, tips=2000))
    page.close()
    page = open_editor(browser, server, [root()[0]], structure="tree", labels=["lateral"])
    report("An edit of a tree, 2,000 tips", time_network_edits(page))
    page.close()
    page = open_editor(browser, server, [dense_network()], structure="network", labels=["a"])
    report_opening(page)
    for key in "n,,,,":
        page.keyboard.press(key)
    report("An edit of a dense network, zoomed in", time_network_edits(page))
    page.close()
    page = open_editor(browser, server, shapes[::45])
    report("From Enter to the next item", time_submissions(page, 30))
    size = sum(server.http.get(url).num_bytes_downloaded for url in scripts)
    print(f"Script, as the server compresses it: {size / 1000:.0f} KB")


if __name__ == "__main__":
    typer.run(main)
