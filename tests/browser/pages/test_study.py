import csv
from dataclasses import replace
from itertools import product

from playwright.sync_api import expect

from tests.support.browsing import PHONE, accessibility_faults
from tests.support.page_actions import return_to_tab
from tests.support.shapes import burr, photograph, png, saved, zipped

# By round and person: the position, among the six, of their pick for each of the two shapes.
PICKS = {
    1: {"a": (5, 4), "b": (1, 2), "c": (5, 4), "d": (3, 3), "e": (0, 0)},
    2: {"a": (2, 0), "b": (0, 1), "c": (3, 0), "d": (0, 5), "e": (3, 1)},
}
GROUPS = {1: "ace", 2: "bd"}
CONTEXTS = {(1, 1): "shape", (1, 2): "object", (2, 1): "object", (2, 2): "image"}
# The most picked positions, by round and group. In a tie, the simpler skeleton wins.
MOST_PICKED = {(1, 1): (5, 4), (1, 2): (1, 2), (2, 1): (3, 0), (2, 2): (0, 1)}


def downloaded(page, section):
    with page.expect_download() as started:
        page.get_by_role("region", name=section).get_by_role("link", name="CSV").click()
    return list(csv.DictReader(started.value.path().read_text("utf-8-sig").splitlines()))


def test_two_groups_do_two_rounds_on_phones(visit, server, tmp_path):
    files = {f"{n}.jpg": saved(photograph((101, 101), n), "JPEG") for n in (0, 1)}
    (tmp_path / "Burrs.zip").write_bytes(
        zipped(files | {f"{n}_mask.png": png(burr(n)) for n in (0, 1)})
    )
    page = visit("/datasets/new", "admin", PHONE)
    page.get_by_label("What you have").select_option("image_and_shape")
    page.get_by_label("Choose files").set_input_files(tmp_path / "Burrs.zip")
    page.get_by_label("What people do").select_option("study")
    page.get_by_label("Groups").fill("2")
    page.get_by_role("button", name="Create dataset").tap()
    page.get_by_role("button", name="Import 2 items").tap()
    expect(page.locator(".tile .skeleton")).to_have_count(2)
    manager = replace(server.admin(), dataset=int(page.url.rpartition("/")[2]))
    people = {name: manager.invite(f"study {name}") for name in PICKS[1]}
    # One person of each group uses a phone. The others send the same requests without a browser.
    phones = {name: visit(f"/datasets/{manager.dataset}", f"study {name}", PHONE) for name in "ab"}

    targets = [manager.item(index)["targets"][0]["id"] for index in (0, 1)]
    sizes = [
        [len(tips) for tips in manager.ok("GET", f"~/study/targets/{target}")["candidates"]]
        for target in targets
    ]

    def total(positions):
        return sum(sizes[shape][position] for shape, position in enumerate(positions))

    for number, picks in PICKS.items():
        for phone in phones.values():
            phone.get_by_role("link", name="Take part").tap()
            expect(phone.get_by_role("heading", level=1)).to_have_text(f"Round {number}")
        for done, (name, phone) in product((0, 1), phones.items()):
            group = 1 if name in GROUPS[1] else 2
            target = people[name].ok("POST", "~/study/sheet")["lines"][done]["target_id"]
            expect(phone.locator(".count")).to_have_text(f"{done} done · {2 - done} left")
            expect(phone.locator(".picks")).to_have_attribute(
                "data-context", CONTEXTS[number, group]
            )
            expect(phone.locator(".picks image")).to_have_count(
                0 if (number, group) == (1, 1) else 6
            )
            phone.locator(".picks > button").nth(picks[name][targets.index(target)]).tap()
            if name == "a":
                phone.reload()
                expect(phone.get_by_text("It counts once you submit")).to_be_visible()
            phone.get_by_role("button", name="Submit").tap()
        for phone in phones.values():
            expect(phone.get_by_text("This round is done")).to_be_visible()
            phone.get_by_role("link", name="Back to the study").tap()
        for name in "cde":
            people[name].ok("POST", "~/study/sheet")
            for shape, target in enumerate(targets):
                pick = {"round": number, "endpoints": sizes[shape][picks[name][shape]]}
                people[name].ok("PUT", f"~/study/targets/{target}/pick", pick)
        if number == 1:
            page.get_by_role("button", name="Start round 2").tap()
            page.get_by_role("button", name="End this round").tap()
            expect(page.get_by_role("heading", name="Round 2", exact=True)).to_be_visible()

    return_to_tab(page)
    expect(page.get_by_role("region", name="This round")).to_contain_text(
        "3 of 3 participants done"
    )
    expect(page.locator("tbody td")).to_have_text(
        [f"{total(positions)} {CONTEXTS[cell]}" for cell, positions in MOST_PICKED.items()]
    )
    rows = downloaded(page, "Endpoints of the most picked")
    assert [int(row["endpoints"]) for row in rows] == list(map(total, MOST_PICKED.values()))
    rows = downloaded(page, "Endpoints by participant")
    assert {(int(row["round"]), row["username"][-1]): int(row["endpoints"]) for row in rows} == {
        (number, name): total(positions)
        for number in PICKS
        for name, positions in PICKS[number].items()
    }
    drawn = "; ".join(
        f"Round {n}: {CONTEXTS[n, 1]}: " + ", ".join(str(total(PICKS[n][p])) for p in GROUPS[1])
        for n in PICKS
    )
    chart = page.get_by_role("img", name=drawn)
    expect(chart).to_be_visible()
    assert chart.bounding_box()["height"] == int(chart.get_attribute("height"))
    assert accessibility_faults(page) == []

    phone.get_by_role("link", name="Take part").tap()
    phone.get_by_role("button", name="Previous").tap()
    expect(phone.locator(".picks > [aria-pressed=true]")).to_have_count(1)
    expect(phone.locator(".picks > button").last).to_be_in_viewport(ratio=1)
    assert accessibility_faults(phone) == []
    phone.get_by_role("button", name="View settings").tap()
    phone.get_by_label("Background").fill("0.5")
    phone.get_by_label("Boundary").uncheck()
    expect(phone.locator(".picks g[opacity='0.5']")).to_have_count(6)
    expect(phone.locator(".strokes > path")).to_have_count(12)

    # A file that comes late, and a person who is moved, change no result.
    manager.upload({"2.jpg": files["0.jpg"], "2_mask.png": png(burr(2))})
    manager.change_member("study a", study_group=2)
    page.reload()
    expect(page.get_by_text("The charts leave out 1 shape")).to_be_visible()
    expect(page.get_by_role("img", name=drawn)).to_be_visible()
    expect(page.get_by_text("participants done")).to_have_text(
        ["0 of 3 participants done", "0 of 2 participants done"]
    )
