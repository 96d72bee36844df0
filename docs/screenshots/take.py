"""Makes every picture in docs/images, by following the tutorials against a real server.

Run `python -m docs.screenshots.take` in the repository's root, after building the frontend. It
needs the extras `dev` and `models`, and Chromium on PATH or in MIDRIB_TEST_CHROMIUM. All the data
is drawn.
"""

import argparse
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import ViewportSize, expect

from docs.screenshots.camera import WINDOW, Camera, follow
from docs.screenshots.tracing_tutorial import follow_tracing_tutorial
from tests.support.browsing import EditorPage, button, chromium, find_chromium
from tests.support.grid_browsing import GridPage
from tests.support.people import Person
from tests.support.servers import serving

IMAGES = Path(__file__).parents[1] / "images"
FOLDER = "example-shapes"
SHAPE_COUNT = 6
_TALL_WINDOW: ViewportSize = {"width": 1280, "height": 1000}  # so that no form is cut off
# Pixels of `demo_vessels`.
_ON_THE_ARTERY, _ON_THE_VEIN, _ON_A_SIDE_BRANCH = (80, 218), (70, 360), (280, 418)


def take_screenshots(images: Path, work: Path) -> Path:
    """Fills `images`, keeps all other files in `work`, and returns the release's zip."""
    images.mkdir(parents=True, exist_ok=True)
    with serving(work, "--demo") as server, chromium() as browser:
        page = browser.new_page(viewport=WINDOW, color_scheme="light", locale="en-GB")
        camera = Camera(page, images)
        page.goto(server.link)
        subprocess.run([sys.executable, "-m", "midrib.demo", FOLDER], cwd=work, check=True)
        _import_shapes(camera, work / FOLDER)
        # The script asks the API where the branches are, since it cannot see them.
        admin = server.admin()
        _prune_shapes(camera, _in_dataset(admin, FOLDER))
        _make_release(camera)
        release = _cite_release(camera, work)
        page.set_viewport_size(WINDOW)
        page.goto(server.url)
        _show_grid(camera)
        page.goto(server.url)
        _show_review(camera)
        page.goto(server.url)
        _show_network(camera, _in_dataset(admin, "Demo network"))
    return release


def _import_shapes(camera: Camera, shapes: Path) -> None:
    page = camera.page
    follow(page, "New dataset")
    page.get_by_label("Choose a folder").set_input_files(shapes)
    expect(page.get_by_label("Name", exact=True)).to_have_value(FOLDER)
    page.get_by_label("Votes for each item").fill("1")
    camera.take("tutorial-new-dataset", page.get_by_role("main"))
    button(page, "Create dataset").click()
    confirm = button(page, f"Import {SHAPE_COUNT} items")
    expect(confirm).to_be_enabled()
    page.mouse.move(0, 0)
    camera.take("tutorial-preview")
    confirm.click()


def _prune_shapes(camera: Camera, admin: Person) -> None:
    page = camera.page
    expect(page.get_by_text("0/1")).to_have_count(SHAPE_COUNT)
    follow(page, "Start pruning")
    grid = GridPage(page).look()
    tasks = [admin.ok("GET", f"/tasks/{task_id}") for task_id in grid.task_ids()]
    tile_of = {task["item"]["name"]: index for index, task in enumerate(tasks)}
    star, fish = tile_of["star"], tile_of["fish"]
    left_arm = min(grid.tips(star), key=lambda tip: grid.place_of(star, tip))
    page.mouse.move(*grid.place_of(star, left_arm))
    camera.take("tutorial-pruning")
    for endpoints in (4, 5):
        grid.click(star, left_arm)
        grid.expect_endpoints(star, endpoints)
    suggested = len(grid.tips(fish))
    grid.click(fish, grid.tips(fish, kept=False)[0])
    grid.expect_endpoints(fish, suggested + 1)
    grid.press("Control+z")
    grid.expect_endpoints(fish, suggested)

    grid.tiles.nth(tile_of["maple leaf"]).hover()
    grid.press("o")
    editor = EditorPage(page, tasks[tile_of["maple leaf"]]["targets"][0])
    editor.expect_item("maple leaf")
    editor.hover(editor.branch(editor.target["suggested"][0]))
    editor.expect_saved()
    camera.take("editor")
    editor.press("Enter")
    grid.confirm()
    expect(page.get_by_text(f"You have done {SHAPE_COUNT} items")).to_be_visible()
    page.set_viewport_size(_TALL_WINDOW)
    page.get_by_role("link", name="Back to the dataset").last.click()
    expect(page.get_by_role("link", name=re.compile("Final"))).to_have_count(SHAPE_COUNT)
    page.mouse.move(0, 0)
    camera.take("tutorial-overview")


def _make_release(camera: Camera) -> None:
    page = camera.page
    follow(page, "Releases")
    button(page, "New release").click()
    form = page.get_by_role("dialog", name="New release")
    expect(form).to_contain_text(f"{SHAPE_COUNT} items")
    form.get_by_label("Name", exact=True).fill("1.0")
    form.get_by_label("Licence").fill("CC-BY-4.0")
    form.get_by_label("Family name or organisation").fill("Example Lab")
    camera.take("tutorial-new-release", form)
    button(page, "Freeze").click()
    button(page, "Freeze 1.0").click()


def _cite_release(camera: Camera, work: Path) -> Path:
    page = camera.page
    with page.expect_download() as download:
        follow(page, "Download")
    download.value.save_as(release := work / "release.zip")
    button(page, "Share").click()
    expect(page.get_by_label("Link to its page")).to_have_value(re.compile("^http"))
    page.keyboard.press("Escape")
    follow(page, "Card and results")
    expect(page.get_by_role("region", name="Citation")).to_contain_text("Example Lab")
    expect(page.get_by_role("region", name="Gallery").locator("img")).to_have_count(SHAPE_COUNT)
    camera.take("tutorial-release", page.get_by_role("main"))
    return release


def _show_grid(camera: Camera) -> None:
    page = camera.page
    follow(page, "Demo shapes")
    follow(page, "Start pruning")
    GridPage(page).look()
    page.mouse.move(0, 0)
    camera.take("grid")


def _show_review(camera: Camera) -> None:
    page = camera.page
    follow(page, "Demo shapes")
    page.get_by_role("link", name="cactus").click()
    expect(page.get_by_text("Who kept what")).to_be_visible()
    camera.take("review")


def _show_network(camera: Camera, admin: Person) -> None:
    page = camera.page
    follow(page, "Demo network")
    follow(page, "Start pruning")
    editor = EditorPage(page, admin.next_task()["targets"][0])
    editor.expect_item("vessels")
    for point, label_key in [(_ON_THE_ARTERY, "1"), (_ON_THE_VEIN, "2")]:
        editor.hover(point)
        editor.press(label_key)
    editor.hover(_ON_A_SIDE_BRANCH)
    expect(editor.figure("Length")).to_contain_text("mm")
    editor.expect_saved()
    camera.take("networks")


def _in_dataset(admin: Person, name: str) -> Person:
    (dataset,) = (dataset for dataset in admin.ok("GET", "/datasets") if dataset["name"] == name)
    return replace(admin, dataset=dataset["id"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=IMAGES, help="The folder for the pictures.")
    images = parser.parse_args().out
    if not find_chromium():
        sys.exit("Chromium is not on PATH, and MIDRIB_TEST_CHROMIUM is not set.")
    with TemporaryDirectory() as work:
        take_screenshots(images, Path(work))
    with TemporaryDirectory() as work:
        follow_tracing_tutorial(images, Path(work))


if __name__ == "__main__":
    main()
