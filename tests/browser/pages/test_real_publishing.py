"""Takes real photographs from their upload to two releases, using only the pages."""

import csv
import io
import json
import os
import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support.browsing import ready_for_input
from tests.support.outside import read_by_outside_tools
from tests.support.page_actions import (
    confirm_irreversible,
    download,
    press,
)
from tests.support.people import Export


def upload(page, name, folder):
    page.get_by_role("link", name="New dataset").click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("What you have").select_option("image_and_shape")
    page.get_by_label("Choose a folder").set_input_files(folder)
    press(page, "Create dataset")
    page.get_by_role("button", name=re.compile(r"^Import \d+ items")).click(timeout=120_000)
    page.wait_for_url(re.compile(r"/datasets/\d+$"))
    return int(page.url.rpartition("/")[2])


def invite(page, cap):
    press(page, "Invite")
    page.get_by_label("Maximum people").fill("3")
    page.get_by_text("Consent, a cap and a completion code").click()
    page.get_by_label("Text to agree to").fill("We keep your **votes** and your time.")
    page.get_by_label("Maximum items per person").fill(str(cap))
    page.get_by_label("Completion code").fill("C0DE")
    page.get_by_label("Completion address").fill("https://example.org/complete?cc=C0DE")
    press(page, "Create a link")
    link = page.get_by_label("Study link").input_value()
    press(page, "Close")
    return link


def take_part(page, targets):
    """Accepts each suggestion. `targets` has each item's number of them."""
    count = len(targets)
    page.get_by_label("I have read this, and I agree").check()
    press(page, "Start")
    for done in range(count):
        expect(page.get_by_text(re.compile(f"^{done} done"))).to_be_visible()
        expect(page.get_by_role("region", name="Skeleton")).to_be_visible()
        name = page.get_by_role("heading", level=1).inner_text()
        for _ in range(targets[name]):
            ready_for_input(page).keyboard.press("Enter")
        expect(page.get_by_role("heading", name=name, exact=True)).to_have_count(0)
    expect(page.get_by_label("Completion code")).to_have_value("C0DE")
    expect(page.get_by_text(f"You have done {count} items")).to_be_visible()


def release(page, manager, name, *expected):
    manager.progress()
    page.goto(f"/datasets/{manager.dataset}/releases")
    press(page, "New release")
    for text in expected:
        expect(page.get_by_role("region", name="What it will hold")).to_contain_text(
            text, timeout=60_000
        )
    page.get_by_label("Name", exact=True).fill(name)
    if name == "1.0":
        page.get_by_label("Licence").fill("CC-BY-4.0")
        page.get_by_label("Family name or organisation, author 1").fill("A test of Midrib")
        page.get_by_label("Credit for the sources").fill("The pictures are their owners'.")
    press(page, "Freeze")
    press(page, f"Freeze {name}")
    links = page.get_by_role("link", name="Download")
    expect(links).to_have_count(1 + (name != "1.0"), timeout=120_000)
    return Export(io.BytesIO(download(page, links.first)))


def some_of(real_data, name, folder, count):
    """The first pictures of a set, with their annotations."""
    shutil.copytree(real_data / name, folder)
    pictures = sorted({path.stem for path in folder.rglob("*.jpg")})
    for path in folder.rglob("*.jpg"):
        if path.stem not in pictures[:count]:
            path.unlink()
    return folder


def publish(server, visit, outside_tools, folder, scratch):
    page = visit("/", "admin")
    manager = replace(server.admin(), dataset=upload(page, folder.name, folder))
    manager.wait_for_jobs(lambda: manager.ok("GET", "~/uploads")[0]["state"] == "done")
    total = manager.progress()["items"]
    targets = {
        n: item["target_count"] for n, item in manager.items().items() if item["target_count"]
    }
    press(page, "Make a split")
    press(page, "Set the split")
    expect(page.get_by_label("Latest actions")).to_contain_text(" train, ", timeout=60_000)

    link = invite(page, len(targets))
    ids = [f"{manager.dataset}f{number}" for number in range(3)]
    people = [visit(link.replace("{{%PROLIFIC_PID%}}", participant_id)) for participant_id in ids]
    for person in people:
        take_part(person, targets)
    stranger = visit(link.replace("{{%PROLIFIC_PID%}}", ids[0]))
    stranger.get_by_label("I have read this, and I agree").check()
    press(stranger, "Start")
    expect(stranger.get_by_role("alert")).to_contain_text("started with this ID already")
    page.get_by_role("link", name="People").click()
    table = download(page, page.get_by_role("link", name="CSV")).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))[1:]
    assert [row["participant"] for row in rows if int(row["total_active_ms"])] == ids
    first = release(page, manager, "1.0", f"{total} items", "3 voters")

    (leaver := people[0]).goto("/account")
    personal_data = json.loads(download(leaver, leaver.get_by_role("link", name="Download all")))
    assert (personal_data["memberships"][0]["participant"], len(personal_data["submissions"])) == (
        ids[0],
        len(targets),
    )
    press(leaver, "Delete your account")
    confirm_irreversible(leaver, "Delete the account")
    expect(leaver.get_by_text("Your account is deleted.")).to_be_visible()

    relabelled, aside = [item for item in manager.items().values() if item["target_count"]][:2]
    page.goto(f"/items/{relabelled['id']}")
    page.get_by_label("Label of target 1", exact=True).fill("pony")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The label is saved.")).to_be_visible()
    page.goto(f"/items/{aside['id']}")
    press(page, "Set aside")
    expect(page.get_by_role("button", name="Bring back")).to_be_visible()
    second = release(page, manager, "1.1", "Changed label: 1", "Removed, set aside: 1", "3 voters")

    page.get_by_role("button", name="Share").first.click()
    reader = visit(page.get_by_label("Link to its page").input_value())
    expect(reader.get_by_label("Citation")).to_contain_text("A test of Midrib")
    picture = reader.get_by_label("Gallery").locator("img").first
    picture.scroll_into_view_if_needed()
    expect(picture).to_have_js_property("complete", True)
    assert picture.evaluate("image => image.naturalWidth") > 0
    assert Export(io.BytesIO(download(reader, reader.get_by_role("link", name="Download")))).read(
        "card.json"
    ) == second.read("card.json")

    for export, size in ((first, total), (second, total - 1)):
        assert all(
            participant_id.encode() not in export.read("card.json") for participant_id in ids
        )
        found = read_by_outside_tools(outside_tools, export, scratch / str(size))
        assert sum(map(len, found["rows"].values())) == size
    labels = {name: row[0] for rows in found["rows"].values() for name, row in rows.items()}
    assert labels[relabelled["name"]][0] == "pony"
    return found


@pytest.mark.parametrize("name", ["horses", "coco"])
def test_real_photographs_go_from_upload_to_two_releases(
    server, visit, outside_tools, real_data, tmp_path, name
):
    folder = some_of(real_data, name, tmp_path / name, int(os.environ.get("MIDRIB_TEST_ITEMS", 3)))
    found = publish(server, visit, outside_tools, folder, tmp_path)
    assert "train" in found["rows"]
