"""A volunteer flags one target of a photograph, and calls another unusable."""

from playwright.sync_api import expect

from tests.support.browsing import EditorPage, accessibility_faults
from tests.support.photographs import with_three_targets


def test_a_flag_names_its_target_and_place_and_the_other_votes_count(visit, server):
    manager = with_three_targets(server.admin(), votes_needed=1)
    person = manager.invite(name := f"objector{manager.dataset}")
    task = person.next_task()
    editor = EditorPage(visit(f"/datasets/{manager.dataset}/prune", name), task["targets"][0])
    editor.person, editor.task = person, task
    editor.expect_item("stars")

    editor.press("q")
    expect(editor.hint).to_contain_text("unusable")
    editor.press("Enter", "f")
    editor.page.locator(".place-picker svg").click()
    assert accessibility_faults(editor.page) == []
    editor.button("The outline is wrong").click()
    expect(editor.hint).to_contain_text("The outline is wrong")
    editor.press("Enter")
    expect(editor.button("Submit")).to_be_visible()
    editor.press("Enter")

    first, second, third = editor.submitted()["targets"]
    assert first["unusable"]
    assert second["flag"]["reason"] == "The outline is wrong"
    x, y = second["flag"]["point"]
    assert abs(x - 151) < 6  # the middle of the second star
    assert abs(y - 50) < 6
    assert third["tips"] == task["targets"][2]["suggested"]
    assert not third.keys() & {"unusable", "flag", "abstains"}
