"""A manager reads drawn tracings again from the overview and from an item's page."""

from playwright.sync_api import expect

from tests.support.browsing import accessibility_faults, button
from tests.support.geometry.tracings import NEURON_SWC
from tests.support.shapes import photograph, saved


def test_the_cost_is_shown_first_and_the_reading_can_be_undone(server, visit, database):
    picture = saved(photograph().resize((200, 160)), "JPEG")
    files = {"a.jpg": picture, "a.swc": NEURON_SWC, "b.jpg": picture, "b.swc": NEURON_SWC + b"\n"}
    manager = server.admin().with_dataset(files, source="image_and_shape", structure="tree")
    item = manager.item()
    (target,) = item["targets"]
    answer = {"id": target["id"], "tips": target["opening"], **target["opening_markup"]}
    manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": [answer]})
    # tests/server/upgrades has items that an earlier version really drew.
    database.execute("UPDATE items SET drawn_revision = 1 WHERE dataset_id = ?", [manager.dataset])

    page = visit(f"/datasets/{manager.dataset}", "admin")
    dialog = page.get_by_role("dialog")
    button(page, "Read again…").click()
    expect(dialog).to_contain_text("It would cost 1 review.", timeout=60_000)
    assert accessibility_faults(page) == []
    button(page, "Read only the 1 with no cost").click()
    expect(page.get_by_text("drew the tracing of 1 item")).to_be_visible(timeout=60_000)
    assert manager.item()["is_drawn"]

    page.goto(f"/items/{item['id']}")
    button(page, "Read again…").click()
    expect(dialog.locator("figcaption")).to_have_text(["Now", "Read again"], timeout=60_000)
    button(page, "Read it again").click()
    button(page, "Undo reading again").click(timeout=60_000)
    button(page, "Undo").click()
    expect(button(page, "Read again…")).to_be_visible(timeout=60_000)


def test_a_manager_skips_a_preview_that_has_only_refused_items(server, visit, database):
    picture = saved(photograph().resize((200, 160)), "JPEG")
    files = {"a.jpg": picture, "a.swc": NEURON_SWC, "b.jpg": picture, "b.swc": NEURON_SWC + b"\n"}
    manager = server.admin().with_dataset(files, source="image_and_shape", structure="tree")
    database.execute("UPDATE items SET drawn_revision = 1 WHERE dataset_id = ?", [manager.dataset])

    def as_if_one_filled_a_preview(route):
        report = route.fetch().json()
        if (result := report and report["result"]) and not result["after_id"]:
            result |= {"items": [result["items"][0] | {"refusal": "No."}], "later_items": 1}
        route.fulfill(json=report)

    page = visit(f"/datasets/{manager.dataset}", "admin")
    page.route("**/rereading/preview", as_if_one_filled_a_preview)
    button(page, "Read again…").click()
    button(page, "Skip to the next items").click(timeout=60_000)
    expect(button(page, "Read 1 item again")).to_be_visible(timeout=60_000)
    expect(page.get_by_role("dialog").get_by_role("rowheader")).to_have_text(["b"])
