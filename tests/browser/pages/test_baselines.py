"""Training a baseline detector from a release's page."""

import json
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from midrib.limits import MIN_TRAINING_PICTURES
from midrib.server.jobs.presence import announce_worker
from midrib.server.settings import Settings
from midrib.server.site import Site
from tests.support.browsing import DESKTOP, accessibility_faults
from tests.support.page_actions import (
    press,
    return_to_tab,
)
from tests.support.servers import serving, trainers, wait_until
from tests.support.shapes import stars


def test_a_baseline_needs_a_worker_and_is_ordered_and_cancelled(visit, server, data_dir):
    splits = ["val", *["train"] * MIN_TRAINING_PICTURES]
    pictures = zip(splits, stars(len(splits)).items(), strict=True)
    files = {f"{split}/{name}": data for split, (name, data) in pictures}
    manager = server.admin().with_dataset(files, votes_needed=1)
    manager.finish()
    release = f"/releases/{manager.release('1')[0]['id']}"
    page = visit(release, "admin")
    press(page, "Train a baseline")
    expect(page.get_by_role("dialog")).to_contain_text("pip install")
    with (
        closing(Site(Settings(data_dir=data_dir))) as site,
        announce_worker(site.database, ["gpu"], list),
    ):
        return_to_tab(page)
        page.get_by_label("Minutes of training").fill("3")
        press(page, "Train")
        training = page.get_by_role("region", name="resnet18, 3 min")
        expect(training).to_contain_text("Waiting for a worker")
    press(page, "Cancel")
    press(page, "Stop and discard")
    expect(training).to_have_count(0)
    assert manager.ok("GET", f"{release}/evaluations") == []


@pytest.mark.full
def test_a_newcomer_trains_a_baseline_on_the_demo(browser, backbone, tmp_path, monkeypatch):
    """It trains a real model, in a real worker that is killed on the way."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    with (
        serving(tmp_path, "--demo", models=True, job_hold_seconds=4) as server,
        browser.new_context(**DESKTOP) as context,
    ):
        manager = replace(admin := server.admin(), dataset=admin.ok("GET", "/datasets")[0]["id"])
        for _ in range(2):
            manager.vote()
        results = f"/releases/{manager.release('1.0')[0]['id']}/evaluations"
        page = context.new_page()
        page.goto(server.link)
        page.get_by_role("link", name="Start pruning").first.wait_for()
        page.goto(f"{server.url}/datasets/{manager.dataset}/releases")
        page.get_by_role("link", name="Results").click()
        for minutes in ("0.15", "200"):
            page.get_by_role("button", name="Train a baseline").click()
            expect(page.get_by_role("dialog")).to_contain_text("the 4 items of the training split")
            page.get_by_label("Minutes of training").fill(minutes)
            page.get_by_role("button", name="Train", exact=True).click()
        short, long = (page.get_by_role("region", name=f"resnet18, {n} min") for n in (0.15, 200))
        expect(long).to_contain_text("Waiting for a worker")
        expect(short.get_by_role("img", name="Loss against")).to_be_visible(timeout=240_000)

        wait_until(lambda: list(tmp_path.glob("**/scratch/*/0")))
        (trainer,) = trainers(server)
        trainer.parent().kill()
        before = manager.ok("GET", results)[1]["baseline"]["progress"]["losses"]
        assert accessibility_faults(page) == []
        after = wait_until(lambda: (result := manager.ok("GET", results)[1])["scores"] and result)
        assert after["baseline"]["progress"]["losses"][0] == before[0]
        ranking = page.get_by_role("region", name="The validation split")
        expect(ranking).to_contain_text(f"F1{after['scores']['f1']:.3f}")
        with page.expect_download() as started:
            ranking.get_by_role("link", name="Model").click()
        card = json.loads(zipfile.ZipFile(started.value.path()).read("card.json"))
        assert (card["settings"]["model"], card["data"]["pictures"]) == ("unet", 4)

        wait_until(lambda: manager.ok("GET", results)[0]["baseline"]["stage"] != "waiting")
        (trainer,) = trainers(server)
        long.get_by_role("button", name="Cancel").click()
        page.get_by_role("button", name="Stop and discard").click()
        expect(long).to_have_count(0)
        wait_until(lambda: not trainer.is_running(), 60)
        assert list(tmp_path.glob("**/scratch/*/0")) == []
