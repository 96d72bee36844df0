"""What comes of a dataset's decisions: detectors' scores, and a standard."""

import json

from playwright.sync_api import expect

from tests.support.browsing import serious_faults
from tests.support.servers import wait_until
from tests.support.shapes import stars, zipped


def test_predictions_are_uploaded_and_listed_with_their_curve(visit, server, tmp_path):
    manager = server.admin().with_dataset(stars(2), votes_needed=1)
    predictions = zipped({"star0.png": manager.finish().read("skeleton/star0.png")})
    (tmp_path / "<Net>.zip").write_bytes(predictions)
    release = f"/releases/{manager.ok('POST', '~/releases', {'name': '1'})['id']}"
    page = visit(f"/datasets/{manager.dataset}/releases", "admin")
    page.get_by_role("link", name="Results").click()
    page.get_by_role("button", name="Score predictions").click()
    page.get_by_label("Zip of predictions").set_input_files(tmp_path / "<Net>.zip")
    page.get_by_role("button", name="Upload and score").click()
    results = page.get_by_role("list", name="Results")
    expect(results).to_contain_text("<Net>")
    scores = wait_until(lambda: manager.ok("GET", f"{release}/evaluations")[0]["scores"])
    expect(results).to_contain_text(f"F1{scores['f1']:.3f}Precision1.000")
    expect(results).to_contain_text("star1 is missing.")
    expect(page.locator(".lines circle")).to_have_count(1)
    page.reload()
    assert serious_faults(page) == []
    page.get_by_role("button", name="Remove <Net>").click()
    expect(page.get_by_text("No detector has been scored yet")).to_be_visible()


def test_a_standard_is_given_and_saved(visit, server, tmp_path):
    manager = server.admin().with_dataset(stars(1))
    page = visit(f"/datasets/{manager.dataset}/settings", "admin")
    for text, answer in [
        ("{", "not valid JSON"),
        ('{"format_version": 1, "weight": 0.2}', "opens with the given"),
    ]:
        (tmp_path / "a.json").write_text(text, "utf-8-sig")
        page.get_by_label("Give it another").set_input_files(tmp_path / "a.json")
        expect(page.get_by_text(answer)).to_be_visible()
    assert len(manager.next_task()["targets"][0]["suggested"]) == 2
    with page.expect_download() as started:
        page.get_by_role("link", name="Save the standard").click()
    assert json.loads(started.value.path().read_text())["weight"] == 0.2
    page.get_by_role("button", name="Switch learning off").click()
    expect(page.get_by_text("Learning is off.")).to_be_visible()
