import numpy as np
from playwright.sync_api import expect

from tests.support.page_actions import (
    confirm_irreversible,
    press,
)
from tests.support.photographs import with_three_targets
from tests.support.shapes import png, stars, zipped


def test_a_manager_splits_from_shares_and_a_csv_and_undoes_an_old_action(visit, server):
    manager = server.admin().with_dataset(stars(4))
    manager.curate("split", split="test")
    manager.curate("split", split="val")
    for number in range(20):
        manager.curate("label", label=f"kind {number}")
    page = visit(f"/datasets/{manager.dataset}", "admin")
    actions = page.get_by_label("Latest actions")

    def splits():
        return [item["split"] for item in manager.items().values()]

    actions.get_by_text("Earlier actions").click()
    actions.get_by_role("button", name="Next").click()
    first = actions.get_by_role("listitem").filter(has_text="Put in test")
    first.get_by_role("button", name="Undo").click()
    expect(first).to_contain_text("undone, except for later changes to 4 items")
    actions.get_by_role("button", name="Previous").click()
    second = actions.get_by_role("listitem").filter(has_text="Put in val")
    second.get_by_role("button", name="Undo").click()
    expect(second).to_contain_text("undone.")
    assert splits() == [None] * 4
    actions.get_by_text("Earlier actions").click()

    table = b"Stars\n\nname;label;split\nstar0;a;train\nstar0;b;train\nstar1;rare;train"
    page.get_by_role("button", name="From a CSV").click()
    file = {"name": "stars.csv", "mimeType": "text/csv", "buffer": table}
    page.get_by_label("CSV file").set_input_files(file)
    page.get_by_role("button", name="Apply").click()
    expect(actions).to_contain_text("Row 4 is left out. Row 5 gives its item another label.")
    assert splits() == [None, "train", None, None]

    page.get_by_role("button", name="Make a split").click()
    page.get_by_label("val, %").fill("20")
    page.get_by_label("test, %").fill("20")
    page.get_by_role("button", name="Set the split").click()
    expect(page.get_by_role("alert")).to_contain_text("The shares add up to 120%")
    page.get_by_label("test, %").fill("0")
    page.get_by_role("button", name="Set the split").click()
    expect(actions).to_contain_text("The split val has no item with the label \u201crare\u201d.")


def test_leaving_out_a_hard_picture_does_not_lead_the_ranking(visit, server):
    manager = server.admin().with_dataset(stars(2), votes_needed=1)
    exact = {"star0.png": manager.finish().read("skeleton/star0.png")}
    release = f"/releases/{manager.ok('POST', '~/releases', {'name': '1'})['id']}"
    manager.wait_for_jobs(lambda: manager.ok("GET", release)["state"] == "ready")
    astray = {"star1.png": png(np.eye(122, k=-80, dtype=bool) | np.eye(122, k=80, dtype=bool))}
    for name, files in (("Honest", exact | astray), ("Choosy", exact)):
        manager.ok(
            "POST", f"{release}/evaluations", files={"files": (f"{name}.zip", zipped(files))}
        )
    page = visit(f"/datasets/{manager.dataset}/releases", "admin")
    page.get_by_role("link", name="Results").click()
    ranked = page.get_by_role("list", name="Results").get_by_role("listitem")
    expect(ranked).to_contain_text(["AEP", "AEP"])
    expect(ranked).to_contain_text(["Honest", "incomplete"])
    choosy, honest = (result["scores"] for result in manager.ok("GET", f"{release}/evaluations"))
    assert (choosy["f1"] > honest["f1"], choosy["aep"] > honest["aep"]) == (True, True)


def test_a_range_is_labelled_filtered_set_aside_and_deleted(server, visit):
    manager = server.admin().with_dataset(stars(6))
    page = visit(f"/datasets/{manager.dataset}", "admin")
    page.get_by_label("Select star1").check()
    page.locator(".tile", has_text="star3").click(modifiers=["Shift"])
    expect(page.get_by_role("toolbar")).to_contain_text("3 selected")
    press(page, "Label")
    page.get_by_label("Label", exact=True).fill("<b>odd")
    press(page, "Set the label")
    expect(page.get_by_label("Latest actions")).to_contain_text("<b>odd”: 3 items changed")

    page.get_by_label("Filter by label").select_option(label="<b>odd (3)")
    page.reload()
    expect(page.locator(".tile")).to_have_count(3)
    press(page, "Select all that match")
    page.get_by_label("Select star2").uncheck()
    page.get_by_role("toolbar").get_by_role("button", name="Set aside").click()
    expect(page.locator(".tile")).to_have_count(1)
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator(".tile")).to_have_count(3)

    press(page, "Select all that match")
    press(page, "Delete")
    press(page, "Delete for good")
    assert len(manager.items()) == 6
    confirm_irreversible(page, "Delete for good")
    expect(page.get_by_text("No item matches")).to_be_visible()
    assert list(manager.items()) == ["star0", "star4", "star5"]


def test_a_target_is_dropped_and_restored(server, visit):
    manager = with_three_targets(server.admin())
    page = visit(f"/items/{manager.item()['id']}", "admin")
    press(page, "Drop target 2")
    expect(page.get_by_text("Dropped: six")).to_be_visible()
    assert [target["label"] for target in manager.item()["targets"]] == ["five", "seven"]
    press(page, "Restore")
    expect(page.get_by_label("Label of target 2")).to_have_value("six")


def test_a_dataset_is_purged_from_the_bin(server, visit):
    manager = server.admin().with_dataset(stars(1), name="To be purged")
    manager.ok("DELETE", "~")
    page = visit("/storage", "admin")
    entry = page.get_by_role("listitem").filter(has_text="To be purged")
    entry.get_by_role("button", name="Purge").click()
    confirm_irreversible(page, "Purge for good")
    expect(entry).to_have_count(0, timeout=60_000)
    assert manager.call("POST", "~/restore").status_code == 404
