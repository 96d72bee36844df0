import re
from dataclasses import replace

from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, EditorPage, accessibility_faults, enter_credentials
from tests.support.grid_browsing import GridPage
from tests.support.page_actions import return_to_tab
from tests.support.people import Export, points_of, rung
from tests.support.servers import serving
from tests.support.shapes import png, star, zipped


def drop(page, name, data):
    transfer = page.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [name, list(data)],
    )
    page.get_by_role("region", name="Files").dispatch_event("drop", {"dataTransfer": transfer})


def download(page):
    page.get_by_role("button", name="Download GT").click()
    with page.expect_download() as started:
        page.get_by_role("link", name="Download zip").click()
    return Export(started.value.path())


def test_a_manager_uploads_three_people_prune_and_the_download_follows_the_rule(visit, server):
    page = visit("/")
    enter_credentials(page, "admin", "Sign in")
    page.get_by_role("link", name="New dataset").click()
    drop(page, "Stars.zip", zipped({"a.png": png(star()), "b.png": png(star()), "c.png": b""}))
    expect(page.get_by_label("Name", exact=True)).to_have_value("Stars")
    page.get_by_label("Where people prune").select_option("editor")
    page.get_by_text("More settings").click()
    page.get_by_label("Extra tips").fill("2")
    page.get_by_role("button", name="Create dataset").dblclick()
    page.get_by_role("button", name="Import 2 items").dblclick()
    expect(page.get_by_role("row", name="c.png The file is empty.")).to_be_visible()
    expect(page.get_by_text("0/2")).to_have_count(2)  # a third only if those two differ
    (dataset,) = (d for d in server.admin().ok("GET", "/datasets") if d["name"] == "Stars")
    assert (dataset["workspace"], dataset["stop_early"]) == ("editor", True)
    page.get_by_role("button", name="Invite").click()
    page.get_by_role("button", name="Create a link").click()
    link = page.get_by_label("Invite link").input_value()
    page.keyboard.press("Escape")

    # The test learns where the branches are from a copy of the shape.
    (target,) = server.admin().with_dataset({"a.png": png(star())}).next_task()["targets"]
    weakest = target["axis"]["ladders"]["autoske"]["pool"][::-1]
    for name, from_a, from_b in [("one", 0, 2), ("two", 3, 1), ("three", 1, 2)]:
        editor = EditorPage(visit(link), target)
        enter_credentials(editor.page, name, "Join")
        editor.page.get_by_role("link", name="Start pruning").click()
        for item, count in [("a", from_a), ("b", from_b)]:
            editor.expect_item(item)
            editor.prune(*weakest[:count])
            editor.expect_endpoints(6 - count)
            editor.press("Enter")
        expect(editor.page.get_by_text("You have done 2 items")).to_be_visible()

    return_to_tab(page)
    expect(page.get_by_role("region", name="Progress")).to_contain_text("2 of 2")
    export = download(page)
    assert export.endpoints("a") == points_of(target, rung(target, 5))
    assert export.endpoints("b") == points_of(target, rung(target, 4))
    assert [(row["rule"], row["hints"]) for row in export.rows.values()] == [
        ("median", "1"),
        ("hints", "2"),
    ]


def test_a_newcomer_gets_from_the_demos_link_to_a_gt_of_their_own(browser, tmp_path):
    with serving(tmp_path, "--demo") as server:
        admin = server.admin()
        dataset = admin.ok("GET", "/datasets")[0]
        (target,) = replace(admin, dataset=dataset["id"]).next_task()["targets"]
        pruned = rung(target, len(target["suggested"]))[-1]
        page = browser.new_page(**DESKTOP)
        page.goto(server.link)
        page.get_by_role("link", name="Start pruning").first.click()
        grid = GridPage(page).look()
        expect(grid.tiles.first).to_have_attribute("data-item", "fish")
        assert grid.tiles.count() >= 12
        grid.click(0, pruned)
        grid.confirm()
        expect(page.get_by_text("Nothing is left for you here")).to_be_visible()
        page.get_by_role("link", name="Back to the dataset").first.click()

        expect(page.get_by_role("link", name="fish Final")).to_be_in_viewport()
        expect(page.locator(".plot .title")).to_have_count(2 * 6)
        assert accessibility_faults(page) == []
        page.get_by_role("button", name="Final", exact=True).click()
        page.get_by_label("Search by name").press_sequentially("ca")
        page.get_by_role("link", name="cat Final val · 3 votes").click()
        expect(page.get_by_text("made by code")).to_have_count(3)
        expect(page.get_by_text("Chosen", exact=True)).to_be_visible()
        page.go_back()
        expect(page.get_by_role("button", name="Final", pressed=True)).to_be_visible()
        expect(page.locator(".gallery .tile")).to_contain_text(["cactus", "cat"])
        expect(page.get_by_label("Search by name")).to_have_value("ca")

        page.get_by_role("button", name="Download GT").click()
        page.get_by_label("Thickened skeletons").fill("25")
        expect(page.get_by_role("alert")).to_contain_text("from 0 to 20")
        expect(page.get_by_role("link", name="Download zip")).to_have_count(0)
        page.keyboard.press("Escape")
        export = download(page)
        page.close()
    assert export.endpoints("fish") == points_of(target, set(target["suggested"]) - {pruned})
    assert export.json("manifest.json")["settings"]["simulated_votes"] is True


def test_a_folder_can_be_added_and_someone_signed_in_can_join(visit, server, tmp_path):
    manager = server.admin().with_dataset(name="<img src=x>")
    (tmp_path / "set/birds").mkdir(parents=True)
    (tmp_path / "set/birds/<i>.png").write_bytes(png(star()))
    page = visit(f"/datasets/{manager.dataset}", "admin")
    page.get_by_role("button", name="Add files").click()
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "set")
    page.get_by_role("button", name="Import 1 item").click()
    expect(page.get_by_role("link", name="<i> 0/3")).to_be_visible()

    member = replace(server.admin().with_dataset().invite("member"), dataset=manager.dataset)
    page = visit(manager.ok("POST", "~/invites", {})["url"], "member")
    expect(page.get_by_role("heading", level=1)).to_have_text("Join <img src=x>")
    page.get_by_role("button", name="Join as member").click()
    expect(page).to_have_url(re.compile(f"/datasets/{manager.dataset}$"))
    assert member.ok("GET", "~")["role"] == "annotator"
    expect(page.get_by_role("button", name="Download GT")).to_have_count(0)


def test_wrong_turns_are_explained(visit):
    expect(visit("/join/unknown").get_by_role("alert")).to_contain_text("Ask for a new link")
    expect(visit("/datasets/99999", "admin").get_by_role("alert")).to_contain_text("not exist")
    expect(visit("/nowhere", "admin").get_by_text("There is no such page")).to_be_visible()
    page = visit("/sign-in#used")
    expect(page.get_by_role("alert")).to_contain_text("expired or has been used")
    enter_credentials(page, "nobody", "Sign in")
    expect(page.get_by_text("Wrong username or password.")).to_be_visible()
