"""A manager sees where each size comes from, and the editor measures by it."""

from PIL import Image
from playwright.sync_api import expect

from tests.support.browsing import EditorPage, accessibility_faults, button
from tests.support.calibrated import BAR, ome
from tests.support.shapes import saved


def test_a_files_scale_is_previewed_measured_by_and_overruled(visit, server, tmp_path):
    (tmp_path / "a.tif").write_bytes(ome(BAR.T, X=0.5, Y=2))
    (tmp_path / "b.png").write_bytes(saved(Image.fromarray(BAR), dpi=(254, 254)))
    manager = server.admin().with_dataset(structure="network")
    page = visit(f"/datasets/{manager.dataset}", "admin")
    button(page, "Add files").click()
    page.get_by_label("Choose a folder").set_input_files(tmp_path)
    outcome = page.get_by_role("region", name="Outcome")
    expect(outcome).to_contain_text("0.5 x 2 µm, from the picture's calibration 1")
    expect(outcome).to_contain_text("No size 1")
    assert accessibility_faults(page) == []
    button(page, "Use the dpi").click()
    expect(outcome).to_contain_text("0.1 mm, from")
    button(page, "Import 2 items").click()
    expect(page.get_by_role("region", name="Imports")).to_contain_text("2 new items")
    manager.progress()

    page.goto(f"{server.url}/items/{manager.item()['id']}")
    card = page.get_by_role("region", name="Scale")
    expect(card).to_contain_text("from the picture's calibration.")

    person = manager.invite(name := f"person{manager.dataset}")
    (target,) = person.next_task()["targets"]
    editor = EditorPage(visit(f"/datasets/{manager.dataset}/prune", name), target)
    editor.expect_item("a")
    editor.hover((34, 80))
    expect(editor.figure("Length")).to_have_text("240 µm")
    expect(editor.figure("Width")).to_have_text("4.5 µm")

    card.get_by_label("Pixel size").fill("3.14159265")
    button(page, "Save the scale").click()
    expect(card).to_contain_text("A pixel is 3.142 µm, as was set for this item.")
    expect(card.get_by_label("Pixel size")).to_have_value("3.14159265")


def test_a_pixel_size_alone_can_be_saved_in_the_settings(visit, server):
    manager = server.admin().with_dataset(structure="network")
    page = visit(f"/datasets/{manager.dataset}/settings", "admin")
    for size, unit in (("2", "mm"), ("", "px"), ("0.25", "mm")):
        page.get_by_label("Pixel size").fill(size)
        expect(page.get_by_label("Unit", exact=True)).to_have_value(unit)
    button(page, "Save").click()
    expect(page.get_by_text("The settings are saved.")).to_be_visible()
    assert manager.ok("GET", "~").items() >= {"pixel_size": 0.25, "unit": "mm"}.items()
