from playwright.sync_api import expect

from tests.support.browsing import EditorPage, button
from tests.support.geometry.networks import lattice


def test_a_downloaded_network_opens_as_it_was_left_and_a_new_scale_is_a_change(open_editor, visit):
    settings = {"structure": "network", "labels": ["vein"], "pixel_size": 0.5, "unit": "mm"}
    editor = open_editor(lattice(), **settings)
    editor.hover((160, 60))
    editor.press("1")
    editor.drag((80, 130), (120, 130))
    editor.submit()
    (answer,), manager = editor.submitted()["targets"], editor.manager
    assert answer["cuts"]

    download = manager.release("1")[1].fp.getvalue()
    copy = manager.with_dataset({"gt.zip": download}, structure="network", votes_needed=1)
    person = copy.invite(name := f"person{copy.dataset}")
    task = person.next_task()
    again = EditorPage(visit(f"/datasets/{copy.dataset}/prune", name), task["targets"][0])
    again.manager, again.person, again.task = copy, person, task
    again.expect_item("item0")
    again.hover((160, 60))
    expect(again.figure("Length")).to_have_text("144 mm")
    again.submit()
    (untouched,) = again.submitted()["targets"]
    assert (untouched["cuts"], untouched["labels"]) == (answer["cuts"], answer["labels"])

    manager.ok("PATCH", "~", {"pixel_size": 1})
    item = manager.item()
    unlabelled = {"id": answer["id"], "tips": answer["tips"], "cuts": answer["cuts"]}
    manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": [unlabelled]})
    page = visit(f"/datasets/{manager.dataset}/releases", "admin")
    button(page, "New release").click()
    changes = page.get_by_role("region", name="Changes")
    expect(changes).to_contain_text("Changed strand labels: 1", timeout=30_000)
    expect(changes).to_contain_text("Changed scale: 1")
