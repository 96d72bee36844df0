import numpy as np
from playwright.sync_api import expect

from tests.support.shapes import png, stars, zipped


def test_a_manager_splits_from_shares_and_a_sheet_and_undoes_an_old_action(visit, server):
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

    sheet = b"Stars\n\nname;label;split\nstar0;a;train\nstar0;b;train\nstar1;rare;train"
    page.get_by_role("button", name="From a CSV").click()
    file = {"name": "stars.csv", "mimeType": "text/csv", "buffer": sheet}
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
