import base64
import json

from playwright.sync_api import expect

from tests.support.page_actions import (
    confirm_irreversible,
    press,
)
from tests.support.shapes import stars, zipped

DROP = """([selector, name, data]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
  const options = { dataTransfer, bubbles: true, cancelable: true };
  return document.querySelector(selector).dispatchEvent(new DragEvent("drop", options));
}"""


def drop(page, selector, name, data):
    is_left_to_the_browser = page.evaluate(DROP, [selector, name, base64.b64encode(data).decode()])
    assert not is_left_to_the_browser


def test_a_release_is_looked_over_made_again_scored_and_withdrawn(server, visit, database):
    guidelines = "[A script](javascript:alert(1))\n\n```\nopen"
    manager = server.admin().with_dataset(stars(1), votes_needed=1, guidelines=guidelines)
    predictions = zipped({"star0.png": manager.finish().read("skeleton/star0.png")})
    page = visit(f"/datasets/{manager.dataset}/releases", "admin")

    press(page, "New release")
    name = page.get_by_label("Name", exact=True)
    name.fill("1.0")
    drop(page, "dialog form", "a.zip", predictions)
    name.press("Enter")
    confirmation = page.get_by_role("dialog", name="Freeze release 1.0?")
    expect(confirmation).to_contain_text("AuthorsNone.")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(2)
    assert manager.ok("GET", "~/releases") == manager.ok("GET", "~/uploads")[1:] == []
    press(page, "Freeze 1.0")
    press(page, "Purge")
    expect(page.get_by_role("dialog")).to_contain_text("you can use its name again")
    confirm_irreversible(page, "Purge for good")

    press(page, "New release")
    name.fill("1.0")
    page.get_by_label("Family name or organisation, author 1").fill("A lab")
    page.get_by_label("ORCID, author 1").fill("12")
    press(page, "Freeze")
    press(page, "Freeze 1.0")
    expect(page.get_by_role("alert")).to_contain_text("ORCID of author 1 must be")
    press(page, "Back to the form")
    page.get_by_label("ORCID, author 1").fill("")
    press(page, "Freeze")
    expect(confirmation).to_contain_text("AuthorsA lab")
    press(page, "Freeze 1.0")
    page.get_by_role("link", name="Card and results").click()

    page.get_by_text("What the voters were told").click()
    expect(page.get_by_text("A script")).to_be_visible()
    expect(page.locator("a", has_text="A script")).to_have_count(0)
    drop(page, "main", "Net.zip", predictions)
    results = page.get_by_role("list", name="Results")
    expect(results).to_contain_text("F11.000")
    press(page, "Remove Net")
    (release,) = manager.ok("GET", "~/releases")
    path = f"/releases/{release['id']}"
    assert len(manager.ok("GET", f"{path}/evaluations")) == 1
    confirm_irreversible(page, "Delete for good")
    expect(results).to_have_count(0)

    found = json.dumps({"files": 1, "examples": ["image/a.jpg"], "kinds": ["EXIF"]})
    database.execute("UPDATE releases SET found_metadata = ? WHERE id = ?", (found, release["id"]))
    page.reload()
    expect(page.get_by_role("note")).to_contain_text("1 file, such as image/a.jpg: EXIF")
    reader = visit(manager.ok("POST", f"{path}/tokens", {})["page_url"])
    expect(reader.get_by_label("Citation")).to_contain_text("A lab")
    expect(reader.get_by_role("note")).to_have_count(0)

    press(page, "Withdraw")
    page.get_by_label("Reason").fill("It tells too much.")
    page.get_by_role("dialog").get_by_role("button", name="Withdraw").click()
    expect(page.get_by_text("This release is withdrawn.")).to_be_visible()
    reader.get_by_role("link", name="Download").click()
    expect(reader.get_by_text("It tells too much.")).to_be_visible()
    page.get_by_role("link", name="Go to Releases").click()
    page.get_by_role("link", name="Card and results").click()
    expect(page.get_by_label("Citation")).to_contain_text("A lab")


def test_the_form_says_where_items_with_no_split_go_and_its_table_fits_a_phone(server, visit):
    paths = ["train/a.png", "val/b.png", "test/c.png", "d.png"]
    files = dict(zip(paths, stars(4).values(), strict=True))
    manager = server.admin().with_dataset(files, votes_needed=1)
    manager.finish()
    page = visit(f"/datasets/{manager.dataset}/releases", "admin")
    page.set_viewport_size({"width": 360, "height": 700})
    press(page, "New release")
    preview = page.get_by_role("region", name="What it will hold")
    expect(preview).to_contain_text("no split: 1. They will be in none of train, val and test.")
    assert preview.evaluate("region => region.scrollWidth <= region.clientWidth")
