import csv
import io
import re
import zipfile

import morphio
import networkx
import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, EditorPage, accessibility_faults, button, ready_for_input
from tests.support.geometry.networks import axis_of, lattice, plant, segment_at, tip_at
from tests.support.shapes import files_in, png

IN_MM = {"pixel_size": 0.5, "unit": "mm", "labels": ["artery", "vein"]}


def test_a_network_is_measured_labelled_and_cut_with_the_mouse(open_editor):
    editor = open_editor(lattice(), structure="network", **IN_MM)
    axis = axis_of(editor.target)
    editor.hover((160, 60))
    expect(editor.figure("Length")).to_have_text("144 mm")
    expect(editor.figure("Width")).to_have_text("4.5 mm")
    assert editor.colour_at((280, 60), 2)[3] > 0  # the far end of its strand
    assert editor.colour_at((280, 200), 2)[3] == 0
    editor.press("2")
    for x in (100, 220):
        editor.drag((x - 20, 130), (x + 20, 130))
    assert not accessibility_faults(editor.page)

    editor.save()
    editor.page.reload()
    editor.expect_item("item0")
    editor.hover((220, 100))
    expect(editor.hint).to_have_text("Puts this branch back")
    editor.click((220, 100))
    assert editor.colour_at((220, 100), 1)[3] == 255
    editor.submit()
    (answer,) = editor.submitted()["targets"]
    assert answer["cuts"] == [segment_at(axis, 100, 130)]
    assert answer["labels"] == {"vein": sorted(segment_at(axis, x, 60) for x in (40, 160, 280))}


def test_what_an_edit_repaints_is_what_a_whole_painting_gives(open_editor):
    editor = open_editor(plant(), structure="tree", **IN_MM)
    editor.hover((140, 220))
    editor.press("1")
    editor.click((244, 80))
    editor.press("Delete")
    read = """() => {
        const canvas = document.querySelectorAll("canvas")[1];
        return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    }"""
    editor.next_frame()
    editor.page.evaluate(f"() => {{ window.inParts = ({read})() }}")
    editor.press("0")
    editor.next_frame()
    differs = "(alpha, at) => at % 4 === 3 && Math.abs(alpha - inParts[at]) > 96"
    gaps = f"({read})().filter({differs}).length"
    assert editor.page.evaluate(gaps) == 0


def test_a_tree_is_checked_by_keyboard_alone(open_editor):
    editor = open_editor(plant(), structure="tree")
    expect(editor.figure("Loops left")).to_have_text("0")
    for _ in editor.target["doubts"]:
        editor.press("n")
        editor.next_frame()
        if "cross here" in editor.hint.inner_text():
            break
    assert editor.on_screen((186, 110))[0] - editor.on_screen((176, 110))[0] > 35
    while "join here" not in editor.hint.inner_text():
        editor.press(" ")
        editor.next_frame()
    expect(editor.figure("Loops left")).to_have_text("1")
    editor.press("0", "r", "ArrowRight", " ")
    expect(editor.hint).to_contain_text("This is the root")
    editor.press("Enter")
    expect(editor.hint).to_contain_text("it has 1 loop.")
    editor.submit()
    (answer,) = editor.submitted()["targets"]
    assert "crossings" not in answer
    assert answer["roots"] == [tip_at(axis_of(editor.target), 290, 60)]


def test_a_tree_is_edited_by_touch(open_editor):
    editor = open_editor(plant(), structure="tree", device=PHONE, **IN_MM)
    editor.tap((140, 220))
    editor.button("artery").tap()
    editor.button("Set a tree's root").tap()
    editor.tap((60, 248))
    editor.button("Mark crossings").tap()
    editor.tap((176, 110))
    assert editor.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    editor.button("Submit").tap()
    expect(editor.hint).to_contain_text("not a tree yet")
    editor.page.wait_for_timeout(600)  # or the two taps would be one double tap
    editor.button("Submit").tap()
    (answer,), axis = editor.submitted()["targets"], axis_of(editor.target)
    assert answer["roots"] == [tip_at(axis, 60, 248)]
    assert segment_at(axis, 140, 220) in answer["labels"]["artery"]
    assert answer.get("crossings") != editor.target["markup"]["crossings"]


def test_a_manager_sees_what_a_mend_costs_and_then_makes_it(server, visit):
    gapped = lattice()
    gapped[50:70, 255:265] = False
    manager = server.admin().with_dataset({"a.png": png(gapped)}, structure="network")
    manager.invite("carried").vote()
    manager.invite("asked").vote(
        lambda target: set(target["suggested"]) - {tip_at(axis_of(target), 254, 60)}
    )
    page = visit(f"/items/{manager.item()['id']}", "admin")
    button(page, "Mend").click()
    EditorPage(page, None).drag((250, 60), (270, 60))
    button(page, "See what changes").click()
    expect(page.get_by_role("dialog")).to_contain_text(
        "1 of 2 votes will be transferred", timeout=60_000
    )
    expect(page.get_by_role("dialog")).to_contain_text("asked edited the part that changes")
    assert not accessibility_faults(page)
    assert manager.item()["repair_count"] == 0
    button(page, "Mend it").click()
    expect(page.get_by_text("1 of 3 votes")).to_be_visible(timeout=30_000)
    assert len(manager.item()["targets"][0]["opening"]) == 4
    expect(button(page, "Undo 1 repair")).to_be_visible()
    asked = visit(f"/datasets/{manager.dataset}/prune", "asked")
    expect(asked.locator(".hint")).to_contain_text("Someone has changed this shape")


REAL = {
    "drive": (
        "network",
        0.02,
        {
            "pictures": "{split}/images/{name}_*.tif",
            "annotations": "{split}/1st_manual/{name}_manual1.gif",
        },
    ),
    "roots": ("tree", 0.1, {}),
}


@pytest.mark.full
@pytest.mark.real_data
@pytest.mark.parametrize("name", REAL)
def test_real_networks_go_through_three_voters_to_millimetres(
    server, visit, real_data, name, tmp_path
):
    structure, pixel_size, options = REAL[name]
    settings = IN_MM | {"pixel_size": pixel_size, "structure": structure}
    manager = server.admin().with_dataset(source="image_and_shape", **settings)
    assert manager.upload(files_in(real_data / "networks" / name), **options)["imported"] == 5
    # All label one strand, and the last also reads the least sure place another way.
    for voter, further in (("a", []), ("b", []), ("c", ["n", " "])):
        manager.invite(name + voter)
        page = visit(f"/datasets/{manager.dataset}/prune", name + voter)
        for done in range(5):
            expect(page.locator(".count")).to_have_text(re.compile(f"^{done} done"), timeout=30_000)
            page.wait_for_selector(".canvas")
            editor = EditorPage(page, None)
            editor.press("ArrowRight", "1", *further)
            editor.next_frame()
            is_warned = structure == "tree" and editor.button("Show").is_enabled()
            editor.press(*["Enter"] * (1 + is_warned))
        expect(page.locator(".canvas")).to_have_count(0)
        page.wait_for_function("() => document.body.innerText.includes('Saved')")
        page.close()
    assert manager.progress()["final"] == 5

    page = visit(f"/datasets/{manager.dataset}", "admin")
    button(ready_for_input(page), "Download GT").click()
    page.get_by_label("Graphs (GraphML)").check()
    if structure == "tree":
        page.get_by_label("Trees (SWC)").check()
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("link", name="Download zip").click()
    with zipfile.ZipFile(download.value.path()) as export:
        export.extractall(tmp_path)
    rows = list(csv.DictReader(io.StringIO((tmp_path / "branches.csv").read_text())))
    assert {row["unit"] for row in rows} == {"mm"}
    assert len({row["name"] for row in rows if row["label"] == "artery"}) == 5
    graphs = [networkx.read_graphml(path) for path in tmp_path.glob("graphml/**/*.graphml")]
    assert sum(graph.number_of_edges() for graph in graphs) == len(rows)
    if structure == "tree":
        assert all(map(networkx.is_tree, graphs))
        trees = [morphio.Morphology(path) for path in tmp_path.glob("swc/**/*.swc")]
        assert [len(tree.root_sections) for tree in trees] == [1] * 5
