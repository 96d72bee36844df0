"""The pages for detectors' scores on a release, and for a dataset's standard."""

import json

from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import gaussian_filter

from tests.support.browsing import PHONE, accessibility_faults
from tests.support.page_actions import confirm_irreversible, press
from tests.support.servers import wait_until
from tests.support.shapes import saved, stars, zipped


def test_predictions_are_ranked_by_split_and_a_dead_link_says_so(visit, server, tmp_path):
    files = {f"test/{name}": data for name, data in stars(2).items()}
    manager = server.admin().with_dataset(files, votes_needed=1)
    export = manager.finish()
    exact = export.read("skeleton/test/star0.png")
    (tmp_path / "<Net>.zip").write_bytes(zipped({"test/star0.png": exact, "test/stra1.png": exact}))
    release = f"/releases/{manager.ok('POST', '~/releases', {'name': '1'})['id']}"
    page = visit(f"/datasets/{manager.dataset}/releases", "admin")
    page.get_by_role("link", name="Results").click()
    page.get_by_role("button", name="Score predictions").click()
    expect(page.get_by_role("option")).to_have_text(["All items", "The test split"])
    page.get_by_label("Zip of predictions").set_input_files(tmp_path / "<Net>.zip")
    page.get_by_role("button", name="Upload and score").click()
    of_all = page.get_by_role("region", name="All items")
    expect(of_all).to_contain_text("<Net>")
    scores = wait_until(lambda: manager.ok("GET", f"{release}/evaluations")[0]["scores"])
    expect(of_all).to_contain_text(f"F1{scores['f1']:.3f}Precision1.000")
    expect(of_all).to_contain_text("test/star1 is missing.")
    expect(of_all).to_contain_text("1 prediction matched no itemtest/stra1.png")
    expect(of_all.locator(".plot circle")).to_have_count(1)

    soft = gaussian_filter(255.0 * export.mask("skeleton/test/star0.png"), 1).astype("uint8")
    sent = {"files": ("Soft.zip", zipped({"test/star0.png": saved(Image.fromarray(soft))}))}
    manager.ok("POST", f"{release}/evaluations", files=sent, data={"split": "test"})
    scores = wait_until(lambda: manager.ok("GET", f"{release}/evaluations")[0]["scores"])
    page.reload()
    of_test = page.get_by_role("region", name="The test split").get_by_role("listitem")
    expect(of_test).to_contain_text([f"Best threshold{scores['threshold']:.2f}"])
    expect(of_all.get_by_role("listitem")).to_have_count(1)
    assert accessibility_faults(page) == []
    page.set_viewport_size(PHONE["viewport"])
    heights = page.locator(".measures dd").evaluate_all("all => all.map(dd => dd.offsetHeight)")
    assert len(set(heights)) == 1, "a score is broken across lines"
    press(page, "Remove <Net>")
    confirm_irreversible(page, "Delete for good")
    expect(of_all).to_have_count(0)

    link = manager.ok("POST", f"{release}/tokens", {})["url"]
    manager.ok("DELETE", f"{release}/tokens")
    page = visit(link)
    expect(page.get_by_role("heading", level=1)).to_have_text("This link no longer works")
    assert accessibility_faults(page) == []


def test_a_standard_is_given_and_saved(visit, server, tmp_path):
    manager = server.admin().with_dataset(stars(1))
    page = visit(f"/datasets/{manager.dataset}/settings", "admin")
    for text, answer in [
        ("{", "not valid JSON"),
        ('{"format_version": 1, "weight": 0.2}', "start from the given"),
    ]:
        (tmp_path / "a.json").write_text(text, "utf-8-sig")
        page.get_by_label("Give it another").set_input_files(tmp_path / "a.json")
        expect(page.get_by_text(answer)).to_be_visible()
    assert len(manager.next_task()["targets"][0]["suggested"]) == 2
    with page.expect_download() as started:
        page.get_by_role("link", name="Save the standard").click()
    assert json.loads(started.value.path().read_text())["weight"] == 0.2
    page.get_by_role("button", name="Switch learning off").click()
    expect(page.get_by_text("learning is off.")).to_be_visible()
