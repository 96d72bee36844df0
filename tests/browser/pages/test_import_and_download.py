from playwright.sync_api import expect

from tests.support.people import Export
from tests.support.shapes import photograph, png, saved, star


def test_a_manager_sees_the_report_and_mends_a_wrong_polarity(visit, server):
    page = visit("/datasets/new", "admin")
    page.get_by_label("What you have").select_option("image_and_shape")
    files = {
        "a.jpg": saved(photograph((322, 322)), "JPEG"),
        "a_mask.png": png(star()),
        "b.jpg": b"x",
    }
    page.get_by_label("Choose files").set_input_files(
        [{"name": name, "mimeType": "image/png", "buffer": data} for name, data in files.items()]
    )
    page.get_by_label("Where people prune").select_option("editor")
    page.get_by_text("More settings").click()
    page.get_by_label("The object is").select_option("dark")
    page.get_by_role("button", name="Create dataset").click()
    page.get_by_role("button", name="Import 1 item").click()
    page.get_by_role("button", name="See why").click()
    report = page.get_by_role("region", name="Imports")
    expect(report).to_be_in_viewport()
    expect(report).to_contain_text("resized from 161 x 161 to 322 x 322")
    expect(report).to_contain_text("1 file refused")
    outline = page.locator(".tile .outline")
    expect(outline).to_have_count(1)
    assert outline.get_attribute("d").count("z") == 2  # the frame, and a hole like a star

    wrong = outline.get_attribute("d")
    page.get_by_role("button", name="Shapes look wrong?").click()
    page.get_by_label("The object is").select_option("light")
    page.get_by_role("button", name="Prepare again").click()
    expect(outline).not_to_have_attribute("d", wrong)
    assert outline.get_attribute("d").count("z") == 1
    page.get_by_role("link", name="Start pruning").click()
    expect(page.get_by_role("button", name="Image")).to_have_attribute("aria-pressed", "true")


def test_a_release_is_made_downloaded_and_shared(visit, server):
    manager = server.admin().with_dataset({"a.png": png(star())}, votes_needed=1)
    manager.finish()
    manager.ok("PATCH", "~", {"guidelines": "One branch an arm."})
    page = visit(f"/datasets/{manager.dataset}/releases", "admin")
    page.get_by_role("button", name="New release").click()
    page.get_by_label("Name", exact=True).fill("1.0")
    page.get_by_label("Radius maps").check()
    expect(page.get_by_role("dialog")).to_contain_text("would hold 1 item")
    page.get_by_role("button", name="Freeze").click()
    page.get_by_role("button", name="Freeze 1.0").click()
    with page.expect_download() as started:
        page.get_by_role("link", name="Download", exact=True).click()
    export = Export(started.value.path())
    assert "One branch an arm." in export.text("README.md")
    assert "radius/a.png" in export.namelist()

    page.get_by_role("button", name="Share").click()
    link = page.get_by_label("Download link").input_value()
    assert server.http.get(link).content == started.value.path().read_bytes()
    page.get_by_role("button", name="Revoke all its links").click()
    expect(page.get_by_role("log")).to_contain_text("No link to 1.0")
    assert server.http.get(link).status_code == 401
