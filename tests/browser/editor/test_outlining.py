import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from skimage import data

from midrib.formats.files.rle import Rle
from tests.support.browsing import (
    DESKTOP,
    PHONE,
    EditorPage,
    accessibility_faults,
    enter_credentials,
)
from tests.support.phones import broken_controls, touch
from tests.support.servers import serving, wait_until
from tests.support.shapes import png, star


def jpeg(array):
    buffer = io.BytesIO()
    Image.fromarray(array).save(buffer, "JPEG", quality=92)
    return buffer.getvalue()


def shapes_of(answer):
    return [Rle(**outline["shape"]).decode() for outline in answer["outlines"]]


def target_count(editor):
    return editor.page.get_by_role("region", name="Targets").get_by_role("textbox")


@pytest.fixture
def open_outliner(visit, server):
    def open_outliner(count=1, device=DESKTOP, **settings):
        files = {f"item{index}.jpg": jpeg(data.chelsea()[index:]) for index in range(count)}
        manager = server.admin().with_dataset(files, source="image", **settings)
        person = manager.invite(name := f"person{manager.dataset}")
        task = person.next_task()
        editor = EditorPage(visit(f"/datasets/{manager.dataset}/prune", name, device), None)
        editor.manager, editor.person, editor.task = manager, person, task
        editor.expect_item("item0")
        return editor

    return open_outliner


@pytest.mark.full
def test_a_photograph_goes_from_real_proposals_to_a_gt(browser, downloaded_models, tmp_path):
    with serving(tmp_path, models=True) as server, browser.new_context(**DESKTOP) as context:
        manager = server.admin().with_dataset({"coffee.jpg": jpeg(data.coffee())}, source="image")
        people = [manager.invite(name) for name in ("ann", "ben", "cal")]

        def open_as(name):
            context.clear_cookies()
            page = context.new_page()
            page.goto(f"{server.url}/datasets/{manager.dataset}/prune")
            enter_credentials(page, name, "Sign in")
            editor = EditorPage(page, None)
            editor.expect_item("coffee")
            return editor

        editor = open_as("ann")
        editor.person, editor.task = people[0], people[0].next_task()
        path = f"/tasks/{editor.task['id']}"
        found = wait_until(lambda: people[0].ok("GET", f"{path}/assistance")["proposals"], 300)
        cup = next(
            Rle(**proposal["shape"]).decode() for proposal in found if proposal["label"] == "cup"
        )
        assert (cup[60, 290], cup[350, 540]) == (True, False)

        expect(editor.button("Accept cup").first).to_be_visible()
        assert accessibility_faults(editor.page) == []
        editor.button("Accept cup").first.click()
        top = (300, np.flatnonzero(cup[:, 300])[0] - 0.5)
        editor.drag(top, (300, 2))
        editor.press("n")
        editor.click((355, 285))  # the spoon's bowl
        expect(target_count(editor)).to_have_count(2, timeout=120_000)
        expect(editor.hint).not_to_contain_text("The model is finding")
        editor.press("Enter")
        corrected, spoon = shapes_of(editor.submitted())
        rows, columns = np.nonzero(corrected != cup)
        assert corrected[6, 300] > cup[6, 300]
        assert (rows.max() < 45, np.ptp(columns) < 70) == (True, True)
        assert (spoon[285, 355], spoon[60, 290]) == (True, False)

        for name, person in zip(("ann", "ben", "cal"), people, strict=True):
            editor = editor if name == "ann" else open_as(name)
            expect(editor.button("Next target")).to_be_visible()
            editor.person, editor.task = person, person.next_task()
            editor.press("-", "Enter", "Enter")
            editor.submitted()
            editor.page.close()
        export = manager.export()
    targets = export.json("graph/coffee.json")["targets"]
    assert [target["label"] for target in targets] == ["cup", ""]
    assert np.array_equal(Rle(**targets[0]["shape"]).decode(), corrected)
    assert export.rows["coffee"]["votes"] == "3"


def test_a_proposal_is_accepted_and_submitted(open_outliner):
    editor = open_outliner()
    cat = np.zeros(data.chelsea().shape[:2], bool)
    cat[100:200, 100:300] = True
    proposals = [{"label": "cat", "score": 0.9, "shape": Rle.of(cat).model_dump()}]
    assistance = {"state": "ready", "proposals": proposals, "can_click": False}
    editor.page.route("**/assistance", lambda route: route.fulfill(json=assistance))
    editor.page.reload()
    editor.button("Accept cat").click()
    editor.press("Enter")
    answer = editor.submitted()
    assert [outline["label"] for outline in answer["outlines"]] == ["cat"]
    assert np.array_equal(shapes_of(answer)[0], cat)


def test_by_hand_with_no_model_and_then_straight_on_to_pruning(open_outliner):
    editor = open_outliner(2, outliner_prunes=True)
    expect(editor.page.get_by_text("pip install")).to_be_visible()
    editor.press("Enter")
    expect(editor.hint).to_contain_text("Outline a target")
    editor.press("p")
    for corner in [(100, 100), (300, 100), (300, 200), (200, 280)]:
        editor.click(corner)
    editor.press("h")
    editor.save()
    editor.page.reload()
    expect(editor.hint).to_contain_text("not finished")
    editor.press("z", "p")
    editor.click((100, 200))
    editor.page.mouse.dblclick(*editor.on_screen((100, 100)))
    wait_until(lambda: editor.colour_at((200, 150), 1)[:3] == [255, 214, 10], 60)  # the preview
    editor.press("b", "-")
    editor.drag((290, 150), (400, 150))
    editor.press("r", "+", "+", "+", "+")
    editor.click((150, 150))
    editor.click((250, 150))
    editor.save()
    editor.page.reload()
    editor.button("Undo").click()
    editor.page.get_by_label("Label of target 1").fill("<b>pads</b>")
    editor.save()
    editor.page.reload()
    expect(target_count(editor)).to_have_value("<b>pads</b>")
    editor.press("Enter")

    (shape,) = shapes_of(editor.submitted())
    assert shape[150, [95, 105, 150, 250, 395, 410]].tolist() == [0, 1, 0, 1, 1, 0]
    assert (shape[:, 350].sum(), shape[210:].any()) == (5, False)
    expect(editor.figure("Endpoints")).to_be_visible()
    editor.expect_item("item0")


def test_a_flagged_shape_is_corrected_by_keyboard_alone(open_editor):
    def outline(manager):
        manager.outline(star())
        manager.progress()

    editor = open_editor(png(star()), source="image", prepare=outline)
    editor.press("f")
    editor.button("Send the whole photograph back to be outlined").click()
    reason = editor.page.get_by_role("region", name="Sent back")
    expect(reason).to_have_text("Sent back: The photograph needs new outlines")
    editor.task = editor.person.next_task()
    editor.press("k", "k", "i", *["ArrowLeft"] * 4)

    editor.button("Polygon").focus()
    editor.press("Enter", *["ArrowUp"] * 24, *["ArrowLeft"] * 24, "Space")
    for arrow in ("ArrowRight", "ArrowDown", "ArrowLeft"):
        editor.press(*[arrow] * 5, "Space")
    editor.press("Enter", "b")
    editor.page.keyboard.down("Shift")
    editor.press(*["ArrowDown"] * 5)
    editor.page.keyboard.up("Shift")
    expect(reason).to_be_in_viewport()
    assert accessibility_faults(editor.page) == []
    editor.press("Enter")
    shape, drawn = shapes_of(editor.submitted())
    assert 0 < np.count_nonzero(shape != star()) < 100
    height, width = (np.count_nonzero(drawn.any(axis)) for axis in (1, 0))
    assert (height, width) == (24, 13)


def test_on_a_phone_and_with_no_target(open_outliner):
    editor = open_outliner(2, device=PHONE)

    def swipe(*points):
        touch(editor, [editor.on_screen(point) for point in points])

    editor.button("Polygon").tap()
    for corner in [(50, 50), (400, 50), (200, 250), (50, 50), (150, 70), (250, 70), (200, 150)]:
        editor.tap(corner)
    assert (broken_controls(editor), accessibility_faults(editor.page)) == ([], [])
    editor.button("Cut out").tap()
    for tool, points in [
        ("Adjust", [(200, 250), (200, 285), (200, 295)]),
        ("Brush", [(20, 200), (70, 200), (100, 200)]),
        ("Eraser", [(300, 30), (300, 80), (300, 100)]),
    ]:
        editor.button(tool).tap()
        swipe(*points)
        assert broken_controls(editor) == []
    editor.button("Submit").tap()
    (shape,) = shapes_of(editor.submitted())
    places = {(330, 80): 1, (200, 100): 0, (200, 275): 1, (60, 200): 1, (300, 80): 0}
    assert {(x, y): shape[y, x] for x, y in places} == places
    editor.expect_item("item1")
    expect(editor.button("Adjust")).to_have_attribute("aria-pressed", "true")
    editor.button("No target").tap()
    editor.button("Close it with no target").tap()
    wait_until(lambda: editor.manager.progress()["without_targets"] == 1)


def test_outlining_again_doubles_no_target_and_loses_no_stroke(open_outliner):
    def shape(*boxes):
        mask = np.zeros(data.chelsea().shape[:2], bool)
        for left, top, right, bottom in boxes:
            mask[top:bottom, left:right] = True
        return mask

    def as_json(mask):
        return Rle.of(mask).model_dump()

    body, bump, other = (100, 100, 300, 200), (60, 120, 100, 180), (380, 20, 440, 60)
    editor = open_outliner()
    page, manager = editor.page, editor.manager
    editor.person.outline(shape(other), shape(body, bump), task=editor.task)
    manager.ok("POST", f"/items/{manager.item()['id']}/outline")
    editor.task = editor.person.next_task()
    proposals = [{"label": "cat", "score": 0.9, "shape": as_json(shape(body))}]
    assistance = {"state": "ready", "proposals": proposals, "can_click": True}
    page.route("**/assistance", lambda route: route.fulfill(json=assistance))
    page.route("**/clicks", lambda route: route.fulfill(json={"shape": as_json(shape(body))}))
    page.reload()
    expect(page.get_by_text("No proposals are left")).to_be_visible()

    editor.click((200, 150))
    expect(page.locator(".entry[aria-current=true]")).to_have_text("2")
    editor.press("b")
    editor.drag((290, 150), (400, 150))
    editor.press("w")
    with page.expect_response("**/clicks"):
        editor.click((80, 150))
    expect(editor.hint).not_to_contain_text("The model is finding")
    editor.press("Enter")
    _, corrected = shapes_of(editor.submitted())
    assert corrected[150, [80, 200, 390]].tolist() == [False, True, True]
