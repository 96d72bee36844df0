"""The grid, by mouse, keyboard and touch, and where it meets the editor and other tabs."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, PHONE, EditorPage, accessibility_faults, button
from tests.support.fixing import BRIDGE, POST
from tests.support.grid_browsing import GridPage
from tests.support.people import rung
from tests.support.photographs import with_three_targets
from tests.support.qualifying import campaign
from tests.support.servers import wait_until
from tests.support.shapes import photograph, png, saved, star

GRID = {"workspace": "choice", "votes_needed": 1, "check_share": 0, "extra_tips": 0}


def same_stars(count):
    return {f"star{index:02}.png": png(star(5, 81)) for index in range(count)}


@pytest.fixture
def open_grid(visit):
    def open_grid(manager, device=DESKTOP):
        name = f"person{manager.dataset}"
        person = manager.invite(name)
        grid = GridPage(visit(f"/datasets/{manager.dataset}/prune", name, device))
        grid.person = person
        return grid

    return open_grid


def reload_with(grid, **fields):
    """Gives every target these fields, whatever the server thinks of its shape."""

    def change(route):
        batch = route.fetch().json()
        for task in batch["tasks"]:
            task["targets"] = [target | fields for target in task["targets"]]
        route.fulfill(json=batch)

    grid.page.route("**/tasks/batch", change)
    grid.page.reload()


def answer_to(grid, task_id):
    wait_until(lambda: grid.person.ok("GET", f"/tasks/{task_id}")["standing"], 30)
    return grid.person.ok("GET", f"/tasks/{task_id}")["standing"]["targets"]


def test_a_screen_is_pruned_confirmed_at_once_and_corrected(server, open_grid):
    grid = open_grid(server.admin().with_dataset(same_stars(20), **GRID)).look()
    page, ids, tips = grid.page, grid.task_ids(), grid.tips(0)
    sent = []
    page.on("request", lambda request: "submission" in request.url and sent.append(request))
    assert len(ids) == 18
    for index in (0, 1, 1):
        grid.click(index, tips[0])
    assert [grid.tips(0), grid.tips(1)] == [tips[1:], tips]
    assert tips[0] in grid.tips(0, kept=False)

    # The editor opens on the tile, and Escape brings its edit back.
    grid.tiles.nth(2).hover()
    grid.press("o", "ArrowRight", "Delete", "Escape")
    grid.expect_endpoints(2, len(tips) - 1)
    page.reload()
    assert grid.look().task_ids() == ids
    grid.expect_endpoints(0, len(tips) - 1)

    page.keyboard.down("Enter")
    expect(grid.tiles).to_have_count(2)
    grid.look()
    page.keyboard.down("Enter")  # it is still held
    page.keyboard.up("Enter")
    assert [len(answer_to(grid, task)[0]["tips"]) for task in ids[:4]] == [4, 5, 4, 5]
    assert [len(request.post_data_json["answers"]) for request in sent] == [18]

    grid.press("p")
    grid.look().click(3, tips[1])
    grid.confirm()
    wait_until(lambda: tips[1] not in answer_to(grid, ids[3])[0]["tips"], 30)
    button(page, "Editor").click()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("star18")


def test_the_keyboard_does_it_all_and_a_second_tab_loses_nothing(server, open_grid):
    grid = open_grid(server.admin().with_dataset(same_stars(5), **GRID)).look()
    page, ids = grid.page, grid.task_ids()
    other = GridPage(page.context.new_page())
    other.page.goto(page.url)
    other.look()

    grid.press(
        "ArrowRight", "1", "ArrowRight", ".", ".", " ", "z", "z", "y", "y", "ArrowRight", "q"
    )
    assert grid.tips(0) != grid.tips(1)
    faults = accessibility_faults(page)
    grid.press("?")
    faults += accessibility_faults(page)
    grid.press("Escape", "ArrowDown", "ArrowRight", "ArrowRight", "s", "ArrowLeft", "f")
    button(page, "The outline is wrong").click()
    assert faults == []
    grid.confirm()
    expect(page.get_by_text("Nothing is left for you here")).to_be_visible()
    first, second, third = (answer_to(grid, task)[0] for task in ids[:3])
    assert (len(first["tips"]), len(second["tips"]), third["unusable"]) == (4, 4, True)
    states = [grid.person.ok("GET", f"/tasks/{task}")["state"] for task in ids[3:]]
    assert states == ["flagged", "skipped"]

    other.click(0, first["tips"][0])
    other.page.evaluate("dispatchEvent(new Event('online'))")
    button(other.page, "Keep the submitted one").click()
    expect(other.tiles.first).to_contain_text("already been submitted")
    assert answer_to(grid, ids[0])[0] == first


@pytest.mark.full
def test_a_phone_confirms_only_what_it_has_shown(server, open_grid):
    manager = with_three_targets(server.admin(), **GRID)
    grid = open_grid(manager, PHONE).look()
    page, [task, *_], tips = grid.page, grid.task_ids(), grid.tips(1)
    x, y = grid.place_of(1, tips[0])
    page.touchscreen.tap(x + 9, y - 9)
    grid.expect_endpoints(1, len(tips) - 1)
    faults = accessibility_faults(page)
    button(page, "Skip, flag or call unusable: seven").tap()
    assert faults + accessibility_faults(page) == []
    button(page, "Flag it: its shape is wrong").tap()
    button(page, "The outline is wrong").tap()

    page.route("**/picture", lambda route: route.abort())
    page.reload()
    expect(grid.tiles.first).to_contain_text("has not loaded")
    button(page, "Confirm all").tap()
    page.unroute("**/picture")
    page.set_viewport_size({"width": 700, "height": 360})
    grid.look()
    for tile in grid.tiles.all():
        expect(tile).to_be_in_viewport(ratio=1)
    assert grid.person.ok("GET", f"/tasks/{task}")["standing"] is None

    button(page, "Confirm all").tap()
    five, six, seven = answer_to(grid, task)
    assert ("flag" in five, six["tips"]) == (False, tips[1:])
    assert seven["flag"]["reason"] == "The outline is wrong"


@pytest.mark.full
def test_training_is_in_the_editor_and_the_grid_follows(server, open_grid):
    settings = GRID | {"workspace": "grid", "training_items": 1, "pass_agreement": 0}
    manager, _ = campaign(server.admin(), gold=1, real=3, **settings | {"votes_needed": 2})
    grid = open_grid(manager)
    expect(grid.page.locator(".canvas")).to_be_visible()
    grid.press("-", "-", "Enter")
    button(grid.page, "Start the real work").click()
    expect(grid.tiles).to_have_count(3)
    expect(button(grid.page, "Editor")).to_have_count(0)


@pytest.mark.full
def test_outlining_is_in_the_editor_between_screens(server, open_grid):
    files = {f"{name}.png": saved(photograph((81, 81), seed)) for seed, name in enumerate("ab")}
    manager = server.admin().with_dataset(files, source="image", **GRID)
    manager.outline(star(5, 81))
    manager.progress()
    grid = open_grid(manager)
    for _ in range(2):
        expect(grid.page.locator(".grid-tile, .canvas")).to_have_count(1)
        if grid.tiles.count():
            grid.confirm()
            expect(grid.tiles).to_have_count(0)
        else:
            grid.press("s")
            expect(grid.page.locator(".canvas")).to_have_count(0)
    expect(button(grid.page, "Try the 1 that you skipped")).to_be_visible()
    assert grid.person.ok("GET", "~/workload")["done"] == 1


@pytest.mark.full
def test_a_doubled_enter_confirms_one_turn_in_the_editor(server, open_grid):
    grid = open_grid(with_three_targets(server.admin(), **GRID))
    reload_with(grid, needs_editor=True)
    shown = grid.page.locator(".targets [aria-pressed=true]")
    expect(shown).to_have_text("1 five")
    # Both presses are made in the page, so that no load on the machine can part them.
    grid.page.evaluate("""async () => {
        for (const _ of "12") {
            dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
            await new Promise(requestAnimationFrame);
        }
    }""")
    expect(shown).to_have_text("2 six")
    grid.press("Enter", "Enter")
    expect(grid.page.get_by_text("Nothing is left for you here")).to_be_visible()


@pytest.mark.full
def test_a_shape_is_fixed_from_its_tile(server, open_grid):
    grid = open_grid(server.admin().with_dataset({"post.png": png(POST)}, holes="keep", **GRID))
    reload_with(grid, needs_editor=False)
    before = grid.look().task_ids()
    grid.press("ArrowRight", "o", "l")
    EditorPage(grid.page, None).drag(*BRIDGE["points"])
    expect(grid.page.locator(".bridge-width")).to_be_visible()
    grid.press("Escape")
    expect(button(grid.page, "Back to the grid")).to_be_visible()
    grid.press("Escape")
    [after], tips = grid.look().task_ids(), grid.tips(0)
    grid.confirm()
    assert [after] != before
    assert answer_to(grid, after)[0]["tips"] == tips


def test_one_click_on_a_tiles_strip_sets_its_level_of_detail(server, open_grid):
    grid = open_grid(server.admin().with_dataset(same_stars(2), **GRID)).look()
    first, _ = grid.task_ids()
    (target,) = grid.person.ok("GET", f"/tasks/{first}")["targets"]
    grid.tiles.first.hover()
    second_level = grid.tiles.first.locator("[data-rung]").nth(1)
    second_level.hover()
    expect(grid.page.locator(".grid-hint")).to_have_text("Removes 2 endpoints")
    second_level.click()
    grid.expect_endpoints(0, 3)
    grid.press("+")
    grid.expect_endpoints(0, 4)
    grid.press("z")
    grid.expect_endpoints(0, 3)
    grid.expect_endpoints(1, 5)
    grid.confirm()
    assert answer_to(grid, first)[0]["tips"] == rung(target, 3)
