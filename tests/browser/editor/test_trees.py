"""Loose parts, parents, cuts and readings, as a person sees them in the editor."""

import csv
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsing import PHONE, EditorPage, accessibility_faults
from tests.support.geometry.networks import axis_of, lattice, plant, segment_at
from tests.support.phones import broken_controls
from tests.support.servers import wait_until
from tests.support.shapes import png
from tests.support.tracing_files import root, rsml


def read_as(editor, words):
    for _ in range(12):
        editor.next_frame()
        if words in editor.hint.inner_text():
            return
        editor.press(" ")
    pytest.fail(f"No reading says {words!r}.")


def test_a_loose_part_is_shown_and_then_given_a_parent(open_editor):
    editor = open_editor(plant(), structure="tree")
    editor.hover((140, 220))
    expect(editor.figure("Order")).to_have_text("1")
    assert editor.colour_at((60, 100), 2)[3] > 0  # its parent
    assert editor.colour_at((244, 80), 2)[3] == 0

    beside = (140, 220.5)
    plain = editor.colour_at(beside, 1)
    editor.press("c")
    editor.click((60, 200))
    read_as(editor, "from the right ends here")
    expect(editor.hint).to_contain_text("loose")
    expect(editor.figure("Loose parts")).to_have_text("1")
    assert editor.colour_at(beside, 1) != plain
    editor.press("Enter")
    expect(editor.hint).to_contain_text("This is not a tree yet: it has 1 loose part.")
    assert not accessibility_faults(editor.page)

    editor.press("w")
    read_as(editor, "One continues from the top to the right")
    expect(editor.figure("Loose parts")).to_have_text("0")
    editor.submit()
    (answer,), axis = editor.submitted()["targets"], axis_of(editor.target)
    assert sorted(segment_at(axis, *at) for at in ((60, 190), (70, 202))) in answer["continuations"]


def test_escape_puts_a_tool_away_and_a_second_key_corrects_a_label(open_editor):
    editor = open_editor(plant(), structure="tree", labels=["main", "side"], strands_cross=False)
    editor.press("c")
    expect(editor.hint).to_contain_text("say which strand continues")
    for tool in "cr":
        editor.press(tool, "Escape")
        expect(editor.button("Select and cut")).to_have_attribute("aria-pressed", "true")
    editor.hover((140, 220))
    editor.press("1", "2")
    expect(editor.figure("Order")).to_have_text("1")
    editor.submit()
    assert list(editor.submitted()["targets"][0]["labels"]) == ["side"]


def open_on_two_colours(server, visit, shape):
    """The picture has the colour of a retina up to x = 160, and is white from there."""
    pixels = np.full((*shape.shape, 3), 255, np.uint8)
    pixels[:, :160] = 213, 94, 0
    Image.fromarray(pixels).save(picture := io.BytesIO(), "PNG")
    files = {"images/a.png": picture.getvalue(), "masks/a.png": png(shape)}
    manager = server.admin().with_dataset(files, source="image_and_shape", structure="network")
    editor = EditorPage(visit(f"/datasets/{manager.dataset}/prune", "admin"), None)
    editor.expect_item("images/a")
    return editor


def test_a_crossing_shows_on_a_white_picture(server, visit):
    editor = open_on_two_colours(server, visit, plant())
    around = (
        editor.colour_at((x, y), 1) for x in range(168, 186, 2) for y in np.arange(106, 114, 0.5)
    )
    assert any(max(rgb) < 60 and alpha > 200 for *rgb, alpha in around)


def test_a_cut_shows_on_any_picture_and_a_key_puts_it_back(server, visit):
    editor = open_on_two_colours(server, visit, lattice())

    def greys(x):
        colours = (editor.colour_at((x, y), 1) for y in np.arange(120, 126, 0.5))
        return [np.mean(rgb) for *rgb, alpha in colours if alpha == 255]

    for x in (100, 220):
        editor.drag((x - 20, 130), (x + 20, 130))
        editor.hover((160, 130))
        assert np.ptp(greys(x)) > 150
    for _ in range(2):
        editor.press("p")
        expect(editor.hint).to_have_text("Puts this branch back")
        editor.press("g")
    assert max(np.ptp(greys(x)) for x in (100, 220)) < 20


def test_on_a_phone_a_tap_only_measures_and_a_short_screen_shows_the_reading(open_editor):
    editor = open_editor(plant(), structure="tree", device=PHONE)
    editor.tap((140, 220))
    expect(editor.figure("Order")).to_have_text("1")
    expect(editor.button("Prune")).to_be_disabled()
    editor.tap((140, 220))
    expect(editor.button("Prune")).to_be_enabled()

    editor.button("Mark crossings").tap()
    editor.tap((60, 200))
    assert not broken_controls(editor)
    expect(editor.hint.get_by_text("The strands join here")).to_be_visible()

    editor.page.get_by_role("button", name="Next doubt").tap()
    editor.page.get_by_role("button", name="Next doubt").tap()
    _, y = editor.on_screen(axis_of(editor.target).nodes[editor.target["doubts"][1], :2])
    toolbar = editor.page.locator(".toolbar").bounding_box()
    assert toolbar["y"] + toolbar["height"] + 15 < y < editor.hint.bounding_box()["y"] - 15


def test_choosing_a_tool_does_not_paint_the_picture_again(open_editor):
    editor = open_editor(plant(), structure="tree")
    editor.page.evaluate("""() => {
        const context = document.querySelector("canvas").getContext("2d");
        context.fillStyle = "#ff0000";
        context.fillRect(200, 20, 10, 10);
    }""")
    editor.press("c", "r", "v")
    assert editor.colour_at((205, 25), 0)[:3] == [255, 0, 0]


def test_a_draft_opens_without_a_label_that_was_removed(open_editor):
    editor = open_editor(plant(), structure="tree", labels=["main", "side"])
    for place, key in (((60, 230), "1"), ((140, 220), "2")):
        editor.hover(place)
        editor.press(key)
    editor.save()
    editor.manager.ok("PATCH", "~", {"labels": ["side"]})
    editor.page.reload()
    editor.expect_item("item0")
    editor.press("z", "z", "y", "y")
    editor.submit()
    (answer,), axis = editor.submitted()["targets"], axis_of(editor.target)
    assert answer["labels"] == {"side": [segment_at(axis, 140, 220)]}


def expect_orders(editor, orders):
    for place, order in orders.items():
        editor.hover(place)
        expect(editor.figure("Order")).to_have_text(order)


def test_a_choice_at_a_traced_fork_lasts_through_tabs_and_a_review(server, visit):
    lateral = root([(100, 80), (130, 130)])
    primaries = root([(100, 10), (20, 140)]), root([(100, 10), (180, 60)])
    tracing = rsml("".join([*primaries, root([(100, 10), (100, 80), (100, 150)], lateral)]))
    files = {"item0.png": png(np.zeros((160, 200), bool)), "item0.rsml": tracing.encode()}
    settings = {"source": "image_and_shape", "structure": "tree", "votes_needed": 1}
    manager = server.admin().with_dataset(files, **settings)
    person = manager.invite(name := f"person{manager.dataset}")
    task = person.next_task()
    first = EditorPage(visit(f"/datasets/{manager.dataset}/prune", name), None)
    first.expect_item("item0")
    left, above, below, aside = (60, 75), (100, 50), (100, 130), (115, 105)
    traced, turned = {left: "0", below: "0", aside: "1"}, {left: "0", below: "1", aside: "0"}
    expect_orders(first, traced)
    first.click(above)
    first.click(aside, shift=True)
    first.press("j")
    expect_orders(first, turned)
    first.save()

    second = EditorPage(first.page.context.new_page(), None)
    second.person, second.task = person, task
    second.page.goto(first.page.url)
    second.expect_item("item0")
    expect_orders(second, turned)
    second.press("z")
    expect_orders(second, traced)
    second.page.reload()
    second.expect_item("item0")
    second.press("y")
    expect_orders(second, turned)
    second.submit()

    def exported():
        manager.progress()
        table = manager.export(include="branches").text("branches.csv")
        rows = csv.DictReader(io.StringIO(table))
        return sorted((int(row["order"]), round(float(row["length"]))) for row in rows)

    assert exported() == [(0, 58), (0, 70), (0, 94), (0, 153), (1, 70)]

    review = EditorPage(visit(f"/items/{manager.item()['id']}", "admin"), None)
    review.page.get_by_role("button", name="Edit").click()
    expect(review.button("Decide")).to_be_visible()
    expect_orders(review, turned)
    review.press("r")
    review.click((100, 80))
    review.press("v")
    expect_orders(review, {below: "0", aside: "0", above: "0", left: "1"})
    review.button("Decide").click()
    wait_until(lambda: manager.item()["is_reviewed"])
    assert exported() == [(0, 58), (0, 70), (0, 70), (1, 94), (1, 153)]


@pytest.mark.full
@pytest.mark.real_data
@pytest.mark.parametrize("name", ["A_osr_0049", "A_osr_0053", "A_osr_0055"])
def test_every_reading_of_a_real_plant_comes_round_and_hides_nothing(open_editor, real_data, name):
    mask = Image.open(real_data / f"networks/roots/valannot/{name}.png").convert("RGB")
    editor = open_editor(np.asarray(mask).any(axis=2), structure="tree")
    assert editor.target["doubts"]
    for _ in editor.target["doubts"]:
        editor.press("n")
        editor.next_frame()
        seen = []
        while (words := editor.hint.inner_text()) not in seen:
            seen.append(words)
            is_loose = editor.figure("Loose parts").inner_text() != "0"
            assert not (is_loose and "run together" in words)
            assert is_loose or "loose" not in words
            editor.press(" ")
            editor.next_frame()
        assert words == seen[0]
    editor.submit()
    (answer,) = editor.submitted()["targets"]
    assert {name: answer[name] for name in editor.target["markup"]} == editor.target["markup"]
