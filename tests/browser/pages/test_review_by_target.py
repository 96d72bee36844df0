"""A manager reviews a photograph one target at a time, or many decisions in a grid."""

import re

from playwright.sync_api import expect

from tests.support.browsing import PHONE, accessibility_faults, button, ready_for_input
from tests.support.people import keeping, rung
from tests.support.photographs import with_three_targets
from tests.support.servers import wait_until
from tests.support.shapes import stars

IS_IN_WINDOW = """elements => elements.every(element => {
    const {left, top, right, bottom} = element.getBoundingClientRect();
    return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
})"""


def answer(manager, name, *choices):
    """A new voter's answer. A number is the size of a skeleton."""
    voter = manager.invite(f"{name}{manager.dataset}")
    task = voter.next_task()
    targets = [
        {"id": target["id"], **({"tips": rung(target, it)} if isinstance(it, int) else it)}
        for target, it in zip(task["targets"], choices, strict=True)
    ]
    assert voter.submit(task, targets=targets).is_success


def press(page, *keys):
    for key in keys:
        ready_for_input(page).keyboard.press(key)


def test_a_flagged_target_comes_first_and_enter_accepts_only_what_was_shown(server, visit):
    manager = with_three_targets(server.admin(), votes_needed=2)
    answer(manager, "ana", 3, 3, {"flag": {"reason": "Two stars", "point": [250, 40]}})
    answer(manager, "bo", 3, {"unusable": True}, 4)
    page = visit(f"/datasets/{manager.dataset}/review", "admin")
    stage = page.get_by_role("region", name="The target")
    heading, picture = stage.get_by_role("heading"), stage.get_by_label("The shape")

    expect(heading).to_have_text("3. seven")
    expect(stage).to_contain_text(f"Flagged by ana{manager.dataset}: Two stars")
    expect(picture.locator(".flagged-point")).to_have_attribute("d", "M250 40z")
    expect(page.locator(".thumbnails .clipped")).to_have_text(["3. seven", "2. six", "1. five"])
    expect(page.locator(".voters")).to_have_text([f"bo{manager.dataset}"])
    assert picture.locator(".outline").bounding_box()["height"] > 250
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert accessibility_faults(page) == []

    press(page, "q", "Enter")
    expect(heading).to_have_text("2. six")
    expect(stage).not_to_contain_text("Flagged")
    expect(page.locator(".candidates > figure").last).to_contain_text("Unusable1 vote")
    press(page, "Enter")
    expect(heading).to_have_text("1. five")
    assert not manager.item()["is_reviewed"]
    press(page, "Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    item = manager.item()
    assert [len(target["decision"]["tips"]) for target in item["targets"]] == [3, 3, 0]

    page.goto(f"/items/{item['id']}?target=3")
    expect(stage).to_contain_text("Unusable: it gets no GT")
    press(page, "q", "Enter", "Enter", "Enter")
    wait_until(lambda: len(manager.item()["review"]["targets"][2]["tips"]) == 4)
    button(page, "2. six has votes for unusable").click()
    press(page, "e")
    expect(page.locator(".editor-frame")).to_contain_text("six")
    button(page, "Discard").click()
    expect(page).to_have_url(re.compile(rf"/items/{item['id']}\?target=2$"))
    expect(heading).to_have_text("2. six")


def test_one_key_accepts_or_declines_a_fix(server, visit):
    manager = with_three_targets(server.admin(), votes_needed=3)
    answer(manager, "ana", 3, 3, 3)
    for name, position in (("bo", 1), ("cy", 2)):
        fixer = manager.invite(f"{name}{manager.dataset}")
        task, x = fixer.next_task(), 101 * position + 50
        stroke = {"tool": "knife", "points": [[x, 0], [x, 100]]}
        fix = {"target_id": task["targets"][position]["id"], "strokes": [stroke]}
        fixer.ok("POST", f"/tasks/{task['id']}/fixes", fix)
    page = visit(f"/datasets/{manager.dataset}/review", "admin")
    stage = page.get_by_role("region", name="The target")

    expect(stage).to_contain_text(f"bo{manager.dataset} parted it with the knife")
    expect(stage).to_contain_text(f"It would cost 1 vote (ana{manager.dataset})")
    is_filled = "paths => paths.map(path => path.isPointInFill(new DOMPoint(151, 50)))"
    assert stage.locator(".outline").evaluate_all(is_filled) == [True, False]
    assert accessibility_faults(page) == []
    press(page, "n")
    expect(stage).to_contain_text(f"cy{manager.dataset} parted it with the knife")
    press(page, "y")
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    page.goto(f"/items/{manager.item()['id']}")
    repairs = page.get_by_role("region", name="Repairs").get_by_role("listitem")
    expect(repairs).to_have_text([re.compile(rf"3. seven: cy{manager.dataset} .* by admin")])


def test_the_grid_accepts_the_screen_except_what_was_left_out_or_has_changed(server, visit):
    manager = server.admin().with_dataset(stars(9), votes_needed=1)
    tasks = list(iter(lambda: manager.vote(keeping(3)), None))
    manager.progress()
    page = visit(f"/datasets/{manager.dataset}/review", "admin", PHONE)
    button(page, "Grid").tap()
    tiles = page.get_by_role("list", name="Decisions").get_by_role("listitem")
    expect(tiles).to_have_count(6)
    assert tiles.evaluate_all(IS_IN_WINDOW)
    assert accessibility_faults(page) == []
    names = [name.strip() for name in tiles.all_inner_texts()]

    ready_for_input(page)
    tiles.nth(0).tap()
    corrected = next(task for task in tasks if task["item"]["name"] == names[1])
    manager.submit(corrected, rung(corrected["targets"][0], 4)), manager.progress()
    button(page, "Accept 5 items").tap()
    expect(page.get_by_text(f"Not accepted: {names[1]} changed meanwhile")).to_be_visible()
    expect(tiles).to_have_count(3)
    assert set(manager.items(only="reviewed")) == set(names[2:])

    press(page, "ArrowRight", "e")
    expect(button(page, "Accept")).to_be_visible()
    press(page, "Enter")
    expect(tiles).to_have_count(2)
    press(page, "ArrowRight", " ", "Enter")
    expect(page.get_by_text("That was the last screen")).to_be_visible()
    assert len(manager.items(only="reviewed")) == 6
    button(page, "Look again").tap()
    expect(tiles).to_have_count(3)
