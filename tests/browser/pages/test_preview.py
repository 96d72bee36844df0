import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsing import accessibility_faults, button
from tests.support.photographs import street
from tests.support.shapes import photograph, png, saved, star
from tests.support.tracing_files import swc


def test_a_drop_is_previewed_asked_about_and_only_then_imported(visit, server, tmp_path):
    labels = np.where(np.arange(161) < 80, 1, 2) * star()
    files = {
        "images/21_training.jpg": saved(photograph((161, 161)), "JPEG"),
        "manual/21_manual.png": saved(Image.fromarray(labels.astype(np.uint8))),
        "mask/21_training_mask.png": png(star(3)),
    }
    for path, data in files.items():
        (tmp_path / "train" / path).parent.mkdir(parents=True)
        (tmp_path / "train" / path).write_bytes(data)
    manager = server.admin().with_dataset()
    page = visit(f"/datasets/{manager.dataset}", "admin")
    button(page, "Add files").click()
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "train")
    expect(page.get_by_role("region", name="1 file refused")).to_contain_text("like a photograph")

    page.get_by_label("What you have").select_option("image_and_shape")
    outcome = page.get_by_role("region", name="Outcome")
    expect(outcome).to_contain_text("Nothing would be added")
    expect(button(page, "Import")).to_be_disabled()
    assert accessibility_faults(page) == []
    page.get_by_role("button", name="manual/{name}_manual.png").click()
    expect(outcome).to_contain_text("1 new item, with 2 targets")
    expect(outcome).to_contain_text("train 1")

    page.get_by_label("Values to keep").fill("two")
    expect(page.get_by_role("alert")).to_contain_text("“Values to keep” takes whole numbers")
    expect(button(page, "Import")).to_be_disabled()
    page.get_by_label("Values to keep").fill("2")
    expect(outcome).to_contain_text("1 new item, with 1 target")
    expect(page.get_by_role("img", name="images/21_training")).to_be_visible()
    assert accessibility_faults(page) == []

    page.goto(f"{server.url}/datasets/{manager.dataset}")
    page.get_by_role("link", name="Check the import").click()
    expect(page.get_by_label("Values to keep")).to_have_value("2")
    assert manager.progress()["items"] == 0
    button(page, "Import 1 item").click()
    expect(page.get_by_role("region", name="Imports")).to_contain_text("1 new item")
    assert manager.progress()["targets"] == 1


def test_the_preview_shows_where_labels_came_from_and_turns_them_off(visit, server, tmp_path):
    for arms, path in enumerate(["cat_train/a", "cat_test/b", "dog_train/c"], 3):
        (file := tmp_path / "pets" / f"{path}.png").parent.mkdir(parents=True)
        file.write_bytes(png(star(arms, 41)))
    manager = server.admin().with_dataset()
    page = visit(f"/datasets/{manager.dataset}", "admin")
    button(page, "Add files").click()
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "pets")
    outcome = page.get_by_role("region", name="Outcome")
    expect(outcome).to_contain_text("From the folder cat_test: test")
    expect(outcome).to_contain_text("From the folder dog_train: dog")
    page.get_by_label("Labels from folders").select_option("none")
    expect(outcome).to_contain_text("No label 3")
    button(page, "Import 3 items").click()
    expect(page.get_by_role("region", name="Imports")).to_contain_text("3 new items")
    assert [item["labels"] for item in manager.ok("GET", "~/items")] == [[]] * 3


def test_small_objects_are_counted_and_left_out_with_one_click(visit, server):
    manager = server.admin().with_dataset(source="image_and_shape")
    files = [("files", file) for file in street().items()]
    manager.ok("POST", "~/uploads", files=files, data={"preview": True})
    page = visit(f"/datasets/{manager.dataset}", "admin")
    page.get_by_role("link", name="Check the import").click()
    card = page.get_by_role("region", name="Small objects")
    expect(card).to_contain_text("1 of 4 targets is too small")
    assert accessibility_faults(page) == []
    button(page, "Leave small objects out").click()
    expect(card).to_contain_text("2 ignore regions")
    button(page, "Keep small objects").click()
    button(page, "Leave small objects out").click()
    expect(page.get_by_role("region", name="Outcome")).to_contain_text("with 3 targets")
    button(page, "Import 1 item").click()
    expect(page.get_by_role("region", name="Imports")).to_contain_text("1 new item")
    assert manager.progress()["targets"] == 3


def test_the_preview_asks_for_the_unit_of_a_tracing(visit, server, tmp_path):
    (tmp_path / "a.png").write_bytes(saved(photograph()))
    (tmp_path / "a.swc").write_text(swc((0, 10, 5, 1, -1), (0, 25, 25, 1, 1)))
    settings = {"source": "image_and_shape", "structure": "tree", "pixel_size": 0.5, "unit": "um"}
    manager = server.admin().with_dataset(**settings)
    page = visit(f"/datasets/{manager.dataset}", "admin")
    button(page, "Add files").click()
    page.get_by_label("Choose files").set_input_files([tmp_path / "a.png", tmp_path / "a.swc"])
    refused = page.get_by_role("region", name="1 file refused")
    expect(refused).to_contain_text("“Unit of SWC tracings: Pixels”")
    page.get_by_role("button", name="Micrometres").click()
    expect(page.get_by_role("img", name="a, with its targets")).to_be_visible()
    button(page, "Import 1 item").click()
    expect(page.get_by_role("region", name="Imports")).to_contain_text("1 new item")
    manager.progress()
    assert manager.item()["targets"][0]["sketch"]["box"][0] > 15  # it starts at x = 20, not 10
